"""Slips of the hand, links as they are pasted, and news that goes stale."""

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")

# A busy machine could take longer to press Undo than the page allows.
ENDLESS_UNDO = """{
    const real = setTimeout
    setTimeout = (run, wait) => real(run, wait == 2500 ? 1e6 : wait)
}"""


async def test_final_actions_can_be_undone_however_they_are_pressed(site):
    host = await site.open("/", PHONE, script=ENDLESS_UNDO)
    guest = await site.service.client()
    await guest.join(await host.open_room())
    await site.start_from(host)
    await host.settled()
    undo, give_up, more = (host.by("button", name) for name in ("Undo", "Give up", "More"))

    await more.press("Enter")
    await give_up.press("Enter")
    await expect(undo).to_be_focused()
    await host.page.keyboard.press("Escape")
    await expect(more).to_be_focused()
    for press in (give_up.tap, give_up.click, give_up.dblclick):
        await more.click()
        await press()
        await undo.click()
    for item in ("End race", "Leave room"):
        await host.from_menu(item)
        await undo.click()
    await host.from_menu("Manage room")
    await host.press(f"Manage {guest.state.seats[2].name}")
    await host.press("Remove from room")
    await undo.click()

    await host.take_set()
    await guest.until(lambda s: s.runs[1].sets == 1)
    assert [run.status for run in guest.state.runs.values()] == ["racing", "racing"]
    # Going on to something else carries the action out.
    await host.from_more("Give up")
    await host.go_home("Puzzle")
    await guest.until(lambda s: s.runs[1].status == "gave_up")
    await host.press("Back to room")
    await expect(host.text("You gave up.")).to_be_visible()
    await host.from_menu("Leave room")
    await host.page.reload()
    await expect(host.page).to_have_url(f"{site.url}/")
    await guest.until(lambda s: s.seats[1].presence == "left")


async def test_a_double_click_on_rematch_counts_once(site):
    player, host = await site.room_with()
    await site.start(host)
    await host.end_race()
    rematch = player.by("button", "Rematch")
    await rematch.click()
    await expect(rematch).to_have_attribute("aria-pressed", "true")
    await player.page.mouse.down(click_count=2)
    await player.page.mouse.up(click_count=2)
    await player.from_more("Lobby")
    await player.by("textbox", "Your name").fill("Bo")
    await host.until(lambda s: s.seats[2].name == "Bo")
    assert host.state.seats[2].ready


async def test_a_double_tap_on_a_calendar_day_turns_no_card_over(site):
    player = await site.open("/days", PHONE)
    await player.press("Earlier")
    box = await player.page.locator(".calendar a").nth(10).bounding_box()
    touch = await player.page.context.new_cdp_session(player.page)
    now = await player.page.evaluate("Date.now() / 1000")

    async def tap(at):
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": now + at}
            await touch.send("Input.dispatchTouchEvent", event)

    await tap(0)
    cover = player.by("button", "Turn the cards over")
    await expect(cover).to_be_enabled()
    await tap(0.2)
    await expect(player.status).to_have_text("The clock starts when the cards turn up.")
    await expect(cover).to_be_visible()
    await tap(1)
    await player.settled()


async def test_either_field_opens_any_link_and_keeps_what_was_refused(site):
    player = await site.open("/daily/2020-01-05.")
    await expect(player.by("heading", "5 January 2020")).to_be_visible()
    field = player.by("textbox", "Deal code")
    await player.from_menu("Settings")
    await field.fill("F7QX-23")
    await field.press("Enter")
    await expect(player.page.get_by_role("alert")).to_contain_text("this has 6")
    await expect(field).to_have_value("F7QX-23")
    await field.fill(f"Try {site.url}/daily/2020-01-06, it is hard")
    await field.press("Enter")
    await expect(player.by("heading", "6 January 2020")).to_be_visible()

    await player.press("Join or watch")
    link = f"{site.url}/d/{FULL_DEAL}?fbclid={'x' * 600}"
    await player.by("textbox", "Room code").fill(link)
    await player.press("Join")
    await player.settled()
    await expect(player.page).to_have_url(f"{site.url}/d/{FULL_DEAL}")
    await player.page.go_back()
    await expect(player.by("textbox", "Room code")).to_have_value(link)
    assert (await player.page.request.get(f"{site.url}/help.")).status == 200


async def test_news_in_the_status_line_gives_way_to_the_prompt(site, stack_deck):
    stack_deck((0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31))
    player = await site.open(f"/d/{FULL_DEAL}")
    await expect(player.status).to_contain_text("There really is no set here")
    await expect(player.status).to_have_text("Tap a card to begin.")
    await player.press("Puzzle")
    await expect(player.by("list", "Sets found")).to_be_visible()
    await player.take_set()
    await expect(player.status).to_have_text("That's a set!")
    await expect(player.status).to_have_text("Pick three cards.")
