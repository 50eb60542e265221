"""Matches: their score, which races were their rounds, and who hosted them.

The score is the room's own `Match`, written whenever that changes, so a report cannot differ from
its room. It holds no racer's name or id. Those are read from its races, and so follow their resets
and erasures. A match is deleted with the last of its races.
"""

from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from contextlib import suppress
from typing import Final, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.stored import Stored
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.records import validation
from attrmatch_shared.records.record import Entrant, Record, record_of
from attrmatch_shared.rooms.decision import Decision
from attrmatch_shared.rooms.state import Match, Room

from ..store.base import Drop, Put, Rank, Store, Unrank, Write
from . import races, tombstones
from .base import (
    PAGE,
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Line,
    Merger,
    NewerDataError,
    RaceSeats,
    decode,
    validate_player,
)

MATCH: Final = "match/"  # + match id. Map: round -> MatchRound; HOST + player, SHARED -> nothing
HOST: Final = "host/"
SHARED: Final = "shared"
SCORES: Final = "scores/"  # + match id. Map: SCORE -> Score
SCORE: Final = "score"
HOSTED: Final = "hosted/"  # + player. Ranked list: match ids, by their latest round's start

ROUNDS_KEPT: Final = 200  # The latest. The score is of all.


class MatchRound(Stored, frozen=True):
    """A race that counted."""

    replay: str
    rules: Rules
    racers: int
    started_at: Millis

    @classmethod
    def of(cls, record: Record) -> "MatchRound":
        return cls(record.config.id, record.config.rules, record.racers, record.started_at)


class Score(Stored, frozen=True):
    match: Match
    public: Match | None = None  # What delayed spectators are shown instead, and until when.
    until: Millis = 0


class MatchRecord(NamedTuple):
    rounds: dict[int, MatchRound]  # In order.
    hosts: tuple[str, ...]
    shared: bool


class MatchLine(Line, frozen=True, tag="match"):
    id: str
    rounds: dict[int, MatchRound]
    score: Score
    hosts: tuple[str, ...]
    shared: bool

    @property
    def label(self) -> str:
        return MATCH + self.id


_rounds: Final = msgpack.Decoder(MatchRound)
_scores: Final = msgpack.Decoder(Score)


class Matches(ExportedKind[MatchLine]):
    keys = (MATCH, SCORES, HOSTED)
    line = MatchLine
    plural = "matches"

    def run_writes(self, record: Record, run: Run, entrant: Entrant) -> tuple[()]:
        return ()  # A racer's history names the match already.

    async def deletions(self, store: Store, record: Record, going: Collection[str]) -> list[Write]:
        id_ = record.config.match
        with suppress(DamagedDataError, NewerDataError):  # It must not hold up an erasure.
            if id_ and (match := await find(store, id_)):
                others = (each for each in match.rounds.values() if each.replay not in going)
                if not await _any_recorded(store, others):
                    unlisted = (Unrank(HOSTED + host, id_) for host in match.hosts)
                    return [Drop(MATCH + id_), Drop(SCORES + id_), *unlisted]
        return []

    async def second_tries(self, merger: Merger) -> tuple[()]:
        return ()

    async def merge(self, merger: Merger) -> int:
        store, source, target = merger.store, merger.source, merger.target
        while hosted := await store.page(HOSTED + source, 0, PAGE):
            writes: list[Write] = []
            for id_, at in hosted:
                latest = max(at, await store.score(HOSTED + target, id_) or 0)
                writes += [Drop(MATCH + id_, HOST + source), Unrank(HOSTED + source, id_)]
                writes += [Put(MATCH + id_, HOST + target, b""), Rank(HOSTED + target, id_, latest)]
            await merger.write(writes)
        return 0

    async def erase(self, erasure: Erasure) -> int:
        """A report that was shared is private again, since nobody may be left to take it back."""
        store, player = erasure.store, erasure.player
        while hosted := await store.page(HOSTED + player, 0, PAGE):
            writes: list[Write] = [Unrank(HOSTED + player, id_) for id_, _ in hosted]
            writes += [Drop(MATCH + id_, f) for id_, _ in hosted for f in (HOST + player, SHARED)]
            await erasure.write(writes)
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
                rounds = {n: r for n, r in match.rounds.items() if r.replay not in export.running}
                if rounds:
                    score = await score_of(store, id_)
                    yield MatchLine(id_, rounds, score, match.hosts, match.shared)

    def validate(self, line: MatchLine, seats: RaceSeats) -> None:
        score = line.score
        if not 0 < len(line.rounds) <= ROUNDS_KEPT:
            raise ValueError(f"it needs 1 to {ROUNDS_KEPT} rounds")
        if score.match.id != line.id or not 0 < min(line.rounds) <= score.match.played:
            raise ValueError("it has the score of another match")
        for match in filter(None, (score.match, score.public)):
            validation.check_match(match)
        for number, each in line.rounds.items():
            validation.check_round(each.replay, each.rules, (number, each, score.until))
        for host in line.hosts:
            validate_player(host or "missing")

    async def amended(self, line: MatchLine, since: Hindsight) -> MatchLine:
        hosts = [await since.heir(host) for host in line.hosts]
        shared = line.shared and all(hosts) and not await since.has_ended("sharing", line.id)
        return replace(line, hosts=tuple(filter(None, hosts)), shared=shared)

    async def restore(self, store: Store, line: MatchLine) -> bool:
        has_races = await _any_recorded(store, line.rounds.values())
        if not has_races or await store.fields(MATCH + line.id):
            return False
        await store.write(list(line_writes(line)))
        return True


