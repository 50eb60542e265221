"""Wrong addresses, hostile storage, plain HTTP and upgrades."""

import re

import msgspec
import pytest
from playwright.async_api import expect

from attrmatch_server.session import session
from tests.support.browser import PHONE
from tests.support.chromium import PLAIN_HOST
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_wrong_address_names_its_cause_and_offers_a_way_on(site):
    swapped = FULL_DEAL[0] + FULL_DEAL[2] + FULL_DEAL[1] + FULL_DEAL[3:]
    causes = {
        f"/d/{swapped}": "has a typo",
        "/d/F7QX": "has 12 characters, and this has 4",
        "/daily/2999-01-01": "not out yet",
        "/daily/2027-02-30": "not a date",
        "/r/K7QXM": "no room with the code K7QXM",
        "/w/HELLO": "never contains “E”",
        "/replay/nothing": "no such replay",
        "/c/nothing": "no such challenge",
        "/%3Cb%3Ewhere%3C/b%3E/%": "There is no page at",
    }
    player = await site.open("/", PHONE)
    for address, cause in causes.items():
        await player.page.goto(site.url + address)
        await expect(player.page.get_by_role("alert")).to_contain_text(cause)
        await player.by("link", "Play on my own").click()
        await expect(player.cards.first).to_be_visible()


@pytest.mark.parametrize(
    "script",
    [
        """for (const area of ['localStorage', 'sessionStorage'])
            Object.defineProperty(window, area, { get() { throw new DOMException('blocked') } })""",
        "Storage.prototype.setItem = () => { throw new DOMException('full') }",
        "Storage.prototype.getItem = () => '{not json'",
        "Storage.prototype.getItem = () => '[[\"starter\", 7], null, {}]'",
    ],
    ids=["blocked", "full", "not json", "wrong shapes"],
)
async def test_broken_storage_does_not_stop_play(site, script):
    player = await site.open("/", script=script)
    await player.open_room(None, None)
    await expect(player.text("reloading or closing the page will lose your seat")).to_be_visible()
    await player.by("textbox", "Your name").fill("Ada")
    await expect(player.by("region", "People").get_by_role("listitem")).to_contain_text("Ada")
    await player.from_menu("Home")
    await player.take_set()
    await expect(player.counter).to_have_text("1 set")


async def test_storage_of_format_1_is_read_and_a_later_format_is_left_alone(site):
    client = await site.service.client()
    await client.solo("puzzle", round="kept-round")
    await client.claim(client.state.sets()[0])
    await client.close()
    stored = {
        "attribute-match:1:token": f'"{client.token}"',
        "attribute-match:1:name": '"Ada"',
        "attribute-match:1:mode": '"puzzle"',
        "attribute-match:1:rounds": '[["puzzle","kept-round"]]',
        "attribute-match:1:theme": '"dark"',
        "attribute-match:1:marks": "true",
        "attribute-match:1:sound": "false",
        "attribute-match:1:reactions": "false",
        "attribute-match:1:standings": "false",
        "attribute-match:2:token": "from a later release",
    }
    player = await site.open("/", script=f"Object.assign(localStorage, {stored})")
    await expect(player.counter).to_have_text("1 set")
    await expect(player.page.locator("html.marks")).to_have_attribute("data-theme", "dark")
    await player.open_room()
    await expect(player.by("textbox", "Your name")).to_have_value("Ada")
    del stored["attribute-match:1:rounds"]  # The browser has taken that round over.
    assert (await player.page.evaluate("({...localStorage})")).items() >= stored.items()


async def test_a_room_and_its_links_work_over_plain_http(site):
    address = site.url.replace("127.0.0.1", PLAIN_HOST)
    keep_copies = "addEventListener('copy', event => { window.copied = event.target.value })"
    player = await site.open(address, PHONE, script=keep_copies)
    missing = "[navigator.clipboard, navigator.share, navigator.wakeLock, crypto.randomUUID]"
    assert await player.page.evaluate(missing) == [None] * 4

    code = await player.open_room()
    await expect(player.by("region", "Invite")).to_contain_text(f"{address[7:]}/r/{code}")
    await expect(player.text("this computer alone")).to_have_count(0)
    for button, path in (("Share invite", "r"), ("Watch link", "w")):
        await player.press(button)
        await player.wait_until(f"() => window.copied == '{address}/{path}/{code}'")
    await site.start_from(player)
    await player.take_set()
    await expect(player.counter).to_have_text("1 set")


async def test_a_page_that_the_server_refuses_reloads_itself_into_its_seat(site, monkeypatch):
    player, rival = await site.room_with()
    await site.start(rival)
    await player.take_set()
    table = await player.settled()

    await rival.close()
    await site.service.stop()
    monkeypatch.setattr(session, "PROTOCOL_VERSION", 2)
    async with player.page.expect_event("load"):
        await site.service.start()
    await expect(player.text("The server has been updated")).to_be_visible()  # And it stays.
    monkeypatch.undo()
    await player.page.reload()
    assert await player.settled() == table
    await expect(player.counter).to_have_text("1 set")


async def test_an_overloaded_server_gives_its_reason_and_a_way_to_try_again(site):
    (sender,) = await site.service.room(1)
    challenge = await sender.make_challenge(await site.service.play_solo(sender))
    refusals = {"create", "quick", "take_challenge"}

    def refuse_each_once(socket):
        server = socket.connect_to_server()

        def pass_on(data):
            request = msgspec.msgpack.decode(data)
            if request["type"] not in refusals:
                return server.send(data)
            refusals.remove(request["type"])
            error = {"type": "error", "code": "overloaded", "reason": "No space just now."}
            return socket.send(msgspec.msgpack.encode(error | {"seq": request["seq"]}))

        socket.on_message(pass_on)

    async def try_again():
        await expect(player.page.get_by_role("alert")).to_have_text("No space just now.")
        await player.press("Try again")

    player = await site.open("about:blank", PHONE)
    await player.page.route_web_socket("**/ws", refuse_each_once)
    await player.page.goto(site.url)
    await player.by("link", "Learn to play").click()
    await player.from_menu("Groups")
    await player.press("Race a friend")
    await try_again()
    await expect(player.by("button", "Start race")).to_be_visible()
    await player.page.goto(f"{site.url}/c/{challenge.id}")
    await player.press("Start race")
    await try_again()
    await expect(player.table).to_be_visible()
    await player.page.goto(f"{site.url}/quick")
    await try_again()
    await expect(player.text("Looking for racers")).to_be_visible()


async def test_screens_that_could_not_be_fetched_are_tried_again_or_reloaded(site):
    player = await site.open("/")
    await player.page.route(re.compile("/screens-"), lambda route: route.abort())
    await player.tap((await player.settled())[0])
    await player.press("Menu")
    await expect(player.by("button", "Reload")).to_be_visible()
    await player.page.unroute_all()
    await player.press("Menu")
    await expect(player.by("dialog", "Menu")).to_be_visible()
    await expect(player.picked).to_have_count(1)

    await player.page.route(re.compile("/screens-"), lambda route: route.abort())
    await player.page.goto(f"{site.url}/join")
    await expect(player.by("button", "Reload")).to_be_visible()
    await player.page.unroute_all()
    await player.press("Reload")
    await expect(player.by("textbox", "Room code")).to_be_focused()
