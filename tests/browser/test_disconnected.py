"""Play while the connection is down, whether or not the page has noticed."""

import re

import pytest
from playwright.async_api import expect

from tests.rooms.stage import PUZZLE
from tests.support.browser import trios
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_round_does_not_start_without_the_server(site, proxy):
    player = await site.open(f"{proxy.url}/d/{PUZZLE}")
    table = await player.settled()
    proxy.cut()
    await expect(player.status).to_have_text("Waiting for the server. The round has not started.")
    for trio in trios(table):
        await player.tap(*trio)
    proxy.mend()
    await expect(player.status).to_have_text("Tap a card to begin.")
    await expect(player.counter).to_have_text("0 sets")
    assert await player.settled() == table


async def test_sets_tapped_into_a_silent_loss_are_timed_as_they_were_tapped(site, proxy):
    player = await site.open(f"{proxy.url}/d/{PUZZLE}")
    table = await player.settled()
    proxy.stall()
    # All six within the second that the page takes to notice.
    took = await player.cards.evaluate_all(
        """async (cards, slots) => {
            const [start, last] = [performance.now(), slots.pop()]
            for (const slot of slots) cards[slot].click()
            while (performance.now() - start < 700);
            cards[last].click()
            return performance.now() - start
        }""",
        [table.index(name) for trio in trios(table) for name in trio],
    )
    await expect(player.status).to_contain_text("Waiting for the server")
    proxy.mend()
    await expect(player.results).to_contain_text("Puzzle solved")
    recorded = re.search(r"Time0:(\d\d\.\d)", await player.results.text_content())
    assert took >= 700
    assert float(recorded[1]) >= 0.6


async def test_only_one_set_waits_for_the_server_and_a_reload_says_that_it_was_lost(site, proxy):
    player = await site.open(f"{proxy.url}/d/{PUZZLE}")
    first, second, third, *_ = trios(await player.settled())
    await player.tap(*first)
    await player.clock_runs()
    await player.wait_until("() => localStorage['attribute-match:1:unconfirmed'] == '\"\"'")
    proxy.cut()
    await expect(player.text("Reconnecting")).to_be_visible()
    await player.press("Hint")
    await expect(player.status).to_have_text("The hint comes once the server answers.")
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
