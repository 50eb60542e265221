"""Browsers that change the page: large text, zoom, translators, dark mode and forced colors."""

import base64
import re

import pytest
from playwright.async_api import expect

from tests.support.lessons import answers, labels
from tests.support.tables import FULL_DEAL, NO_SET_AMONG_20

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Width, height and default font size. Zooming to 200% halves the window.
ENLARGED = [
    (390, 664, 24),
    (320, 568, 32),
    (160, 284, 16),
    (664, 390, 32),
    (844, 390, 24),
    (284, 160, 16),
    (1280, 720, 32),
]

UNUSABLE = """async () => {
    // A table is measured, grows to its least height, and is measured again.
    const sizes = () => [...document.querySelectorAll('.card')].map(card => card.style.cssText)
    for (let still = 0; still < 3; ) {
        const before = sizes().join()
        await new Promise(requestAnimationFrame)
        still = sizes().join() == before ? still + 1 : 0
    }
    const found = []
    const within = document.querySelector('dialog[open]') ?? document.documentElement
    if (within.scrollWidth > within.clientWidth) found.push('scrolls sideways')
    for (const each of within.querySelectorAll('button, .button, input, select, .card')) {
        if (!each.checkVisibility({ visibilityProperty: true })) continue
        const name = each.ariaLabel ?? each.textContent
        const reached = ['center', 'start'].some(block => {
            each.scrollIntoView({ block })
            const { x, y, width, height } = each.getBoundingClientRect()
            return each.contains(document.elementFromPoint(x + width / 2, y + height / 2))
        })
        if (!reached) found.push('out of reach: ' + name)
        if (each.matches('.card') && Math.min(each.offsetWidth, each.offsetHeight) < 24)
            found.push('a tiny card')
    }
    for (const each of within.querySelectorAll('*')) {
        if (each.scrollTop && getComputedStyle(each).overflowY == 'hidden')
            found.push('hides controls: ' + each.className)
        const wide = each.matches('button, .button, .cell, .goal, .status, .code')
            && each.scrollWidth > each.clientWidth + 2
        const high = each.matches('.goal, .status') && each.scrollHeight > each.clientHeight + 4
        if (wide || high) found.push('cut off: ' + each.textContent)
        each.scrollTop = 0
    }
    within.scrollTop = 0
    return [...new Set(found)]
}"""

# As Chrome's does, it detaches each text node, and goes on to translate whatever appears later.
TRANSLATOR = """() => {
    const translate = () => {
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)
        const texts = []
        while (walker.nextNode()) texts.push(walker.currentNode)
        for (const text of texts) {
            if (!text.data.trim() || text.parentElement.closest('font, [translate=no]')) continue
            const [outer, inner] = [0, 1].map(() => document.createElement('font'))
            inner.append(text.data.toUpperCase())
            outer.append(inner)
            text.replaceWith(outer)
        }
    }
    translate()
    new MutationObserver(translate)
        .observe(document.body, { subtree: true, childList: true, characterData: true })
}"""

PIXELS = """async png => {
    const bytes = Uint8Array.from(atob(png), letter => letter.charCodeAt())
    const image = await createImageBitmap(new Blob([bytes]))
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d')
    canvas.drawImage(image, 0, 0)
    const { data } = canvas.getImageData(0, 0, image.width, image.height)
    const counts = {}
    for (let at = 0; at < data.length; at += 4) {
        const color = Uint8Array.from(data.slice(at, at + 3)).toHex()
        counts[color] = (counts[color] ?? 0) + 4 / data.length
    }
    return counts
}"""

CARD, BLUE, ORANGE, INK = "fffdf8", "1f6fe0", "e2690b", "1c2030"


async def check_enlarged(player):
    devtools = await player.page.context.new_cdp_session(player.page)
    faults = {}
    for width, height, font in ENLARGED:
        await devtools.send("Page.setFontSizes", {"fontSizes": {"standard": font}})
        await player.page.set_viewport_size({"width": width, "height": height})
        if found := await player.page.evaluate(UNUSABLE):
            faults[width, height, font] = found
    assert faults == {}, player.page.url


async def painted(player, selector):
    """The share of each color among the pixels on the screen, which styles do not tell."""
    box = await player.page.locator(selector).first.bounding_box()
    png = await player.page.screenshot(clip=box)
    return await player.page.evaluate(PIXELS, base64.b64encode(png).decode())


async def main_colors(player, selector):
    return {color for color, share in (await painted(player, selector)).items() if share > 0.005}


async def test_enlarged_solo_screens_keep_their_cards_and_controls(site, stack_deck):
    stack_deck(NO_SET_AMONG_20)
    player = await site.open(f"/d/{FULL_DEAL}", reduced_motion="reduce")
    await expect(player.cards).to_have_count(21)
    await check_enlarged(player)
    await player.page.goto(f"{site.url}/daily")
    await player.turn_over()
    await check_enlarged(player)
    await player.page.goto(f"{site.url}/learn")
    await expect(player.by("group", "The set")).to_be_visible()
    right = await answers(player)
    await player.card(next(n for n in await labels(player.cards) if n not in right)).click()
    await check_enlarged(player)
    await player.page.goto(f"{site.url}/help")
    await expect(player.text("The one-partner trick")).to_be_visible()
    await check_enlarged(player)


