"""Every screen shows the server's result, as it was played and without those who were absent."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import MINUTE
from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def room_of(site, *names, **settings):
    racers = await site.service.room(len(names), **{"mode": "starter", "goal": 1} | settings)
    for racer, name in zip(racers, names, strict=True):
        await racer.rename(name)
    return racers


async def closed(client):
    await client.close()
    return client


async def play_round(site, host, *order):
    await site.service.start_race(host, *order)
    for racer in order:
        await site.service.finish(racer)
    await host.until(lambda s: s.over)


async def test_a_podium_keeps_the_names_and_teams_that_played(site):
    ada, bo, cy, di = await room_of(site, "Ada", "Bo", "Cy", "Di", teams=2)
    for seat, team in enumerate((1, 1, 2, 2), 1):
        await ada.set_terms(seat, team=team)
    await play_round(site, ada, ada, bo, cy, di)
    await ada.end_match()
    await ada.set_terms(2, team=2)
    await ada.set_terms(3, team=1)
    await bo.rename("Next user")
    player = await site.open_as(await closed(bo), f"/r/{ada.state.room.code}")
    await expect(player.results).to_contain_text("That is your team!")
    winners = player.by("list", "Podium").get_by_role("listitem").first
    await expect(winners).to_contain_text("Red2.5 points")
    await expect(winners.get_by_title(re.compile("."))).to_have_count(2)
    for name in ("Ada", "Bo"):
        await expect(winners.get_by_title(name)).to_be_visible()


async def test_the_track_shows_the_team_scores_that_decide(site):
    names = ("Ada", "Bo", "Cy", "Di")
    ada, bo, cy, asleep = await room_of(site, *names, teams=2, goal=None, seconds=60)
    for seat, team in enumerate((1, 2, 2, 1), 1):
        await ada.set_terms(seat, team=team)
    await asleep.close()
    await ada.until(lambda s: s.seats[4].presence == "away")
    projector = await site.open(f"/w/{ada.state.room.code}")
    await site.start(ada, bo, cy)
    late = await site.service.client()
    await late.join(ada.state.room.code)
    await ada.until(lambda s: 5 in s.runs)
    for racer in (ada, bo, cy):
        await site.service.claim(racer)
    # Ada beats three, and Blue two and one. Neither Di nor the latecomer weighs on a team.
    lanes = projector.standings.locator(".team")
    await expect(lanes).to_contain_text(["Red3.0", "Blue1.5"])
    await site.skip(2 * MINUTE)
    teams = projector.by("list", "Team standings").get_by_role("listitem")
    await expect(teams).to_have_text([re.compile(r"Red.*3$"), re.compile(r"Blue.*1\.5$")])


async def test_a_champion_over_equal_points_has_a_reason_and_a_removed_leader_a_mark(site):
    ada, bo, cy = await room_of(site, "Ada", "Bo", "Cy")
    await play_round(site, ada, cy, ada, bo)
    await play_round(site, ada, cy, bo, ada)
    await ada.remove(3)
    await ada.end_match()
    code = ada.state.room.code
    host = await site.open_as(await closed(ada), f"/r/{code}")
    projector = await site.open(f"/w/{code}")

    async def check(page):
        await expect(page.by("heading", "Bo is the champion")).to_be_visible()
        first = page.by("list", "Podium").get_by_role("listitem").first
        await expect(first).to_contain_text("Bo1 pointahead on the last round")

    await check(projector)
    await check(host)
    await host.by("link", "Report").click()
    await check(host)
    rows = host.by("region", "Racers").get_by_role("row")
    await expect(rows.nth(1)).to_contain_text("ahead on the last round")
    await expect(rows.last).to_contain_text(re.compile(r"^–\W*Cy removed–"))

    await host.press("Back to room")
    await host.from_more("Change settings")
    await host.text("1 removed").click()
    await host.page.get_by_role("button", name="Reset name").click()
    await expect(host.text("The name is reset")).to_be_visible()
    await host.page.go_back()
    await host.by("link", "Report").click()
    await expect(rows.last).to_contain_text("removed")
    await expect(rows.last).not_to_contain_text("Cy")


async def test_a_knockout_promises_no_seat_and_lets_no_leaver_through(site):
    ada, *rest = await room_of(site, "Ada", "Bo", "Cy", "Di", "Ed", rounds="knockout")
    watcher = await site.open(f"/w/{ada.state.room.code}", PHONE)
    projector = await site.open(f"/w/{ada.state.room.code}")
    await site.start(ada, *rest)
    await expect(watcher.text("Take a seat to race in the next match.")).to_be_visible()
    for racer in (ada, *rest):
        await site.service.finish(racer)
    through = projector.by("region", "Still in").locator("bdi")
    await expect(through).to_have_text(["Ada", "Bo", "Cy"])
    await rest[0].leave()
    await expect(through).to_have_text(["Ada", "Cy"])


async def test_a_race_that_someone_never_saw_counts_for_neither_side(site):
    bo, ada = await site.room_with(mode="starter", goal=1, rounds=3)
    await bo.from_menu("Daily")
    await ada.until(lambda s: s.seats[2].presence == "away")
    await site.start(ada)
    await site.service.finish(ada)
    await ada.end_race()
    await bo.press("Back to room")
    await expect(bo.results).to_contain_text("You were away, so you have no place")
    await expect(bo.results).not_to_contain_text("Thanks for racing")
    host = await site.open_as(await closed(ada), f"/r/{ada.state.room.code}")
    await expect(host.results.get_by_role("heading")).to_contain_text("Finished in")
    await expect(host.results).to_contain_text("Only one racer was here, so this round does not")
    await expect(host.standings.get_by_role("listitem").last).to_contain_text("absent")
    await expect(host.page.locator(".confetti")).to_have_count(0)


async def test_a_start_fetches_a_racer_back_and_walking_out_on_it_is_absence(site):
    bo, ada = await site.room_with()
    await bo.from_menu("My stats")
    await site.start_and_hold(ada)
    await expect(bo.page.locator(".countdown")).to_be_attached()
    await bo.from_menu("My stats")
    await ada.until(lambda s: s.seats[2].presence == "away")
    await site.skip_to(ada.state.race.starts_at)
    await ada.until(lambda s: s.runs[2].absent)


async def test_a_kept_room_needs_no_seat_to_be_run_and_its_members_follow_its_code(site):
    ada, bo, cy = await room_of(site, "Ada", "Bo", "Cy")
    kept = (await ada.keep_room("Club")).room
    await play_round(site, ada, bo, ada, cy)
    await ada.end_match()
    await cy.close()
    phone = await site.open_as(await closed(ada), f"/r/{kept.code}")
    stranger = await site.open(f"/w/{kept.code}")
    for page in (phone, stranger):
        await expect(page.results).to_be_visible()

    laptop = await site.open_as(ada, f"/k/{kept.id}")
    await laptop.text("More settings").click()
    await laptop.press("Change the title")
    await laptop.by("textbox", "Title").fill("Tuesdays")
    await laptop.press("Save")
    await laptop.press("Remove Bo")
    await laptop.confirm("Remove")
    await expect(laptop.by("region", "Head to head")).not_to_contain_text("Bo")
    await expect(laptop.by("region", "Past matches")).to_contain_text("Bo")
    await phone.from_more("Change settings")
    await expect(phone.by("heading", "Tuesdays")).to_be_visible()

    await laptop.press("Change the code")
    await laptop.confirm("Change the code")
    code = (await laptop.text("The new code is").inner_text())[-6:-1]
    await expect(stranger.page.get_by_role("alert")).to_contain_text("has a new code")
    offline = await site.open_as(cy, f"/r/{kept.code}")
    for member in (phone, offline):
        await expect(member.page).to_have_url(f"{site.url}/r/{code}")
        await expect(member.by("button", "More")).to_be_visible()
        assert code in await member.page.evaluate("localStorage['attribute-match:1:room']")


async def test_a_link_brings_the_name_that_was_chosen_and_a_typed_one_is_not_translated(site):
    (first,) = await room_of(site, "Mia")
    mia = await site.open(f"/r/{first.state.room.code}")
    await mia.by("textbox", "Your name").fill("Mia")
    await first.until(lambda s: s.seats[2].name == "Mia (2)")
    await mia.from_menu("My stats")
    await mia.press("Link a device")
    phone = await site.open(await mia.by("textbox", "Device link").input_value())
    await expect(phone.by("heading", "Play as Mia here?")).to_be_visible()
    await phone.press("Link this device")
    await expect(phone.by("textbox", "Your name")).to_have_value("Mia")

    await first.rename("Calm Otter")
    german = await site.open(f"/r/{first.state.room.code}", locale="de")
    await expect(german.page.locator(".person bdi").first).to_have_text("Calm Otter")
    await first.until(lambda s: 3 in s.seats)
    await expect(german.page.locator(".person.mine bdi")).not_to_have_text(
        first.state.seats[3].name
    )
