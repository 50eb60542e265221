"""Who may connect, and how much one address may have."""

import asyncio
from ipaddress import ip_network

import pytest
from websockets.datastructures import Headers

from attrmatch_client import Refused
from attrmatch_server import buckets
from attrmatch_server.config import Config
from attrmatch_server.session.caller import Caller, new_guess_limit
from attrmatch_server.session.room_codes import RoomCodes
from attrmatch_server.transport.admission import Admission
from attrmatch_shared.engine.codes import digest, spell
from attrmatch_shared.refusals import Refusal
from tests.support.raw import fetch
from tests.support.service import eventually

BEHIND_A_PROXY = {"trusted_proxies": (ip_network("127.0.0.1"),)}


def coming_from(address):
    return {"X-Forwarded-For": address}


async def refusal_of(request):
    with pytest.raises(Refused) as refusal:
        await request
    return refusal.value.code, refusal.value.reason


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("10.0.0.1", "198.51.100.7", "198.51.100.7"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.7, 10.0.0.2", "198.51.100.7"),
        ("10.0.0.1", "198.51.100.7:4711", "198.51.100.7"),
        ("10.0.0.1", "198.51.100.7, unknown", "10.0.0.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("::ffff:10.0.0.1", "[2001:db8::1]:4711", "2001:db8::/64"),
        ("2001:db8::2", "", "2001:db8::/64"),
    ],
)
def test_only_a_trusted_proxy_is_believed_and_only_about_the_hop_before_it(peer, forwarded, client):
    gate = Admission(Config(trusted_proxies=(ip_network("10.0.0.0/8"),)))
    assert gate.client_of(peer, Headers(coming_from(forwarded))) == client


async def test_origin(serve):
    service = await serve(public_url="https://sets.example", allowed_origins=("http://a.example",))
    allowed = (service.url, "https://sets.example", "https://SETS.example:443", "http://a.example")
    others = ("https://other.example", "https://sets.example.other.example", "http://127.0.0.1:1")
    for origin in (*allowed, *others, "null", "http://["):
        reply = await (await service.raw()).upgrade({"Origin": origin})
        assert reply.status == (101 if origin in allowed else 403), origin
    assert b"--allow-origin" in reply.body


@pytest.mark.parametrize(
    ("limit", "status", "words"),
    [("max_sockets", 503, b"server is full"), ("max_address_sockets", 429, b"your network")],
)
async def test_sockets_are_limited_and_come_free_again(serve, limit, status, words):
    service = await serve(**{limit: 2})
    first, second = await service.greeted(), await service.greeted()
    reply = await fetch(service.url, "/ws", coming_from("192.0.2.1"))
    assert (reply.status, words in reply.body) == (status, True)
    assert await second.ask({"type": "ping", "sent": 1}, "pong")
    first.writer.close()
    await eventually(lambda: len(service.nodes[0].listener) == 1)
    await service.greeted()


@pytest.mark.parametrize("limit", ["max_address_sockets", "max_connects"])
async def test_behind_a_proxy_each_address_has_its_own_share(serve, limit):
    service = await serve(**{limit: 1}, **BEHIND_A_PROXY)
    await service.greeted(coming_from("192.0.2.1"))
    await service.greeted(coming_from("192.0.2.2"))
    reply = await (await service.raw()).upgrade(coming_from("192.0.2.3, 192.0.2.1"))
    assert (reply.status, b"your network" in reply.body) == (429, True)


async def test_an_unfinished_request_or_a_missing_hello_is_ended(serve):
    service = await serve(handshake_seconds=1)
    silent, slow, mute = [await service.raw() for _ in range(3)]
    slow.writer.write(b"GET /ws HTTP/1.1\r\nHost: loc")
    await mute.upgrade()
    assert [(await each.reply()).status for each in (silent, slow)] == [408, 408]
    assert str(await mute.closing_words()) == "4001 (private use) No hello came in time."
    await eventually(lambda: not service.nodes[0].listener)  # None of the three has hung up.


async def test_new_rooms_and_rounds_are_limited_apart(serve):
    service = await serve(max_new_rooms=2, max_new_rounds=1)
    client, other = await service.client(), await service.client()
    await client.create()
    code = await client.create()
    await client.solo()
    for request, what in ((other.create, "rooms"), (other.quick_race, "rooms")):
        refusal, reason = await refusal_of(request())
        assert (refusal, f"Too many new {what}" in reason) == ("rate_limited", True)
    assert "Too many new rounds" in (await refusal_of(other.solo()))[1]
    assert await other.join(code) == code


