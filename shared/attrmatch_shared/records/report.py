"""A match's report for one reader: the match as it was scored, and its rounds in detail."""

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from ..engine.race import Run
from ..engine.terms import Terms
from ..engine.types import PersonId
from ..protocol.reports import Report, ReportRacer, Tally
from ..protocol.shapes import SeatView
from ..rooms.state import Match, Participant
from ..views.lobby import match_view
from .record import Entrant
from .replay import seat_view
from .round_summary import Entry, RoundSummary

_PODIUM: Final = 3


class Reader(NamedTuple):
    player: str
    hosted: bool
    shared: bool  # The report is, by its host.


def report_of(
    seq: int,
    match: Match,
    summaries: Sequence[RoundSummary],
    entrants: Mapping[PersonId, Entrant],
    reader: Reader,
) -> Report:
    """`entrants` has each participant as they were in their latest round."""
    everyone = match.participants
    entries = {n: _entries_of((n, *each.former_ids), summaries) for n, each in everyone.items()}
    mine = [number for number in everyone if entrants[number].player == reader.player]
    sees_all = reader.hosted or reader.shared
    open_ = set(everyone if sees_all else mine)

    view = match_view(match, lambda number: entrants[number].face(number), takes_newcomers=False)
    standings = tuple(
        each for each in view.standings if each.seat in open_ or each.place <= _PODIUM
    )
    named = open_ | {each.seat for each in standings} | {each.seat for each in view.awards}
    raced = {entry.shown.round for number in mine for entry in entries[number]}
    rounds = (
        each.round if sees_all or each.round.round in raced else replace(each.round, replay=None)
        for each in summaries
    )
    hardest = [each.hardest_table for each in summaries if each.hardest_table and open_]
    return Report(
        seq,
        replace(view, standings=standings),
        tuple(
            _seat(n, each, entries[n], entrants[n]) for n, each in everyone.items() if n in named
        ),
        next(iter(mine), None),
        reader.hosted,
        reader.shared,
        len(everyone),
        tuple(_racer(n, each, entries[n]) for n, each in everyone.items() if n in open_),
        tuple(rounds),
        max(hardest, key=lambda each: (each.stumped, each.longest), default=None),
    )


def _entries_of(ids: Sequence[PersonId], summaries: Sequence[RoundSummary]) -> list[Entry]:
    """Of a round that someone raced on two devices, the better run."""
    raced = ([each.entries[n] for n in ids if n in each.entries] for each in summaries)
    return [min(runs, key=lambda entry: entry.shown.place or 0) for runs in raced if runs]


def _seat(number: PersonId, who: Participant, entries: list[Entry], entrant: Entrant) -> SeatView:
    terms = entries[-1].terms if entries else Terms(team=who.team)
    seat = seat_view(Run(number, who.kind, who.level, terms=terms), entrant)
    return replace(seat, wins=who.wins, points=who.points)


def _racer(number: PersonId, who: Participant, entries: list[Entry]) -> ReportRacer:
    did = who.figures
    tally = Tally(
        did.sets, did.misses, did.hints, did.find_time // did.finds if did.finds else None
    )
    rounds = tuple([entry.shown for entry in entries])
    return ReportRacer(number, tally, rounds, did.rounds, who.removed)
