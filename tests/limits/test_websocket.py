"""The websocket itself: fragments, pings, closing, and clients that flood or do not read."""

import asyncio
import random
import socket

import msgpack
import pytest
from websockets.frames import Close, Frame, Opcode

from attrmatch_server.transport.websocket import next_tick
from tests.support.raw import framed
from tests.support.service import eventually

PING = {"type": "ping", "sent": 7}


async def test_a_message_may_come_in_fragments_and_a_byte_at_a_time(serve):
    raw = await (await serve()).greeted()
    data = msgpack.packb(PING)
    raw.send(data[:3], fin=False)
    raw.send(b"between", Opcode.PING)
    assert (await raw.frame(Opcode.PONG)).data == b"between"
    for byte in framed(b"", Opcode.CONT, fin=False) + framed(data[3:], Opcode.CONT):
        raw.writer.write(bytes([byte]))
        await asyncio.sleep(0)
    assert (await raw.event("pong"))["sent"] == 7


async def test_messages_are_read_in_order_however_the_stream_is_cut_up(serve):
    service, dice = await serve(), random.Random(0)
    for _ in range(20):
        raw = await service.greeted()
        paddings = [dice.choice([0, 0, 0, 95, 96, 97, 98, 99, 600]) for _ in range(12)]
        stream = b"".join(
            framed(PING | {"sent": n, "pad": "x" * pad}) for n, pad in enumerate(paddings)
        )
        while stream:
            size = dice.choice([1, 5, 28, 28, 56, 131, 2000])
            raw.writer.write(stream[:size])
            stream = stream[size:]
            await asyncio.sleep(0)
        assert [(await raw.event("pong", "error"))["sent"] for _ in paddings] == list(range(12))


async def test_the_largest_message_allowed_is_read(serve):
    raw = await (await serve(max_message_bytes=200)).greeted()
    assert (await raw.ask(b"x" * 200, "error"))["code"] == "malformed"
    assert await raw.ask(PING, "pong")


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        pytest.param(framed(b"x" * 201), 1009, id="oversize"),
        pytest.param(b"\x82\xff" + (2**40).to_bytes(8), 1009, id="oversize, only announced"),
        pytest.param(
            framed(b"x" * 110, fin=False) + framed(b"x" * 110, Opcode.CONT), 1009, id="in fragments"
        ),
        pytest.param(framed(b'{"type": "ping"}', Opcode.TEXT), 1003, id="text"),
        pytest.param(Frame(Opcode.BINARY, b"x").serialize(mask=False), 1002, id="unmasked"),
        pytest.param(framed(b"x", Opcode.CONT), 1002, id="continuing nothing"),
        pytest.param(framed(b"x", fin=False) + framed(b"x"), 1002, id="interrupting"),
        pytest.param(b"\x83" + framed(b"x")[1:], 1002, id="unknown opcode"),
        pytest.param(b"\xc2" + framed(b"x")[1:], 1002, id="compressed"),
    ],
)
async def test_a_bad_frame_closes_that_socket_with_a_reason(serve, sent, code):
    service = await serve(max_message_bytes=200)
    raw, bystander = await service.greeted(), await service.greeted()
    raw.writer.write(sent)
    words = await raw.closing_words()
    assert (words.code, bool(words.reason)) == (code, True)
    assert await raw.reader.read() == b""
    assert await bystander.ask(PING, "pong")


async def test_a_close_is_echoed_and_frees_the_seat_even_if_the_client_lingers(serve):
    service = await serve()
    (host,), raw = await service.room(1), await service.greeted()
    await raw.ask({"type": "join", "seq": 1, "code": host.state.room.code}, "entered")
    raw.send(Close(1001, "Bye.").serialize(), Opcode.CLOSE)
    raw.send({"type": "leave", "seq": 2})
    assert (await raw.closing_words()).code == 1001
    await host.until(lambda s: 2 in s.seats and s.seats[2].presence == "away")
    await eventually(lambda: len(service.nodes[0].listener) == 1)


async def test_a_stopping_server_asks_its_clients_to_come_back(serve):
    service = await serve()
    raw = await service.greeted()
    stopping = asyncio.create_task(service.stop())
    assert (await raw.closing_words()).code == 1012
    raw.writer.close()
    await stopping


async def test_a_client_that_answers_pings_stays_and_one_that_does_not_goes(serve):
    service = await serve(handshake_seconds=1, keepalive_seconds=1)
    alive, deaf = await service.client(reconnect_for=0), await service.greeted()
    await deaf.frame(Opcode.PING)
    deaf.send(b"a guess", Opcode.PONG)
    assert str(await deaf.closing_words()) == "4001 (private use) Pings went unanswered."
    assert await alive.create()


@pytest.mark.parametrize(
    ("now", "expected"), [(102.999, 113), (103, 113), (103.4, 113), (112.9, 123), (164, 173)]
)
def test_pings_keep_their_rhythm_through_a_stall_and_leave_time_to_answer(now, expected):
    assert next_tick(103, now, 10) == expected


async def test_a_burst_is_refused_message_by_message_and_a_flood_ends_the_socket(serve):
    raw = await (await serve(max_messages=5)).greeted()
    raw.writer.write(framed(PING) * 20 + framed({"type": "get_stats", "seq": 9}))
    answers = [await raw.event("pong", "error", "stats") for _ in range(21)]
    assert [each["type"] for each in answers[:14]] == ["pong"] * 14
    assert (answers[-1]["code"], answers[-1]["seq"]) == ("rate_limited", 9)
    raw.writer.write(framed(PING) * 100)
    assert str(await raw.closing_words()) == "4002 (private use) Too many messages. Slow down."


@pytest.mark.parametrize(
    "unit",
    [framed(PING), framed(b"", Opcode.PING), framed(b"", Opcode.CONT, fin=False)],
    ids=["messages", "pings", "empty fragments"],
)
async def test_a_flood_is_not_even_read_and_other_rooms_are_served(serve, unit):
    service = await serve()
    (racer,) = await service.room(1)
    await service.start_race(racer)
    flooder = await service.greeted()
    start = framed(b"", fin=False) if unit[0] == Opcode.CONT else b""
    flooder.writer.write(start + unit * (2**25 // len(unit)))  # More than a kernel will hold.
    assert (await service.claim(racer)).outcome == "set"
    with pytest.raises(ConnectionError):
        await flooder.writer.drain()
    assert service.cut_offs("messages") == 1


async def test_a_stalled_reader_is_cut_off_at_its_limit_and_the_room_goes_on(serve):
    service = await serve(max_unread_bytes=20_000, max_messages=100_000, max_room_bytes=2**30)
    (host,) = await service.room(1)
    before = set(service.nodes[0].listener._connections)
    stalled = await service.greeted(receive_buffer=1024)
    await stalled.ask({"type": "watch", "seq": 1, "code": host.state.room.code}, "entered")
    await host.until(lambda s: s.room.watching == 1)
    stalled.writer.transport.pause_reading()
    (websocket,) = service.nodes[0].listener._connections.keys() - before
    transport = websocket._transport
    # Or the kernel would take megabytes before the server's own queue began to grow.
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1024)

    queued = []
    while host.state.room.watching:
        assert len(queued) < 5000
        queued.append(transport.get_write_buffer_size())
        await host.rename(f"Name {len(queued)}")
    assert 15_000 < max(queued) <= 20_000
    assert service.cut_offs("unread_bytes") == 1
