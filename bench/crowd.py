"""Generated players, and the load that they put on a server.

Turns fall due at random moments that do not depend on the server, so a slow server meets the same
load and shows its delay. Each goes to a random racer who is free to play, and is three taps: two
picks and then the claim. Every socket also sends the page's ping.
"""

import asyncio
import gc
import random
import time
from collections import deque
from collections.abc import Coroutine
from itertools import cycle
from typing import Any, Final, TypeVar

import uvloop

from .our_clients import Spectator
from .racer import Party, Racer, Tally
from .servers import Service

_T = TypeVar("_T")

_ENTERING_AT_ONCE: Final = 32
_BETWEEN_TAPS: Final = 0.25
_PING_EVERY: Final = 10.0  # As in client/web/src/net/connection.ts.
_LAST_VERDICTS_WITHIN: Final = 1.0
_TIMEKEEPERS_ONE_IN: Final = 50
_TRIES: Final = 100
_TICK: Final = 0.001


def generate(main: Coroutine[Any, Any, _T]) -> _T:
    """Run a generator without garbage collection, whose pauses would be blamed on the server."""
    gc.disable()
    try:
        return uvloop.run(main)
    finally:
        gc.enable()


class Crowd:
    def __init__(self, service: Service, *, every_pick: bool) -> None:
        self.tally = Tally()
        self.rate = 0.0  # Claims a second, over all rooms.
        self.sockets: list[Racer | Spectator] = []
        self._service = service
        self._every_pick = every_pick
        self._racers: list[Racer] = []
        self._ports = cycle(service.ports)
        self._entering = asyncio.Semaphore(_ENTERING_AT_ONCE)
        self._arrivals = random.Random(0)
        self._next_turn: float | None = None
        self._second_picks: deque[tuple[float, Racer]] = deque()
        self._claims: deque[tuple[float, Racer, float]] = deque()

    async def fill_room(self, racers: int, spectators: int = 0, goal: int = 0) -> Racer:
        """Open a room and return its host. Raises `OverloadedError` if it is turned away."""
        party = Party(self.tally, goal, every_pick=self._every_pick or spectators > 0)
        async with self._entering:
            for _ in range(racers):
                racer = self._service.racer(party)
                await racer.enter(next(self._ports))
                self._racers.append(racer)
                self._add(racer)
        await asyncio.gather(*(self._watch(party, number) for number in range(spectators)))
        return party.racers[1]

    async def until_dealt(self) -> None:
        for racer in self._racers:
            while racer.ready_at > time.time():  # noqa: ASYNC110 - the cards turn up unannounced
                await asyncio.sleep(10 * _TICK)

    async def play(self, seconds: float) -> None:
        """Offer turns at `rate` for this long."""
        until = time.time() + seconds
        while (now := time.time()) < until:
            while self._claims and self._claims[0][0] <= now:
                _, racer, due = self._claims.popleft()
                racer.claim(due)
            while self._second_picks and self._second_picks[0][0] <= now:
                self._second_picks.popleft()[1].pick(2)
            if self.rate:
                self._begin_turns(now)
            await asyncio.sleep(_TICK)

    async def disperse(self) -> int:
        """Wait for the last verdicts and hang up. Returns the count of drops."""
        await asyncio.sleep(_LAST_VERDICTS_WITHIN)
        unanswered = sum(racer.due is not None for racer in self._racers)
        lost = sum(socket.lost for socket in self.sockets)
        for socket in self.sockets:
            socket.transport.abort()
        return lost + self.tally.refusals + unanswered

    async def _watch(self, party: Party, number: int) -> None:
        async with self._entering:
            spectator = Spectator(party, keeps_time=number % _TIMEKEEPERS_ONE_IN == 0)
            await spectator.enter(next(self._ports))
            self._add(spectator)

    def _add(self, socket: Racer | Spectator) -> None:
        self.sockets.append(socket)
        asyncio.get_running_loop().call_later(random.uniform(0, _PING_EVERY), self._ping, socket)

    def _ping(self, socket: Racer | Spectator) -> None:
        socket.send_ping()
        asyncio.get_running_loop().call_later(_PING_EVERY, self._ping, socket)

    def _begin_turns(self, now: float) -> None:
        due = self._next_turn or now
        while due <= now and (racer := self._free_racer(now)):
            racer.begin_turn()
            # A turn that begins late keeps its taps apart, and its claim counts the lateness.
            began = max(due, now - _BETWEEN_TAPS / 2)
            self._second_picks.append((began + _BETWEEN_TAPS, racer))
            self._claims.append((began + 2 * _BETWEEN_TAPS, racer, due + 2 * _BETWEEN_TAPS))
            due += self._arrivals.expovariate(self.rate)
        self._next_turn = due

    def _free_racer(self, now: float) -> Racer | None:
        for _ in range(_TRIES):
            racer = random.choice(self._racers)
            if racer.ready_at <= now < racer.party.last_turn_by:
                return racer
        return None
