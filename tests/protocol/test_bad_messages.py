"""Whatever a client sends gets a stable code, and disturbs nobody."""

import msgpack
import pytest

from tests.protocol.wire import wire


def claim(**fields):
    return msgpack.packb({"type": "claim", "seq": 5, "cards": [0, 1, 2]} | fields)


MALFORMED = [
    (b"", None),
    (b"\xc1", None),
    (claim()[:-1], None),
    (claim() + b"\x00", None),
    (msgpack.packb(["claim", 5]), None),
    (b"\x81\xa4type\xa2\xff\xfe", None),
    (b"\x91" * 4000, None),
    (b"\xdd\xff\xff\xff\xff", None),
    (claim(seq=-1), None),
    (claim(seq=2**60), None),
    (claim(type="dance"), 5),
    (claim(cards=[0, 1]), 5),
    (claim(cards=[0, 1, 81]), 5),
    (claim(cards=[True, 1, 2]), 5),
    (claim(cards=[float("nan"), 1, 2]), 5),
    (claim(cards=msgpack.ExtType(1, b"abc")), 5),
    (claim(type="configure", mode="huge"), 5),
    (claim(type="rename", name="x" * 501), 5),
    (b"\x83\xa4type\xa6rename\xa3seq\x05\xa4name\xa3\xed\xa0\x80", 5),
]


async def test_malformed_messages_are_refused_and_the_race_goes_on(service):
    (host,) = await service.room(1)
    async with wire(service) as rogue:
        await rogue.ask("join", code=host.state.room.code)
        await service.start_race(host)
        for data, seq in MALFORMED:
            await rogue.socket.send(data)
            error = await rogue.next("error")
            assert (error["code"], error["seq"]) == ("malformed", seq), data
            assert error["reason"].startswith("This message cannot be read")
        assert (await rogue.ask("claim", cards=host.state.sets()[0]))["outcome"] == "set"
    assert (await service.claim(host)).outcome == "set"
    assert [(run.sets, run.misses) for run in host.state.runs.values()] == [(1, 0), (1, 0)]


async def test_messages_out_of_turn_get_their_codes(service):
    (host,) = await service.room(1)
    code = host.state.room.code

    async def answer(type_, **fields):
        event = await client.ask(type_, **fields)
        return event["code"] if event["type"] == "error" else event["type"]

    async with wire(service, greet=False) as client:
        assert await answer("create") == "hello_first"
        await client.hello()
        await client.send("hello", protocol=1)
        assert (await client.next("error"))["code"] == "not_allowed"
        assert await answer("start") == "not_in_room"
        assert await answer("join", code="nope") == "bad_code"
        assert await answer("join", code="22222" if code != "22222" else "33333") == "unknown_room"
        assert await answer("ready") == "not_in_room"
        assert await answer("watch", code=code) == "entered"
        assert await answer("claim", cards=[0, 1, 2]) == "not_seated"
        await client.send("pick", cards=[1])
        assert (await client.next("error"))["code"] == "not_seated"
        assert await answer("join", code=code, name="x" * 25) == "bad_name"
        assert await answer("join", code=code) == "entered"
        assert await answer("claim", cards=[0, 1, 2]) == "not_started"
        assert await answer("start") == "not_host"
        await service.start_race(host)
        assert await answer("claim", cards=[7, 7, 7]) == "bad_cards"
        assert await answer("hint") == "hints_off"
        assert await answer("give_up") == "done"
        assert await answer("claim", cards=host.state.sets()[0]) == "not_racing"
        assert await answer("ready", seq=1) == "stale_seq"
        assert await answer("exit") == "done"
        assert await answer("ready") == "not_in_room"
    assert (await service.claim(host)).outcome == "set"


@pytest.mark.parametrize(
    ("message", "close_code"),
    [
        ('{"type": "hello"}', 1003),
        (bytes(40_000), 1009),
        (msgpack.packb({"type": "hello", "protocol": 2}), 4100),
    ],
    ids=["text", "oversized", "another protocol"],
)
async def test_a_socket_that_cannot_go_on_is_closed_with_a_code(service, message, close_code):
    (host,) = await service.room(1)
    async with wire(service, greet=False) as client:
        await client.socket.send(message)
        assert await client.close_code() == close_code
    await host.ready()
    assert host.state.seats[1].ready


async def test_a_ping_is_answered_with_the_servers_clock(service):
    async with wire(service) as client:
        before = service.clock.now()
        await client.send("ping", sent=42)
        assert before <= (await client.next("pong", sent=42))["now"] <= service.clock.now()


async def test_a_claim_sent_twice_around_a_drop_counts_once(service):
    (host,) = await service.room(1)
    code = host.state.room.code
    async with wire(service, tab="phone") as first:
        await first.ask("join", code=code)
        await service.start_race(host)
        cards = host.state.sets()[0]
        await first.send("claim", seq=9, cards=cards)
        await host.until(lambda s: s.runs[2].sets == 1)

        # The old socket is still open, as after a phone has slept.
        async with wire(service, tab="phone", token=first.token) as second:
            entered = await second.ask("join", code=code)
            assert (entered["seat"], entered["last_seq"]) == (2, 9)
            assert (await second.ask("claim", seq=9, cards=cards))["outcome"] == "set"
            assert await first.close_code() == 4000
            await host.end_race()
    assert (host.state.runs[2].sets, host.state.runs[2].misses) == (1, 0)
