"""Playing in a real Chromium as a person would: by what is on the screen, and its names."""

import json
import re
from contextlib import AsyncExitStack
from itertools import combinations
from unittest.mock import patch

from playwright.async_api import expect

from attrmatch_client import card_name, is_set
from attrmatch_shared.engine.timing import COUNTDOWN, MINUTE
from tests.support.chromium import PLAIN_HOST

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

_CARDS = {card_name(card): card for card in range(81)}
_CARDS |= {card_name(card).replace(" solid", ""): card for card in range(27)}

_CENTRES = """() => {
    const cards = NAMES.map(name => document.querySelector(
        `button[aria-label='${name}'], button[aria-label='${name}, hint']`))
    if (!cards.every(Boolean)) return
    const slides = each => 'translate' in each.effect.getKeyframes()[0]
    if (document.getAnimations().some(each => each.effect.target.matches('.card') && slides(each)))
        return
    const boxes = cards.map(card => card.getBoundingClientRect())
    return boxes.map(box => [box.x + box.width / 2, box.y + box.height / 2])
}"""

_LATER = "{ const now = Date.now; Date.now = () => now() + SKIPPED }"

expect.set_options(timeout=20_000)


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
        self._table_seen, self._claimed = None, []

    def by(self, role, name):
        return self.page.get_by_role(role, name=name, exact=True)

    def text(self, text):
        return self.page.get_by_text(text).first

    def card(self, name):
        return self.table.get_by_role("button", name=re.compile(f"^{name}(, hint)?$"))

    async def press(self, name):
        await self.by("button", name).click()

    async def from_menu(self, name):
        await self.press("Menu")
        await self.by("dialog", "Menu").get_by_role("button", name=name, exact=True).click()

    async def from_more(self, name):
        await self.press("More")
        await self.by("dialog", "More").get_by_role("button", name=name, exact=True).click()

    async def open_replay(self):
        await self.press("Review")
        await self.press("Replay")

    async def go_home(self, then):
        await self.from_menu("Home")
        await self.press(then)

    async def clock_runs(self):
        await expect(self.by("button", "More")).to_be_visible()
        await self.wait_until(
            """() => localStorage['attribute-match:1:rounds']?.length > 2
                || Object.keys(localStorage).some(key => key.includes(':solo-'))"""
        )

    async def all_counted(self):
        """Wait until the server has taken every solo round that this browser holds."""
        await self.wait_until(
            """() => Object.keys(localStorage).filter(key => key.includes(':solo-'))
                .every(key => JSON.parse(localStorage[key]).counted)"""
        )

    async def confirm(self, action):
        await self.page.get_by_role("dialog").get_by_role("button", name=action, exact=True).click()

    async def setting(self, role, name):
        """A control, with `More settings` opened if it lies under that."""
        control = self.page.get_by_role(role, name=name, exact=True, include_hidden=True)
        await control.evaluate("field => field.closest('details')?.setAttribute('open', '')")
        return control

    async def choose(self, setting, label):
        await (await self.setting("combobox", setting)).select_option(label=label)

    async def switch(self, setting, on=True):
        """Tick or untick a setting."""
        box = await self.setting("checkbox", setting)
        if await box.is_checked() != on:
            await box.click()
        await expect(box).to_be_checked(checked=on)

    async def settled(self):
        """The names of the cards in slot order, once all are face up and no more are coming."""
        await expect(self.cards.first).to_be_visible()
        return await self.next_table()

    async def turn_over(self):
        """Begin a face-down table. Returns the names of its cards."""
        await self.press("Turn the cards over")
        return await self.settled()

    async def tap(self, *names):
        """Click with the real mouse. Far quicker than locators, which a whole game would feel."""
        for x, y in await self.wait_until(_CENTRES.replace("NAMES", json.dumps(names))):
            await self.page.mouse.click(x, y)

    async def take_set(self):
        return await self._claim(await self.settled())

    async def _claim(self, names):
        """Tap a set not yet claimed on this table. In Puzzle the table stays as it is."""
        if names != self._table_seen:
            self._table_seen, self._claimed = names, []
        if trio := next((each for each in trios(names) if each not in self._claimed), None):
            await self.tap(*trio)
            self._claimed.append(trio)
        return trio

    async def miss(self):
        trio = trios(await self.settled(), sets=False)[0]
        await self.tap(*trio)
        return trio

    async def next_table(self):
        """Like `settled`, but None if the table goes instead. One look at the page decides."""
        while True:
            labels = await self.wait_until(
                """() => {
                    const table = document.querySelector('[aria-label=Table]')
                    if (!table) return []
                    if (table.querySelector('.card:not(.up)') || table.matches('.cooling')) return
                    return [...table.querySelectorAll('.card')].map(card => card.ariaLabel)
                }"""
            )
            names = [label.removesuffix(", hint") for label in labels]
            if not names or trios(names):
                return names or None

    async def play_out(self):
        """Take sets until there is no table to play on."""
        await expect(self.cards.first).to_be_visible()
        while names := await self.next_table():
            await self._claim(names)
        self._table_seen = None

    async def wait_until(self, look):
        # Not `wait_for_function`, which evaluates text in the page and so breaks its policy.
        return await self.page.evaluate(
            f"""async () => {{
                for (const start = performance.now(); performance.now() - start < 20000; ) {{
                    await new Promise(requestAnimationFrame)
                    const seen = ({look})()
                    if (seen) return seen
                }}
                throw new Error('gave up waiting')
            }}"""
        )

    async def open_room(self, mode="Full deck", finish="Whole deal"):
        """From the first screen to a new room's lobby. None leaves a setting. Returns the code."""
        await self.press("Race a friend")
        await expect(self.page).to_have_url(re.compile(r"/r/\w{5}$"))
        for setting, label in (("Mode", mode), ("Finish line", finish)):
            if label:
                await self.choose(setting, label)
        return self.page.url[-5:]

    async def hide(self, hidden):
        """As when a device falls asleep, or wakes."""
        await self.page.evaluate(
            """value => {
                Object.defineProperty(document, 'hidden', { value, configurable: true })
                document.dispatchEvent(new Event('visibilitychange'))
            }""",
            hidden,
        )

    async def overflows(self):
        """Whether the page is wider than its window."""
        return await self.page.evaluate("document.documentElement.scrollWidth > innerWidth")


