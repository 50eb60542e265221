"""Finished races: filing one under everything that lists it, finding it, and taking it out."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import Final, NamedTuple

from msgspec import DecodeError, msgpack

from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol.errors import Refused
from attrmatch_shared.records.record import Entrant, Record, challenge_id, record_of, summarize
from attrmatch_shared.rooms.state import Room

from ..store.base import Drop, Put, Rank, Store, Unrank, Write
from . import keys

_records: Final = msgpack.Decoder(Record)
_entrants: Final = msgpack.Decoder(Entrant)


class Finished(NamedTuple):
    record: Record
    entrants: dict[SeatId, Entrant]

    def run_by(self, player: str) -> Run | None:
        people = (run for run in self.record.runs if run.kind == "human")
        return next((run for run in people if self.entrants[run.seat].player == player), None)


def sighting(player: str, deal: str, race: str) -> Put:
    """Only the first sighting of a deal is kept: it is the one race that can set a record."""
    return Put(keys.SEEN + player, deal, race.encode(), overwrite=False)


async def finish(store: Store, room: Room) -> Finished:
    """The race that has just ended in this room."""
    record = record_of(room)
    people = {run.seat: room.people[run.seat].player for run in record.runs}
    seen_in = await store.get([(keys.SEEN + each, record.config.deal) for each in people.values()])
    entrants = {
        seat: Entrant(player, room.name_of(seat), race == record.config.id.encode())
        for (seat, player), race in zip(people.items(), seen_in, strict=True)
    }
    return Finished(record, entrants)


def filing(race: Finished) -> list[Write]:
    record = race.record
    replay = record.config.id
    writes: list[Write] = [
        Put(keys.RACE + replay, keys.RECORD, msgpack.encode(record)),
        Rank(keys.RACES, replay, record.ended_at),
    ]
    for run in record.runs:
        writes += entrant_filing(record, run, race.entrants[run.seat])
    return writes


def entrant_filing(record: Record, run: Run, entrant: Entrant) -> Iterator[Put | Rank]:
    config, player = record.config, entrant.player
    replay, run_id = config.id, keys.run_id(config.id, run.seat)
    yield Put(keys.RACE + replay, str(run.seat), msgpack.encode(entrant))
    if player:
        yield Put(keys.RUNS_OF + player, run_id, b"")
    if not player or run.kind != "human":
        return

    summary = summarize(record, run, entrant)
    yield Put(keys.SUMMARIES + player, replay, msgpack.encode(summary))
    yield Rank(keys.HISTORY + player, replay, record.started_at)
    if len(record.runs) > 1:
        yield Rank(keys.CONTESTS + player, replay, record.started_at)
        if run.place == 1 and run.times:
            yield Rank(keys.WINS + player, replay, record.started_at)
    if run.time is not None and summary.round.no_best is None:
        yield Rank(keys.bests(player, config.rules.mode), replay, run.time)
    if run.time is not None and config.day is not None:
        day = date.fromisoformat(config.day).toordinal()
        yield Rank(keys.DAYS + player, replay, day)
        if config.on_its_day:
            yield Rank(keys.STREAK + player, replay, day)
    if record.challenge is not None:
        yield Put(keys.ATTEMPTS + player, record.challenge, b"")
        if entrant.first_sight:
            yield Put(keys.RANKED + player, record.challenge, run_id.encode())
            yield Rank(keys.RANKING + record.challenge, run_id, ranking_score(run))
            yield Rank(keys.TAKERS + record.challenge, run_id, record.started_at)


def ranking_score(run: Run) -> int:
    """A race's order of standing, packed into the 53 bits of a score."""
    sets_short = 0 if run.status == "finished" else 64 - len(run.times)
    reached_at = min(run.times[-1], 2**32 - 1) if run.times else 0
    return sets_short << 46 | reached_at << 14 | min(run.misses, 127) << 7 | min(run.hints, 127)


def undoing(writes: Iterable[Write]) -> Iterator[Write]:
    for write in writes:
        if isinstance(write, Put):
            yield Drop(write.key, write.field)
        elif isinstance(write, Rank):
            yield Unrank(write.key, write.member)


async def find(store: Store, replay: str) -> Finished | None:
    fields = await store.fields(keys.RACE + replay)
    if keys.RECORD not in fields:
        return None
    record = _records.decode(fields.pop(keys.RECORD))
    return Finished(record, {int(seat): _entrants.decode(data) for seat, data in fields.items()})


async def need(store: Store, replay: str) -> Finished:
    race = await find(store, replay)
    if race is None:
        raise Refused("not_found", "There is no such replay. The link is wrong, or it was deleted.")
    return race


async def delete(store: Store, race: Finished) -> None:
    """Take a race out of everything, and any challenge that it leaves without a run."""
    record = race.record
    made = {challenge_id(record.config.id, run.seat): run.seat for run in record.runs}
    unranking = [
        Unrank(keys.RANKING + challenge, keys.run_id(record.config.id, seat))
        for challenge, seat in made.items()
    ]
    await store.write([*undoing(filing(race)), *unranking])
    challenges = [*made, record.challenge] if record.challenge else list(made)
    infos = await store.get([(keys.CHALLENGE + each, keys.INFO) for each in challenges])
    for challenge, info in zip(challenges, infos, strict=True):
        if info is not None and not await store.count(keys.RANKING + challenge):
            await store.write([Drop(keys.CHALLENGE + challenge)])


async def delete_older(store: Store, before: Millis, limit: int) -> int:
    """Delete up to `limit` races that ended before then. Returns how many."""
    old = [replay for replay, ended in await store.page(keys.RACES, 0, limit) if ended < before]
    for replay in old:
        with suppress(DecodeError):  # A damaged race must not hold up those after it.
            if race := await find(store, replay):
                await delete(store, race)
                continue
        await store.write([Drop(keys.RACE + replay), Unrank(keys.RACES, replay)])
    return len(old)
