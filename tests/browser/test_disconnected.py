"""Play while the connection is down, whether or not the page has noticed."""

import pytest
from playwright.async_api import expect

from tests.rooms.stage import PUZZLE
from tests.support.browser import trios
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_in_a_race_only_one_set_waits_and_a_reload_says_that_it_was_lost(site, proxy):
    (host,) = await site.service.room(1, deal=PUZZLE, hints=True)
    player = await site.open(f"{proxy.url}/r/{host.state.room.code}")
    await host.until(lambda s: len(s.seats) == 2)
    await site.start(host)
    first, second, third, *_ = trios(await player.settled())
    await player.tap(*first)
    await player.wait_until("() => localStorage['attribute-match:1:unconfirmed'] == '\"\"'")
    proxy.cut()
    await expect(player.text("Reconnecting")).to_be_visible()
    await player.tap(*second, *third)
    await expect(player.status).to_contain_text("Your last move is not counted yet.")
    await expect(player.counter).to_have_text("2 sets")

    await player.page.goto("about:blank")
    proxy.mend()
    await player.page.go_back()
    await expect(player.text("Your last set did not reach the server")).to_be_visible()
    await expect(player.counter).to_have_text("1 set")


async def test_a_set_that_arrives_after_the_end_and_a_late_leave_are_not_lost_unsaid(site, proxy):
    (host,) = await site.service.room(1, deal=FULL_DEAL)
    player = await site.open(f"{proxy.url}/r/{host.state.room.code}")
    await host.until(lambda s: len(s.seats) == 2)
    await site.start(host)
    await player.settled()
    proxy.cut()
    await player.take_set()
    await host.end_race()
    proxy.mend()
    await expect(player.text("Your last set reached the server too late")).to_be_visible()

    await site.start(host)
    await player.settled()
    proxy.cut()
    await player.from_menu("Leave room")
    await expect(player.page).to_have_url(f"{proxy.url}/")
    await player.page.goto("about:blank")
    proxy.mend()
    await player.page.go_back()
    await host.until(lambda s: s.runs[2].status == "gave_up" and s.seats[2].presence == "left")
