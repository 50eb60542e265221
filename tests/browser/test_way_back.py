"""My current room is one tap away from anywhere, and Back closes one thing at a time."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import HOUR
from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_ready_guest_at_the_daily_is_called_to_the_race(site):
    guest, host = await site.room_with(device=PHONE)
    await guest.press("Ready")
    await host.until(lambda s: s.seats[2].ready)
    await guest.from_menu("Daily")
    await guest.turn_over()
    await host.until(lambda s: s.seats[2].presence == "away" and not s.seats[2].ready)
    await guest.page.reload()
    await guest.settled()
    await guest.press("Menu")
    await site.start(host)
    await guest.press("Go to the race")
    await expect(guest.standings).to_be_visible()
    await guest.take_set()
    await host.until(lambda s: s.runs[2].sets == 1 and not s.runs[2].absent)


async def test_back_from_a_quick_race_leads_to_it_and_not_to_an_older_room(site):
    player = await site.open("/")
    older = await player.open_room(None, None)
    await player.page.goto(f"{site.url}/join")
    await player.press("Quick race")
    await expect(player.page).to_have_url(re.compile(rf"/r/(?!{older})\w{{5}}$"))
    address = player.page.url
    await site.skip(20_000)
    await site.skip(3000)
    await player.settled()
    await player.page.go_back()
    await expect(player.page.locator(".primary")).to_have_text(["Go to the race"])
    await expect(player.by("region", "Public rooms")).to_contain_text("None is open")
    await player.page.reload()
    await player.press("Back to room")
    await expect(player.page).to_have_url(address)
    await player.settled()


async def test_a_room_outlasts_its_tab_until_it_is_left_or_gone(site):
    browser = await site.browser()
    host = await site.open("/", within=browser)
    code = await host.open_room(None, None)
    await host.page.close()
    home, again = [await site.open(at, within=browser) for at in ("/", "/join")]
    way_back = home.by("button", "Back to room")
    await expect(way_back).to_be_visible()
    await again.press("Back to room")
    await expect(again.page).to_have_url(f"{site.url}/r/{code}")
    await again.from_menu("Leave room")
    await expect(way_back).to_be_hidden()

    (other,) = await site.service.room(1)
    watched = f"{site.url}/w/{other.state.room.code}"
    await again.page.goto(watched)
    await expect(way_back).to_be_visible()
    await again.page.close()
    await way_back.click()
    await expect(home.page).to_have_url(watched)
    await home.page.go_back()
    await other.until(lambda s: s.room.watching == 0)
    await expect(way_back).to_be_visible()
    await other.close()
    await site.skip(25 * HOUR)
    await site.service.until_closed(watched[-5:])
    await home.page.reload()
    await home.settled()
    await expect(way_back).to_be_hidden()


async def test_another_device_and_a_tab_of_an_earlier_release_find_the_room(site):
    (host,) = await site.service.room(1)
    linked = await site.open_as(host, "/join")
    await expect(linked.by("button", "Back to room")).to_be_visible()
    seat = f"""sessionStorage['attribute-match:1:seat'] = '"{host.state.room.code}"'"""
    old = await site.open_as(host, "/", script=seat)
    await old.press("Back to room")
    await expect(old.by("button", "Continue here")).to_be_visible()


async def test_back_closes_one_view_at_a_time_on_a_first_page(site):
    (host,) = await site.service.room(1, mode="starter", goal=1)
    guest = await site.open(f"/w/{host.state.room.code}")
    page, review = guest.page, guest.by("dialog", "Review")
    await guest.press("Take a seat")
    await host.until(lambda s: 2 in s.seats)
    await site.start(host)
    await site.service.finish(host)
    await host.end_race()
    await guest.press("Review")
    await page.reload()
    await expect(review).to_be_visible()
    await page.go_back()
    await expect(review).to_be_hidden()
    await page.go_forward()
    await guest.press("Close")

    await guest.from_more("Lobby")
    await guest.press("Menu")
    await expect(guest.by("dialog", "Menu")).to_be_visible()
    await page.go_back()
    await expect(guest.by("dialog", "Menu")).to_be_hidden()
    await guest.from_menu("My stats")
    await page.go_back()
    await expect(guest.by("region", "People")).to_be_visible()
    await page.go_back()
    await expect(guest.results).to_be_visible()

    # Neither a dialog that was closed nor the spectator's page is a step on the way back.
    await guest.press("Menu")
    await guest.press("Close")
    await page.evaluate("history.back()")
    await expect(page).to_have_url("about:blank")
