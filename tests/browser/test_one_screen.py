"""Two at one screen, with real fingers and keys. Its rules are in client/web/test."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.browser.test_screens import check_fit
from tests.support.browser import PHONE, trios

pytestmark = pytest.mark.asyncio(loop_scope="module")

BOXES = """() => [...document.querySelectorAll('.card')].map(
    ({ offsetLeft, offsetTop, offsetWidth, parentNode }) =>
        [offsetLeft, offsetTop, offsetWidth, parentNode.offsetLeft, parentNode.offsetTop])"""


class Fingers:
    """Several at once, which Playwright's own touchscreen cannot do."""

    def __init__(self, session):
        self.session = session
        self.down = {}

    async def put(self, *targets):
        points = []
        for target in targets:
            box = await target.bounding_box()
            points.append({"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2})
            points[-1]["id"] = min({*range(10)} - {*self.down})
            self.down[points[-1]["id"]] = points[-1]
        await self._send("touchStart", [*self.down.values()])
        return points

    async def tap(self, *targets):
        for point in await self.put(*targets):
            await self._send("touchEnd", [self.down.pop(point["id"])])

    async def _send(self, kind, points):
        await self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


async def test_fingers_at_once_all_count_with_no_connection(site):
    table = await site.open("/", PHONE, reduced_motion="reduce")
    page = table.page
    await table.from_menu("Two at one screen")
    await table.press("Add a player")
    for name in ("Fox", "Panda", "Frog"):  # Nobody waits, and a busy machine has longer turns.
        await table.choose(f"Head start for {name}", "5 s head start")
    await page.context.set_offline(True)
    await table.press("Start")
    names = await table.settled()
    boxes = await page.evaluate(BOXES)
    fox, panda, frog = await page.locator(".pad").all()
    fingers = Fingers(await page.context.new_cdp_session(page))

    await fingers.put(page.locator("h1"))  # A hand that rests there throughout.
    await fingers.tap(table.card(names[0]))
    await expect(table.status).to_have_text("Press your button first.")
    await fingers.put(fox, panda)  # Both stay held.
    await expect(fox).to_have_accessible_name("Fox Your turn")
    await expect(panda).to_have_accessible_name("Panda In line")
    await fingers.tap(*map(table.card, trios(names, sets=False)[0]))
    await expect(fox).to_have_accessible_name("Fox Wait")
    await expect(table.status).to_have_text("Panda, pick three cards.")
    assert await page.evaluate(BOXES) == boxes
    await fingers.tap(frog, *map(table.card, trios(names)[0]))
    await expect(table.status).to_have_text("Panda took a set!")
    await expect(table.by("heading", "Together: 1 set")).to_be_visible()

    await table.settled()
    await fingers.tap(table.by("button", "Hint"))
    await expect(page.locator(".hinted")).to_have_count(1)
    await fingers.tap(table.by("button", "Pause"))
    await expect(page.locator(".card .face")).to_have_count(0)
    await fingers.tap(table.by("button", "End the game"))
    await expect(table.by("heading", "1 set together!")).to_be_visible()
    await expect(table.results.get_by_role("listitem")).to_have_text(
        ["FoxDared to try", "PandaFound the first set", "FrogJoined in the search"]
    )


async def test_a_game_by_keys_outlasts_a_reload_back_and_a_player_who_leaves(site):
    me = await site.service.client()
    table = await site.open_as(me, "/two", reduced_motion="reduce")
    page = table.page
    kept = {"token:b": "b" * 32, "name:b": "Noor", "name": "Ada"}
    await page.evaluate(
        "kept => kept.map(([name, text]) => localStorage['attribute-match:1:' + name] = text)",
        [[name, json.dumps(value)] for name, value in kept.items()],
    )
    await page.reload()
    await table.press("Against each other")
    await table.choose("Head start for Noor", "20 s head start")
    await table.press("Start")
    names = await table.settled()
    await page.keyboard.press("7")
    await expect(table.by("button", "Ada Wait")).to_be_visible()
    await page.keyboard.press("Backspace")
    first, *rest = trios(names)[0]
    await table.tap(first)

    await page.reload()
    await expect(table.status).to_have_text("Paused")
    await page.go_back()
    await expect(table.by("button", "New game")).to_be_visible()
    await table.by("button", "Resume").press("Enter")
    assert await table.settled() == names
    await table.tap(*rest)
    await expect(table.by("button", "Noor 1 set")).to_be_visible()
    while await table.next_table() and await table.cards.count() > 3:
        await page.keyboard.press("Backspace")
        await table.take_set()
    await expect(table.by("heading", "Noor wins!")).to_be_visible()
    await expect(table.results.get_by_role("listitem").first).to_have_text(
        "AdaJoined in the search"
    )
    assert not (await me.stats()).bests

    other_tab = await site.open("/help", within=page.context)
    await other_tab.page.evaluate(
        "['token', 'name'].map(name => localStorage.removeItem(`attribute-match:1:${name}:b`))"
    )
    await expect(table.results.get_by_role("heading")).to_have_text(re.compile("(Fox|Panda) wins"))
    assert "Noor" not in await page.evaluate("JSON.stringify([localStorage, sessionStorage])")


@pytest.mark.parametrize(("mode", "device"), [("Full deck", PHONE), ("Puzzle", {})])
async def test_four_people_and_their_table_fit_every_screen(site, mode, device):
    table = await site.open("/two", device, reduced_motion="reduce")
    for button in ("Add a player", "Add a player", mode, "Start"):
        await table.by("button", button).press("Enter")
    await table.settled()
    await check_fit(table, [(320, 568), (820, 1180)])
