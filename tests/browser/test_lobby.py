"""What comes before a race: settings, people, avatars, the warm-up and the choice of a clock."""

import json
import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.engine.timing import MINUTE
from tests.support.browser import PHONE, trios

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL = {**PHONE, "viewport": {"width": 320, "height": 568}}

CRAMPED = """() => [...document.querySelectorAll('.person')].flatMap((person, index, all) => {
    const [box, name] = [person.getBoundingClientRect(), person.querySelector('bdi')]
    const lines = [...name.getClientRects()]
    const broken = lines.length > name.textContent.split(' ').length
    const spills = lines.some(line => line.left < box.left || line.right > box.right)
    const overlaps = all.slice(0, index).map(other => other.getBoundingClientRect()).some(other =>
        other.left < box.right && box.left < other.right
        && other.top < box.bottom && box.top < other.bottom)
    return broken || spills || overlaps ? [name.textContent] : []
})"""


def stored_avatar(value):
    return f"localStorage['attribute-match:1:avatar'] ??= {json.dumps(json.dumps(value))}"


async def test_a_host_sets_up_a_match_and_no_senseless_one(site):
    host = await site.open("/", PHONE)
    await host.settled()
    pupil = await site.service.client()
    await pupil.join(await host.open_room(None, None), "Cy")
    room = pupil.state.room
    assert (room.rules.mode, room.rules.seconds, room.cutoff) == ("starter", 120, False)
    settings = host.by("region", "Settings")
    await expect(settings.get_by_role("combobox")).to_have_count(0)
    await expect(host.by("radio", "Race")).to_be_checked()
    await host.by("radio", "Club night").click()
    await pupil.until(lambda s: s.room.rounds == 5)

    await host.by("radio", "Evened").click()
    await expect(settings).to_contain_text("It needs a first race")
    await host.press("Set targets by hand")
    await host.choose("Cy", "2 sets")
    await host.press("Close")
    await host.choose("Teams", "2 teams")
    await pupil.until(lambda s: s.room.teams)
    lines = host.by("combobox", "Finish line").locator("> option")
    await expect(lines).to_contain_text(["1 minute", "2 minutes", "Whole deal", "3 sets", "5 sets"])
    await host.choose("Format", "One table")
    await pupil.until(lambda s: s.room.rules.format == "one")
    assert (pupil.state.room.teams, pupil.state.room.rules.evened) == (0, False)
    await expect(host.by("checkbox", "Even it out")).to_be_disabled()
    await expect(host.by("combobox", "Teams")).to_be_disabled()
    await host.page.reload()
    await host.setting("combobox", "Format")
    await expect(settings).to_contain_text("Dropped: Even it out, 2 teams, targets set by hand.")
    await host.choose("Format", "Own table")
    await pupil.until(lambda s: s.seats[2].by_hand == ("target",))
    assert (pupil.state.room.teams, pupil.state.seats[2].terms.target) == (2, 2)
    await expect(settings).not_to_contain_text("Dropped")
    await host.choose("Rounds", "Knockout")
    await expect(host.by("combobox", "Teams")).to_have_value("0")
    await host.choose("Mode", "Puzzle")
    await expect(host.by("combobox", "Finish line")).not_to_contain_text("Most sets")

    await host.choose("Rounds", "3 rounds")
    await expect(host.by("combobox", "Teams")).to_have_value("2")
    await host.choose("Bot level", "Matched")
    await host.press("Add a bot")
    await host.press("Manage Cy")
    await host.choose("Target", "1 set")
    await host.choose("Team", "Red")
    await host.switch("Hints for this racer")
    await host.by("textbox", "New name").fill("Cyrus")
    await host.press("Rename")
    people = host.by("region", "People")
    await expect(people).to_contain_text(re.compile("Red team.*Cyrus1 sethints.*Blue team"))
    await expect(people).to_contain_text("matched")

    await site.start_from(host)
    await pupil.until(lambda s: s.board and s.race.phase == "running")
    await site.service.finish(pupil)
    await host.from_menu("End race")
    await expect(host.by("button", "Next round")).to_be_visible()
    await host.from_more("Change settings")
    await expect(host.text("Round 2 of 3")).to_be_visible()
    await expect(await host.setting("combobox", "Rounds")).to_be_disabled()
    await host.from_more("End match")
    await pupil.until(lambda s: s.match.over)
    await host.press("New match")
    await expect(host.by("button", "Undo")).to_be_visible()
    await expect(host.by("button", "Start race")).to_be_visible()


