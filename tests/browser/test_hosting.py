"""The game on a laptop's local network, and in another site's frame."""

import asyncio
from contextlib import asynccontextmanager
from ipaddress import ip_network

import pytest
from playwright.async_api import expect

from attrmatch_server.config import Config
from attrmatch_server.session import network
from attrmatch_server.transport import addresses
from attrmatch_shared.engine.timing import MINUTE
from tests.support.browser import Player, Site
from tests.support.chromium import PLAIN_HOST
from tests.support.raw import Raw
from tests.support.service import Service

pytestmark = pytest.mark.asyncio(loop_scope="module")

# As a browser does to a frame when third-party cookies are blocked.
BLOCK_STORAGE = """
    const refuse = { get() { throw new DOMException('denied', 'SecurityError') } }
    for (const name of ['localStorage', 'sessionStorage', 'caches'])
        Object.defineProperty(window, name, refuse)"""


@asynccontextmanager
async def site_with(chromium, folder, **settings):
    async with (
        Service(folder, config=Config(**settings)) as service,
        Site(chromium, service) as site,
    ):
        yield site


async def test_invites_follow_the_address_and_the_lobby_says_why_no_phone_comes(
    chromium, tmp_path, monkeypatch
):
    def move_to(url):
        monkeypatch.setattr(addresses, "lan_url", lambda _: url)

    async def connect_from(address):
        async with Raw(site.url) as device:
            await device.greet({"X-Forwarded-For": address})
            return (await device.event("network"))["reached"]

    monkeypatch.setattr(network, "_LOOK_EVERY", 0.05)
    move_to(None)
    proxies = (ip_network("127.0.0.1"),)
    async with site_with(
        chromium, tmp_path, lan=True, local_only=False, trusted_proxies=proxies
    ) as site:
        host = await site.open()
        code = await host.open_room(None, None)
        await expect(host.by("region", "Invite")).to_contain_text("Connect it to the Wi-Fi")
        wall = await site.open(f"/w/{code}")
        advice = [screen.text("Try a phone’s hotspot") for screen in (host, wall)]

        for own in ("192.168.1.20", "10.0.0.7"):
            move_to(f"http://{own}:8000")
            for screen, shown in zip((host, wall), advice, strict=True):
                await expect(screen.by("region", "Invite")).to_contain_text(f"{own}:8000/r/{code}")
                await expect(shown).to_be_hidden()
            await site.skip(MINUTE)
            assert not await connect_from(own)
            for shown in advice:
                await expect(shown).to_be_in_viewport(ratio=1)
            assert await connect_from("192.168.1.33")
            for shown in advice:
                await expect(shown).to_be_hidden()
        assert site.faults == []


@asynccontextmanager
async def course_page():
    """Another site, whose page frames the address in its query. Yields its origin."""

    async def answer(reader, writer):
        framed = (await reader.read(4096)).decode().partition("?")[2].partition(" ")[0]
        frame = f'<iframe src="{framed}" width=900 height=640 style="border: 0"></iframe>'
        page = f'<!doctype html><body style="margin: 0">{frame}'
        writer.write(f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}".encode())
        writer.close()

    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    try:
        yield f"http://{PLAIN_HOST}:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()


async def framed(site, origin, **options):
    page = (await site.open(f"{origin}/?{site.url}/", **options)).page
    (frame,) = page.main_frame.child_frames
    frame.mouse = page.mouse  # The frame lies in the corner, so their coordinates agree.
    return Player(frame)


async def test_only_a_named_site_can_embed_the_game_and_a_race_works_there(chromium, tmp_path):
    async with (
        course_page() as school,
        course_page() as stranger,
        site_with(chromium, tmp_path, allowed_origins=(school,)) as site,
    ):
        host = await framed(site, school)
        await host.press("Race a friend")
        await host.choose("Mode", "Puzzle")
        code = host.page.url[-5:]
        await host.press("Share invite")
        await expect(host.text("copied")).to_be_visible()
        await host.page.evaluate("location.reload()")

        guest = await framed(site, school, script=BLOCK_STORAGE)
        await guest.press("Join or watch")
        await guest.by("textbox", "Room code").fill(code)
        await guest.press("Join")
        await expect(guest.text("This browser saves nothing")).to_be_visible()
        await site.start_from(host)
        await asyncio.gather(host.play_out(), guest.play_out())
        for player in (host, guest):
            await expect(player.results).to_be_visible()
        assert site.faults == []

        # Another port of the same host shares the game's service worker, and its cached page.
        visitor = await site.open(service_workers="allow")
        await visitor.press("Menu")
        await visitor.wait_until("() => navigator.serviceWorker.controller")
        for origin in (stranger, stranger.replace(PLAIN_HOST, "127.0.0.1")):
            refused = await framed(site, origin, within=visitor.page.context)
            assert refused.page.url.startswith("chrome-error:")
        assert ["frame-ancestors" in fault.text for fault in site.faults] == [True, True]
