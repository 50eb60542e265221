"""Starting, learning and upgrading with a service worker, and with no connection."""

import json
import re
import shutil
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from attrmatch_server.transport import assets
from attrmatch_shared.protocol.routes import ROUTES
from tests.support.browser import PHONE
from tests.support.chromium import PLAIN_HOST
from tests.support.classes import solve as solve_as
from tests.support.lessons import answers, labels, solve
from tests.support.processes import ROOT
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")

NO_CONNECTION = "No connection. This needs the server"
ALONE = {"home", "deal", "day", "today", "days", "learn", "practise", "help", "oneScreen"}
IDS = {"deal": FULL_DEAL, "day": "2024-01-31", "practise": "color", "assignment": "1"}
FOLLOW_A_LINK = """async (href) => {
    const link = document.body.appendChild(Object.assign(document.createElement('a'), { href }))
    link.click()
    link.remove()
    await new Promise(requestAnimationFrame)
}"""


class Stranger(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def do_HEAD(self):
        self.send_error(404)


async def installed(site, address, **options):
    player = await site.open(address, PHONE, service_workers="allow", **options)
    await player.page.keyboard.press("Shift")
    await player.wait_until("() => navigator.serviceWorker.controller")
    return player


async def build_of(player):
    return await player.page.locator("meta[name=build]").get_attribute("content")


async def test_every_address_opens_with_no_connection_and_says_what_it_lacks(site, proxy):
    player = await installed(site, proxy.url)
    page = player.page
    for path, text in (("/readyz", "ready"), ("/metrics", "Metrics are off"), ("/ws", "")):
        assert not (await page.goto(proxy.url + path)).from_service_worker
        await expect(page.locator("body")).to_contain_text(text)
    network = await page.context.new_cdp_session(page)
    await network.send("Network.clearBrowserCache")
    proxy.cut()
    for name, route in ROUTES.items():
        path = route.path.replace("*", IDS.get(name, "K7QXM"))
        if name in ("home", "practise", "cards", "room"):  # The others get the same page.
            response = await page.goto(proxy.url + path)
            assert "default-src 'none'" in response.headers["content-security-policy"]
        else:
            await page.evaluate(FOLLOW_A_LINK, path)
        said = page.get_by_text(NO_CONNECTION).filter(visible=True)
        if name in ALONE:
            await expect(page.locator(".card, .prose, .calendar, .seating").first).to_be_visible()
        await expect(said, name).to_have_count(int(name not in ALONE))
    assert await page.evaluate("fetch('/pictures/otter.svg').then(found => found.ok)")

    await player.from_menu("Host a class")
    await player.press("Create class")
    await expect(page.get_by_role("alert")).to_contain_text("No connection. Try again")
    await page.evaluate(FOLLOW_A_LINK, "/homework")
    await expect(page.locator(".offline")).to_be_visible()
    proxy.mend()
    await expect(player.text("You have no homework.")).to_be_visible()
    proxy.cut()
    await expect(player.text(NO_CONNECTION)).to_be_visible()
    await player.go_home("Race a friend")
    await expect(page.locator(".offline")).to_be_visible()
    proxy.mend()
    await expect(player.by("button", "Start race")).to_be_visible()

    # Another program that takes the same local port gets its pages back.
    with ThreadingHTTPServer(("127.0.0.1", 0), Stranger) as stranger:
        Thread(target=stranger.serve_forever, daemon=True).start()
        proxy.target = stranger.server_port
        proxy.drop()
        await player.page.evaluate(
            """async () => {
                while (await navigator.serviceWorker.getRegistration())
                    await new Promise(requestAnimationFrame)
            }"""
        )
        assert (await player.page.reload()).status == 404
        stranger.shutdown()


async def test_a_cold_start_plays_a_pasted_deal_and_the_daily_in_the_readers_language(site, proxy):
    player = await installed(site, proxy.url, locale="de")
    page = player.page
    kept = "caches.keys().then(([name]) => caches.open(name)).then(each => each.keys())"
    files = " ".join(await page.evaluate(f"{kept}.then(all => all.map(each => each.url))"))
    assert re.findall(r"/([\w-]+)-rest-", files) == ["de"]
    await (await page.context.new_cdp_session(page)).send("Network.clearBrowserCache")
    proxy.cut()
    await page.goto(f"{proxy.url}/join")
    await expect(player.text("Keine Verbindung")).to_be_visible()
    await page.locator(".code-field").fill(f"Try https://sets.example/d/{FULL_DEAL.lower()}-2min!")
    await page.keyboard.press("Enter")
    await expect(page).to_have_url(f"{proxy.url}/d/{FULL_DEAL}-2min")
    await player.press("Menü")
    await player.press("Einstellungen")
    await player.choose("Sprache", "Français")
    await expect(player.by("combobox", "Sprache")).to_have_value("")
    await player.choose("Sprache", "English")
    await player.by("textbox", "Deal code").fill(FULL_DEAL.replace("-", " "))
    await player.press("Play it")
    await expect(page).to_have_url(f"{proxy.url}/d/{FULL_DEAL}")
    await player.take_set()
    await expect(player.counter).to_have_text("1 set")

    # A daily puzzle counts for the player who solved it.
    token = json.loads(await page.evaluate("localStorage['attribute-match:1:token']"))
    await page.goto(f"{proxy.url}/daily")
    await player.turn_over()
    await player.play_out()
    await expect(player.results).to_contain_text("Puzzle solved")
    await expect(page.locator(".outage")).to_have_count(0)
    await player.from_menu("Switch player")
    await player.by("textbox", "New player's name").fill("Bo")
    await player.press("Add")
    await player.press("Playing as Bo")
    await player.press("Player 1")
    await expect(player.by("button", "Playing as Player 1")).to_be_visible()
    await player.from_menu("My stats")
    proxy.mend()
    await expect(player.by("link", "Replay").first).to_be_visible()
    stats = await (await site.service.client(token=token)).stats()
    assert (stats.rounds, stats.streak) == (1, 1)


async def test_a_newer_server_waits_for_a_solo_round_and_its_result_and_reloads_once(site):
    player = await site.open("/daily", PHONE)
    loads = []
    player.page.on("load", loads.append)
    await player.turn_over()
    await player.take_set()
    await site.service.stop()
    await site.service.start()
    site.service.announce_build("newer")  # As one node would, while the page comes from another.
    await player.play_out()
    await player.press("More")
    await expect(player.by("button", "Replay")).to_be_enabled()
    await player.press("Close")
    assert loads == []
    async with player.page.expect_event("load"):
        await player.press("Play again")
    await player.take_set()
    await player.from_menu("My stats")
    await expect(player.by("button", "Link a device")).to_be_visible()
    assert len(loads) == 1


async def test_lessons_go_on_over_plain_http_and_reach_the_server_once(site, proxy):
    me = await site.service.client()
    await solve_as(me, 2)
    token = f"localStorage['attribute-match:1:token'] = '\"{me.token}\"'"
    learner = await site.open("about:blank", PHONE, script=f"if (location.host) {token}")
    page = learner.page
    await page.clock.install()
    await page.goto(proxy.url.replace("127.0.0.1", PLAIN_HOST))
    await learner.wait_until("() => localStorage['attribute-match:1:learning']?.includes(':2,')")
    proxy.cut()
    await learner.from_menu("Learn")
    await expect(learner.by("img", "2 of 3 lessons done")).to_be_visible()
    [right] = await answers(learner)
    await learner.card(next(name for name in await labels(learner.cards) if name != right)).click()
    await learner.card(right).click()
    await page.clock.fast_forward(2000)
    await solve(learner, 0, 3)
    await expect(learner.by("img", "1 of 3 lessons done")).to_be_visible()
    question = await labels(learner.cards)
    await learner.press("How to play")
    await learner.by("link", "Learn to play").click()
    await expect(learner.by("button", "Step 2 of 12")).to_be_visible()
    assert await labels(learner.cards) == question
    await expect(page.locator(".outage")).to_have_count(0)

    async def on_server():
        lines = map(json.loads, (await me.download_data()).splitlines())
        return [each["work"]["ladder"] for each in lines if each["type"] == "learning"]

    saved = "() => localStorage['attribute-match:1:learning'].includes('\"saves\":[]')"
    unsaved = await page.evaluate("({...localStorage})")
    proxy.mend()
    await learner.wait_until(saved)
    # As if no answer had come back.
    await page.evaluate("values => { Object.assign(localStorage, values) }", unsaved)
    await page.reload()
    await learner.wait_until(saved)
    [work] = await on_server()
    assert (work["at"], work["passed"], work["misses"]) == (4, 1, 1)

    proxy.cut()
    await solve(learner, 1, 3)
    await me.erase_data()
    proxy.mend()
    await learner.press("Close")
    await learner.from_menu("Learn")
    await expect(learner.by("button", "Step 1 of 12")).to_be_visible()
    assert await on_server() == []


def copy_as_another_release(folder):
    """With other names for its scripts, as after a change. A real build takes many seconds."""
    static = folder / "static"
    ignore = shutil.ignore_patterns("*.gz", "*.br")
    shutil.copytree(ROOT / "client/attrmatch_client/static", static, ignore=ignore)
    page, worker = static / "index.html", static / "worker.js"

    def build():
        return sha256(page.read_bytes()).hexdigest()[:12]

    def rewrite(files, old, new):
        for file in files:
            file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))

    old_build = build()
    for prefix in ("main", "screens"):
        (script,) = static.glob(f"assets/{prefix}-*.js")
        renamed = script.rename(script.with_stem(f"{prefix}-NEWERONE"))
        rewrite([page, worker, *static.glob("assets/*.js")], script.name, renamed.name)
    rewrite([worker], old_build, build())
    return SimpleNamespace(origin=folder / "__init__.py")


