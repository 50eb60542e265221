"""Redraw the icons, the link preview and the manual's pictures from the real client.

Run `.venv/bin/python -m tests.support.pictures` after the look of the game has changed.
"""

import asyncio
from base64 import b64decode, b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright, expect

from attrmatch_server.config import Config
from attrmatch_shared.engine.timing import MINUTE
from bench.progress import Term
from bench.stored import store_term
from tests.support.browser import Site, trios
from tests.support.chromium import launch
from tests.support.classes import make_class
from tests.support.processes import ROOT
from tests.support.service import Service

PUBLIC = ROOT / "client/web/public"
PICTURES = ROOT / "docs/pictures"
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
WIDE = {"viewport": {"width": 1422, "height": 800}}
NARROW = {"viewport": {"width": 760, "height": 800}}
NAMES = "Amara Ben Chloe Dev Elif Finn Grace Hugo Ines Jun Kofi Lena Mateo Noor Omar Pia".split()
KNOWS_THE_RULE = "localStorage['attribute-match:1:knows'] = 'true'"
CENTRED = "margin:0;height:100vh;display:flex;align-items:center;justify-content:center"


async def compose(browser, path, size, style, content):
    page = await browser.new_page(viewport={"width": size[0], "height": size[1]})
    await page.set_content(f"<body style='{CENTRED};{style}'>{content}")
    await page.screenshot(path=path)


def image(data, style, kind="png"):
    return f"<img src='data:image/{kind};base64,{b64encode(data).decode()}' style='{style}'>"


async def icons_and_preview(browser, site):
    icon = image((PUBLIC / "icon.svg").read_bytes(), "width:86%", "svg+xml")
    for size in (192, 512):
        await compose(
            browser, PUBLIC / f"icon-{size}.png", (size, size), "background:#fffdf8", icon
        )

    player = await site.open(
        "/help", viewport={"width": 800, "height": 800}, device={}, device_scale_factor=2.6
    )
    await player.page.evaluate("document.documentElement.style.setProperty('--panel', '#f3efe4')")
    row = player.page.locator("figure:has(.check-bar) .card-row").nth(1)
    await row.evaluate("row => { row.style.padding = '4px' }")  # Room for the shadows.
    cards = await row.screenshot()
    words = "<b style='font-size:92px'>Attribute Match</b>Spot the set before your friends do."
    style = "flex-direction:column;gap:22px;background:#f3efe4;color:#1c2030;font:42px system-ui"
    await compose(
        browser, PUBLIC / "preview.png", (1200, 630), style, words + image(cards, "margin-top:30px")
    )


async def shot(player):
    await player.page.evaluate("document.activeElement.blur()")
    return await player.page.screenshot(animations="disabled")


async def save(browser, name, *shots):
    """Screenshots side by side, as WebP, which takes a quarter of PNG's bytes."""
    frames = "".join(image(each, "height:664px;border-radius:16px") for each in shots)
    page = await browser.new_page(viewport={"width": 2400, "height": 696})
    style = "display:flex;gap:16px;padding:16px;width:max-content;background:#d9d3c1"
    await page.set_content(f"<body style='margin:0'><div style='{style}'>{frames}</div>")
    clip = await page.locator("div").bounding_box() | {"scale": 1}
    tools = await page.context.new_cdp_session(page)
    options = {"format": "webp", "quality": 80, "clip": clip}
    picture = await tools.send("Page.captureScreenshot", options)
    (PICTURES / f"{name}.webp").write_bytes(b64decode(picture["data"]))
    await page.close()


async def shown(player, selector):
    await expect(player.page.locator(selector).first).to_be_visible()
    return await shot(player)


async def playing(browser, site):
    """Returns the picture of a lesson, which the overview has too."""
    player = await site.open("/learn", PHONE)
    await player.page.locator(".choices .card").first.wait_for()
    lesson = await shot(player)
    player = await site.open("/", PHONE, script=KNOWS_THE_RULE)
    await player.press("Full deck")
    await expect(player.cards).not_to_have_count(9)
    await player.tap(*trios(await player.settled())[0][:2])
    table = await shot(player)
    await player.page.goto(f"{site.url}/daily")
    for trio in trios(await player.turn_over()):
        await site.skip(11_000)
        await player.tap(*trio)
    await save(browser, "playing", lesson, table, await shown(player, ".praise"))
    return lesson


