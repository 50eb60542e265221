"""A match's report for one reader: the match as it was scored, and its rounds in detail."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..engine.race import Run
from ..engine.terms import Terms
from ..engine.types import PersonId
from ..protocol.reports import Report, ReportRacer, Tally
from ..protocol.shapes import SeatView
from ..rooms.state import Match, Participant
from ..views import visibility
from ..views.lobby import match_view
from .record import Entrant
from .replay import seat_view
from .round_summary import Entry, RoundSummary


class Reader(NamedTuple):
    player: str
    hosted: Collection[PersonId]  # The ids under which they hosted rounds.
    shared: Collection[PersonId]  # Those of the hosts who have shared theirs.

    def may_open(self, host: PersonId) -> bool:
        return host in self.hosted or host in self.shared


def report_of(
    seq: int,
    match: Match,
    summaries: Sequence[RoundSummary],
    entrants: Mapping[PersonId, Entrant],
    reader: Reader,
) -> Report:
    """`entrants` has each participant as they were in their latest round."""
    everyone = match.participants
    mine = [number for number in everyone if entrants[number].player == reader.player]
    opened = [each for each in summaries if reader.may_open(each.host)]
    is_open = all(map(reader.may_open, match.hosts))
    was_there = bool(mine or opened)
    audience = visibility.of_report(is_private=match.private, is_open=is_open, was_there=was_there)
    lens = visibility.Lens(audience, match.id or "", (), visibility.leaders_of_match(match), mine)

    # Whoever hosted only some rounds gets those, and in an order that tells no place.
    racers, entries = [], {}
    for number in everyone if is_open else sorted(everyone):
        who, is_whole = everyone[number], lens.shows_figures(number)
        entries[number] = _entries_of((number, *who.former_ids), summaries if is_whole else opened)
        if is_whole or entries[number]:
            racers.append(_racer(number, who, entries[number], is_whole))
    view = lens.match(match_view(match, lambda n: entrants[n].face(n), takes_newcomers=False))
    assert view is not None
    named = {each.seat for part in (racers, view.standings, view.awards) for each in part}
    raced = {entry.shown.round for number in mine for entry in entries[number]}
    rounds = (
        each.round
        if reader.may_open(each.host) or each.round.round in raced
        else replace(each.round, replay=None)
        for each in summaries
    )
    hardest = [each.hardest_table for each in (summaries if mine else opened) if each.hardest_table]
    return Report(
        seq,
        view,
        lens.seats(_seat(n, everyone[n], entries[n], entrants[n]) for n in entries if n in named),
        next(iter(mine), None),
        bool(reader.hosted),
        any(host in reader.shared for host in reader.hosted or match.hosts),
        len(everyone),
        tuple(racers),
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


def _racer(number: PersonId, who: Participant, entries: list[Entry], is_whole: bool) -> ReportRacer:
    rounds, did = tuple([entry.shown for entry in entries]), who.figures
    counts, raced, finds, time = (
        [did.sets, did.misses, did.hints],
        did.rounds,
        did.finds,
        did.find_time,
    )
    if not is_whole:
        tallies, raced = [each.tally for each in rounds], len(rounds)
        counts = [
            sum(getattr(each, name) for each in tallies) for name in ("sets", "misses", "hints")
        ]
        finds, time = counts[0], sum(each.sets * (each.pace or 0) for each in tallies)
    tally = Tally(counts[0], counts[1], counts[2], time // finds if finds else None)
    return ReportRacer(number, tally, rounds, raced, who.removed)
