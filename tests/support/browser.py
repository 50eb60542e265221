"""Playing in a real Chromium as a person would: by what is on the screen, and its names."""

import os
import re
import shutil
from itertools import combinations

from playwright.async_api import expect

from attrmatch_client import card_name, is_set

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

# A host name that is not "localhost" gets none of the APIs of a secure context.
PLAIN_HOST = "classroom.test"

_CARDS = {card_name(card): card for card in range(81)}
_CARDS |= {card_name(card).replace(" solid", ""): card for card in range(27)}

expect.set_options(timeout=20_000)


def launch(playwright):
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "Chromium was not found. Put it on PATH, or name it in CHROMIUM."
    rules = f"MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    flags = ["--disable-gpu", "--disable-quic", f"--host-resolver-rules={rules}"]
    return playwright.chromium.launch(executable_path=program, args=flags)


def card_of(name):
    return _CARDS[name.removesuffix(", hint")]


def trios(names, *, sets=True):
    return [trio for trio in combinations(names, 3) if is_set([*map(card_of, trio)]) == sets]


class Player:
    def __init__(self, page):
        self.page = page
        self.table = self.by("group", "Table")
        self.cards = self.table.get_by_role("button")
        self.picked = self.table.get_by_role("button", pressed=True)
        self.status = self.by("status", "Status")
        self.standings = self.by("list", "Standings")
        self.results = self.by("region", "Results")
        self.counter = page.locator("header .counter")
        self.found = []

    def by(self, role, name):
        return self.page.get_by_role(role, name=name, exact=True)

    def text(self, text):
        return self.page.get_by_text(text).first

    def card(self, name):
        return self.table.get_by_role("button", name=re.compile(f"^{name}(, hint)?$"))

    async def press(self, name):
        await self.by("button", name).click()

    async def choose(self, setting, label):
        await self.by("combobox", setting).select_option(label=label)

    async def settled(self):
        """The names of the cards in slot order, once all are face up and none is on its way."""
        await expect(self.cards.first).to_be_visible()
        await expect(self.page.locator(".table.scanning, .cooling, .card:not(.up)")).to_have_count(0)
        names = await self.cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")
        return [name.removesuffix(", hint") for name in names]

    async def next_set(self):
        while not (sets := [each for each in trios(await self.settled()) if each not in self.found]):
            await expect(self.status).to_contain_text("really is no set")
        return sets[0]

    async def tap(self, *names):
        for name in names:
            await self.card(name).click()

    async def sets(self):
        return int((await self.counter.inner_text()).split()[0])

    async def take_set(self):
        trio, before = await self.next_set(), await self.sets()
        await self.tap(*trio)
        self.found.append(trio)
        return before + 1

    async def miss(self):
        trio = trios(await self.settled(), sets=False)[0]
        await self.tap(*trio)
        return trio

    async def play_out(self):
        """Take sets until there is no table to play on."""
        self.found = []
        await expect(self.cards.first).to_be_visible()
        # One look at the page decides, so the table cannot go between two questions.
        look = """() => {
            const table = document.querySelector('[aria-label=Table]')
            if (!table) return 'over'
            if (table.querySelector('.card:not(.up)') || table.matches('.cooling')) return false
            return [...table.querySelectorAll('.card')].map(card => card.ariaLabel)
        }"""
        while (names := await self._poll(look)) != "over":
            names = [name.removesuffix(", hint") for name in names]
            if trio := next((each for each in trios(names) if each not in self.found), None):
                await self.tap(*trio)
                self.found.append(trio)
        self.found = []

    async def _poll(self, look):
        # Not `wait_for_function`, which evaluates text in the page and so breaks its policy.
        frame = "new Promise(requestAnimationFrame)"
        script = f"async () => {{ for (;;) {{ await {frame}; const seen = ({look})(); if (seen) return seen }} }}"
        return await self.page.evaluate(script)

    async def open_room(self):
        """From the first screen to a new room's lobby. Returns its code."""
        await self.press("Race a friend")
        await expect(self.page).to_have_url(re.compile(r"/r/\w{5}$"))
        return self.page.url[-5:]
