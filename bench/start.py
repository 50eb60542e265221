"""What it takes to get a playable table, in a real browser: `python -m bench.start`.

A first visit over plain HTTP has a socket that never answers. Later visits have no network at all.
"""

import asyncio
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
from playwright.async_api import Browser, Page, async_playwright

from tests.support.chromium import PLAIN_HOST, launch
from tests.support.processes import ServerProcess
from tests.support.proxy import Proxy

PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 844}, "locale": "en-GB"}
# From the start of the navigation to the first frame with cards that take a tap.
NOTE_THE_TABLE = """
window.playable = new Promise((resolve) => {
    const look = () => document.querySelector("[aria-label=Table] button.card.up")
        ? resolve(performance.now()) : requestAnimationFrame(look)
    look()
})"""
FILES = """async () => {
    const at = await playable
    return ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
        .filter((each) => each.startTime < at).map((each) => each.transferSize)
}"""
KEPT = """async () => {
    const cache = await caches.open((await caches.keys())[0])
    return (await cache.matchAll()).map((each) => +each.headers.get("Content-Length"))
}"""


async def tap_a_card(page: Page) -> None:
    await page.locator("button.card.up").first.click()
    await page.get_by_role("button", pressed=True).and_(page.locator(".card")).wait_for()


async def first_visit(browser: Browser, server: ServerProcess) -> str:
    async with await browser.new_context(**PHONE) as context:
        await context.add_init_script(NOTE_THE_TABLE)
        await context.route_web_socket("**/ws", lambda _: None)
        page = await context.new_page()
        await page.goto(server.url.replace("127.0.0.1", PLAIN_HOST))
        await tap_a_card(page)
        sizes = await page.evaluate(FILES)
    return (
        f"First visit: {sum(sizes):,} bytes with gzip in {len(sizes)} files, "
        "and playable with no word from the socket."
    )


async def later_visits(browser: Browser, server: ServerProcess, visits: int) -> str:
    times = []
    async with await browser.new_context(**PHONE) as context:
        await context.add_init_script(NOTE_THE_TABLE)
        with Proxy(server.port) as proxy:
            page = await context.new_page()
            await page.goto(proxy.url)
            await page.evaluate("navigator.serviceWorker.ready.then(() => {})")
            kept = await page.evaluate(KEPT)
            proxy.cut()
            for _ in range(visits):
                # As after a day away: no tab, no running worker and nothing in the HTTP cache.
                await page.close()
                page = await context.new_page()
                tools = await context.new_cdp_session(page)
                await tools.send("Network.clearBrowserCache")
                await tools.send("ServiceWorker.enable")
                await tools.send("ServiceWorker.stopAllWorkers")
                await page.goto(proxy.url)
                times.append(await page.evaluate("playable"))
            await tap_a_card(page)
    return (
        f"Kept for later: {sum(kept):,} bytes as sent, in {len(kept)} files.\n"
        f"With the network cut: playable in a median of {median(times):.0f} ms (target: 300), "
        f"and {max(times):.0f} ms at most, over {visits} visits."
    )


async def measure(server: ServerProcess, visits: int) -> None:
    async with (
        async_playwright() as playwright,
        await launch(playwright) as browser,
        asyncio.timeout(60 + 5 * visits),
    ):
        click.echo(await first_visit(browser, server))
        click.echo(await later_visits(browser, server, visits))


@click.command(help=__doc__)
@click.option("--visits", type=click.IntRange(1, 100), default=11, show_default=True)
def main(visits: int) -> None:
    with TemporaryDirectory() as folder, ServerProcess(Path(folder)) as server:
        asyncio.run(measure(server, visits))


if __name__ == "__main__":
    main()
