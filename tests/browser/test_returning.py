"""Coming back: on another device, to a kept room, and to what I did before."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import MINUTE
from tests.support import history
from tests.support.browser import PHONE
from tests.support.stored import contents

pytestmark = pytest.mark.asyncio(loop_scope="module")

NOTES_PERSIST = "navigator.storage.persist = async () => (window.askedToPersist = true)"


async def with_rounds(site, rounds, name=""):
    client = await site.service.client()
    for _ in range(rounds):
        await site.service.play_solo(client, name=name)
    return client


async def rounds_shown(player, rounds):
    totals = player.by("region", "Totals").get_by_role("definition")
    await expect(totals.first).to_have_text(str(rounds))


async def test_two_devices_become_one_player_until_one_is_signed_out(site):
    laptop = await site.open_as(await with_rounds(site, 2, "Ada"), "/stats", script=NOTES_PERSIST)
    await laptop.press("Link a device")
    link = await laptop.by("textbox", "Device link").input_value()
    assert await laptop.page.evaluate("window.askedToPersist")
    phone = await site.open_as(await with_rounds(site, 1), "about:blank", PHONE)
    asked = []
    phone.page.on("request", lambda request: asked.append(f"{request.url} {request.headers}"))
    await phone.page.goto(link)
    await expect(phone.by("heading", "Play as Ada here?")).to_be_visible()
    await expect(phone.page).to_have_url(f"{site.url}/link")
    await phone.page.reload()
    await rounds_shown(laptop, 2)
    await phone.press("Link this device")
    await rounds_shown(phone, 3)
    await rounds_shown(laptop, 3)
    await expect(phone.by("textbox", "Your name")).to_have_value("Ada")
    assert link.partition("#")[2] not in "".join(asked)

    stranger = await site.open(link)
    await expect(stranger.page.get_by_role("alert")).to_contain_text("has been used already")

    await laptop.page.get_by_role("button", name="Sign out Chrome").click()
    await laptop.confirm("Sign out")
    await expect(phone.text("This device was signed out")).to_be_visible()
    await phone.take_set()
    await phone.page.goto(f"{site.url}/stats")
    await rounds_shown(phone, 0)
    await expect(phone.by("textbox", "Your name")).to_have_value("")


@pytest.mark.parametrize("offline", [False, True])
async def test_a_linked_device_is_told_of_an_erasure_and_puts_no_name_back(site, offline):
    phone, other = await with_rounds(site, 1), await site.service.client()
    (friend,) = await site.service.room(1)
    await history.link(other, to=phone)
    tablet = await site.open_as(other, "/stats")
    await tablet.by("textbox", "Your name").fill("Lovelace")
    room = f"{site.url}/r/{friend.state.room.code}"
    await tablet.page.goto(room)
    await friend.until(lambda s: 2 in s.seats and s.seats[2].name == "Lovelace")
    if offline:
        await tablet.page.goto("about:blank")
    await phone.erase_data()
    if offline:
        await tablet.page.goto(room)
    notice = tablet.by("dialog", "Your data has been deleted.")
    await expect(notice).to_contain_text("now plays as someone new")
    await tablet.press("Close")
    await tablet.take_set()
    assert "Lovelace" not in await tablet.page.evaluate("JSON.stringify(localStorage)")

    await tablet.page.goto(room)
    await friend.until(lambda s: 3 in s.seats)
    await expect(notice).to_have_count(0)
    assert "Lovelace" not in repr(contents(site.service.folder, site.service.redis))


async def test_a_short_code_links_until_it_expires(site):
    laptop = await site.open("/stats")
    await laptop.press("Link a device")
    code = await laptop.page.locator(".offered > code").inner_text()
    phone = await site.open("/join", PHONE)
    await phone.by("textbox", "Room code").fill(code.lower())
    await phone.press("Join")
    await expect(phone.by("button", "Link this device")).to_be_visible()
    await site.skip(6 * MINUTE)
    await phone.press("Link this device")
    await expect(phone.page.get_by_role("alert")).to_contain_text("has expired")

    await laptop.press("Make a new one")
    await expect(laptop.page.locator(".offered > code")).not_to_have_text(code)
    code = await laptop.page.locator(".offered > code").inner_text()
    await phone.by("textbox", "Device code").fill(code)
    await phone.press("Continue")
    await phone.press("Link this device")
    await expect(phone.by("region", "My devices").get_by_role("listitem")).to_have_count(2)


async def test_a_solved_daily_opens_on_its_result_and_offers_a_recovery_link(site):
    me = await with_rounds(site, 4)
    await site.service.play_solo(me, day="today")
    player = await site.open_as(me, "/daily", PHONE)
    await expect(player.results).to_contain_text(re.compile(r"Puzzle solved.*Next puzzle in \d"))
    await expect(player.by("button", "Share")).to_be_visible()
    await player.press("Save a recovery link")
    link = await player.by("textbox", "Recovery link").input_value()
    await player.press("Close")
    await expect(player.by("button", "Save a recovery link")).to_have_count(0)
    await player.from_more("Solve it again")
    await player.turn_over()
    await expect(player.cards).to_have_count(12)

    await player.from_menu("My stats")
    await player.press("Sign out this device")
    await player.confirm("Sign out")
    await expect(player.text("This device was signed out")).to_be_visible()
    await player.page.go_back()
    await expect(player.page).to_have_url(f"{site.url}/")
    await player.page.goto(link)
    await player.press("Link this device")
    await rounds_shown(player, 5)
    trend = player.page.get_by_role("img", name="Trend.")
    await expect(trend).to_contain_text(re.compile(r"\d+ [A-Z][a-z]{2}"))


async def test_history_names_rivals_and_marks_a_challenge_until_i_look(site):
    ada, bo = await site.service.room(goal=1)
    await bo.rename("Bo")
    await site.service.start_race(ada, bo)
    for racer in (ada, bo):
        await site.service.finish(racer)
    challenge = await ada.make_challenge(ada.state.race.replay)
    friend = await site.service.client()
    await friend.take_challenge(challenge.id)
    site.service.skip(5000)
    await friend.until(lambda s: s.race.phase == "running")
    await site.service.finish(friend)
    site.service.skip(MINUTE)
    await friend.until(lambda s: s.over)

    player = await site.open_as(ada, "/stats")
    history = player.by("region", "History")
    await expect(history).to_contain_text("Against Bo")
    await expect(history).to_contain_text("1 new attempt at your challenge")
    await history.get_by_role("link", name="Challenge").click()
    await expect(player.by("region", "Ranking")).to_contain_text("2 runs")
    await player.page.go_back()
    await expect(history).to_contain_text("Against Bo")
    await expect(history).not_to_contain_text("new attempt")


async def test_a_room_is_kept_and_its_page_tells_the_story(site):
    owner = await site.open("/")
    code = await owner.open_room("Starter", "First to 1 set")
    bo, guest = await site.service.client(), await site.open(f"/r/{code}", PHONE)
    await bo.join(code, name="Bo")
    await guest.by("textbox", "Your name").fill("Cy")
    await expect(owner.by("region", "People")).to_contain_text("Cy")
    await owner.from_more("Keep this room")
    await owner.press("Keep it")
    await expect(owner.page.get_by_role("alert")).to_have_text("Give the room a title.")
    await owner.by("textbox", "Title").fill("<b>Club</b>")
    await owner.press("Keep it")
    await expect(guest.page.locator(".toast")).to_contain_text("daily puzzle times")
    await guest.from_more("Leave room")
    await expect(guest.by("button", "Join or watch")).to_be_visible()

    await site.start_from(owner)
    await owner.take_set()
    await bo.until(lambda s: s.runs[1].sets)
    await bo.give_up()
    await site.service.play_solo(bo, day="today")
    await guest.press("Join or watch")
    await expect(guest.by("region", "My rooms")).to_contain_text("Here now")
    await guest.by("link", "<b>Club</b>").click()
    await expect(guest.by("region", "Today's puzzle")).to_contain_text(re.compile(r"Bo0:\d\d"))
    await expect(guest.by("region", "Past matches").get_by_role("link")).to_have_count(1)
    await expect(guest.by("button", "Delete the room")).to_have_count(0)

    await owner.press("More")
    await owner.by("link", "Room page").click()
    await expect(owner.by("img", "You won 1 and lost 0")).to_be_visible()
    sitter = await site.open(f"/r/{code}")
    await expect(sitter.by("region", "People")).to_be_visible()
    await owner.press("Change the code")
    await owner.confirm("Change the code")
    await expect(owner.text("The new code is")).to_be_visible()
    await expect(sitter.page).not_to_have_url(re.compile(code))
    await expect(sitter.by("region", "People")).to_be_visible()
    await owner.press("Remove Bo")
    await owner.confirm("Remove")
    await expect(owner.by("region", "Head to head")).not_to_contain_text("Bo")
    await owner.press("Change the title")
    await owner.by("textbox", "Title").fill("Tuesdays")
    await owner.press("Save")
    await expect(owner.by("heading", "Tuesdays")).to_be_visible()

    await guest.page.reload()
    await guest.press("Leave for good")
    await guest.confirm("Leave for good")
    await expect(guest.text("None is open right now")).to_be_visible()
    await expect(guest.by("region", "My rooms")).to_have_count(0)
    await owner.press("Delete the room")
    await owner.confirm("Delete the room")
    await expect(owner.by("heading", "Join or watch")).to_be_visible()
    await owner.page.go_back()
    await expect(owner.page.get_by_role("alert")).to_be_visible()
