"""Each player's rounds, wins, bests and streak, derived from the finished races."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import Final

from msgspec import msgpack

from attrmatch_shared.engine.finds import LONGEST_LOOK
from attrmatch_shared.engine.misses import Misses
from attrmatch_shared.engine.modes import MODES, Mode
from attrmatch_shared.engine.race import MAX_SETS, Run
from attrmatch_shared.engine.rules import LENGTHS
from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.protocol import events
from attrmatch_shared.protocol.shapes import Best, Pace, TimedBest
from attrmatch_shared.records.record import (
    Entrant,
    Record,
    Summary,
    summarize,
)

from ..store.base import Drop, Put, Rank, Store, Unrank, Write
from . import challenges, rivals
from .base import DamagedDataError, DerivedKind, Erasure, Merger, NewerDataError, decode

SUMMARIES: Final = "summaries/"  # + player. Map: replay id -> Summary
# The rest are ranked lists of replay ids.
HISTORY: Final = "history/"  # + player: by start
CONTESTS: Final = "contests/"  # + player: the same, for races with rivals that were no challenge
WINS: Final = "wins/"  # + player: the same, for races won
BY_MODE: Final = "by-mode/"  # + player/mode: by start, or at 0 if it says nothing of pace
BESTS: Final = "bests/"  # + player/mode: by time. + player/mode/seconds: by sets, then start
DAYS: Final = "days/"  # + player: daily puzzles solved, by day number
STREAK: Final = "streak/"  # + player: the same, for those solved on their day

_PAGE: Final = 20
_RECENT: Final = 100
_DAYS_LISTED: Final = 400
_START_BITS: Final = 40  # Of a timed best's score, for its start in seconds.

_summaries: Final = msgpack.Decoder(Summary)


class History(DerivedKind):
    keys = (SUMMARIES, HISTORY, CONTESTS, WINS, BY_MODE, BESTS, DAYS, STREAK)

    def run_writes(self, record: Record, run: Run, entrant: Entrant) -> Iterator[Write]:
        config, player, replay = record.config, entrant.player, record.config.id
        summary = summarize(record, run, entrant)
        yield Put(SUMMARIES + player, replay, msgpack.encode(summary))
        yield Rank(HISTORY + player, replay, record.started_at)
        paced_at = record.started_at if summary.sample else 0
        yield Rank(by_mode(player, config.rules.mode), replay, paced_at)
        if record.racers > 1 and record.challenge is None:
            yield Rank(CONTESTS + player, replay, record.started_at)
            if record.results[run.seat].won:
                yield Rank(WINS + player, replay, record.started_at)
        if summary.round.no_best is None:
            bests = _bests(player, config.rules.mode, config.rules.seconds)
            if config.rules.seconds:  # To equal a best is not to beat it.
                sets_short = MAX_SETS - len(run.times)
                yield Rank(bests, replay, sets_short << _START_BITS | record.started_at // SECOND)
            elif run.time is not None:
                yield Rank(bests, replay, run.time)
        if run.time is not None and config.day is not None:
            day = date.fromisoformat(config.day).toordinal()
            yield Rank(DAYS + player, replay, day)
            if config.on_its_day:
                yield Rank(STREAK + player, replay, day)

    async def deletions(self, store: Store, record: Record, going: Collection[str]) -> list[Write]:
        return []  # Undoing `run_writes` is all that it takes.

    async def second_tries(self, merger: Merger) -> Iterable[str]:
        return ()  # A best stands as it was set. It is compared with nobody else's.

    async def merge(self, merger: Merger) -> int:
        """Only what a damaged race left is still here."""
        store, source, target = merger.store, merger.source, merger.target
        for replay, summary in (await store.fields(SUMMARIES + source)).items():
            writes: list[Write] = [Drop(SUMMARIES + source, replay)]
            writes.append(Put(SUMMARIES + target, replay, summary, overwrite=False))
            for old, new in zip(_lists(source), _lists(target), strict=True):
                if (score := await store.score(old, replay)) is not None:
                    writes += [Unrank(old, replay), Rank(new, replay, score)]
            await merger.write(writes)
        return 0

    async def erase(self, erasure: Erasure) -> int:
        """Only what a damaged race left is still here."""
        store, player = erasure.store, erasure.player
        lists = _lists(player)
        for replay, _ in await store.page(HISTORY + player, 0, 2**31):
            await erasure.write([Unrank(key, replay) for key in lists])
        await erasure.write([Drop(SUMMARIES + player)])
        return 0


async def page(
    store: Store, seq: int, player: str, offset: int, with_company: bool = False
) -> events.History:
    found = await summaries(store, player, offset, _PAGE)
    rounds = await challenges.as_ranked(store, player, [each.round for each in found])
    others = await rivals.of_rounds(store, found) if with_company else ()
    return events.History(seq, await store.count(HISTORY + player), rounds, others)


async def stats(store: Store, seq: int, player: str, today: date) -> events.Stats:
    recent = await summaries(store, player, 0, _RECENT)
    took, misses = defaultdict(list), Misses()
    for summary in recent:
        misses.add_earlier(summary.round.rules.mode, summary.missed)
        for differences, time in summary.finds:
            if time <= LONGEST_LOOK:
                took[differences].append(time)
    paces = (Pace(kind, len(times), sum(times) // len(times)) for kind, times in took.items())
    bests = [
        Best(mode, time, replay)
        for mode in MODES
        for replay, time in await store.page(_bests(player, mode), 0, 1)
    ]
    timed_bests = [
        TimedBest(mode, seconds, MAX_SETS - (score >> _START_BITS), replay)
        for mode in MODES
        for seconds in LENGTHS
        for replay, score in await store.page(_bests(player, mode, seconds), 0, 1)
    ]
    days, on_time = [await _latest_days(store, key + player) for key in (DAYS, STREAK)]
    contests, wins = await challenges.contests_of(store, player)
    return events.Stats(
        seq,
        await store.count(HISTORY + player),
        await store.count(CONTESTS + player) + contests,
        await store.count(WINS + player) + wins,
        tuple(bests),
        today.isoformat(),
        await _streak(store, player, today.toordinal()),
        tuple(days),
        await challenges.as_ranked(store, player, [summary.round for summary in recent]),
        tuple(sorted(paces, key=lambda pace: pace.differences)),
        tuple(day for day in days if day not in on_time),
        tuple(timed_bests),
        misses=misses.by_feature(),
        weakness=misses.weakness(),
    )


async def first_solution(store: Store, player: str, day: date) -> str | None:
    """The replay of the earliest round that solved a day's puzzle."""
    key = DAYS + player
    start, end = [await store.count(key, below=day.toordinal() + more) for more in (0, 1)]
    listed = await store.page(key, start, min(end - start, _RECENT)) if end > start else []
    rounds = [each.round for each in await readable(store, player, [id_ for id_, _ in listed])]
    return min(rounds, key=lambda each: each.started_at).replay if rounds else None


