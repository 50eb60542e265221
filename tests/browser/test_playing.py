"""Playing, home, the menu and a solo result: what is in sight, and what is a tap away."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.avatars import ANIMALS
from attrmatch_shared.engine.timing import SECOND
from tests.support.browser import PHONE
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")

IPHONE = PHONE | {"viewport": {"width": 390, "height": 664}}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
BOXES = "cards => cards.map(c => [c.offsetLeft, c.getBoundingClientRect().y, c.offsetHeight])"

# Whatever lies under a message, among the things that none may cover.
COVERED = """() => [...document.querySelectorAll('.outage, .toast')].flatMap(message => {
    const a = message.getBoundingClientRect()
    const kept = document.querySelectorAll('.screen :is(button, .button, h1, .clock)')
    return [...kept].filter(each => {
        const b = each.getBoundingClientRect()
        return !message.contains(each) && each.checkVisibility({ visibilityProperty: true })
            && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
    }).map(each => each.textContent)
})"""


async def buttons(player):
    found = player.page.locator("main").get_by_role("button")
    return await found.evaluate_all("all => all.map(e => e.textContent).filter(Boolean)")


async def card_height(player):
    return await player.cards.last.evaluate("card => card.offsetHeight")


@pytest.mark.parametrize("opening", [12, 15])
async def test_cards_are_80_px_tall_and_stay_put_as_home_gives_way(site, stack_deck, opening):
    if opening == 15:
        stack_deck((0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31, 2))
    player = await site.open(f"/d/{FULL_DEAL}", IPHONE, reduced_motion="reduce")
    names = await player.settled()
    at_home = await player.cards.evaluate_all(BOXES)
    await player.tap(names[0])
    await player.clock_runs()
    assert await buttons(player) == ["Hint", "More"]
    assert await player.cards.evaluate_all(BOXES) == at_home
    assert (len(names), await card_height(player) >= 80) == (opening, True)

    racer, *rivals = await site.room_with(7, IPHONE, hints=True, teams=4 if opening == 15 else 0)
    await site.start(*rivals)
    await racer.settled()
    await expect(racer.standings).to_be_in_viewport(ratio=1)
    height = await card_height(racer)
    assert height >= 80
    await racer.press("More")
    await racer.by("checkbox", "Check bar").uncheck()
    await racer.page.reload()
    await racer.settled()
    await expect(racer.by("group", "Check bar")).to_have_count(0)
    assert await card_height(racer) > height


async def test_the_sets_taken_outlast_a_reload_and_name_who_took_them(site):
    player, rival = await site.room_with(1, IPHONE, format="one")
    await site.start(rival)
    mine = await player.take_set()
    await rival.until(lambda s: s.board.step == 1)
    await site.service.claim(rival)
    await player.page.reload()
    await player.press("More")
    taken = player.by("list", "Sets taken")
    await expect(taken.get_by_role("listitem")).to_have_text(["2Ada", "1You"])
    shown = await taken.get_by_role("img").last.get_attribute("aria-label")
    assert set(shown.split(", ")) == set(mine)


async def test_no_late_tap_lands_on_a_result_and_no_message_covers_a_button(site):
    player, host = await site.room_with(1, IPHONE)
    await site.start(host)
    await player.settled()
    await player.from_more("Give up")
    await expect(player.by("button", "Undo")).to_be_visible()
    assert await player.page.evaluate(COVERED) == []
    await player.page.keyboard.press("Escape")
    # Looks in the very moment that the result comes, however slow the machine is.
    await player.page.evaluate(
        """() => new MutationObserver((_, watch) => {
            const button = document.querySelector('.footer .primary')
            if (!button) return
            const { x, y } = button.getBoundingClientRect()
            window.hit = document.elementFromPoint(x + 20, y + 20).tagName
            watch.disconnect()
        }).observe(document.body, { subtree: true, childList: true })"""
    )
    await host.end_race()
    assert await player.wait_until("() => window.hit") == "HTML"
    await player.press("Rematch")
    await site.service.stop()
    await expect(player.text("Reconnecting")).to_be_visible()
    assert await player.page.evaluate(COVERED) == []


async def test_the_daily_shows_my_groups_and_shares_only_a_first_solve_as_a_picture(site):
    ada, bo = await site.service.room(2)
    await ada.keep_room("Friday club")
    await site.service.play_solo(await site.service.client(token=bo.token), day="today")
    player = await site.open_as(ada, "/", IPHONE, **CLIPBOARD)
    await player.by("link", "My group").click()
    await expect(player.by("heading", "Friday club")).to_be_visible()
    await player.press("Menu")
    places = player.by("navigation", "Menu").get_by_role("button")
    await expect(places).to_have_text(
        ["Daily", "Groups", "Learn", "Two at one screen", "Host a class", "My stats", "Settings"]
    )
    await player.press("Daily")

    await player.turn_over()
    await player.press("Hint")
    await expect(player.page.locator(".hinted")).to_be_visible()
    for sets, wait in enumerate((0, 20, 60), 1):
        await site.skip(wait * SECOND)
        await player.take_set()
        await expect(player.counter).to_contain_text(str(sets))
    await player.play_out()
    await expect(player.by("region", "My groups")).to_have_text("Friday club2nd of 2")
    assert await buttons(player) == ["Review", "Play again", "More", "Share"]

    async def shared():
        await player.press("Share")
        await expect(player.text("Result copied.")).to_be_visible()
        assert await player.page.evaluate(COVERED) == []
        return (await player.page.evaluate("navigator.clipboard.readText()")).split("\n")[1]

    assert re.fullmatch("💡🟨🟧[🟩🟨]{3}", await shared())
    await player.from_more("Solve it again")
    await player.turn_over()
    await player.press("Hint")
    await player.play_out()
    assert await shared() == "🔁 Not a first attempt"


async def test_the_hint_key_is_wherever_the_keyboard_has_a_slash(site):
    player = await site.open(f"/d/{FULL_DEAL}")
    await player.settled()
    key = {"key": "/", "code": "Digit7", "shiftKey": True}
    await player.table.dispatch_event("keydown", key)
    await expect(player.page.locator(".hinted")).to_have_count(1)


async def test_every_animal_has_a_picture_on_this_host(site):
    player = await site.open("/")
    await player.from_menu("My animal and color")
    await expect(player.page.locator(".animals img")).to_have_count(len(ANIMALS))
    await player.page.locator(".animals img").evaluate_all(
        "all => Promise.all(all.map(picture => picture.decode()))"
    )