async def _any_recorded(store: Store, rounds: Iterable[MatchRound]) -> bool:
    for each in reversed(list(rounds)):
        if await races.is_recorded(store, each.replay):
            return True
    return False


def line_writes(line: MatchLine) -> Iterator[Write]:
    if line.shared:
        yield Put(MATCH + line.id, SHARED, b"")
    yield Put(SCORES + line.id, SCORE, msgpack.encode(line.score))
    for number, each in line.rounds.items():
        yield Put(MATCH + line.id, str(number), msgpack.encode(each))
    for host in line.hosts:
        yield from _host_writes(line.id, host, line.rounds[max(line.rounds)])


async def find(store: Store, id_: str) -> MatchRecord | None:
    fields = await store.fields(MATCH + id_)
    numbers = sorted(int(field) for field in fields if field.isdecimal())
    if not numbers:
        return None
    rounds = {number: decode(_rounds, fields[str(number)]) for number in numbers}
    return MatchRecord(rounds, hosts_in(fields), SHARED in fields)


def hosts_in(fields: dict[str, bytes]) -> tuple[str, ...]:
    return tuple(sorted(field.removeprefix(HOST) for field in fields if field.startswith(HOST)))


async def score_of(store: Store, id_: str) -> Score:
    (data,) = await store.get([(SCORES + id_, SCORE)])
    if data is None:
        raise DamagedDataError("the match has no score")
    return decode(_scores, data)


def share_writes(id_: str, shared: bool, now: Millis) -> list[Write]:
    if shared:
        return [Put(MATCH + id_, SHARED, b"")]
    return [Drop(MATCH + id_, SHARED), *tombstones.writes("sharing", id_, now)]


async def record_writes(store: Store, before: Room, decision: Decision) -> list[Write]:
    """What keeps a match's record in step with its room."""
    room, ended, writes = decision.room, decision.ended_room, list[Write]()
    latest = None
    if ended is not None and (record := record_of(ended)).config.match:
        id_, number, latest = record.config.match, record.config.round, MatchRound.of(record)
        writes.append(Put(MATCH + id_, str(number), msgpack.encode(latest)))
        writes += [Drop(MATCH + id_, str(number - ROUNDS_KEPT)), *_score_writes(id_, ended, latest)]
    old, match = (ended or before).match, room.match
    if match.id and match.id == old.id and match != old:
        with suppress(DamagedDataError):  # Nobody can open it, and it must not break the room.
            if latest is None and (found := await find(store, match.id)):
                latest = found.rounds.get(match.played)
        if latest is not None:
            writes += _score_writes(match.id, room, latest if match.over else None)
    return writes


def _score_writes(id_: str, room: Room, hosted: MatchRound | None) -> Iterator[Write]:
    """The host on record is the room's owner, and never a stand-in, who is often a pupil."""
    shown = room.public_score
    score = Score(room.match, shown.match, shown.until) if shown else Score(room.match)
    yield Put(SCORES + id_, SCORE, msgpack.encode(score))
    if hosted and (owner := room.people.get(room.owner or 0)) and owner.player:
        yield from _host_writes(id_, owner.player, hosted)


def _host_writes(id_: str, host: str, latest: MatchRound) -> Iterator[Write]:
    yield Put(MATCH + id_, HOST + host, b"")
    yield Rank(HOSTED + host, id_, latest.started_at)