async def _latest_days(store: Store, key: str) -> dict[str, None]:
    """Dates as an ordered set, newest first."""
    listed = await store.page(key, 0, _DAYS_LISTED, descending=True)
    return dict.fromkeys(date.fromordinal(day).isoformat() for _, day in listed)


async def summaries(store: Store, player: str, offset: int, limit: int) -> list[Summary]:
    """Newest first."""
    listed = await store.page(HISTORY + player, offset, limit, descending=True)
    found = await store.get([(SUMMARIES + player, replay) for replay, _ in listed])
    return [decode_summary(data) for data in found if data is not None]


async def readable(store: Store, player: str, replays: list[str]) -> list[Summary]:
    """One that cannot be read must not keep its player out of a room, or a class from its page."""
    found = []
    for data in await store.get([(SUMMARIES + player, replay) for replay in replays]):
        with suppress(DamagedDataError, NewerDataError):
            if data is not None:
                found.append(decode_summary(data))
    return found


def decode_summary(data: bytes) -> Summary:
    return decode(_summaries, data)


def by_mode(player: str, mode: Mode) -> str:
    return f"{BY_MODE}{player}/{mode}"


def _bests(player: str, mode: Mode, seconds: int = 0) -> str:
    return f"{BESTS}{player}/{mode}" + (f"/{seconds}" if seconds else "")


def _lists(player: str) -> list[str]:
    """The keys of all of a player's ranked lists."""
    lists = [key + player for key in (HISTORY, CONTESTS, WINS, DAYS, STREAK)]
    lists += [by_mode(player, mode) for mode in MODES]
    return lists + [_bests(player, mode, seconds) for mode in MODES for seconds in (0, *LENGTHS)]


async def _streak(store: Store, player: str, today: int) -> int:
    """Today's puzzle may still be to come, so a streak that ends yesterday stands."""
    streak, latest, offset = 0, None, 0
    while days := await store.page(STREAK + player, offset, _DAYS_LISTED, descending=True):
        for _, day in days:
            if day < (today if latest is None else latest) - 1:
                return streak
            streak += day != latest
            latest = day
        offset += len(days)
    return streak
