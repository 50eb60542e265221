"""Finished races.

A race is one map: its record, which names nobody, and an entrant for each run, which can be
erased. Histories and challenge rankings are indexes of its runs, written and undone with it.
"""

import asyncio
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Final, NamedTuple, Protocol

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.race import Run, RunRef
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.records import validation
from attrmatch_shared.records.record import NOBODY, Entrant, Record
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.kinds import MAX_RACERS
from attrmatch_shared.rooms.lobby.names import fit_to_show, generated_name
from attrmatch_shared.rooms.state import Identity

from ..store.base import Drop, Put, Rank, Store, Unrank, Write
from .base import (
    BATCH,
    BETWEEN_BATCHES,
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
    pages,
    undo,
    validate_player,
)

RACE: Final = "race/"  # + replay id. Map: RECORD -> Record, and seat -> Entrant
RECORD: Final = "record"
RACES: Final = "races"  # Ranked list: replay ids, by end
RUNS_OF: Final = "runs/"  # + player. Map: id of a run that has their name, ghosts too -> nothing

_RUNS_A_STEP: Final = 50

_records: Final = msgpack.Decoder(Record)
_entrants: Final = msgpack.Decoder(Entrant)


class Finished(NamedTuple):
    record: Record
    entrants: dict[PersonId, Entrant]

    def run_by(self, player: str) -> Run | None:
        people = (run for run in self.record.runs if run.kind == "human")
        return next((run for run in people if self.entrants[run.seat].player == player), None)

    def is_only(self, player: str) -> bool:
        """Whether nobody else's history has it."""
        people = (run for run in self.record.runs if run.kind == "human")
        return all(self.entrants[run.seat].player in (player, "") for run in people)


class RunIndex(Protocol):
    """A kind of record that lists people's runs."""

    def run_writes(self, record: Record, run: Run, entrant: Entrant) -> Iterable[Write]:
        """Made with the race. They are undone when it is deleted or the player is erased."""

    async def deletions(self, store: Store, record: Record, going: Collection[str]) -> list[Write]:
        """What else goes with the race. `going` is all the races that are deleted in that step."""

    async def second_tries(self, merger: Merger) -> Iterable[str]:
        """The runs that were listed as a first try, and are none if the two players are one."""


class RaceLine(Line, frozen=True, tag="race"):
    record: Record
    entrants: dict[PersonId, Entrant]

    @property
    def label(self) -> str:
        return RACE + self.record.config.id


