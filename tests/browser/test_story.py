"""The main job from end to end, by clicking cards."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.modes import MODES
from tests.support.browser import PHONE
from tests.support.proxy import Proxy

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_two_friends_race_while_a_third_watches(site):
    host = await site.open("/", PHONE)
    code = await host.open_room()
    await expect(host.by("region", "Invite")).to_contain_text("alone. The window that started")
    await host.by("textbox", "Your name").fill("Ada")
    await host.choose("Mode", "Starter")

    friend = await site.open("/")
    await friend.press("Join or watch")
    await friend.by("textbox", "Room code").fill(f" {code[:2]}-{code[2:]} ".lower())
    await friend.press("Join")
    await expect(friend.by("textbox", "Your name")).to_have_value(re.compile(r"^\w+ \w+$"))
    await friend.by("textbox", "Your name").fill("Bo")
    await expect(host.by("region", "People")).to_contain_text("Bo")
    await expect(friend.page.locator(".summary")).to_contain_text("Starter")

    await friend.page.evaluate(
        """new MutationObserver(() => { window.count ||= document.querySelector('.countdown b') })
            .observe(document.body, { subtree: true, childList: true })"""
    )
    await host.press("Start race")
    opening = await host.settled()
    assert await friend.settled() == opening
    assert await friend.page.evaluate("count.textContent") in ("3", "2", "1")
    await friend.miss()
    await host.take_set()
    await expect(friend.standings.get_by_role("listitem").first).to_contain_text("Ada1")

    watcher = await site.open(f"/w/{code}")
    for name, player in (("Ada", host), ("Bo", friend)):
        shown = watcher.by("group", f"{name}'s table").get_by_role("img")
        for slot, card in enumerate(await player.settled()):
            await expect(shown.nth(slot)).to_have_accessible_name(card)

    await host.play_out()
    await expect(watcher.standings).to_contain_text("finished")
    await expect(host.by("group", "Bo's table")).to_be_visible()
    await friend.play_out()
    await expect(host.by("heading", "You won!")).to_be_visible()
    await expect(watcher.page.get_by_role("heading", name="Ada won by")).to_be_visible()
    for player in (host, friend):
        await player.press("Review")
        rows = player.by("region", "Places").get_by_role("row")
        await expect(rows.nth(1)).to_have_text(re.compile(r"^1Ada[679]\d:\d\d\.\d0$"))
        await expect(rows.nth(2)).to_have_text(re.compile(r"^2Bo[679]\d:\d\d\.\d1$"))
        await player.press("Close")

    await friend.press("Rematch")
    await expect(host.text("Bo wants a rematch")).to_be_visible()
    await site.start_from(host, "Rematch")
    assert opening != await host.settled() == await friend.settled()
    await expect(watcher.by("group", "Ada's table").get_by_role("img").first).to_be_visible()
    assert host.page.url.endswith(f"/r/{code}")


async def test_three_tabs_of_one_browser(site):
    browser = await site.browser()
    first = await site.open("/", within=browser)
    code = await first.open_room()
    await first.choose("Mode", "Puzzle")
    second = await site.open(f"/r/{code}", within=browser)
    await second.press("Join as another player")
    third = await site.open(f"/w/{code}", within=browser)
    await expect(third.by("region", "People")).to_contain_text("2 racers")

    await site.start_from(first)
    await second.take_set()
    # The page counts a set at once, but only one that the server has taken outlasts a reload.
    await expect(third.standings).to_contain_text("1 of 6 sets")
    await second.page.reload()
    await expect(second.counter).to_have_text("1 set")
    await asyncio.gather(first.play_out(), second.play_out())
    await expect(third.page.get_by_role("heading", name="won by")).to_be_visible()


async def test_a_replaced_tab_says_so_and_stays_out(site):
    browser = await site.browser()
    first = await site.open("/", within=browser)
    code = await first.open_room()
    second = await site.open(f"/r/{code}", within=browser)
    await second.press("Continue here")
    await expect(first.text("You carried on in another tab")).to_be_visible()

    await site.service.stop()
    await expect(first.text("Reconnecting")).to_be_visible()
    await site.service.start()
    await expect(first.text("Reconnecting")).to_be_hidden()
    await second.press("Add a bot")
    await expect(second.by("region", "People")).to_contain_text("2 racers")
    await expect(first.text("You carried on in another tab")).to_be_visible()


async def test_a_reload_a_drop_and_a_restart_lose_nothing(site):
    (rival,) = await site.service.room(1, hints=True)
    with Proxy(int(site.url.rpartition(":")[2])) as proxy:
        player = await site.open(f"{proxy.url}/r/{rival.state.room.code}")
        await rival.until(lambda s: len(s.seats) == 2)
        await site.start(rival)
        await player.take_set()
        await player.miss()
        await site.skip(MODES["full"].hint_wait)
        await player.press("Hint")
        lit = player.table.get_by_role("button", name=", hint")
        await expect(lit).to_have_count(1)
        table = await player.settled()

        await player.page.reload()
        assert await player.settled() == table
        await expect(lit).to_have_count(1)
        await expect(player.text("1 miss")).to_be_visible()

        # The socket dies with no close event, and the claim made on it has to be sent again.
        proxy.stall()
        await player.take_set()
        await expect(player.text("Reconnecting")).to_be_visible()
        proxy.mend()
        await rival.until(lambda s: s.runs[2].sets == 2)

        table = await player.settled()
        await player.tap(table[0])
        await site.service.stop()
        await expect(player.text("Reconnecting")).to_be_visible()
        await site.service.start()
        await expect(player.text("Reconnecting")).to_be_hidden()
        assert await player.settled() == table
        await expect(player.picked).to_have_accessible_name(table[0])
        await player.tap(table[0])
        await player.take_set()
        await rival.until(lambda s: s.runs[2].sets == 3)
        run = rival.state.runs[2]
        assert (run.misses, run.hints) == (1, 1)
        await expect(player.counter).to_have_text("3 sets")


async def test_two_tabs_with_one_id_do_not_fight_over_the_seat(site):
    browser = await site.browser()
    await browser.add_init_script("sessionStorage['attribute-match:1:tab'] = '\"copied\"'")
    first = await site.open("/", within=browser)
    code = await first.open_room()
    second = await site.open(f"/r/{code}", within=browser)
    await expect(first.by("button", "Continue here")).to_be_visible()
    await expect(second.by("button", "Start race")).to_be_visible()