async def test_enlarged_rooms_keep_their_cards_and_controls(site, stack_deck):
    stack_deck(NO_SET_AMONG_20)
    racer, *rivals = await site.room_with(3, hints=True)
    await racer.page.emulate_media(reduced_motion="reduce")
    await check_enlarged(racer)
    await site.start(*rivals)
    watcher = await site.open(f"/w/{rivals[0].state.room.code}", reduced_motion="reduce")
    await expect(racer.cards).to_have_count(21)
    await check_enlarged(racer)
    await expect(watcher.page.locator(".card.up")).to_have_count(42)
    await check_enlarged(watcher)


async def test_a_translated_race_goes_on_and_keeps_names_and_codes(site):
    player, rival = await site.room_with()
    await player.page.evaluate(TRANSLATOR)
    await player.press("INVITE")
    await expect(player.by("region", "Invite")).to_contain_text("ROOM CODE")
    await expect(player.page.locator(".code font")).to_have_text(["ROOM CODE"] * 2)
    await site.start(rival)
    await expect(player.status).to_have_text("PICK THREE CARDS.")
    clock = player.by("timer", "Clock")
    await expect(clock).not_to_have_text(await clock.inner_text())
    await expect(clock).to_have_text(re.compile(r"^\d+:\d\d\.\d$"))
    for score in ("11 SET", "22 SETS"):
        await site.service.claim(rival)
        await expect(player.standings.get_by_role("listitem").first).to_have_text(
            re.compile(f"^1Ada{score}(?!.*SET)")
        )
    await site.skip(0)
    await player.miss()
    await expect(player.page.locator(".tally")).to_have_text(
        re.compile(r"^\d+ IN THE DECK · 1 MISS$")
    )
    await player.take_set()
    await expect(player.counter).to_have_text("1 SET")
    await expect(player.page.locator(".cell small").first).to_have_text(re.compile("^NUMBER$"))


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("preference", ["light", "dark"])  # With light, a page cannot opt out.
async def test_a_browsers_dark_mode_leaves_cards_and_the_qr_code_alone(
    site, stack_deck, theme, preference
):
    stack_deck([2, 11, 20, 47, 74])
    choose = f"""localStorage['attribute-match:1:theme'] = '"{theme}"'"""
    player = await site.open(
        f"/d/{FULL_DEAL}", script=choose, color_scheme=preference, reduced_motion="reduce"
    )
    devtools = await player.page.context.new_cdp_session(player.page)
    await devtools.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    await player.settled()
    assert {CARD, INK} <= await main_colors(player, ".card:has(.ink)")
    ink = [(await painted(player, f".card >> nth={slot}")).get(INK, 0) for slot in (2, 3, 4)]
    assert ink[0] > ink[1] > 1.05 * ink[2] > 0  # Solid, dotted and hollow can be told apart.
    await player.tap("3 ink solid circles")
    for small in (".value.number", ".value.ink"):
        assert {CARD, INK} <= await main_colors(player, small)
    await player.from_menu("Home")
    await player.open_room()
    assert {"ffffff", "10131c"} <= await main_colors(player, ".qr")


@pytest.mark.parametrize("scheme", ["light", "dark"])
async def test_forced_colors_keep_the_cards_and_show_every_state(site, stack_deck, scheme):
    stack_deck([2, 11, 20, 47])
    forced = {"forced_colors": "active", "color_scheme": scheme, "reduced_motion": "reduce"}
    player = await site.open(f"/d/{FULL_DEAL}", **forced)
    names = await player.settled()
    for slot, color in enumerate((BLUE, ORANGE, INK, INK)):
        assert {CARD, color} <= await main_colors(player, f".card >> nth={slot}")

    async def background(selector):
        shares = await painted(player, selector)
        return max(shares, key=shares.get)

    page = await background("header")
    assert await background(".tabs [aria-pressed=false]") == page
    highlight = await background(".tabs [aria-pressed=true]")
    assert highlight != page
    assert highlight not in await main_colors(player, ".card")
    await player.tap(names[0])
    assert highlight in await main_colors(player, ".card.picked")
    assert {CARD, INK} <= await main_colors(player, ".value")
    await player.press("Hint")
    assert "b57e00" in await main_colors(player, ".card.hinted")

    player, rival = await site.room_with()
    await player.page.emulate_media(**forced)
    await site.start(rival)
    for _ in range(5):
        await site.service.claim(rival)
    await expect(player.standings).to_contain_text("Ada5")
    assert {page, highlight} <= await main_colors(player, ".way")
