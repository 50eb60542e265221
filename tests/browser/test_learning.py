"""The check bar, the lessons, and where they are offered."""

import pytest
from playwright.async_api import expect

from attrmatch_client import Task
from tests.support.browser import PHONE, card_of
from tests.support.classes import solve as solve_as
from tests.support.lessons import answers, labels, solve
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_check_bar_draws_what_is_picked_and_rings_the_odd_one(site, stack_deck):
    stack_deck([0, 13, 17, 26], size=27)
    player = await site.open("/", PHONE)
    await player.settled()
    bar = player.by("group", "Check bar")
    await player.tap("1 blue circle", "2 orange triangles")
    await expect(bar.locator(".value")).to_have_count(6)
    await expect(bar.locator(".sign")).to_have_count(0)

    await player.tap("3 orange squares")
    await expect(player.status).to_have_text("Not a set. Two are orange and one is blue.")
    await expect(bar.locator(".odd .value")).to_have_class(["value blue"])
    await expect(bar.locator(".sign")).to_have_count(3)
    await player.settled()
    marked = player.table.locator(".marked")
    assert await labels(marked) == ["1 blue circle", "2 orange triangles", "3 orange squares"]
    await player.tap("3 ink squares")
    await expect(marked).to_have_count(0)


async def test_a_first_visitor_climbs_the_ladder_to_starter(site):
    me = await site.service.client()
    learner = await site.open_as(me, "about:blank", PHONE)
    await learner.page.clock.install()
    await learner.page.goto(site.url)
    await learner.settled()
    await learner.by("link", "Learn to play").click()
    await expect(learner.by("group", "The set")).to_be_visible()
    choices, [right] = await labels(learner.cards), await answers(learner)
    first, second = (name for name in choices if name != right)
    await learner.page.keyboard.press("123"[choices.index(first)])
    await expect(learner.status).to_contain_text("Not a set. Two ")
    await learner.card(second).click()
    await learner.by("button", f"{right}, hint").click()
    await expect(learner.status).to_have_text("That's a set!")
    await learner.page.clock.fast_forward(2000)
    await solve(learner, 1, 3)
    await expect(learner.by("img", "2 of 3 lessons done")).to_be_visible()
    await solve_as(me, 18)
    await learner.page.reload()
    await learner.press("Step 7 of 12")
    await expect(learner.by("button", "12 Full deck")).to_be_disabled()
    await learner.press("Close")
    await solve(learner, 2, 3)
    await learner.press("Play Starter")
    await expect(learner.cards).to_have_count(9)
    await expect(learner.by("link", "Learn to play")).to_have_count(0)

    for _ in range(3):
        await expect(learner.by("link", "Learn to play")).to_have_count(0)
        await learner.miss()
    await expect(learner.by("link", "Learn to play")).to_be_visible()


async def test_a_newcomer_learns_in_a_lobby_and_misses_no_start(site):
    guest, host = await site.room_with(device=PHONE)
    await guest.by("link", "Learn to play").click()
    await guest.press("Skip")
    await expect(guest.text("Warm up until Ada starts the race.")).to_be_visible()
    await guest.from_menu("Learn")
    await expect(guest.by("group", "The set")).to_be_visible()
    await guest.page.reload()
    await expect(guest.by("group", "The set")).to_be_visible()
    await host.start()
    await expect(guest.standings).to_be_visible()


async def test_practice_drills_a_kind_and_then_the_table_that_i_stalled_on(site):
    me = await site.service.client()
    await me.solo("starter")
    await me.begin()
    await site.service.claim(me)
    stalled_on = me.state.board.cards
    site.service.skip(45_000)
    await site.service.finish(me)
    player = await site.open_as(me, "about:blank")
    await player.page.clock.install()
    await player.page.goto(f"{site.url}/stats")
    for kind in (1, 2, 3):
        await solve_as(me, 9, drill=Task("drill", differences=kind))
    await player.by("link", "Practise").first.click()
    lessons = int((await player.page.locator(".steps").get_attribute("aria-label")).split()[2])
    await solve(player, 9, lessons)
    await expect(player.status).to_contain_text("This table took you 4")
    assert tuple(map(card_of, await labels(player.cards))) == stalled_on


async def test_a_newcomer_is_shown_a_set_at_any_shared_link(site):
    host, rival = await site.service.room(2)
    replay = await site.service.play_solo(await site.service.client(token=host.token))
    challenge = await host.make_challenge(replay)
    await host.configure(seconds=300)
    await site.start(host, rival)
    code = host.state.room.code
    newcomer = await site.open("about:blank", PHONE)
    links = ("/daily", f"/d/{FULL_DEAL}", f"/c/{challenge.id}", f"/replay/{replay}", f"/w/{code}")
    for link in (*links, f"/r/{code}"):
        await newcomer.page.goto(site.url + link)
        await expect(newcomer.text("all the same or all different")).to_be_in_viewport()
        await expect(newcomer.page.locator(".example")).to_be_in_viewport()

    await newcomer.page.goto(f"{site.url}/c/{challenge.id}")
    await newcomer.by("link", "Learn to play").click()
    await newcomer.press("Skip")
    await expect(newcomer.by("region", "Ranking")).to_be_visible()
    await expect(newcomer.page.locator(".example")).to_have_count(0)