class Races(ExportedKind[RaceLine]):
    keys = (RACE, RACES, RUNS_OF)
    line = RaceLine
    plural = "races"

    def __init__(self, indexes: Sequence[RunIndex]) -> None:
        self._indexes = indexes

    def writes(self, race: Finished) -> Iterator[Write]:
        """All that stores a race."""
        record, replay = race.record, race.record.config.id
        yield Put(RACE + replay, RECORD, msgpack.encode(record))
        yield Rank(RACES, replay, record.ended_at)
        # Linked devices may have raced each other. The race counts once, with the better run.
        for run in reversed(record.runs):
            yield from self._entrant_writes(record, run, race.entrants[run.seat])

    def _entrant_writes(self, record: Record, run: Run, entrant: Entrant) -> Iterator[Write]:
        replay = record.config.id
        yield entrant_write(replay, run.seat, entrant)
        if entrant.player:
            yield Put(RUNS_OF + entrant.player, run_id(replay, run.seat), b"")
            if run.kind == "human" and run.place is not None:
                for index in self._indexes:
                    yield from index.run_writes(record, run, entrant)

    async def erase(self, erasure: Erasure) -> int:
        """Delete the races that were this player's alone, and take their name out of the rest."""
        store, player, total = erasure.store, erasure.player, 0
        async for ids in pages(store, RUNS_OF + player, _RUNS_A_STEP):
            writes: list[Write] = [Drop(RUNS_OF + player, id_) for id_ in ids]
            alone: list[Finished] = []
            for replay, seat in map(split_run_id, ids):
                await asyncio.sleep(0)
                try:
                    race = await find(store, replay)
                except DamagedDataError:
                    writes.append(entrant_write(replay, seat, NOBODY))
                    continue
                if race is None:  # A merge can write an entrant just after the race has expired.
                    writes.append(Drop(RACE + replay, str(seat)))
                elif race.is_only(player):
                    alone.append(race)
                else:
                    run = race.record.run_of(seat)
                    writes += undo(self._entrant_writes(race.record, run, race.entrants[seat]))
                    writes.append(entrant_write(replay, seat, NOBODY))
            await erasure.write(writes + await self._deletions(store, alone))
            total = await _paced(total, len(ids))
        return total

    async def merge(self, merger: Merger) -> int:
        store, source, total = merger.store, merger.source, 0
        async for ids in pages(store, RUNS_OF + source, _RUNS_A_STEP):
            for index in () if total else self._indexes:
                await self._unrank(merger, list(await index.second_tries(merger)))
            writes: list[Write] = []
            for id_ in ids:
                await asyncio.sleep(0)
                writes.append(Drop(RUNS_OF + source, id_))
                try:
                    if race := await find(store, split_run_id(id_)[0]):
                        writes += self._merge_writes(race, merger)
                except DamagedDataError:  # An erasure must still find the name in it.
                    writes.append(Put(RUNS_OF + merger.target, id_, b""))
            await merger.write(writes)
            total = await _paced(total, len(ids))
        return total

    def _merge_writes(self, race: Finished, merger: Merger) -> Iterator[Write]:
        record, entrants = race.record, race.entrants.copy()
        for run in record.runs:
            if (old := entrants[run.seat]).player == merger.source:
                yield from undo(self._entrant_writes(record, run, old))
                entrants[run.seat] = replace(old, player=merger.target)
        for run in reversed(record.runs):
            if entrants[run.seat].player == merger.target:
                yield from self._entrant_writes(record, run, entrants[run.seat])

    def reassigning(self, race: Finished, entrants: Mapping[PersonId, Entrant]) -> Iterator[Write]:
        """What makes these runs other people's."""
        runs = [run for run in reversed(race.record.runs) if run.seat in entrants]
        for run in runs:
            yield from undo(self._entrant_writes(race.record, run, race.entrants[run.seat]))
        for run in runs:
            yield from self._entrant_writes(race.record, run, entrants[run.seat])

    async def _unrank(self, merger: Merger, ids: Sequence[str]) -> None:
        for start in range(0, len(ids), BATCH):
            writes: list[Write] = []
            runs = await find_runs(merger.store, ids[start : start + BATCH])
            for record, run, entrant in runs.values():
                writes += undo(self._entrant_writes(record, run, entrant))
                writes += self._entrant_writes(record, run, replace(entrant, first_sight=False))
            await merger.write(writes)

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        left_alone = 0
        while cutoff is not None:
            oldest = await store.page(RACES, left_alone, BATCH)
            expired = [replay for replay, ended_at in oldest if ended_at < cutoff]
            if not expired:
                return
            for replay in expired:
                try:
                    await store.write(await self._deletions(store, [await need(store, replay)]))
                except NewerDataError:
                    left_alone += 1
                except (DamagedDataError, Refused):  # It must not hold up those after it.
                    await store.write([Drop(RACE + replay), Unrank(RACES, replay)])
            await asyncio.sleep(BETWEEN_BATCHES)

    async def _deletions(self, store: Store, races: Sequence[Finished]) -> list[Write]:
        going, writes = {race.record.config.id for race in races}, list[Write]()
        for race in races:
            writes += undo(self.writes(race))
            for index in self._indexes:
                writes += await index.deletions(store, race.record, going)
            await asyncio.sleep(0)
        return writes

    async def export(self, export: Export) -> AsyncIterator[RaceLine]:
        async for key in export.store.keys(RACE):
            replay = key.removeprefix(RACE)
            with export.reading(key):
                if replay not in export.running and (race := await find(export.store, replay)):
                    yield RaceLine(*race)

    def validate(self, line: RaceLine, seats: RaceSeats) -> None:
        validation.check_record(line.record, line.entrants)
        seats[line.record.config.id] = tuple(line.entrants)
        for entrant in line.entrants.values():
            validate_player(entrant.player)

    async def amended(self, line: RaceLine, since: Hindsight) -> RaceLine | None:
        entrants = line.entrants.copy()
        for seat, old in line.entrants.items():
            if old.player:
                new = replace(old, player=await since.heir(old.player))
                if await since.has_ended("name", run_id(line.record.config.id, seat)):
                    avatar = new.face(seat).avatar
                    alias = generated_name(new.player, animal=avatar.animal)
                    new = new.named(Identity(alias, avatar))
                entrants[seat] = new if new.player else NOBODY
        is_erased = entrants != line.entrants and Finished(line.record, entrants).is_only("")
        return None if is_erased else RaceLine(line.record, entrants)

    async def restore(self, store: Store, line: RaceLine) -> bool:
        if await is_recorded(store, line.record.config.id):
            return False
        entrants = {seat: _fit_to_show(each) for seat, each in line.entrants.items()}
        await store.write(list(self.writes(Finished(line.record, entrants))))
        return True