async def test_a_guest_warms_up_in_a_class_and_is_dealt_in_late(site):
    host, other = await site.service.room(2, mode="starter", seconds=60, evened=True)
    await host.rename("Christopher")
    await other.rename("Maximiliana Wolff")
    code = host.state.room.code
    guest = await site.open(f"/r/{code}", SMALL)
    await expect(guest.text("Starter · most sets in 1 minute · evened out")).to_be_in_viewport()
    await expect(guest.page.locator(".qr, select")).to_have_count(0)
    await expect(guest.by("heading", "Warm-up")).to_be_in_viewport()
    assert await guest.page.evaluate(CRAMPED) == []
    await guest.press("Invite")
    await expect(guest.by("region", "Invite")).to_contain_text(code)
    await expect(guest.by("region", "Invite")).not_to_contain_text("computer alone")
    await guest.press("Close")

    await host.configure(teams=3, names="locked")
    for _ in range(28):
        await host.add_bot()
    await expect(guest.text("31 racers")).to_be_visible()
    await expect(guest.by("textbox", "Your name")).not_to_be_editable()
    await expect(guest.page.locator(".person.mine")).to_be_in_viewport()
    assert await guest.page.evaluate(CRAMPED) == []
    await guest.by("textbox", "Find a name").fill("wolff")
    await expect(guest.by("region", "People").get_by_role("listitem")).to_have_count(1)

    cards = guest.by("group", "Warm-up").get_by_role("button")
    await expect(cards.last).to_be_in_viewport(ratio=1)
    names = await cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")
    await guest.tap(*trios(names, sets=False)[0])
    await expect(guest.text("Not a set")).to_be_visible()
    await expect(guest.text("Warm up until Christopher starts")).to_be_visible()
    await guest.tap(*trios(names)[0])
    await expect(guest.text("1 set so far")).to_be_visible()

    await host.remove(3)
    await expect(guest.text("The host removed you")).to_be_visible()
    await site.start(host, other)
    await host.readmit(3)
    await guest.press("Try again")
    await guest.take_set()
    await host.until(lambda s: 3 in s.runs and s.runs[3].sets == 1)


async def test_an_avatar_sticks_and_only_a_chosen_one_is_shared_with_a_friend(site):
    fox = Avatar("fox", "teal")
    (host,) = await site.service.room(1)
    await host.set_avatar(fox)
    given = stored_avatar({"avatar": {"animal": "fox", "color": "pink"}, "chosen": False})
    guest = await site.open(f"/r/{host.state.room.code}", PHONE, script=given)
    await host.until(lambda s: 2 in s.seats and s.seats[2].avatar.animal != "fox")
    moved = host.state.seats[2].avatar
    assert moved.color == "pink"
    await host.create()
    await host.set_avatar(Avatar("bear" if moved.animal != "bear" else "bee", "sand"))
    await guest.page.goto(f"{site.url}/r/{host.state.room.code}")
    await host.until(lambda s: 2 in s.seats)
    assert host.state.seats[2].avatar == moved

    await guest.press("My animal and color")
    await guest.by("radio", "Fox").check()
    await guest.by("radio", "Teal").check()
    await guest.press("Done")
    await host.until(lambda s: s.seats[2].avatar == fox)

    # A choice made while playing alone reaches the seat that was kept.
    await guest.go_home("Puzzle")
    await guest.from_menu("My animal and color")
    await guest.by("radio", "Sky").check()
    await guest.page.reload()
    await guest.press("Back to room")
    await host.until(lambda s: s.seats[2].avatar == Avatar("fox", "sky"))


async def test_a_round_against_the_clock_keeps_its_length(site):
    damaged = stored_avatar({"avatar": {"animal": "dragon", "color": 3}})
    player = await site.open("/", script=damaged, permissions=["clipboard-read", "clipboard-write"])
    untimed = await player.settled()
    await player.press("Against the clock")
    await player.press("3 minutes")
    clock = player.by("timer", "Clock")
    await expect(clock).to_have_text("3:00")
    await expect(player.counter).to_have_text("0 sets")
    table = await player.settled()
    await player.from_menu("Settings")
    await player.press("Game link")
    link = await player.page.evaluate("navigator.clipboard.readText()")
    await player.take_set()
    await player.clock_runs()
    await player.settled()
    await player.page.reload()
    await expect(player.counter).to_have_text("1 set")

    await site.skip(3 * MINUTE + 1000)
    await expect(player.results).to_be_visible()
    await player.from_more("Against the clock, 3 min")
    await expect(player.by("button", "3 minutes Best: 1 set")).to_be_visible()
    await player.press("No time limit")
    await expect(player.card(untimed[0])).to_be_visible()
    assert await player.settled() == untimed
    await player.page.go_back()
    await expect(player.results).to_be_visible()

    await player.page.goto(link.lower())
    await expect(player.page).to_have_url(link)
    await expect(clock).to_have_text("3:00")
    assert await player.settled() == table


async def test_a_latecomer_is_asked_for_a_name_while_they_play(site):
    (host,) = await site.service.room(1, seconds=120)
    await site.service.start_race(host)
    late = await site.open(f"/r/{host.state.room.code}", PHONE)
    await late.take_set()
    await host.until(lambda s: s.runs[2].sets == 1)
    field = late.by("textbox", "Your name")
    await expect(field).to_have_value("")
    await host.end_race()
    await expect(late.results).to_be_visible()
    await field.fill("Noor")
    await host.until(lambda s: s.seats[2].name == "Noor")
