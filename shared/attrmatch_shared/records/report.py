"""A match's report, put together from its rounds for one reader."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from ..engine.terms import SeatId
from ..protocol.reports import Report, ReportRacer, Tally
from ..protocol.shapes import MatchView
from .digest import Digest, Entry
from .record import Entrant
from .replay import seat_view

_PODIUM: Final = 3


class Reader(NamedTuple):
    player: str
    hosted: bool
    shared: bool  # The report is, by its host.


def report_of(
    seq: int,
    match: MatchView,
    digests: Sequence[Digest],
    entrants: Mapping[SeatId, Entrant],
    reader: Reader,
) -> Report:
    """`entrants` has everyone who raced in these rounds. Nobody else is named."""
    entries: dict[SeatId, list[Entry]] = defaultdict(list)
    for digest in digests:
        for seat, entry in digest.entries.items():
            entries[seat].append(entry)
    ranked = dict.fromkeys([*(standing.seat for standing in match.standings), *entries])
    everyone = [seat for seat in ranked if seat in entries]
    mine = {seat for seat in everyone if entrants[seat].player == reader.player}
    sees_all = reader.hosted or reader.shared
    open_ = set(everyone) if sees_all else mine

    standings = tuple(
        each for each in match.standings if each.seat in open_ or each.place <= _PODIUM
    )
    named = open_ | {each.seat for each in standings} | {each.seat for each in match.awards}
    rounds = (
        each.round if sees_all or mine & each.entries.keys() else replace(each.round, replay=None)
        for each in digests
    )
    stumpers = [each.stumper for each in digests if each.stumper and open_]
    return Report(
        seq,
        replace(match, standings=standings),
        tuple(seat_view(entries[n][-1].run, entrants[n]) for n in everyone if n in named),
        max(mine, default=None),
        reader.hosted,
        reader.shared,
        len(ranked),
        tuple(_racer(seat, entries[seat]) for seat in everyone if seat in open_),
        tuple(rounds),
        max(stumpers, key=lambda each: (each.stumped, each.longest), default=None),
    )


def _racer(seat: SeatId, entries: list[Entry]) -> ReportRacer:
    sets = misses = hints = paced = time = 0
    for entry in entries:
        tally = entry.shown.tally
        sets += tally.sets
        misses += tally.misses
        hints += tally.hints
        paced += entry.paced_sets
        time += entry.paced_sets * (tally.pace or 0)
    total = Tally(sets, misses, hints, time // paced if paced else None)
    return ReportRacer(seat, total, tuple([entry.shown for entry in entries]))
