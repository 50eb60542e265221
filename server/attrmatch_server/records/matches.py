"""Matches: which races were their rounds, how the score stood after each, and who hosted them.

A match holds no racer's name or id. Those are read from its races, and so follow their resets and
erasures. It is deleted with the last of its races.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Final, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.stored import Stored
from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol.shapes import MatchView
from attrmatch_shared.records import validation
from attrmatch_shared.records.record import Entrant, Record, record_of
from attrmatch_shared.rooms import views
from attrmatch_shared.rooms.inputs import Decision
from attrmatch_shared.rooms.state import Room

from ..store.base import Drop, Put, Rank, Store, Unrank, Write
from . import races
from .base import (
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Line,
    Merger,
    NewerDataError,
    RaceSeats,
    decode,
    validate_player,
)

MATCH: Final = "match/"  # + match id. Map: round -> Leg; HOST + player, and SHARED -> nothing
HOST: Final = "host/"
SHARED: Final = "shared"
SCORES: Final = "scores/"  # + match id. Map: round -> MatchView after it
HOSTED: Final = "hosted/"  # + player. Ranked list: match ids, by their latest round's start

ROUNDS_KEPT: Final = 20
"""The latest. With 200 racers, a report is then about 300 KB."""


class Leg(Stored, frozen=True):
    """A race that counted as a round."""

    replay: str
    rules: Rules
    racers: int
    started_at: Millis
    public_at: Millis  # When spectators see it end, if they are delayed.


class Match(NamedTuple):
    legs: dict[int, Leg]  # By round, in order.
    hosts: tuple[str, ...]
    shared: bool


class MatchLine(Line, frozen=True, tag="match"):
    id: str
    legs: dict[int, Leg]
    scores: dict[int, MatchView]
    hosts: tuple[str, ...]
    shared: bool

    @property
    def label(self) -> str:
        return MATCH + self.id


_legs: Final = msgpack.Decoder(Leg)
_scores: Final = msgpack.Decoder(MatchView)


class Matches(ExportedKind[MatchLine]):
    keys = (MATCH, SCORES, HOSTED)
    line = MatchLine
    plural = "matches"

    def run_writes(self, record: Record, run: Run, entrant: Entrant) -> tuple[()]:
        return ()  # A racer's history names the match already.

    async def before_deleting(self, store: Store, record: Record) -> None:
        id_ = record.config.match
        with suppress(DamagedDataError, NewerDataError):  # It must not hold up an erasure.
            if id_ is None or (match := await find(store, id_)) is None:
                return
            for leg in reversed(match.legs.values()):
                if leg.replay != record.config.id and await races.is_recorded(store, leg.replay):
                    return
            unlisted = (Unrank(HOSTED + host, id_) for host in match.hosts)
            await store.write([Drop(MATCH + id_), Drop(SCORES + id_), *unlisted])

    async def second_tries(self, merger: Merger) -> tuple[()]:
        return ()

    async def merge(self, merger: Merger) -> int:
        store, source, target = merger.store, merger.source, merger.target
        for id_, at in await store.page(HOSTED + source, 0, 2**31):
            latest = max(at, await store.score(HOSTED + target, id_) or 0)
            writes: list[Write] = [Drop(MATCH + id_, HOST + source), Unrank(HOSTED + source, id_)]
            writes += [Put(MATCH + id_, HOST + target, b""), Rank(HOSTED + target, id_, latest)]
            await store.write(writes)
        return 0

    async def erase(self, erasure: Erasure) -> int:
        """A report that was shared is private again, since nobody may be left to take it back."""
        store, player = erasure.store, erasure.player
        for id_, _ in await store.page(HOSTED + player, 0, 2**31):
            dropped = (Drop(MATCH + id_, field) for field in (HOST + player, SHARED))
            await store.write([*dropped, Unrank(HOSTED + player, id_)])
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        pass  # It goes with its races.

    async def export(self, export: Export) -> AsyncIterator[MatchLine]:
        store = export.store
        async for key in store.keys(MATCH):
            id_ = key.removeprefix(MATCH)
            with export.reading(key):
                if (match := await find(store, id_)) is None:
                    continue
                legs = {n: leg for n, leg in match.legs.items() if leg.replay not in export.running}
                scores = {number: await score_after(store, id_, number) for number in legs}
                if legs:
                    yield MatchLine(id_, legs, scores, match.hosts, match.shared)

    def validate(self, line: MatchLine, seats: RaceSeats) -> None:
        if not 0 < len(line.legs) <= ROUNDS_KEPT or line.legs.keys() != line.scores.keys():
            raise ValueError(f"it needs 1 to {ROUNDS_KEPT} rounds, each with its score")
        for number, leg in line.legs.items():
            score = line.scores[number]
            if number < 1 or (score.id, score.played) != (line.id, number):
                raise ValueError(f"round {number} has the score of another")
            validation.check_part_of_match((line.id, leg.replay), leg.rules, (leg, score))
        for host in line.hosts:
            validate_player(host or "missing")

    async def restore(self, store: Store, line: MatchLine) -> bool:
        if await store.fields(MATCH + line.id):
            return False
        writes: list[Write] = [share_write(line.id, line.shared)]
        for number, leg in line.legs.items():
            writes += _leg_writes(line.id, leg, line.scores[number])
        for host in line.hosts:
            writes += _host_writes(line.id, host, line.legs[max(line.legs)])
        await store.write(writes)
        return True


async def find(store: Store, id_: str) -> Match | None:
    fields = await store.fields(MATCH + id_)
    numbers = sorted(int(field) for field in fields if field.isdecimal())
    if not numbers:
        return None
    legs = {number: decode(_legs, fields[str(number)]) for number in numbers}
    hosts = sorted(field.removeprefix(HOST) for field in fields if field.startswith(HOST))
    return Match(legs, tuple(hosts), SHARED in fields)


async def score_after(store: Store, id_: str, round_: int) -> MatchView:
    (data,) = await store.get([(SCORES + id_, str(round_))])
    if data is None:
        raise DamagedDataError("a round has no score")
    return decode(_scores, data)


def share_write(id_: str, shared: bool) -> Write:
    return Put(MATCH + id_, SHARED, b"") if shared else Drop(MATCH + id_, SHARED)


async def record_writes(store: Store, before: Room, decision: Decision) -> list[Write]:
    """What a round's end, `end_match` or a new name does to a room's match."""
    room, ended = decision.room, decision.ended_room
    writes = [] if ended is None else list(_race_end_writes(ended))
    old = (ended or before).match
    if (id_ := room.match.id) is None or id_ != old.id:
        return writes
    is_ending, restyled = room.match.over and not old.over, _restyled(before, room)
    with suppress(DamagedDataError):  # Nobody can open it, and it must not break the room.
        if (is_ending or restyled) and (match := await find(store, id_)):
            if is_ending and (last := match.legs.get(room.match.played)):
                writes += _round_writes(id_, last, room)
            writes += await _name_writes(store, match, room, restyled)
    return writes


def _race_end_writes(room: Room) -> Iterator[Write]:
    record = record_of(room)
    config, id_ = record.config, room.match.id
    if id_ is None or (id_, room.match.played) != (config.match, config.round):
        return
    public_at = record.ended_at + config.delay if config.delay else 0
    leg = Leg(config.id, config.rules, len(record.runs), record.started_at, public_at)
    yield from _round_writes(id_, leg, room)
    if config.round > ROUNDS_KEPT:
        yield from (Drop(key + id_, str(config.round - ROUNDS_KEPT)) for key in (MATCH, SCORES))


def _round_writes(id_: str, leg: Leg, room: Room) -> Iterator[Write]:
    """The host on record is the room's owner, and never a stand-in, who is often a pupil."""
    if score := views.match_view(room):
        yield from _leg_writes(id_, leg, score)
    if room.owner is not None and (owner := room.people[room.owner].player):
        yield from _host_writes(id_, owner, leg)


