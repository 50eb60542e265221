"""How a generated racer plays, whichever server it is talking to."""

import asyncio
import math
import random
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Final

from msgspec import Struct

from attrmatch_shared.engine.cards import Cards, find_sets
from attrmatch_shared.engine.timing import COOLDOWN, DEAL_LEAD, SECOND

from .wire import Socket

_MISS_RATE: Final = 0.1
_REMATCH_AFTER: Final = 1.0
_REACTION: Final = 0.01  # So that no claim is held for arriving a moment before its cards turn up.


class OverloadedError(Exception):
    """The server turned a new room away."""


class FaceDown(Struct, gc=False):
    until: float


class Table(Struct, gc=False):
    """As much of a table as a racer needs. Both servers use these names."""

    seat: int
    cards: Cards
    face_down: tuple[FaceDown, ...]
    step: int


@dataclass
class Tally:
    """What the clients saw. Times are in seconds."""

    verdicts: list[float] = field(default_factory=list)
    sightings: list[float] = field(default_factory=list)  # How late spectators saw each set.
    picks: int = 0
    races: int = 0
    refusals: int = 0


@dataclass
class Party:
    """The people of one room."""

    tally: Tally
    goal: int  # The present race's finish line in sets. 0 is the whole deal.
    every_pick: bool = False  # Send picks even while every racer is at their own table.
    has_finisher: bool = False  # Who then watches the others.
    code: str = ""
    last_turn_by: float = math.inf  # Time runs out for those far behind the winner.
    racers: dict[int, "Racer"] = field(default_factory=dict)


class Racer(Socket, ABC):
    def __init__(self, party: Party) -> None:
        super().__init__()
        self.party = party
        self.is_host = not party.code
        self.seat = 0
        self.ready_at = math.inf
        self.due: float | None = None  # When the claim that awaits its verdict was due.
        self.dues: list[float] = []  # Of every set in this race, and of a claim under way.
        self._table = Table(0, (), (), 0)
        self._sets: list[Cards] = []
        self._turn: Cards = ()  # The three cards being tapped.
        self._seated: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def enter(self, port: int) -> None:
        """Open the party's room or join it, and wait for a seat."""
        await self.ask_for_seat(port)
        await self._seated

    @abstractmethod
    async def ask_for_seat(self, port: int) -> None: ...

    @abstractmethod
    def send_start(self) -> None: ...

    @abstractmethod
    def send_claim(self, cards: Cards) -> None: ...

    @abstractmethod
    def send_pick(self, cards: Cards) -> None: ...

    @abstractmethod
    def send_ping(self) -> None: ...

    def begin_turn(self) -> None:
        """Choose three cards and tap the first."""
        self.ready_at = math.inf
        cards = random.choice(self._sets)
        if random.random() < _MISS_RATE:
            cards = (*cards[:2], next((c for c in self._table.cards if c not in cards), cards[2]))
        self._turn = cards
        self.pick(1)

    def pick(self, taps: int) -> None:
        if self._turn and (self.party.every_pick or self.party.has_finisher):
            self.party.tally.picks += 1
            self.send_pick(self._turn[:taps])

    def claim(self, due: float) -> None:
        if self._turn:
            self.due = due
            self.dues.append(due)
            self.send_claim(self._turn)
            self._turn = ()

    def seated(self, seat: int) -> None:
        self.seat = seat
        self.party.racers[seat] = self
        if not self._seated.done():
            self._seated.set_result(None)

    def turned_away(self) -> None:
        self.transport.close()
        if not self._seated.done():
            self._seated.set_exception(OverloadedError())

    def saw(self, table: Table) -> None:
        if table.seat != self.seat or table == self._table:
            return
        self._table = table
        if self.due is None and table.step == 0:
            self.dues = []
            self._look(after=DEAL_LEAD)

    def judged(self, outcome: str) -> None:
        if self.due is not None:
            self.party.tally.verdicts.append(time.time() - self.due)
            self.due = None
            if outcome != "set":
                del self.dues[-1:]
            self._look(after=COOLDOWN if outcome == "miss" else 0)

    def refused(self) -> None:
        self.party.tally.refusals += 1
        self.due = None

    def race_ended(self) -> None:
        self.party.tally.races += 1
        for racer in self.party.racers.values():
            racer.ready_at, racer._turn = math.inf, ()
        asyncio.get_running_loop().call_later(_REMATCH_AFTER, self._rematch)

    def _rematch(self) -> None:
        self.party.goal, self.party.last_turn_by = 0, math.inf
        self.party.has_finisher = False
        self.send_start()

    def _look(self, after: int) -> None:
        """Get ready for the next claim, unless the race is run."""
        table, goal = self._table, self.party.goal
        self._sets = find_sets(table.cards)
        if self._sets and not (goal and table.step == goal):
            face_up = max((down.until for down in table.face_down), default=0) / SECOND
            self.ready_at = max(face_up, time.time() + after / SECOND) + _REACTION
        else:
            self.party.has_finisher = True
