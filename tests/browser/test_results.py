"""Results, replays and challenges say what really happened."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import DESERTED_AFTER, MINUTE, SECOND
from attrmatch_shared.rooms.lobby.hosting import HOST_GRACE
from tests.rooms.stage import a_miss
from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def named(service, *names, **settings):
    clients = await service.room(len(names), **settings)
    for client, name in zip(clients, names, strict=True):
        await client.rename(name)
    return clients


async def seek(viewer, milliseconds):
    await viewer.by("slider", "Position").fill(str(milliseconds // 100 * 100))


async def test_everyone_is_told_who_stands_in_and_when_the_owner_is_back(site):
    player, owner = await site.room_with()
    await owner.close()
    await expect(player.by("region", "People")).to_contain_text("away")
    await site.skip(HOST_GRACE)
    await expect(player.text("You are standing in as host until Ada is back.")).to_be_visible()
    await expect(player.by("region", "People")).to_contain_text("stand-in host")
    await expect(player.by("button", "Manage Ada")).to_have_count(0)
    await owner.resume()
    await expect(player.text("Ada is the host again.")).to_be_visible()
    await owner.hand_over(2)
    await expect(player.text("You are the host now.")).to_be_visible()


async def test_a_reset_name_stays_reset_when_its_field_loses_focus(site):
    player, host = await site.room_with()
    field = player.by("textbox", "Your name")
    await field.fill("Rude")
    await host.until(lambda s: s.seats[2].name == "Rude")
    await host.reset_name(2)
    generated = host.state.seats[2].name
    await player.press("Ready")
    await host.until(lambda s: s.seats[2].ready)
    await expect(field).to_have_value(generated)
    assert host.state.seats[2].name == generated


async def test_one_tables_results_explain_a_tie_and_lose_a_name_that_is_taken_away(site):
    ada, bo, cy = await named(site.service, "Ada", "Rude", "Crude", format="one")
    watcher = await site.open(f"/w/{ada.state.room.code}", PHONE)
    await site.start(ada, bo, cy)
    for step, racer in enumerate((bo, ada, ada, bo, cy, cy, cy)):
        await racer.until(lambda s, step=step: s.board.step == step)
        await site.service.claim(racer)
    await ada.remove(3)
    await ada.end_race()
    await expect(watcher.by("heading", "Ada won with 2 sets")).to_be_visible()
    await watcher.press("Review")
    places = watcher.by("region", "Places")
    await expect(places.locator("td:nth-child(4)")).to_have_text(["–", "–", "removed"])
    await expect(places).to_contain_text("Ada is ahead of Rude for reaching 2 sets first")
    await expect(watcher.text("1 lead change: Ada at")).to_be_visible()
    await expect(watcher.page.locator(".chart")).to_contain_text("Rude")
    await ada.reset_name(2)
    await expect(watcher.page.locator("body")).not_to_contain_text(re.compile("Rude|Crude"))


async def test_a_finisher_need_not_wait_for_a_closed_tab_and_is_told_who_left(site):
    player, host = await site.room_with(device=PHONE, goal=1)
    await host.start()
    await host.end_race()
    await expect(player.by("heading", "The race was called off")).to_be_visible()

    await site.start(host)
    await player.take_set()
    await host.close()
    await expect(player.text("Ada is away, and nobody else is left to finish.")).to_be_visible()
    await site.skip(DESERTED_AFTER + SECOND)
    await player.press("End the race now")
    await expect(player.results).to_contain_text("You won!")
    await expect(player.by("region", "Series")).to_have_text("You 1 – 0 Ada")

    await host.resume()
    await host.leave()
    await expect(player.text("Ada has left.")).to_be_visible()
    await expect(player.by("button", "Race alone")).to_be_visible()
    await expect(player.by("button", "Rematch")).to_have_count(0)


async def test_a_result_has_few_actions_and_one_place_to_look_back(site):
    player, host, removed = await site.room_with(2, PHONE, goal=1)
    await site.start(host, removed)
    await site.service.finish(host)
    await player.take_set()
    await site.service.finish(removed)
    await host.remove(2)
    # Ada has two points from one race, which is no score of races won.
    await expect(player.by("list", "Match standings").get_by_role("listitem")).to_have_count(2)
    actions = player.page.locator("main").locator("button, a")
    await expect(actions).to_have_text(["Review", "Share", "More", "Rematch"])

    await player.open_replay()
    await player.press("Report")
    await expect(player.page).to_have_url(f"{site.url}/m/{host.state.match.id}")
    await player.press("Review")
    await expect(player.by("region", "Places")).to_be_visible()
    await player.page.go_back()

    await player.from_more("Lobby")
    await player.switch("I will only watch")
    await player.press("Count me in")
    await host.until(lambda s: s.seats[3].racing and s.seats[3].ready)
    await host.set_terms(3, benched=True)
    assert not host.state.seats[3].ready


async def test_nobody_takes_the_lead_after_giving_up_and_an_absentee_is_counted_apart(site):
    player, host, away = await site.room_with(2)
    await away.close()
    await expect(player.by("heading", "2 racers · 1 away")).to_be_visible()
    await site.start(host)
    await player.take_set()
    await host.until(lambda s: s.runs[3].sets)
    await player.from_more("Give up")
    await expect(player.text("You gave up.")).to_be_visible()
    await expect(player.page.locator(".callout")).to_be_empty()


async def test_a_replay_shows_giving_up_and_runs_until_the_host_ended_it(site):
    ada, bo = await named(site.service, "Ada", "Bo", format="same")
    await site.service.start_race(ada, bo)
    opening = ada.state.board.cards
    site.service.skip(5 * SECOND)
    await bo.give_up()
    site.service.skip(MINUTE)
    await ada.end_race()
    race = ada.state.race

    viewer = await site.open(f"/replay/{race.replay}", PHONE)
    await viewer.press("Pause")
    captions, slider = viewer.page.locator(".caption"), viewer.by("slider", "Position")
    assert (await slider.bounding_box())["width"] > 300
    await seek(viewer, 4 * SECOND)
    await expect(captions).to_have_text(["Looking…", "Looking…"])
    await seek(viewer, MINUTE)
    await expect(captions).to_have_text(["Looking…", "gave up"])
    await slider.press("End")
    await expect(viewer.status).to_have_text("The host ended the race.")
    await expect(viewer.page.locator(".callout")).to_have_text("No winner")

    await viewer.press("Play this deal")
    await expect(viewer.text("known deal")).to_be_visible()
    await ada.join(viewer.page.url)
    await site.start_from(viewer)
    await ada.until(lambda s: s.board)
    assert (ada.state.board.cards, ada.state.race.rules) == (opening, race.rules)


async def test_a_replay_of_one_table_shows_a_rivals_miss_and_has_a_review(site):
    ada, bo = await named(site.service, "Ada", "Bo", format="one", goal=1)
    await site.service.start_race(ada, bo)
    await site.service.claim(bo, a_miss(bo.state.board.cards))
    missed_at = bo.state.board.miss.at - bo.state.race.starts_at
    site.service.skip(MINUTE)  # So that the replay does not end before it can be paused.
    await site.service.finish(ada)
    viewer = await site.open(f"/replay/{ada.state.race.replay}")
    await viewer.press("Pause")
    await viewer.press("Review")
    await viewer.page.reload()
    await expect(viewer.text("The lead never changed.")).to_be_visible()
    await viewer.press("Replay")
    await viewer.by("slider", "Position").press("End")
    await expect(viewer.text("Ada wins!")).to_be_visible()
    await seek(viewer, missed_at + 100)
    await expect(viewer.page.locator(".caption")).to_contain_text("Bo missed. Two ")


async def test_a_challenge_from_naming_it_to_erasing_ones_data(site):
    maker = await site.service.client()
    await site.service.play_solo(maker, "puzzle")
    await maker.create()
    await maker.configure(goal=2, hints=True)
    await site.service.start_race(maker)
    await maker.hint()
    await site.service.finish(maker)
    challenge = await maker.make_challenge(maker.state.race.replay)
    be_maker = f"localStorage['attribute-match:1:token'] = JSON.stringify('{maker.token}')"
    sender = await site.open(f"/c/{challenge.id}", script=be_maker)
    await sender.by("textbox", "Your name").fill("Ada")
    await expect(sender.by("region", "Ranking")).to_contain_text("Adayou1 hint")

    friend = await site.open(f"/c/{challenge.id}", permissions=["clipboard-read"])
    await expect(friend.by("heading", "Ada challenges you")).to_be_visible()
    await site.start_from(friend)
    await friend.take_set()
    await expect(friend.counter).to_contain_text("1")

    await sender.page.goto(f"{site.url}/stats")
    await sender.choose("Time for each set", "Puzzle")
    await sender.press("Delete my data")
    await sender.press("Delete for good")
    await expect(sender.by("dialog", "Your data has been deleted.")).to_be_visible()
    await sender.press("Close")
    await sender.from_menu("My stats")
    await expect(sender.text("Nothing yet.")).to_be_visible()
    await expect(sender.page.locator(".chart")).to_have_count(0)

    await friend.page.go_back()
    await expect(
        friend.text("Your first attempt is still going, and it will rank.")
    ).to_be_visible()
    await friend.press("Continue")
    await friend.play_out()
    await expect(friend.results).to_contain_text("This attempt: 1st of 1 in the ranking.")
    await friend.press("Share")
    await expect(friend.text("Challenge link copied.")).to_be_visible()
    shared = await friend.page.evaluate("navigator.clipboard.readText()")
    assert shared == f"{site.url}/c/{challenge.id}"