async def _paced(done: int, more: int) -> int:
    """Pause in a long job, or the node would count itself overloaded. Returns the new count."""
    if done:
        await asyncio.sleep(BETWEEN_BATCHES)
    return done + more


async def find(store: Store, replay: str) -> Finished | None:
    fields = await store.fields(RACE + replay)
    if RECORD not in fields:
        return None
    record = _decode_record(fields.pop(RECORD))
    if any(str(run.seat) not in fields for run in record.runs):
        raise DamagedDataError("a run has no entrant")
    return Finished(record, {int(seat): _decode_entrant(data) for seat, data in fields.items()})


async def need(store: Store, replay: str) -> Finished:
    race = await find(store, replay)
    if race is None:
        raise Refusal.UNKNOWN_REPLAY()
    return race


async def find_runs(store: Store, ids: Sequence[str]) -> dict[str, tuple[Record, Run, Entrant]]:
    """Those of the runs that are still there, by id, without their rivals' entrants."""
    places = [split_run_id(each) for each in ids]
    records = await store.get([(RACE + replay, RECORD) for replay, _ in places])
    entrants = await store.get([(RACE + replay, str(seat)) for replay, seat in places])
    found = {}
    for id_, (_, seat), stored, entrant in zip(ids, places, records, entrants, strict=True):
        if stored is not None and entrant is not None:
            record = _decode_record(stored)
            found[id_] = record, record.run_of(seat), _decode_entrant(entrant)
    return found


async def find_entrants(store: Store, places: Sequence[RunRef]) -> list[Entrant | None]:
    """Who was in each seat of each race, without reading the records."""
    stored = await store.get([(RACE + replay, str(seat)) for replay, seat in places])
    return [None if data is None else _decode_entrant(data) for data in stored]


async def entrants_of(store: Store, runs: Sequence[RunRef]) -> dict[RunRef, Entrant]:
    """A run whose race was deleted is nobody's."""
    found = await find_entrants(store, runs)
    return {run: entrant or NOBODY for run, entrant in zip(runs, found, strict=True)}


def entrant_write(replay: str, seat: PersonId, entrant: Entrant) -> Put:
    return Put(RACE + replay, str(seat), msgpack.encode(entrant))


async def is_recorded(store: Store, replay: str) -> bool:
    return await store.score(RACES, replay) is not None


async def raced_by(store: Store, player: str) -> set[str]:
    return {split_run_id(id_)[0] async for ids in pages(store, RUNS_OF + player) for id_ in ids}


def run_id(replay: str, seat: PersonId) -> str:
    return f"{replay}/{seat}"


def split_run_id(run: str) -> RunRef:
    replay, seat = run.split("/")
    return replay, int(seat)


@lru_cache(maxsize=4)  # A whole class opens the same record at once.
def _decode_record(data: bytes) -> Record:
    return decode(_records, data)


@lru_cache(maxsize=4 * MAX_RACERS)  # For as many races as above.
def _decode_entrant(data: bytes) -> Entrant:
    return _fit_to_show(decode(_entrants, data))


def _fit_to_show(entrant: Entrant) -> Entrant:
    name = fit_to_show(entrant.name) or generated_name(entrant.player)
    return replace(entrant, name=name, challenge_name=fit_to_show(entrant.challenge_name))
