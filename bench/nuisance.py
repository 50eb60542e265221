"""Two bad clients, each in a room of its own, for the others to be measured beside."""

import asyncio
from itertools import count
from typing import Final

from attrmatch_shared.protocol import requests

from .our_clients import OurRacer, framed
from .racer import Party, Tally

_EVERY: Final = 0.1
_FLOOD: Final = framed(*(requests.Claim(seq, (0, 1, 2)) for seq in range(2, 2002)))
_BOTS: Final = 100  # They make each snapshot about 11 KB.


async def flood_and_stall(port: int) -> None:
    """Each comes back whenever it is cut off, until this is cancelled."""
    await asyncio.gather(_keep_flooding(port), _keep_stalling(port))


async def _keep_flooding(port: int) -> None:
    """Send 20,000 claims a second."""
    while True:
        client = await _open_room(port)
        while not client.lost:
            client.write(_FLOOD)
            await asyncio.sleep(_EVERY)


async def _keep_stalling(port: int) -> None:
    """Ask for ten large snapshots a second, and read none."""
    while True:
        client, seqs = await _open_room(port), count(2)
        client.transport.pause_reading()
        client.write(framed(*(requests.AddBot(next(seqs)) for _ in range(_BOTS))))
        while not client.lost:
            await asyncio.sleep(_EVERY)
            client.write(framed(requests.Watch(next(seqs), client.party.code)))


async def _open_room(port: int) -> OurRacer:
    client = OurRacer(Party(Tally(), goal=0))
    await client.enter(port)
    return client
