"""Spectators, and the formats as racers and spectators see them."""

import msgspec
import pytest
from playwright.async_api import expect

from attrmatch_client import card_name
from tests.support.browser import PHONE, card_of, trios

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def named_room(site, *names, **settings):
    racers = await site.service.room(len(names), **settings)
    for racer, name in zip(racers, names, strict=True):
        await racer.rename(name)
    return racers


async def test_a_spectator_sees_picks_misses_sets_and_lead_changes(site):
    ada, bo, cy = await named_room(site, "Ada", "Bo", "Cy")
    watcher = await site.open(f"/w/{ada.state.room.code}")
    await site.start(ada, bo, cy)
    table = watcher.by("group", "Ada's table")
    await expect(table.get_by_role("img").first).to_be_visible()
    await expect(table.get_by_role("button")).to_have_count(0)

    card = ada.state.board.cards[5]
    await ada.pick([card])
    await expect(table.locator(".picked")).to_have_accessible_name(card_name(card))
    await watcher.page.evaluate(
        """new MutationObserver(() => {
            window.shook ||= document.querySelectorAll('.shaking').length
            window.flew ||= document.querySelectorAll('.flying').length
        }).observe(document.body, { subtree: true, attributes: true, childList: true })"""
    )
    names = [card_name(card) for card in ada.state.board.cards]
    await ada.claim(map(card_of, trios(names, sets=False)[0]))
    await watcher.wait_until("() => window.shook == 3")
    await ada.claim(ada.state.sets()[0])
    await watcher.wait_until("() => window.flew == 3")
    await expect(watcher.text("Ada takes the lead")).to_be_visible()
    await site.skip(5000)  # One call does not follow another at once.
    await expect(watcher.text("Ada is in the lead")).to_be_visible()

    for _ in range(2):
        await site.service.claim(cy)
    await expect(watcher.text("Cy takes the lead")).to_be_visible()
    await expect(watcher.page.locator(".watched .who")).to_have_text(["Ada", "Cy"])
    await watcher.standings.get_by_role("button", name="Bo").click()
    await expect(watcher.page.locator(".watched .who")).to_have_text(["Bo", "Cy"])
    await expect(watcher.page.get_by_role("img", name="Sets over time")).to_contain_text("Cy")

    await watcher.press("Take a seat")
    await expect(watcher.status).to_contain_text("You have a seat in the next one")
    await ada.end_race()
    await site.start(ada)
    await watcher.take_set()
    await expect(watcher.counter).to_have_text("1 set")


async def test_the_wake_lock_is_asked_for_again_on_a_gesture(site):
    (host,) = await site.service.room(1)
    like_safari = """window.locks = []
        for (const type of ['pointerdown', 'keydown'])
            addEventListener(type, () => { window.touched = true }, true)
        navigator.wakeLock.request = async kind => {
            locks.push(window.touched ? kind : 'refused')
            if (!window.touched) throw new DOMException('', 'NotAllowedError')
            return { released: false, release() {} }
        }"""
    watcher = await site.open(f"/w/{host.state.room.code}", script=like_safari)
    await watcher.wait_until("() => locks.length")
    for _ in range(2):
        await watcher.text("Watching a room").click()
    assert await watcher.page.evaluate("locks") == ["refused", "screen"]


async def test_picks_are_sent_only_while_somebody_can_see_them(site):
    player, rival = await site.room_with()
    sent = []
    player.page.on("websocket", lambda socket: socket.on("framesent", lambda f: sent.append(f)))
    await player.page.reload()
    await expect(player.by("textbox", "Your name")).to_be_visible()
    await site.start(rival)
    await player.take_set()
    await rival.until(lambda s: s.runs[2].sets == 1)
    name = (await player.settled())[0]
    await player.tap(name)
    await expect(player.picked).to_have_count(1)
    types = {msgspec.msgpack.decode(frame)["type"] for frame in sent}
    assert types & {"claim", "pick"} == {"claim"}

    watcher = await site.service.spectator(rival)
    await watcher.until(lambda s: 2 in s.boards and s.boards[2].picks == (card_of(name),))


async def test_against_a_rival_the_hint_button_and_its_key_wait(site):
    player, rival = await site.room_with(device=PHONE, hints=True)
    await site.start(rival)
    await player.take_set()
    await expect(player.by("button", "Hint")).to_be_disabled()
    await player.page.keyboard.press("/")
    await expect(player.status).to_contain_text("a hint comes only after")
    await site.skip(60_000)
    await player.press("Hint")
    await expect(player.table.get_by_role("button", name=", hint")).to_have_count(1)


