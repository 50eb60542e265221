"""The table itself: what moves, what a press does, and the keys."""

import pytest
from playwright.async_api import expect

from attrmatch_client import card_name
from tests.support.browser import PHONE, card_of, trios
from tests.support.proxy import Proxy
from tests.support.tables import FULL_DEAL, NO_SET_AMONG_20

pytestmark = pytest.mark.asyncio(loop_scope="module")

BOXES = "cards => cards.map(c => [c.offsetLeft, c.offsetTop, c.offsetWidth, c.offsetHeight])"


async def full_deck(site, *device, **options):
    player = await site.open(f"/d/{FULL_DEAL}", *device, **options)
    await player.settled()
    return player


async def test_a_tap_picks_and_a_second_unpicks(site):
    player = await full_deck(site)
    first, second, *_ = await player.settled()
    await player.tap(first, second)
    await expect(player.page.locator(".cell").first.locator(".value")).to_have_count(2)
    await player.tap(first)
    await expect(player.picked).to_have_accessible_name(second)
    await expect(player.page.locator(".cell").first.locator(".value")).to_have_count(1)


async def test_a_miss_names_its_features_and_cools_down(site, stack_deck):
    stack_deck([0, 1, 38, 2])
    player = await full_deck(site)
    # Within one task, so that the fourth press falls in the cooldown however slow the machine.
    seen = await player.cards.evaluate_all(
        """async cards => {
            for (const card of cards.slice(0, 4)) { card.click(); await Promise.resolve() }
            return cards.slice(0, 4).map(card => [card.ariaPressed, card.matches('.shaking')])
        }"""
    )
    assert seen == [["true", True]] * 3 + [["false", False]]
    await expect(player.status).to_have_text("Not a set. Two are blue and one is orange.")
    verdicts = ["all different.", "all the same.", *["two alike, one different."] * 2]
    await expect(player.by("group", "Check bar").locator(".cell:has(.sign)")).to_contain_text(
        verdicts
    )
    await expect(player.picked).to_have_count(0)
    await expect(player.text("1 miss")).to_be_visible()
    await expect(player.counter).to_have_text("0 sets")


async def test_a_set_is_judged_without_the_network_and_only_its_slots_change(site):
    with Proxy(int(site.url.rpartition(":")[2])) as proxy:
        player = await site.open(f"{proxy.url}/d/{FULL_DEAL}")
        await player.take_set()  # A round that has not begun takes no taps without the server.
        before = await player.settled()
        proxy.stall()
        trio = trios(before)[0]
        # In one visit to the page, since the verdict shows for three seconds only.
        verdicts = await player.cards.evaluate_all(
            """async (cards, slots) => {
                for (const slot of slots) cards[slot].click()
                await new Promise(requestAnimationFrame)
                return document.querySelectorAll('.cell.same, .cell.different').length
            }""",
            [before.index(name) for name in trio],
        )
        assert verdicts == 4
        await expect(player.counter).to_have_text("2 sets")
        await expect(player.cards).to_have_count(9)
        other = next(name for name in before if name not in trio)
        await player.tap(other)
        proxy.mend()
        after = await player.settled()
    assert [name for name, now in zip(before, after, strict=False) if name != now] == list(trio)
    await expect(player.picked).to_have_accessible_name(other)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
async def test_fresh_cards_wait_a_beat_and_take_no_tap_until_then(site, motion):
    player = await full_deck(site, reduced_motion=motion)
    names = await player.settled()
    slots = [names.index(name) for name in trios(names)[0]]
    waited, picked, animated = await player.cards.evaluate_all(
        """async (cards, slots) => {
            const start = performance.now()
            for (const slot of slots) { cards[slot].click(); await Promise.resolve() }
            const animated = document.getAnimations().length > 0
            const fresh = cards[slots[0]]
            while (fresh.ariaHidden) { fresh.click(); await new Promise(requestAnimationFrame) }
            return [performance.now() - start, fresh.ariaPressed, animated]
        }""",
        slots,
    )
    assert waited >= 250  # The beat is a rule, not a speed. Clock corrections may shave it.
    assert (picked, animated) == ("false", motion == "no-preference")


async def test_a_table_with_no_set_is_scanned_and_15_cards_move_nothing(site, stack_deck):
    stack_deck([*NO_SET_AMONG_20[:12], 0, 1, 2])
    player = await site.open(f"/d/{FULL_DEAL}", PHONE)
    await expect(player.status).to_contain_text("really is no set")
    before = await player.settled()
    assert before == [card_name(card) for card in (*NO_SET_AMONG_20[:12], 0, 1, 2)]
    boxes = await player.cards.evaluate_all(BOXES)

    trio = next(each for each in trios(before) if each[0] in before[:12])
    # The gaps close on the beat, however soon the server answers.
    waited = await player.cards.evaluate_all(
        """async (cards, slots) => {
            const start = performance.now()
            for (const slot of slots) { cards[slot].click(); await Promise.resolve() }
            while (cards[14].isConnected) await new Promise(requestAnimationFrame)
            return performance.now() - start
        }""",
        [before.index(name) for name in trio],
    )
    assert waited >= 250
    after = await player.settled()
    last = iter(name for name in before[12:] if name not in trio)
    assert after[:12] == [next(last) if name in trio else name for name in before[:12]]
    assert (await player.cards.evaluate_all(BOXES))[:12] == boxes[:12]


