"""Matches: their score, which races were their rounds, and who hosted them.

The score is the room's own `Match`, written whenever that changes, so a report cannot differ from
its room. It holds no racer's name or id. Those are read from its races, and so follow their resets
and erasures. A match is deleted with the last of its races.
"""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from contextlib import suppress
from typing import Final, NamedTuple, TypeAlias

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.race import LessonRef, Run
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.stored import Stored
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.records import validation
from attrmatch_shared.records.record import Entrant, Record, record_of
from attrmatch_shared.records.report import Reader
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

# A host is a room's owner, never a stand-in. They are known by their id in that room.
MATCH: Final = "match/"  # + match id. Map: round -> MatchRound, and these two -> nothing:
HOST: Final = "host/"  # + player/id
SHARED: Final = "shared/"  # + id
SCORES: Final = "scores/"  # + match id. Map: SCORE -> Score
SCORE: Final = "score"
HOSTED: Final = "hosted/"  # + player. Ranked list: match ids, by their latest round's start

ROUNDS_KEPT: Final = 200  # The latest. The score is of all.

Host: TypeAlias = tuple[str, PersonId]


class MatchRound(Stored, frozen=True):
    """A race that counted."""

    replay: str
    rules: Rules
    racers: int
    started_at: Millis
    lesson: LessonRef | None = None

    @classmethod
    def of(cls, record: Record) -> "MatchRound":
        config = record.config
        return cls(config.id, config.rules, record.racers, record.started_at, config.lesson)


class Score(Stored, frozen=True):
    match: Match
    public: Match | None = None  # What delayed spectators are shown instead, and until when.
    until: Millis = 0


class MatchRecord(NamedTuple):
    rounds: dict[int, MatchRound]  # In order.
    hosts: tuple[Host, ...]
    shared: tuple[PersonId, ...]  # The hosts who have shared their rounds.

    def reader(self, player: str) -> Reader:
        return Reader(
            player, [number for each, number in self.hosts if each == player], self.shared
        )


class MatchLine(Line, frozen=True, tag="match"):
    id: str
    rounds: dict[int, MatchRound]
    score: Score
    hosts: tuple[Host, ...]
    shared: tuple[PersonId, ...]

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
                    unlisted = (Unrank(HOSTED + host, id_) for host, _ in match.hosts)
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
                writes += [Unrank(HOSTED + source, id_), Rank(HOSTED + target, id_, latest)]
                for number in await _ids_of_host(store, id_, source):
                    writes.append(Drop(MATCH + id_, f"{HOST}{source}/{number}"))
                    writes.append(Put(MATCH + id_, f"{HOST}{target}/{number}", b""))
                await asyncio.sleep(0)
            await merger.write(writes)
        return 0

    async def erase(self, erasure: Erasure) -> int:
        """A report that was shared is private again, since nobody may be left to take it back."""
        store, player = erasure.store, erasure.player
        while hosted := await store.page(HOSTED + player, 0, PAGE):
            writes: list[Write] = [Unrank(HOSTED + player, id_) for id_, _ in hosted]
            for id_, _ in hosted:
                for number in await _ids_of_host(store, id_, player):
                    writes += [Drop(MATCH + id_, f + number) for f in (f"{HOST}{player}/", SHARED)]
                await asyncio.sleep(0)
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
        for host, _ in line.hosts:
            validate_player(host or "missing")

    async def amended(self, line: MatchLine, since: Hindsight) -> MatchLine:
        hosts = {number: heir for host, number in line.hosts if (heir := await since.heir(host))}
        shared = () if await since.has_ended("sharing", line.id) else line.shared
        return replace(
            line,
            hosts=tuple((host, number) for number, host in hosts.items()),
            shared=tuple(number for number in shared if number in hosts),
        )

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
    yield from (Put(MATCH + line.id, f"{SHARED}{host}", b"") for host in line.shared)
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
    hosts = (field.removeprefix(HOST).partition("/") for field in fields if field.startswith(HOST))
    shared = (int(field.removeprefix(SHARED)) for field in fields if field.startswith(SHARED))
    return MatchRecord(
        rounds, tuple(sorted((p, int(n)) for p, _, n in hosts)), tuple(sorted(shared))
    )


async def _ids_of_host(store: Store, id_: str, player: str) -> list[str]:
    prefix = f"{HOST}{player}/"
    fields = await store.fields(MATCH + id_)
    return [field.removeprefix(prefix) for field in fields if field.startswith(prefix)]


async def score_of(store: Store, id_: str) -> Score:
    (data,) = await store.get([(SCORES + id_, SCORE)])
    if data is None:
        raise DamagedDataError("the match has no score")
    return decode(_scores, data)


def share_writes(id_: str, hosts: Iterable[PersonId], now: Millis, *, shared: bool) -> list[Write]:
    fields = [f"{SHARED}{host}" for host in hosts]
    if shared:
        return [Put(MATCH + id_, each, b"") for each in fields]
    return [*(Drop(MATCH + id_, each) for each in fields), *tombstones.writes("sharing", id_, now)]


async def record_writes(store: Store, before: Room, decision: Decision) -> list[Write]:
    """What keeps a match's record in step with its room."""
    room, ended, writes = decision.room, decision.ended_room, list[Write]()
    if ended is not None and (record := record_of(ended)).config.match:
        id_, number, latest = record.config.match, record.config.round, MatchRound.of(record)
        writes.append(Put(MATCH + id_, str(number), msgpack.encode(latest)))
        writes += [Drop(MATCH + id_, str(number - ROUNDS_KEPT)), _score_write(id_, ended)]
        if (host := ended.people.get(record.config.host)) and host.player:
            writes += _host_writes(id_, (host.player, record.config.host), latest)
    old, match = (ended or before).match, room.match
    if not match.id or match.id != old.id or match == old:
        return writes
    # A match that has gone with its races stays gone.
    if writes or await store.get([(SCORES + match.id, SCORE)]) != [None]:
        writes.append(_score_write(match.id, room))
    return writes


def _score_write(id_: str, room: Room) -> Write:
    shown = room.public_score
    score = Score(room.match, shown.match, shown.until) if shown else Score(room.match)
    return Put(SCORES + id_, SCORE, msgpack.encode(score))


def _host_writes(id_: str, host: Host, latest: MatchRound) -> Iterator[Write]:
    yield Put(MATCH + id_, f"{HOST}{host[0]}/{host[1]}", b"")
    yield Rank(HOSTED + host[0], id_, latest.started_at)
