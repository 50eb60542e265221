"""What people are told after an evened race, a round of a match, and a round against the clock."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import MINUTE, SECOND
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL_PHONE = {"viewport": {"width": 320, "height": 568}}


async def as_page(site, client, address=None):
    """Carry on in a browser as the player whom a Python client has played so far."""
    address = address or f"/r/{client.state.room.code}"
    await client.close()
    script = f"localStorage['attribute-match:1:token'] = JSON.stringify('{client.token}')"
    return await site.open(address, SMALL_PHONE, script=script, reduced_motion="reduce")


async def test_a_lopsided_race_is_evened_out_in_one_tap(site):
    ada, bo = await site.service.room(mode="starter", goal=5)
    await ada.rename("Ada")
    await bo.rename("Bo")
    await site.service.start_race(ada, bo)
    await site.service.finish(ada)
    site.service.skip(20 * SECOND)
    await site.service.claim(bo)
    await ada.end_race()
    host, guest = await as_page(site, ada), await as_page(site, bo)
    await expect(host.by("heading", "You won!")).to_be_focused()
    await expect(host.page.locator(".confetti i").first).to_be_visible()
    await expect(guest.results).to_contain_text("You found a set in")
    await expect(guest.results).to_contain_text("ask Ada to even it out")
    await expect(guest.page.locator(".confetti")).to_have_count(0)
    await expect(guest.by("region", "Series")).to_have_text("You 0 – 1 Ada")
    await expect(host.by("button", "Rematch")).to_be_in_viewport(ratio=1)

    await host.press("Even it out")
    await expect(guest.results).to_contain_text("The next race is evened out. Your target is")
    await expect(guest.results).to_contain_text(re.compile(r"Ada: \d+ sets"))
    await site.start_from(host, "Rematch")
    await guest.play_out()
    await host.take_set()
    await host.settled()
    await site.skip(5 * MINUTE)
    await expect(guest.by("heading", "You won!")).to_be_visible()
    await expect(host.by("list", "Sets and times")).to_contain_text("You: 1 set in 0:")
    await expect(host.results).to_contain_text("Next time your target is")
    await host.press("Review")
    await expect(host.text("Share of each target over time")).to_be_visible()
    await expect(host.by("button", "Close")).to_be_in_viewport(ratio=1)


async def test_a_class_gets_a_champion_and_its_last_pupil_no_place(site):
    pupils = await site.service.room(10, mode="starter", goal=1, rounds=3)
    for pupil, name in zip(pupils, "ABCDEFGHIJ", strict=True):
        await pupil.rename(f"Pupil {name}")
    host, second, *rest = pupils

    async def play_round(*order):
        await site.service.start_race(*order)
        for pupil in order:
            await site.service.finish(pupil)

    await play_round(*pupils)
    await play_round(*pupils)
    last = await as_page(site, rest.pop())
    await expect(last.by("heading", "Round 2 of 3")).to_be_visible()
    await expect(last.results).to_contain_text("You made it to the line")
    rows = last.by("list", "Match standings").get_by_role("listitem")
    await expect(rows).to_have_count(6)
    await expect(rows.last).to_have_text(re.compile(r"^\W*You$"))
    await last.press("Review")
    await expect(last.by("region", "Places")).to_contain_text("And 4 more racers.")
    await expect(last.page.locator("body")).not_to_contain_text(re.compile("Pupil [F-I]|10th"))

    await site.start(host, second, *rest)
    await last.take_set()
    await second.until(lambda s: 10 in s.runs and s.runs[10].sets)
    for pupil in (host, second, *rest):
        await site.service.finish(pupil)
    await expect(last.by("heading", "Pupil A is the champion")).to_be_visible()
    await expect(last.by("list", "Podium").locator("bdi")).to_have_text(
        ["Pupil A", "Pupil B", "Pupil C"]
    )
    await expect(last.by("list", "Awards")).to_contain_text("Never missed")
    await expect(last.by("link", "Report")).to_be_in_viewport(ratio=1)
    assert not await last.overflows()

    await last.page.goto(f"{site.url}/stats")
    history = last.by("region", "History")
    await expect(history.get_by_role("link", name="Report")).to_have_count(3)
    await expect(history).to_contain_text("1st of 10")
    await expect(history).not_to_contain_text("10th")


async def test_a_knockout_says_who_is_through_and_who_is_out(site):
    racers = await site.service.room(3, mode="starter", goal=1, rounds="knockout")
    await site.service.start_race(*racers)
    for racer in racers:
        await site.service.finish(racer)
    host, out = await as_page(site, racers[0]), await as_page(site, racers[2])
    await expect(host.results).to_contain_text("You are in the final!")
    await expect(host.by("button", "Next round")).to_be_in_viewport(ratio=1)
    await expect(out.results).to_contain_text("Your knockout ends here.")
    await expect(out.by("region", "Series")).to_contain_text("Two are left for the final.")

    await site.start_from(host, "Next round")
    await host.take_set()
    await racers[1].until(lambda s: s.racing and s.race.phase == "running" and s.board)
    await site.service.finish(racers[1])
    await expect(out.by("list", "Podium")).to_be_visible()


async def test_a_best_against_the_clock_is_cheered_shared_and_sent_as_a_challenge(site):
    client = await site.service.client()
    await client.solo("full", seconds=60)
    await client.begin()
    await site.service.claim(client)
    site.service.skip(MINUTE + SECOND)
    await client.until(lambda s: s.race.phase == "over")
    player = await as_page(site, client, f"/d/{FULL_DEAL}-1min")
    await player.page.context.grant_permissions(["clipboard-read"])
    await player.take_set()
    await player.take_set()
    await player.settled()
    await site.skip(MINUTE + SECOND)
    await expect(player.by("heading", "2 sets in 1 minute")).to_be_visible()
    await expect(player.results).to_contain_text("A new best against the clock!")
    await expect(player.results).to_contain_text("1 set more than last time")
    await player.press("Share")
    await expect(player.text("Result copied.")).to_be_visible()
    shared = await player.page.evaluate("navigator.clipboard.readText()")
    assert re.search(r"most sets in 1 minute\n2 sets in 1:00, .*\n.*/d/.*-1min$", shared)
    await player.from_more("Challenge a friend")
    await expect(player.by("region", "Ranking")).to_contain_text("2 sets")
    await player.page.goto(f"{site.url}/stats")
    bests = player.by("region", "Bests against the clock")
    await expect(bests).to_contain_text("Full deck · 1 minute2 sets")
