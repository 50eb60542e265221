"""Racers and spectators that speak Attribute Match's protocol, decoding only what they need."""

import asyncio
import time
from itertools import count
from typing import Final

from msgspec import Struct, msgpack

from attrmatch_shared.engine.cards import Cards
from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.protocol import events, requests
from attrmatch_shared.protocol.base import Message
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, encode

from .racer import Party, Racer, Table
from .wire import Socket, frame

_TURN_WITHIN: Final = 1.5


class _Board(Struct, gc=False):
    board: Table


class _Race(Struct, gc=False):
    phase: str
    cutoff_at: int | None


class _RaceUpdate(Struct, gc=False):
    race: _Race | None = None


class _Run(Struct, gc=False):
    seat: int
    sets: int


class _RunsUpdate(Struct, gc=False):
    runs: tuple[_Run, ...] = ()
    hidden: tuple[int, ...] = ()


_boards: Final = msgpack.Decoder(_Board)
_answers: Final = msgpack.Decoder(events.Done)
_race_updates: Final = msgpack.Decoder(_RaceUpdate)
_runs_updates: Final = msgpack.Decoder(_RunsUpdate)


def kind_of(message: bytes) -> bytes:
    """An event's `type`, read in place: this server always writes it first."""
    return message[7 : 7 + (message[6] & 0x1F)]


def framed(*messages: Message) -> bytes:
    return b"".join(frame(encode(message)) for message in messages)


def _ping() -> bytes:
    return frame(encode(requests.Ping(round(time.monotonic() * SECOND))))


async def greet(socket: Socket, port: int, *then: Message) -> None:
    await socket.connect(port, "/ws")
    socket.write(framed(requests.Hello(PROTOCOL_VERSION), *then))


class OurRacer(Racer):
    def __init__(self, party: Party) -> None:
        super().__init__(party)
        self._seqs = count(1)

    async def ask_for_seat(self, port: int) -> None:
        seq = next(self._seqs)
        entry = requests.Create(seq) if self.is_host else requests.Join(seq, self.party.code)
        await greet(self, port, entry)

    def send_start(self) -> None:
        configure = requests.Configure(next(self._seqs), goal=self.party.goal)
        self.write(framed(configure, requests.Start(next(self._seqs))))

    def send_claim(self, cards: Cards) -> None:
        self.write(frame(encode(requests.Claim(next(self._seqs), cards))))

    def send_pick(self, cards: Cards) -> None:
        self.write(frame(encode(requests.Pick(cards))))

    def send_ping(self) -> None:
        self.write(_ping())

    def message_received(self, message: bytes) -> None:
        match kind_of(message):
            case b"update" if self.is_host:
                race = _race_updates.decode(message).race
                if race is not None and race.phase == "over":
                    self.race_ended()
                elif race is not None and race.cutoff_at is not None:
                    self.party.last_turn_by = race.cutoff_at / SECOND - _TURN_WITHIN
            case b"board":
                self.saw(_boards.decode(message).board)
            case b"done":
                self.judged(_answers.decode(message).outcome)
            case b"entered":
                entered = msgpack.decode(message, type=events.Entered)
                self.party.code = entered.code
                self.seated(entered.seat or 0)
            case b"error" if msgpack.decode(message, type=events.Error).code == "overloaded":
                self.turned_away()
            case b"error":
                self.refused()


class Spectator(Socket):
    """Reads everything that it is sent. One that `keeps_time` also notes how late each set is."""

    def __init__(self, party: Party, *, keeps_time: bool) -> None:
        super().__init__()
        self._party = party
        self._keeps_time = keeps_time
        self._sets_seen: dict[int, int] = {}
        self._entered = asyncio.Event()

    async def enter(self, port: int) -> None:
        await greet(self, port, requests.Watch(1, self._party.code))
        await self._entered.wait()

    def send_ping(self) -> None:
        self.write(_ping())

    def message_received(self, message: bytes) -> None:
        if not self._entered.is_set():
            if kind_of(message) == b"entered":
                self._entered.set()
        elif self._keeps_time and kind_of(message) == b"update":
            now, party = time.time(), self._party
            update = _runs_updates.decode(message)
            for seat in update.hidden:
                self._sets_seen.pop(seat, None)
            for run in update.runs:
                # Whoever comes into the lead does so by their latest set.
                dues = party.racers[run.seat].dues[
                    self._sets_seen.get(run.seat, max(run.sets - 1, 0)) : run.sets
                ]
                party.tally.sightings += [now - due for due in dues]
                self._sets_seen[run.seat] = run.sets
