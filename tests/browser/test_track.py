"""What a racer sees: the track, their own terms, the clock that counts down, and a crowd."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}

CUT_OFF = """() => [...document.querySelectorAll('.lanes bdi, .lanes .score, .goal, h1')]
    .filter(box => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 2)
    .map(each => each.textContent)"""

# How far along its rail each lane's animal is, once all have stopped.
POSITIONS = """() => {
    if (document.getAnimations().some(each => each.effect.target.matches('.mover'))) return
    return [...document.querySelectorAll('[data-seat] .rail')].map(rail => {
        const [way, animal] = [rail, rail.querySelector('.avatar')]
            .map(each => each.getBoundingClientRect())
        return Math.round(100 * (animal.x + animal.width / 2 - way.x) / way.width)
    })
}"""

# Notes, for each card that flies, whose lane it lands in.
WATCH_FLIGHTS = """() => {
    window.landings = []
    new MutationObserver(changes => changes.flatMap(each => [...each.addedNodes]).forEach(card => {
        const [flight] = card.getAnimations()
        flight.currentTime = flight.effect.getTiming().duration - 1
        const { x, y, width, height } = card.getBoundingClientRect()
        const under = document.elementFromPoint(x + width / 2, y + height / 2)
        landings.push(under.closest('[data-seat]')?.dataset.seat)
    })).observe(document.body, { childList: true })
}"""


def newest_seat(host):
    return max(host.state.seats)


async def test_an_evened_race_shows_my_terms_and_lets_me_finish_in_peace(site):
    settings = {"mode": "starter", "goal": 5, "evened": True, "cutoff": False, "rounds": 3}
    player, parent = await site.room_with(1, SMALL_PHONE, name="Christopher Robinson", **settings)
    await parent.set_terms(parent.state.seat, target=4)
    await parent.set_terms(newest_seat(parent), target=2, hints=True)
    await site.start(parent)
    goal = player.page.locator(".goal")
    await expect(goal).to_contain_text("You need 2 sets.")
    await expect(player.by("heading", "Round 1 of 3")).to_be_visible()
    await expect(player.by("button", "Hint")).to_be_visible()
    await expect(player.standings.get_by_role("img", name="connection")).to_have_count(0)
    assert await player.page.evaluate(CUT_OFF) == []

    await player.take_set()
    await expect(player.counter).to_have_text("1 of 2")
    await site.service.claim(parent)
    await expect(player.standings.locator(".score")).to_have_text(["1/2", "1/4"])
    assert await player.wait_until(POSITIONS) == [50, 25]

    await site.service.finish(parent)
    await expect(goal).to_contain_text("Christopher Robinson finishes 1st")
    await expect(player.standings).to_contain_text("finished")
    await site.skip(300_000)
    await expect(goal).to_contain_text("You need 2 sets.")
    await player.take_set()
    await expect(player.results).to_be_visible()


async def test_against_the_clock_from_a_latecomer_to_the_last_second(site):
    player, rival = await site.room_with(1, SMALL_PHONE, mode="starter", seconds=300)
    await player.page.clock.install()
    await site.start(rival)
    clock = player.by("timer", "Clock")
    await expect(clock).to_have_text(re.compile(r"^(5:00|4:\d\d)$"))
    await player.settled()
    table = await player.table.bounding_box()

    await site.skip(120_000)
    latecomer = await site.open(f"/r/{rival.state.room.code}", PHONE)
    await expect(latecomer.by("timer", "Clock")).to_have_text(re.compile(r"^2:\d\d$"))
    await latecomer.take_set()
    await expect(player.standings.locator(".score")).to_have_text(["1", "0", "0"])
    await latecomer.page.close()
    assert await player.table.bounding_box() == table

    for sets in range(1, 11):  # More than one deck of 27 cards can give.
        await player.take_set()
        await expect(player.counter).to_have_text(re.compile(f"^{sets} sets?$"))
    await expect(player.page.locator(".tally")).to_be_empty()
    await expect(clock).not_to_contain_class("ending")

    # With the server gone, only the page can stop the taps.
    await site.service.stop()
    notice = await player.text("Reconnecting…").bounding_box()
    assert notice["y"] + notice["height"] <= table["y"]
    await player.page.clock.fast_forward(180_000)
    await expect(clock).to_have_text("0:00")
    await expect(clock).to_contain_class("ending")
    await expect(player.status).to_have_text("Time is up.")
    await expect(player.cards).to_have_count(0)


async def test_a_large_room_has_lanes_for_leaders_and_tells_no_low_place(site):
    player, *rivals = await site.room_with(11, PHONE, mode="full", format="one")
    for number, rival in enumerate(rivals):
        await rival.rename(f"R{number}")
    await site.start(*rivals)
    await player.settled()
    await site.service.claim(rivals[2])  # Only a set earns a lane.
    await expect(player.standings).to_contain_text("R2")
    await expect(player.text(f"{rivals[2].state.board.deck} in the deck")).to_be_visible()
    await site.skip(0)
    await player.settled()
    await player.page.evaluate(WATCH_FLIGHTS)
    await site.service.claim(rivals[2])
    assert await player.wait_until("() => landings.length && landings") == ["3"] * 3

    for step, rival in enumerate((*rivals[:2], *rivals[3:6]), 2):
        await rival.until(lambda state, step=step: state.board.step == step)
        await site.service.claim(rival)
    await expect(player.text(f"{rival.state.board.deck} in the deck")).to_be_visible()
    await site.skip(0)
    await player.take_set()
    await expect(player.counter).to_have_text("1 set")
    names = player.standings.locator(".runner")
    await expect(names).to_have_text(["R2", "R0", "R1", "You", "8 more"])
    await expect(player.standings.locator(".you")).to_have_text(re.compile("^You1"))
    await expect(player.by("heading", "Race")).to_be_visible()

    await rivals[2].close()
    await expect(player.standings.locator(".state")).to_have_text(["away"])
    await player.from_more("Hide standings")
    await expect(player.standings).to_have_count(0)


async def test_teams_have_lanes_and_i_am_told_mine(site):
    player, host, other = await site.room_with(2, PHONE, teams=2)
    for seat, team in ((host.state.seat, 1), (other.state.seat, 1), (newest_seat(host), 2)):
        await host.set_terms(seat, team=team)
    await site.start(host, other)
    await expect(player.text("You race for Blue.")).to_be_visible()
    await player.take_set()
    teams = player.standings.locator(".team")
    await expect(teams).to_contain_text(["Blue, your team2.0", "Red0.0"])
    await other.give_up()
    await host.leave()
    await expect(player.standings.locator(".state")).to_have_text(["left", "gave up"])