async def test_every_hurried_touch_counts_once(site):
    player = await full_deck(site, PHONE)
    names = await player.settled()
    touch = await player.page.context.new_cdp_session(player.page)

    async def point(name):
        box = await player.card(name).bounding_box()
        return {"x": box["x"] + 20, "y": box["y"] + 20, "id": names.index(name)}

    async def press(*points):
        for kind, down in (("touchStart", points), ("touchEnd", [])):
            await touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": down})

    first, *rest = [await point(name) for name in trios(names)[0]]
    for _ in range(5):
        await press(first)
    await expect(player.picked).to_have_count(1)
    await press(*rest)  # Two fingers at once.
    await expect(player.counter).to_have_text("1 set")
    await player.settled()
    await expect(player.picked).to_have_count(0)
    assert await player.page.evaluate("visualViewport.scale") == 1


async def test_a_card_answers_on_press_and_only_to_the_main_button(site):
    player = await full_deck(site)
    await player.cards.first.click(button="right")
    await player.cards.nth(1).hover()
    await player.page.mouse.down()
    await expect(player.cards.nth(1)).to_have_attribute("aria-pressed", "true")
    await player.page.mouse.up()
    await expect(player.picked).to_have_count(1)


async def test_keys_go_by_position_and_show_once_used(site):
    player = await full_deck(site)
    names, keyboard = await player.settled(), player.page.keyboard
    await expect(player.table.locator("kbd")).to_have_count(0)
    # On a French keyboard, the key where Q sits types an A.
    await player.page.dispatch_event("body", "keydown", {"code": "KeyQ", "key": "a"})
    await expect(player.picked).to_have_accessible_name(names[0])
    await expect(player.cards.first.locator("kbd")).to_have_attribute("data-key", "A")
    await keyboard.press("Escape")
    await keyboard.press("Control+KeyX")
    await player.page.dispatch_event("body", "keydown", {"code": "KeyS", "repeat": True})
    await expect(player.picked).to_have_count(0)
    for name in trios(names)[0]:
        await keyboard.press("Key" + "QAZWSXEDCRFV"[names.index(name)])
    await expect(player.counter).to_have_text("1 set")
    await keyboard.press("Slash")
    await expect(player.table.get_by_role("button", name=", hint")).to_have_count(1)


async def test_a_whole_round_by_arrows_and_announcements(site):
    player = await site.open("/")
    await player.settled()
    keyboard, at = player.page.keyboard, 0
    await keyboard.press("ArrowRight")
    while names := await player.next_table():
        at = min(at, len(names) - 1)
        for name in trios(names)[0]:
            to = names.index(name)
            for by, keys in (
                (to // 3 - at // 3, ("Left", "Right")),
                (to % 3 - at % 3, ("Up", "Down")),
            ):
                for _ in range(abs(by)):
                    await keyboard.press("Arrow" + keys[by > 0])
            await expect(player.card(name)).to_be_focused()
            await keyboard.press("Space")
            at = to
        if await player.counter.all_inner_texts() == ["1 set"]:
            await expect(player.page.locator("main > [aria-live]")).to_contain_text("New cards: ")
    await expect(player.results.get_by_role("heading")).to_be_focused()


async def test_a_rivals_move_leaves_my_picks_and_focus_alone(site):
    player, rival = await site.room_with()
    await site.start(rival)
    name = (await player.settled())[4]
    await player.tap(name)
    await site.service.claim(rival)
    await expect(player.standings).to_contain_text("Ada1")
    await expect(player.picked).to_have_accessible_name(name)
    await expect(player.picked).to_be_focused()


async def test_color_marks_tell_the_colors_apart_by_corner(site, stack_deck):
    stack_deck([0, 9, 18])
    player = await full_deck(site)
    await player.from_menu("Settings")
    await player.by("checkbox", "Color marks").check()
    await player.page.reload()
    assert [*map(card_of, (await player.settled())[:3])] == [0, 9, 18]
    edges = await player.cards.evaluate_all(
        """cards => cards.slice(0, 3).map(card => {
            const mark = getComputedStyle(card.firstChild, '::after')
            const [x, y] = mark.boxShadow.match(/-?[0-9.]+(?=px)/g).map(Number)
            return [y > 0 ? 'Top' : 'Bottom', x > 0 ? 'Left' : 'Right']
        })"""
    )
    assert edges == [["Top", "Left"], ["Top", "Right"], ["Bottom", "Right"]]


async def test_sounds_play_until_muted(site):
    count_tones = """{
        window.tones = 0
        const Real = AudioContext
        window.AudioContext = class extends Real { constructor() { super(); window.audio = this } }
        OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => { tones++ }
    }"""
    player = await full_deck(site, script=count_tones)
    name = (await player.settled())[0]
    await player.tap(name)
    await player.wait_until("() => window.audio?.state == 'running'")
    await player.tap(name)
    heard = await player.page.evaluate("tones")
    assert heard > 0
    await player.from_menu("Settings")
    await player.by("checkbox", "Sound and vibration").uncheck()
    await player.press("Close")
    await player.take_set()
    assert await player.page.evaluate("tones") == heard
