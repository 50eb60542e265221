"""Redraw the icons, the link preview and the README's screenshot from the real client.

Run `.venv/bin/python -m tests.support.pictures` after the look of the game has changed.
"""

import asyncio
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright, expect

from attrmatch_server.config import Config
from tests.support.browser import PHONE, Site
from tests.support.chromium import launch
from tests.support.processes import ROOT
from tests.support.service import Service

PUBLIC = ROOT / "client/web/public"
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


async def screenshot(browser, site):
    service = site.service
    host, *pupils = await service.room(24, seconds=120, rounds=5, spectators="progress")
    code = host.state.room.code
    await host.take_part(False)
    learner = await site.open("/learn", PHONE)
    await learner.card("3 blue triangles").click()
    lesson = await learner.page.screenshot(animations="disabled")
    phone = await site.open(f"/r/{code}", PHONE)
    await expect(phone.by("group", "Warm-up")).to_be_visible()

    await site.start(host, *pupils)
    await host.close()
    wide = {"viewport": {"width": 1350, "height": 844}}
    projector = await site.open_as(host, f"/r/{code}", wide, color_scheme="dark")
    await expect(projector.standings).to_be_visible()
    for lap in range(9):
        for pupil in pupils[: (9 - lap) ** 2 // 4 + 1]:
            await service.claim(pupil)
        if lap < 7:
            await site.skip(0)
            await phone.take_set()
    await site.skip(0)
    await phone.tap(*(await phone.settled())[3:5])
    await expect(projector.text("Together")).to_be_visible()
    shots = await asyncio.gather(
        *(p.page.screenshot(animations="disabled") for p in (phone, projector))
    )
    frames = "".join(image(shot, "height:675px;border-radius:18px") for shot in (lesson, *shots))
    await compose(
        browser, ROOT / "docs/screenshot.png", (1784, 715), "gap:20px;background:#d9d3c1", frames
    )


async def main(folder):
    config = Config(public_url="https://sets.example.org", local_only=False)
    async with (
        async_playwright() as playwright,
        await launch(playwright) as browser,
        Service(folder, config=config) as service,
        Site(browser, service) as site,
    ):
        await icons_and_preview(browser, site)
        await screenshot(browser, site)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