async def racing(browser, site):
    ada = await site.open("/", PHONE, script=KNOWS_THE_RULE)
    code = await ada.open_room("Starter", "First to 3 sets")
    await ada.page.reload()
    bo = await site.service.client()
    await bo.join(code, "Bo")
    await expect(ada.text("Bo")).to_be_visible()
    lobby = await shot(ada)
    await site.start_from(ada)
    await bo.until(lambda state: state.racing)
    await site.service.claim(bo)
    for _ in range(2):
        await site.skip(7000)
        await ada.take_set()
    await ada.settled()
    race = await shot(ada)
    await site.skip(7000)
    await ada.take_set()
    await site.service.finish(bo)
    await site.skip(1000)
    await save(browser, "racing", lobby, race, await shown(ada, ".hero"))


async def together(browser, site):
    phone, ada = await site.room_with(1, PHONE, mode="starter", format="together")
    await site.start(ada)
    await phone.settled()
    await ada.select(ada.state.sets()[0][:2])
    partners = await shown(phone, ".picked-by")
    tablet = await site.open("/two", WIDE)
    await tablet.press("Start")
    await tablet.page.locator(".pad").first.click()
    await save(browser, "together", partners, await shown(tablet, ".card.up"))


async def devices(browser, site):
    ada, *family = await site.service.room(3, mode="starter", goal=1)
    for client, name in zip((ada, *family), NAMES, strict=False):
        await client.rename(name)
    kept = (await ada.keep_room("Sunday club")).room.id
    await site.service.start_race(ada, *family)
    for client in (ada, *family):
        await site.service.finish(client)
    await ada.close()
    phone = await site.open_as(ada, f"/k/{kept}", PHONE)
    await expect(phone.by("region", "Head to head")).to_be_visible()
    group = await shot(phone)
    await phone.page.goto(f"{site.url}/stats")
    await phone.press("Link a device")
    await save(browser, "devices", await shown(phone, ".offered"), group)


async def a_lesson(browser, site, first_lesson):
    service = site.service
    school = await make_class(service, NAMES)
    teacher, code = school.teacher, school.code
    pupils = await school.lesson(*NAMES[1:8])
    await teacher.close()
    projector = await site.open_as(teacher, f"/r/{code}", WIDE, color_scheme="dark")
    phone = await site.open(f"/r/{code}", PHONE, script=KNOWS_THE_RULE)
    await save(browser, "lesson", await shown(projector, ".not-here"), await shown(phone, ".door"))

    pupils += [await school.tap(name) for name in NAMES[8:]]
    await phone.press(NAMES[0])
    await expect(phone.by("group", "Warm-up")).to_be_visible()
    await site.start_from(projector)
    for lap in range(6):
        await site.skip(6000)
        for pupil in pupils[: (6 - lap) ** 2 // 2 + 1]:
            await service.claim(pupil)
        if lap < 5:
            await site.skip(0)
            await phone.take_set()
    await site.skip(0)
    await phone.tap(*(await phone.settled())[3:5])
    race, track = await shot(phone), await shot(projector)
    await save(browser, "overview", first_lesson, race, track)
    await save(browser, "projector", track)

    await site.skip(2 * MINUTE)
    await pupils[0].until(lambda state: state.over)
    report = await site.open_as(teacher, f"/m/{pupils[0].state.match.id}", WIDE)
    await save(browser, "report", await shown(report, ".tallies"))


async def a_term(browser, site):
    school = await make_class(site.service, NAMES[:12])
    await store_term(site.service.store, school.code, Term(weeks=8))
    address = f"/k/{(await school.teacher.class_page(school.code)).room.id}"
    teacher = await site.open_as(school.teacher, address, NARROW)
    page = await shown(teacher, ".findings")
    await teacher.by("link", "Print cards").click()
    await save(browser, "class", page, await shown(teacher, ".pupil-cards"))
    teacher = await site.open_as(school.teacher, f"{address}/progress", WIDE)
    await save(browser, "progress", await shown(teacher, ".progress"))


async def main(folder):
    config = Config(public_url="https://sets.example.org", local_only=False)
    async with (
        async_playwright() as playwright,
        await launch(playwright) as browser,
        Service(folder, config=config) as service,
    ):
        async with Site(browser, service) as site:
            await icons_and_preview(browser, site)
            await a_lesson(browser, site, await playing(browser, site))
        for scene in (racing, together, devices, a_term):
            async with Site(browser, service) as site:
                await scene(browser, site)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