async def test_a_new_release_takes_over_between_rounds_in_every_tab(site, tmp_path, monkeypatch):
    newer = copy_as_another_release(tmp_path)
    (host,) = await site.service.room(1)
    racer = await installed(site, f"/r/{host.state.room.code}")
    context, old = racer.page.context, await build_of(racer)
    idle = await site.open("/help", within=context)
    await site.start(host)
    await racer.take_set()

    await site.service.stop()
    monkeypatch.setattr(assets, "find_spec", lambda _: newer)
    async with idle.page.expect_event("load"):
        await site.service.start()
    new = await build_of(idle)
    assert (new, await build_of(racer)) == (site.service.nodes[0].clients.build, old)
    own_screens = "document.querySelector('[name=lazy-script]').content + '?1'"
    assert await racer.page.evaluate(f"fetch({own_screens}).then(found => found.ok)")
    await racer.take_set()
    await expect(racer.counter).to_contain_text("2 ")
    async with racer.page.expect_event("load"):
        await host.end_race()
    await expect(racer.results).to_be_visible()
    assert await build_of(racer) == new != old

    await site.service.stop()
    await idle.page.goto(f"{site.url}/learn")
    await expect(idle.cards).to_have_count(3)
    assert await build_of(idle) == new


async def test_an_installed_iphone_app_offers_to_bring_the_player_over(site):
    safari = await site.service.client()
    await site.service.play_solo(safari)
    app = await site.open("/", PHONE, script="navigator.standalone = true")
    await expect(app.by("dialog", "Played in Safari before?")).to_contain_text("Link a device")
    await app.by("textbox", "Device code").fill((await safari.make_link()).code)
    await app.press("Continue")
    await app.press("Link this device")
    await expect(app.page).to_have_url(f"{site.url}/stats")
    assert len((await safari.devices()).devices) == 2
    await app.page.goto(f"{site.url}/help")
    await expect(app.text("Find a set")).to_be_visible()
    await expect(app.page.get_by_role("dialog")).to_have_count(0)
