"""Answers about matches: a report as one reader may see it, and a host's list of them."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from itertools import accumulate
from typing import Final, NamedTuple, TypeVar

from attrmatch_shared.engine.codes import parse_id
from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import reports
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.protocol.events import Done
from attrmatch_shared.records.report import Reader, report_of
from attrmatch_shared.records.round_summary import RoundSummarizer, RoundSummary
from attrmatch_shared.records.spreadsheet import rows_of
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.state import Match

from ..store.base import Store
from . import groups, matches, races, seen
from .base import DamagedDataError, NewerDataError
from .matches import MatchRound
from .workbook import spreadsheet

RUNS_DETAILED: Final = 4000
"""The most that a report lists round by round, which is about 300 KB. Totals are of all."""

_PAGE: Final = 20
_RACERS_A_TURN: Final = 20
_RUNS_CACHED: Final = 5 * RUNS_DETAILED  # A whole class opens the same report at once.
_T = TypeVar("_T")


class _Round(NamedTuple):
    config: RaceConfig
    summary: RoundSummary


class _Shown(NamedTuple):
    reader: Reader
    match: Match
    rounds: list[MatchRound]


class Reports:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache: OrderedDict[str, _Round] = OrderedDict()  # By replay. They name nobody.
        self._runs_cached = 0

    async def answer(
        self, player: str, device: str, query: reports.ReportQuery, now: Millis
    ) -> Answer:
        if isinstance(query, reports.GetMatches):
            return await self._hosted_by(player, query, now)
        id_ = parse_id(query.id)
        shown = await self._shown(id_, player, now, device)
        if shown is None:
            raise Refusal.UNKNOWN_REPORT()
        reader = shown.reader
        if isinstance(query, reports.ShareReport):
            if not reader.hosted:
                raise Refusal.ONLY_HOST_SHARES()
            writes = matches.share_writes(id_, reader.hosted, now, shared=query.shared)
            await self._store.write(writes)
            return Done(query.seq, "ok")

        runs = accumulate(each.racers for each in reversed(shown.rounds))
        detailed = shown.rounds[-sum(total <= RUNS_DETAILED for total in runs) :]
        rounds = [found for each in detailed if (found := await self._round(each.replay))]
        last_runs = {number: each.last_run for number, each in shown.match.participants.items()}
        named = await races.entrants_of(self._store, list(last_runs.values()))
        entrants = {number: named[run] for number, run in last_runs.items()}
        summaries = [each.summary for each in rounds]
        report = report_of(query.seq, shown.match, summaries, entrants, reader)
        if isinstance(query, reports.GetReportCsv | reports.GetReportXlsx):
            if not report.racers:
                raise Refusal.REPORT_NOT_SHARED()
            return await spreadsheet(query, "Report", rows_of(report))
        for config, _ in rounds:
            if report.stumper and report.stumper.round == config.round:
                await seen.mark_all(self._store, [reader.player], config)
        return report

    async def _shown(self, id_: str, player: str, now: Millis, device: str = "") -> _Shown | None:
        """Under a delay, rounds that have just ended are only for those who raced in them."""
        if (record := await matches.find(self._store, id_)) is None:
            return None
        score = await matches.score_of(self._store, id_)
        match, reader = score.match, record.reader(player)
        if device and (lesson := record.rounds[max(record.rounds)].lesson):
            player, teaches = await groups.reader_of(self._store, lesson, player, device)
            reader = Reader(player, match.hosts if teaches else (), record.shared)
        if score.public and now < score.until:
            hidden = {each.replay for n, each in record.rounds.items() if n > score.public.played}
            if not hidden <= await races.raced_by(self._store, player):
                match = score.public
        rounds = [each for number, each in record.rounds.items() if number <= match.played]
        return _Shown(reader, match, rounds) if rounds else None

    async def _round(self, replay: str) -> _Round | None:
        """None if its race has been deleted."""
        if replay in self._cache:
            self._cache.move_to_end(replay)
            return self._cache[replay] if await races.is_recorded(self._store, replay) else None
        if (race := await races.find(self._store, replay)) is None:
            return None
        summarizer = RoundSummarizer(race.record)
        async for run in _in_turns(run for run in race.record.runs if not run.absent):
            summarizer.add(run)
        await asyncio.sleep(0)
        self._cache[replay] = found = _Round(race.record.config, summarizer.summary())
        self._runs_cached += len(found.summary.entries)
        while self._runs_cached > _RUNS_CACHED:
            self._runs_cached -= len(self._cache.popitem(last=False)[1].summary.entries)
        await asyncio.sleep(0)
        return found

    async def _hosted_by(self, player: str, query: reports.GetMatches, now: Millis) -> Answer:
        store, key = self._store, matches.HOSTED + player
        lines, total = [], await store.count(key)
        for id_, _ in await store.page(key, query.offset, _PAGE, descending=True):
            with suppress(DamagedDataError, NewerDataError):  # It must not hide the others.
                if shown := await self._shown(id_, player, now):
                    first, last, played = shown.rounds[0], shown.rounds[-1], shown.match.played
                    racers = max(each.racers for each in shown.rounds)
                    lines.append(
                        reports.HostedMatch(id_, first.started_at, last.rules, played, racers)
                    )
                else:
                    total -= 1
            await asyncio.sleep(0)
        return reports.Matches(query.seq, total, tuple(lines))


async def _in_turns(racers: Iterable[_T]) -> AsyncIterator[_T]:
    """Lets moves through between every few."""
    for number, each in enumerate(racers):
        if number % _RACERS_A_TURN == 0:
            await asyncio.sleep(0)
        yield each
