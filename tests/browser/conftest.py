"""One Chromium for the module, and a fresh server and fresh browser profiles for each test."""

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from attrmatch_server.config import Config, Limits
from attrmatch_shared.engine.formats import FORMATS
from tests.support.browser import Site
from tests.support.chromium import launch
from tests.support.proxy import Proxy
from tests.support.service import Service

# The browser shuffles by hashing a label and sorting the cards. A Puzzle's shuffles are left alone.
STACKED_DECK = """{
    const [deck, {sort}, {encode}] = [DECK, Array.prototype, TextEncoder.prototype]
    let label = ''
    TextEncoder.prototype.encode = function (text) { return encode.call(this, (label = text)) }
    Array.prototype.sort = function (order) {
        const isDeck = this.length == deck.length && label.includes('/deck')
        return isDeck ? [...deck] : sort.call(this, order)
    }
}"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def chromium():
    async with async_playwright() as playwright, await launch(playwright) as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def site(chromium, tmp_path):
    """No page may throw, break its content policy or ask another host for anything."""
    config = Config(limits=Limits(max_messages=1000))  # A test adds 200 bots faster than a host.
    async with Service(tmp_path, config=config) as service, Site(chromium, service) as site:
        yield site
        assert site.faults == []


@pytest.fixture
def proxy(site):
    with Proxy(int(site.url.rpartition(":")[2])) as proxy:
        yield proxy


@pytest.fixture
def stack_deck(site, monkeypatch):
    """Put chosen cards on top of every deck, for tables that shuffles all but never deal."""

    def stack(top, size=81):
        deck = (*top, *(card for card in range(size) if card not in top))
        monkeypatch.setattr(FORMATS["own"], "deck", lambda deal, goal: deck)
        site.scripts.append(STACKED_DECK.replace("DECK", str(list(deck))))

    return stack
