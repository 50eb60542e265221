"""Every screen: its fit, its accessibility, and the weight of the first."""

import json

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, PHONE
from tests.support.chromium import PLAIN_HOST
from tests.support.processes import ROOT
from tests.support.tables import FULL_DEAL, NO_SET_AMONG_20
from tests.support.tour import class_tour, one_screen_tour

pytestmark = pytest.mark.asyncio(loop_scope="module")

SIZES = [(320, 568), (360, 640), (390, 844), (768, 1024), (1080, 1920), (2160, 3840), (700, 700)]

MISFITS = """async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)
    await Promise.allSettled(document.getAnimations().map(each => each.finished))
    const page = document.documentElement
    const found = []
    if (page.scrollWidth > innerWidth || page.scrollHeight > innerHeight) found.push('scrolls')
    for (const each of document.querySelectorAll('button, .found, .check-bar, .lanes')) {
        if (!each.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue
        const box = each.getBoundingClientRect()
        const name = each.ariaLabel ?? each.textContent
        const inside = box.left >= 0 && box.top >= 0
            && box.right <= innerWidth && box.bottom <= innerHeight
        const middle = box.top + box.height / 2
        const ends = [[box.left + 4, middle], [box.right - 4, middle]]
        const covered = ends.some(([x, y]) => !each.contains(document.elementFromPoint(x, y)))
        if (!inside || (covered && box.width < 300)) found.push('out of view: ' + name)
        if (each.matches('button') && Math.min(box.width, box.height) < 24)
            found.push('tiny: ' + name)
    }
    for (const line of document.querySelectorAll('.goal, .status'))
        if (line.scrollHeight > line.clientHeight + 2) found.push('cut off: ' + line.textContent)
    return found
}"""


async def check_fit(player, sizes=SIZES):
    for upright in sizes:
        for width, height in {upright, upright[::-1]}:
            await player.page.set_viewport_size({"width": width, "height": height})
            assert await player.page.evaluate(MISFITS) == [], (width, height)


async def test_21_cards_fit_alone_and_in_a_race(site, stack_deck):
    stack_deck(NO_SET_AMONG_20)
    player = await site.open(f"/d/{FULL_DEAL}", reduced_motion="reduce")
    await expect(player.cards).to_have_count(21)
    await player.miss()
    await player.settled()
    await check_fit(player)

    racer, *rivals = await site.room_with(7, hints=True)
    await site.start(*rivals)
    await expect(racer.cards).to_have_count(21)
    await check_fit(racer)


async def test_starter_and_a_puzzle_race_fit(site):
    player = await site.open("/")
    await player.settled()
    await check_fit(player)

    racer, *rivals = await site.room_with(7, mode="puzzle", hints=True)
    await site.start(*rivals)
    await racer.take_set()
    await check_fit(racer)