class Site:
    """A server, and the browser pages opened on it."""

    def __init__(self, browser, service):
        self.service = service
        self.url = service.urls[0]
        self.faults = []
        self._browser = browser
        self._pages = []
        self.scripts = []  # For every page that is opened from now on.
        self._contexts = AsyncExitStack()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self._contexts.aclose()

    async def browser(self, device=DESKTOP, **options):
        """A browser profile of its own, and so another player."""
        defaults = {"locale": "en-GB", "service_workers": "block"}  # Precaching costs time.
        context = await self._browser.new_context(**defaults | device | options)
        return await self._contexts.enter_async_context(context)

    async def open(self, address="/", device=DESKTOP, *, within=None, script=None, **options):
        page = await (within or await self.browser(device, **options)).new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda line: "Security Policy" in line.text and self.faults.append(line))
        page.on("request", self._check_host)
        self._pages.append(page)
        for each in filter(None, (*self.scripts, script)):
            await page.add_init_script(each)
        await page.goto(self.url + address if address.startswith("/") else address)
        return Player(page)

    async def open_as(self, client, address="/", device=DESKTOP, **options):
        """A page that is the same player as a Python client."""
        token = {"name": "attribute-match:1:token", "value": json.dumps(client.token)}
        origin = address.startswith("http") and "/".join(address.split("/")[:3])
        state = {"origins": [{"origin": origin or self.url, "localStorage": [token]}]}
        return await self.open(address, device, storage_state=state, **options)

    def _check_host(self, request):
        if not re.match(rf"(blob:)?http://(127\.0\.0\.1|{PLAIN_HOST}):", request.url):
            self.faults.append(request.url)

    async def skip(self, milliseconds):
        """Let time pass, on the server and on every device. That is like waking from sleep."""
        self.service.skip(milliseconds)
        later = _LATER.replace("SKIPPED", str(max(milliseconds, 0)))
        self.scripts.append(later)
        for page in self._pages:
            if not page.is_closed():
                if milliseconds > 0:
                    await page.add_init_script(later)
                await page.evaluate(f"{later}; dispatchEvent(new Event('pageshow'))")

    async def skip_to(self, moment):
        await self.skip(moment - self.service.clock.now())

    async def room_with(self, rivals=1, device=DESKTOP, *, name="Ada", **settings):
        """A page seated in a room that Python clients host and race in. Returns it, then them."""
        clients = await self.service.room(rivals, **settings)
        host = clients[0]
        await host.rename(name)
        player = await self.open(f"/r/{host.state.room.code}", device)
        await expect(player.by("textbox", "Your name")).to_be_visible()
        return player, *clients

    async def start(self, host, *guests):
        """Have a Python client start its race, and skip the countdown."""
        await self.service.start_race(host, *guests)
        await self.skip(0)

    async def start_and_hold(self, host):
        """Start a countdown that stays at 3, however slow the machine, until time is skipped."""
        now = self.service.clock.now()
        with patch.object(self.service.clock, "now", return_value=now):
            await host.start()
        await self.skip_to(now - 10 * MINUTE)

    async def start_from(self, player, button="Start race"):
        await player.press(button)
        # Not its digits: a busy machine can miss the three seconds for which they show.
        await expect(player.page.locator(".countdown")).to_be_attached()
        await self.skip(COUNTDOWN)
