"""A client written from the docs alone, on another msgpack library, that keeps every byte."""

from contextlib import asynccontextmanager
from itertools import count

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed


class Wire:
    def __init__(self, socket):
        self.socket = socket
        self.received = []
        self._seqs = count(1)

    @property
    def everything(self):
        return b"".join(self.received)

    def all_of(self, type_):
        return [event for event in map(msgpack.unpackb, self.received) if event["type"] == type_]

    async def send(self, type_, **fields):
        await self.socket.send(msgpack.packb({"type": type_, **fields}))

    async def next(self, *types, **fields):
        """The next event that is of one of these types, if any are named, and has these fields."""
        while True:
            self.received.append(await self.socket.recv())
            event = msgpack.unpackb(self.received[-1])
            if (not types or event["type"] in types) and fields.items() <= event.items():
                return event

    async def ask(self, type_, **fields):
        seq = fields.pop("seq", None) or next(self._seqs)
        await self.send(type_, seq=seq, **fields)
        return await self.next(seq=seq)

    async def hello(self, **fields):
        await self.send("hello", protocol=1, **fields)
        return await self.next("welcome")

    async def close_code(self):
        try:
            await self.next("no such type")
        except ConnectionClosed as closed:
            return closed.rcvd.code


@asynccontextmanager
async def wire(service, *, greet=True, **hello):
    async with connect(service.next_url().replace("http", "ws") + "/ws") as socket:
        client = Wire(socket)
        if greet:
            client.token = (await client.hello(**hello))["token"]
        yield client