@pytest.mark.parametrize(
    ("device", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")], ids=["phone", "dark"]
)
async def test_axe_finds_nothing_on_any_screen(site, device, scheme):
    axe = (ROOT / "client/web/node_modules/axe-core/axe.min.js").read_text()
    browser = await site.browser(device, color_scheme=scheme, reduced_motion="reduce")
    await browser.add_init_script(axe)
    player = await site.open("/", within=browser)

    async def check(landmark, of=player):
        await expect(landmark.first).to_be_visible()
        found = await of.page.evaluate(
            """async () => (await axe.run()).violations.flatMap(
                ({ id, nodes }) => nodes.map(node => [id, node.html, node.failureSummary]))"""
        )
        assert found == [], of.page.url

    async def visit(address, landmark):
        await player.page.goto(site.url + address)
        await check(landmark)

    await player.miss()
    await player.settled()
    await player.press("Hint")
    await player.page.keyboard.press("ArrowDown")
    await check(player.page.locator(".hinted"))
    await player.press("Menu")
    await check(player.by("dialog", "Menu"))
    await player.press("Settings")
    await check(player.by("dialog", "Settings"))
    await player.press("Close")
    await player.press("More")
    await check(player.text("None yet."))
    await visit("/daily", player.by("button", "Turn the cards over"))
    await player.turn_over()
    await player.play_out()
    await check(player.text("A new best time!"))
    await player.press("Review")
    await check(player.text("Your slowest find"))
    await player.press("Close")
    await player.from_more("Challenge a friend")
    await check(player.by("region", "Ranking"))
    await visit("/stats", player.by("region", "History").get_by_role("listitem"))
    await player.press("Delete my data")
    await check(player.by("button", "Delete for good"))
    await visit("/learn", player.by("group", "The set"))
    await visit("/link", player.by("textbox", "Device code"))
    await visit("/days", player.text("A streak of"))
    await visit("/help", player.text("The one-partner trick"))
    await one_screen_tour(site, player.page, "en", lambda _, page: check(page.locator("header")))
    await visit("/d/nonsense", player.by("textbox", "Deal code"))
    await visit("/quick", player.text("Looking for racers"))
    await visit("/join", player.text("Public rooms"))

    code = await player.open_room()
    rival = await site.service.client()
    await rival.join(code)
    await player.choose("Format", "Same tables")
    await player.choose("Finish line", "5 tables")
    await check(player.by("checkbox", "Lock the room"))
    await site.start_from(player)
    await player.take_set()
    await player.settled()
    await check(player.standings)
    # In the racer's own browser it would be shown no tables.
    watcher = await site.open(
        f"/w/{code}", device, script=axe, color_scheme=scheme, reduced_motion="reduce"
    )
    await check(watcher.page.locator(".card.up"), of=watcher)
    await watcher.page.close()
    await player.from_more("Give up")
    await check(player.text("This set was there"))
    await site.service.finish(rival)
    await check(player.results)
    await player.press("Review")
    await check(player.text("Table by table"))
    await player.press("Replay")
    await player.press("Pause")
    await player.press("Show sets")
    await check(player.by("list", "Sets that were there"))
    await class_tour(site, player.page, "en", lambda _, page: check(page.locator("main")))


LANGUAGES = json.loads((ROOT / "client/web/src/platform/i18n/languages.json").read_text())


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_first_table_costs_at_most_60_kb_or_65_translated(site, language):
    """Over plain HTTP, where browsers take no brotli. Headers, icon, manifest and socket count."""
    player = await site.open("about:blank", PHONE, locale=language)
    network = await player.page.context.new_cdp_session(player.page)
    await network.send("Network.enable")
    # These follow a second after the table, which must stand without them.
    await network.send(
        "Network.setBlockedURLs", {"urls": ["*/screens-*", "*/styles-*", "*-rest-*"]}
    )
    sizes = []
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on(
        "Network.webSocketFrameReceived", lambda e: sizes.append(len(e["response"]["payloadData"]))
    )
    network.on(
        "Network.webSocketHandshakeResponseReceived", lambda e: sizes.append(len(json.dumps(e)))
    )
    await player.page.goto(site.url.replace("127.0.0.1", PLAIN_HOST), wait_until="networkidle")
    await expect(player.page.locator(".card.up").first).to_be_visible()
    await expect(player.page.locator("html")).to_have_attribute("lang", language)
    for extra in ("/icon.svg", "/manifest.webmanifest"):
        response = await player.page.request.get(site.url + extra)
        sizes.append(int(response.headers["content-length"]) + len(json.dumps(response.headers)))
    print(f"The first table costs {sum(sizes)} bytes.")
    assert 20_000 < sum(sizes) <= (60_000 if language == "en" else 65_000)


async def test_the_icons_manifest_and_link_preview_are_served(site):
    player = await site.open("/r/K7QXM")
    manifest = await (await player.page.request.get(f"{site.url}/manifest.webmanifest")).json()
    preview = await player.page.locator("meta[property='og:image']").get_attribute("content")
    for address in (preview, *(site.url + icon["src"] for icon in manifest["icons"])):
        response = await player.page.request.get(address)
        assert (response.status, response.headers["content-type"][:6]) == (200, "image/")
    title = player.page.locator("meta[property='og:title']")
    await expect(title).to_have_attribute("content", "Come and race at Attribute Match")
