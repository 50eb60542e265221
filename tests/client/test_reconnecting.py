"""The client against a scripted node, which closes as if it had met a newer release's data."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress
from itertools import pairwise

import msgpack
import pytest
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from attrmatch_client import Client, ConnectionLost, events
from attrmatch_shared.protocol.codec import encode
from attrmatch_shared.protocol.errors import Close

WELCOME = events.Welcome(1, "t" * 22, 0, "2027-01-31", "build", None, True)


@asynccontextmanager
async def node(code, closes_on, times=10**6):
    """Yields its address, and each message that it closed on or answered with the time of that."""
    seen = []

    async def converse(socket):
        with suppress(ConnectionClosed):
            async for data in socket:
                message = msgpack.unpackb(data)
                if message["type"] == "hello":
                    await socket.send(encode(WELCOME))
                if message["type"] == closes_on:
                    seen.append((message, time.monotonic()))
                    if len(seen) <= times:
                        await socket.close(code, "Try another node.")
                    else:
                        await socket.send(encode(events.Rooms(message["seq"], ())))

    async with serve(converse, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", seen


@pytest.mark.parametrize("code", [Close.RESTARTING, Close.RECONNECT])
async def test_a_request_is_resent_with_growing_pauses_until_a_node_answers(code):
    async with node(code, "list_rooms", times=4) as (url, seen), Client(url) as client:
        assert await client.list_rooms() == ()
    messages, times = zip(*seen, strict=True)
    assert messages == (messages[0],) * 5
    pauses = [later - earlier for earlier, later in pairwise(times)]
    assert all(pause >= least for pause, least in zip(pauses, (0, 0.05, 0.1, 0.2), strict=True))


@pytest.mark.parametrize("code", [Close.RESTARTING, Close.RECONNECT])
async def test_the_client_gives_up_on_a_request_that_always_closes_the_socket(code):
    async with node(code, "list_rooms") as (url, seen), Client(url, reconnect_for=0.5) as client:
        asked_at = time.monotonic()
        with pytest.raises(ConnectionLost, match=r"keeps closing.*Try another node"):
            await client.list_rooms()
        assert time.monotonic() - asked_at >= 0.5
    assert 2 <= len(seen) <= 6


async def test_an_idle_client_gives_up_on_a_node_that_closes_after_each_welcome():
    async with (
        node(Close.RECONNECT, "hello") as (url, seen),
        Client(url, reconnect_for=0.5) as client,
        asyncio.timeout(20),
    ):
        with pytest.raises(ConnectionLost):
            await client.until(lambda state: state.room)
    assert 2 <= len(seen) <= 6
