"""What lag costs, and how smooth play is, in real browsers: `python -m bench.browsers`.

Two pages run the same script through a Full deck race, one of them behind a slow proxy.
"""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import click
from playwright.async_api import Browser, Page, async_playwright

from attrmatch_client import Client
from tests.support.chromium import launch
from tests.support.processes import ServerProcess
from tests.support.proxy import Proxy

RACER = Path(__file__).with_name("browser_racer.js")
ONE_WAY = 0.1
LONGEST_RACE = 120
LATE_FRAME = 1000 / 60 * 1.5


async def racer(stack: AsyncExitStack, browser: Browser, url: str) -> Page:
    context = await browser.new_context(viewport={"width": 390, "height": 844})
    page = await (await stack.enter_async_context(context)).new_page()
    await page.add_init_script(path=RACER)
    await page.goto(url)
    await page.get_by_role("textbox", name="Your name").wait_for()
    return page


async def race(browser: Browser, urls: list[str], *, frames: bool = False) -> list[dict[str, Any]]:
    """Race one page from each address. Returns what each saw, with its result."""
    async with AsyncExitStack() as stack, asyncio.timeout(LONGEST_RACE):
        host = await stack.enter_async_context(Client(urls[0]))
        code = await host.create()
        await host.take_part(False)
        pages = [await racer(stack, browser, f"{url}/r/{code}") for url in urls]
        if frames:
            await pages[0].evaluate("countFrames()")
        await host.start()
        await host.until(lambda state: state.over)
        runs = [run for _, run in sorted(host.state.runs.items())]
        assert len({run.sets for run in runs}) == 1, "the scripts took different sets"
        seen = [await page.evaluate("seen") for page in pages]
        return [each | {"time": run.time} for each, run in zip(seen, runs, strict=True)]


async def lag_row(browser: Browser, server: ServerProcess, jitter: float, races: int) -> str:
    behind, later = [], []
    for number in range(races):
        with Proxy(server.port, delay=ONE_WAY, jitter=jitter, seed=number) as proxy:
            near, far = await race(browser, [server.url, proxy.url])
        behind.append(far["time"] - near["time"])
        later.append(round(far["faceUpAt"] - near["faceUpAt"]))
        click.echo(f"  {near['time']} ms, and {far['time']} ms behind the proxy", err=True)
    link = "200 ms round trip" + (f", ±{jitter * 1000:.0f} ms each way" if jitter else "")
    gap, start = median(map(abs, behind)), median(map(abs, later))
    return (
        f"| {link} | {gap:.0f} ms | {', '.join(f'{each:+}' for each in behind)} | {start:.0f} ms |"
    )


async def smoothness(browser: Browser, server: ServerProcess) -> str:
    (seen,) = await race(browser, [server.url], frames=True)
    frames, presses = seen["frames"], seen["presses"]
    late = sum(frame > LATE_FRAME for frame in frames)
    return (
        f"One page alone: {1000 * len(frames) / sum(frames):.1f} frames a second, with {late} of "
        f"{len(frames)} late. From a press to the changed page: median {median(presses):.1f} ms, "
        f"95th percentile {quantiles(presses, n=20)[-1]:.1f} ms."
    )


async def measure(server: ServerProcess, races: int) -> None:
    async with async_playwright() as playwright, await launch(playwright) as browser:
        rows = [await lag_row(browser, server, jitter, races) for jitter in (0, 0.03)]
        click.echo(
            "| Slow racer's link | Median gap at the finish | Each race, ms | At the start |"
        )
        click.echo("\n".join(["| --- | --- | --- | --- |", *rows, ""]))
        click.echo(await smoothness(browser, server))


@click.command(help=__doc__)
@click.option("--races", type=click.IntRange(1, 25), default=5, show_default=True)
def main(races: int) -> None:
    with TemporaryDirectory() as folder, ServerProcess(Path(folder)) as server:
        asyncio.run(measure(server, races))


if __name__ == "__main__":
    main()