def _leg_writes(id_: str, leg: Leg, score: MatchView) -> Iterator[Write]:
    yield Put(MATCH + id_, str(score.played), msgpack.encode(leg))
    yield Put(SCORES + id_, str(score.played), msgpack.encode(score))


def _host_writes(id_: str, host: str, latest: Leg) -> Iterator[Write]:
    yield Put(MATCH + id_, HOST + host, b"")
    yield Rank(HOSTED + host, id_, latest.started_at)


def _restyled(before: Room, room: Room) -> list[SeatId]:
    """Whose name or avatar has changed."""
    return [
        seat
        for seat, person in room.people.items()
        if person.player
        and (old := before.people.get(seat))
        and (old.avatar != person.avatar or before.name_of(seat) != room.name_of(seat))
    ]


async def _name_writes(store: Store, match: Match, room: Room, seats: list[SeatId]) -> list[Write]:
    """A report shows each racer as in their latest round, which need not be the last race."""
    writes: list[Write] = []
    for leg in reversed(match.legs.values()):
        if not seats:
            break
        found = await races.find_entrants(store, [(leg.replay, seat) for seat in seats])
        for seat, entrant in zip(seats, found, strict=True):
            if entrant and entrant.player == room.people[seat].player:
                shown = replace(entrant, name=room.name_of(seat), avatar=room.avatar_of(seat))
                writes.append(races.entrant_write(leg.replay, seat, shown))
        seats = [seat for seat, entrant in zip(seats, found, strict=True) if entrant is None]
    return writes