async def test_a_guesser_who_reconnects_shuts_no_classmate_out(serve):
    service = await serve(max_wrong_codes=2)
    (host,) = await service.room(1)
    for wrong in ("BBBBB", "CCCCC"):
        assert (await refusal_of((await service.client()).join(wrong)))[0] == "unknown_room"
    guesser = await service.client()
    refusal = await refusal_of(guesser.join("DDDDD"))
    assert refusal[0] == "rate_limited"
    # Its socket is now held back, and cannot tell a right guess from a wrong one.
    held = await refusal_of(guesser.join("FFFFF"))
    assert await refusal_of(guesser.watch(host.state.room.code)) == held

    await (await service.client()).join(host.state.room.code)
    await host.resume()
    assert host.state.seat == 1


async def test_a_spent_address_waits_its_turn_for_a_room_that_is_not_its_own(serve):
    service = await serve()
    (host,) = await service.room(1)
    code = host.state.room.code
    await host.close()
    room_codes = RoomCodes(service.store, max_wrong=600)

    async def enter(id_):
        if id_ != code:
            raise Refusal.UNKNOWN_ROOM()
        return id_

    def use(typed):
        return room_codes.use(
            Caller("pupil", "device", "school", new_guess_limit(), None), typed, enter
        )

    wrong = [spell(digest(number), 5) for number in range(601)]
    outcomes = await asyncio.gather(*map(use, wrong), return_exceptions=True)
    assert {each.code for each in outcomes} == {"unknown_room"}
    assert await use(code) == code


async def test_one_socket_that_keeps_guessing_shuts_out_none_of_its_classmates(serve):
    service = await serve(max_wrong_codes=30, max_messages=1000)
    (host,), guesser = await service.room(1), await service.client()
    guesses = (f"BB{a}{b}B" for a in "CDFGH" for b in "CDFGH")
    codes = [(await refusal_of(guesser.join(guess)))[0] for guess in guesses]
    assert codes[:20] == ["unknown_room"] * 20
    assert codes[20:].count("rate_limited") >= 4
    assert (await refusal_of(guesser.join(host.state.room.code)))[0] == "rate_limited"
    for _ in range(30):
        await (await service.client()).join(host.state.room.code)


async def test_one_wrong_code_counts_once_however_often_a_page_reloads(serve):
    service = await serve(max_wrong_codes=2)
    (host,) = await service.room(1)
    for _ in range(5):
        assert (await refusal_of((await service.client()).join("BBBBB")))[0] == "unknown_room"
    await (await service.client()).join(host.state.room.code)


async def test_the_host_can_remove_a_racer_from_a_room_that_is_out_of_storage(serve):
    service = await serve(max_room_bytes=2500)
    host, pest = await service.room()
    await service.start_race(host, pest)

    async def fill():
        for turn in range(110):
            await pest.ready(turn % 2 == 0)

    assert (await refusal_of(fill()))[0] == "storage_limit"
    await host.remove(2)
    assert host.state.seats[2].presence == "left"


async def test_a_room_that_is_out_of_storage_says_so_and_can_still_be_ended(serve):
    service = await serve(max_room_bytes=2500)
    (host,) = await service.room(1)
    await service.start_race(host)

    async def fill():
        for turn in range(110):
            await host.ready(turn % 2 == 0)

    code, reason = await refusal_of(fill())
    assert (code, "End the race" in reason) == ("storage_limit", True)
    await host.end_race()
    await service.start_race(host)
    assert (await service.claim(host)).outcome == "set"


def test_an_allowance_refills_and_idle_addresses_are_forgotten(monkeypatch):
    now = 0.0
    monkeypatch.setattr(buckets.time, "monotonic", lambda: now)
    allowance = buckets.Allowance(10)
    assert [allowance.take("a") for _ in range(12)] == [True] * 10 + [False] * 2
    assert allowance.take("b")
    now += 61
    assert [allowance.take("a") for _ in range(2)] == [True, False]
    assert allowance.is_spent("a")
    assert list(allowance._buckets) == ["a"]


async def test_no_default_limit_trips_for_200_racers_behind_one_address(serve):
    service = await serve()
    host = await service.client()
    code = await host.create()

    async def arrive():
        assert (await fetch(service.url, "/")).status == 200
        client = await service.client()
        assert (await refusal_of(client.join("BBBBB")))[0] == "unknown_room"  # A slip of the thumb.
        await client.join(code)
        return client

    racers = [host]
    while len(racers) < 200:
        racers += await asyncio.gather(*(arrive() for _ in range(min(50, 200 - len(racers)))))
    await service.start_race(*racers)
    for _ in range(2):
        await asyncio.gather(*(racer.resume() for racer in racers))  # The Wi-Fi blinks.
        service.skip(5000)
        answers = await asyncio.gather(*(racer.claim(racer.state.sets()[0]) for racer in racers))
        assert {answer.outcome for answer in answers} == {"set"}
    await host.end_race()
    for racer in racers:
        await racer.until(lambda s: s.over and len(s.race.racers) == 200)
    metrics = service.nodes[0].metrics
    assert [sample for family in metrics.cut_offs.collect() for sample in family.samples] == []