async def test_a_racers_own_watch_tab_shows_progress_and_says_why(site):
    player, rival = await site.room_with()
    watcher = await site.open(f"/w/{rival.state.room.code}", within=player.page.context)
    await site.start(rival)
    await expect(watcher.status).to_contain_text("You are racing in another tab")
    await site.service.claim(rival)
    await expect(watcher.standings).to_contain_text("Ada1")
    await expect(watcher.page.locator(".card")).to_have_count(0)
    await player.from_more("Give up")
    await expect(watcher.by("group", "Ada's table")).to_be_visible()
    await expect(watcher.status).to_have_count(0)


async def test_a_host_who_only_watches_projects_progress_and_chooses_what_shows(site):
    teacher = await site.open("/")
    code = await teacher.open_room()
    await (await teacher.setting("checkbox", "I will only watch")).click()
    await expect(teacher.by("button", "Hide controls")).to_be_visible()
    await expect(await teacher.setting("combobox", "Spectators")).to_have_value("progress")
    await teacher.press("Add a bot")
    await expect(teacher.by("region", "People").locator(".tag")).to_have_text("bot")
    watcher = await site.open(f"/w/{code}", PHONE)
    await site.start_from(teacher)
    await expect(watcher.standings.locator(".tag")).to_have_text("bot")
    await expect(watcher.page.locator(".card")).to_have_count(0)

    await teacher.press("Menu")
    await teacher.press("Manage room")
    await teacher.choose("Spectators", "See the tables")
    await expect(watcher.page.locator(".card.up").first).to_be_visible()
    await teacher.choose("Spectators", "See nothing")
    await expect(watcher.text("keeps this room hidden")).to_be_visible()
    await teacher.by("dialog", "Menu").get_by_role("button", name="End race").click()
    await expect(teacher.results).to_contain_text("The host ended the race")
    await expect(watcher.text("keeps this room hidden")).to_be_visible()


async def test_same_tables_are_compared_one_by_one(site):
    player, rival = await site.room_with(format="same", goal=5, mode="starter")
    await site.start(rival)
    await player.take_set()
    await site.service.claim(rival, rival.state.sets()[-1])
    await site.skip(0)
    await expect(player.text("Table 2 of 5")).to_be_visible()
    assert [*map(card_of, await player.settled())] == [*rival.state.board.cards]
    await site.service.finish(rival)
    await site.skip(0)
    await player.play_out()
    await player.press("Review")
    await expect(player.page.locator(".table-look")).to_have_count(5)
    await expect(player.page.locator(".table-look").first).to_contain_text("Ada")


async def test_on_one_table_my_picks_stay_unless_their_cards_left(site):
    player, rival = await site.room_with(format="one")
    await site.start(rival)
    names = await player.settled()
    trio = trios(names)[0]
    kept = next(name for name in names if name not in trio)
    await player.tap(trio[0], kept)
    # A press aimed at a card that has just gone, made the moment that its slot changes.
    await player.cards.nth(names.index(trio[1])).evaluate(
        """card => new MutationObserver((_, observer) => { observer.disconnect(); card.click() })
            .observe(card, { attributeFilter: ['aria-label'] })"""
    )
    await rival.claim(map(card_of, trio))
    # The standings and the board come in separate messages, so wait for the board itself.
    await expect(player.card(trio[0])).to_have_count(0)
    await player.settled()
    await expect(player.picked).to_have_accessible_name(kept)


async def test_on_one_table_being_beaten_is_no_miss(site):
    (rival,) = await named_room(site, "Ada", format="one")
    player = await site.open("/")
    held, connections = [], []

    def hold_claims(socket):
        server = socket.connect_to_server()
        connections.append(server)
        socket.on_message(lambda data: held.append(data) if b"claim" in data else server.send(data))

    await player.page.route_web_socket("**/ws", hold_claims)
    await player.page.goto(f"{site.url}/r/{rival.state.room.code}")
    await rival.until(lambda s: len(s.seats) == 2)
    await site.start(rival)
    trio = await player.take_set()
    await expect(player.picked).to_have_count(3)
    await rival.claim(map(card_of, trio))
    await expect(player.standings).to_contain_text("Ada1")
    connections[-1].send(held[0])
    await expect(player.status).to_have_text("Ada got there first. That is not a miss.")
    await expect(player.counter).to_have_text("0 sets")
    await expect(player.text("1 miss")).to_have_count(0)
