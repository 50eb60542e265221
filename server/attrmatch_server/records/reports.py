"""Answers about matches: a report as one reader may see it, and a host's list of them."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Final, NamedTuple, TypeVar

from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import reports
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.protocol.events import Done
from attrmatch_shared.records.digest import Digest, Digester
from attrmatch_shared.records.record import Entrant
from attrmatch_shared.records.report import Reader, report_of
from attrmatch_shared.records.spreadsheet import csv_lines
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.names import ERASED_NAME

from ..store.base import Store
from . import matches, races, seen
from .base import DamagedDataError, NewerDataError
from .matches import Leg, Match

_PAGE: Final = 20
_NOBODY: Final = Entrant("", ERASED_NAME)  # For a race that is deleted just as it is read.
_RACERS_A_TURN: Final = 20
_DIGESTS_KEPT: Final = 5 * matches.ROUNDS_KEPT  # A whole class opens the same report at once.
_T = TypeVar("_T")


class _Round(NamedTuple):
    config: RaceConfig
    digest: Digest


class Reports:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._rounds: OrderedDict[str, _Round] = OrderedDict()  # By replay. They name nobody.

    async def answer(self, player: str, query: reports.ReportQuery, now: Millis) -> Answer:
        if isinstance(query, reports.GetMatches):
            return await self._hosted_by(player, query, now)
        id_ = races.tidy_id(query.id)
        match = await matches.find(self._store, id_)
        legs = await self._legs_shown(match, player, now) if match else {}
        if match is None or not legs:
            raise Refusal.UNKNOWN_REPORT()
        reader = Reader(player, player in match.hosts, match.shared)
        if isinstance(query, reports.ShareReport):
            if not reader.hosted:
                raise Refusal.ONLY_HOST_SHARES()
            await self._store.write([matches.share_write(id_, query.shared)])
            return Done(query.seq, "ok")

        rounds = [each for leg in legs.values() if (each := await self._round(leg.replay))]
        if not rounds:
            raise Refusal.UNKNOWN_REPORT()
        score = await matches.score_after(self._store, id_, max(legs))
        digests = [each.digest for each in rounds]
        report = report_of(query.seq, score, digests, await self._entrants(rounds), reader)
        if isinstance(query, reports.GetReportCsv):
            return await _spreadsheet(report, query)
        for config, _ in rounds:
            if report.stumper and report.stumper.round == config.round:
                await seen.mark_all(self._store, [player], config)
        return report

    async def _legs_shown(self, match: Match, player: str, now: Millis) -> dict[int, Leg]:
        """Under a delay, a round that has just ended is only for those who raced in it."""
        shown = {}
        for number, leg in match.legs.items():
            if leg.public_at > now and leg.replay not in await races.raced_by(self._store, player):
                break
            shown[number] = leg
        return shown

    async def _round(self, replay: str) -> _Round | None:
        """None if its race has been deleted."""
        if replay in self._rounds and await races.is_recorded(self._store, replay):
            self._rounds.move_to_end(replay)
            return self._rounds[replay]
        if (race := await races.find(self._store, replay)) is None:
            return None
        digester = Digester(race.record)
        async for run in _in_turns(race.record.runs):
            digester.add(run)
        await asyncio.sleep(0)
        self._rounds[replay] = found = _Round(race.record.config, digester.digest())
        if len(self._rounds) > _DIGESTS_KEPT:
            self._rounds.popitem(last=False)
        await asyncio.sleep(0)
        return found

    async def _entrants(self, rounds: list[_Round]) -> dict[SeatId, Entrant]:
        """Everyone as they were in their latest round."""
        latest = {seat: config.id for config, digest in rounds for seat in digest.entries}
        found = await races.find_entrants(self._store, [(id_, n) for n, id_ in latest.items()])
        return {seat: each or _NOBODY for seat, each in zip(latest, found, strict=True)}

    async def _hosted_by(self, player: str, query: reports.GetMatches, now: Millis) -> Answer:
        store, key = self._store, matches.HOSTED + player
        lines, total = [], await store.count(key)
        for id_, _ in await store.page(key, query.offset, _PAGE, descending=True):
            with suppress(DamagedDataError, NewerDataError):  # It must not hide the others.
                match = await matches.find(store, id_)
                if legs := await self._legs_shown(match, player, now) if match else {}:
                    first, last = legs[min(legs)], legs[max(legs)]
                    racers = max(leg.racers for leg in legs.values())
                    lines.append(
                        reports.HostedMatch(id_, first.started_at, last.rules, max(legs), racers)
                    )
                else:
                    total -= 1
        return reports.Matches(query.seq, total, tuple(lines))


async def _spreadsheet(report: reports.Report, query: reports.GetReportCsv) -> Answer:
    if not report.racers:
        raise Refusal.REPORT_NOT_SHARED()
    lines = csv_lines(report, decimal_comma=query.decimal_comma)
    return reports.ReportCsv(query.seq, "".join([line async for line in _in_turns(lines)]))


async def _in_turns(racers: Iterable[_T]) -> AsyncIterator[_T]:
    """Lets moves through between every few."""
    for number, each in enumerate(racers):
        if number % _RACERS_A_TURN == 0:
            await asyncio.sleep(0)
        yield each
