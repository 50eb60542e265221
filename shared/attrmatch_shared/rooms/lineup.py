"""Each seat's part in the next race: whether it races, its target, its team, and a bot's pace.

It is worked out again whenever the lobby changes, so that all see it before the start. The result
is logged, so that reading a log never depends on how a release evens a race out.
"""

from collections.abc import Collection, Mapping
from statistics import median
from typing import Final

from msgspec.structs import replace

from ..engine.handicap import targets
from ..engine.modes import Mode
from ..engine.pace import Pace, beginner, of_bot, per_set
from ..engine.race import Race
from ..engine.rules import Rules, Terms, longest_target
from ..engine.terms import SeatId
from ..engine.timing import MINUTE
from ..protocol.shapes import SittingOut
from . import facts
from .inputs import Decision
from .state import Assignment, Room
from .teams import balanced

# A phone that has only just dozed off is dealt in. One gone longer would hold everyone up.
_DEALT_IN_WHILE_AWAY: Final = 2 * MINUTE


def update(decision: Decision) -> None:
    room = decision.room
    rules = room.settings.rules
    sitting_out = {number: _why_sitting_out(room, number) for number in room.seats}
    absent = {
        number
        for number, seat in room.seats.items()
        if seat.kind == "human"
        and seat.connection is None
        and (seat.assignment.absent or decision.now - seat.away_since >= _DEALT_IN_WHILE_AWAY)
    }
    racers = [n for n in room.racers() if not sitting_out[n] and n not in absent]
    by_hand = {n: target for n in racers if (target := room.seats[n].by_hand.terms.target)}
    own_targets = _targets(room, rules, racers, by_hand)
    teams = _teams(room, racers)
    matched = {number for number in racers if room.seats[number].level == "matched"}
    to_match = _pace_to_match(room, rules.mode, racers) if matched else None
    bot_pace = per_set(to_match or beginner(rules.mode))

    changed = {}
    for number, seat in room.seats.items():
        pace = bot_pace if number in matched else None
        terms = Terms(own_targets.get(number), teams.get(number), seat.by_hand.terms.hints, 0, pace)
        assignment = Assignment(terms, sitting_out[number], number in absent)
        if assignment != seat.assignment:
            changed[number] = assignment
    if changed:
        decision.add(facts.Assigned(changed))


def terms_of_latecomer(room: Room, race: Race, seat: SeatId) -> Terms:
    """A target on the scale of the running race's, which one more racer does not change."""
    rules, terms = race.config.rules, room.seats[seat].assignment.terms
    if not rules.evened:
        return replace(terms, target=None)
    if rules == room.settings.rules and room.seats[seat].by_hand.terms.target:
        return terms
    fair = _targets(room, rules, [*race.runs, seat], {})
    scale = median(run.terms.distance(rules) / fair[number] for number, run in race.runs.items())
    return replace(terms, target=min(max(round(fair[seat] * scale), 1), longest_target(rules)))


def _why_sitting_out(room: Room, number: SeatId) -> SittingOut | None:
    match, seat = room.match, room.seats[number]
    if not seat.racing:
        return None
    if room.settings.rounds == "knockout" and match.played and not match.over:
        if number not in match.tallies:
            return "late"
        if match.tallies[number].out_in:
            return "knocked_out"
    return seat.by_hand.sits_out


def _targets(
    room: Room, rules: Rules, racers: Collection[SeatId], fixed: Mapping[SeatId, int]
) -> Mapping[SeatId, int]:
    if not rules.evened or not racers:
        return {}
    return targets(rules, _paces(room, rules.mode, racers), fixed)


def _teams(room: Room, racers: Collection[SeatId]) -> dict[SeatId, int]:
    """Once a match is under way only the host moves anyone, and newcomers even up the numbers."""
    if not room.settings.teams:
        return {}
    is_settled = room.match.played > 0 or room.live_race is not None
    fixed = {
        number: team
        for number, seat in room.seats.items()
        if (team := seat.by_hand.terms.team or (seat.assignment.terms.team if is_settled else None))
    }
    paces = _paces(room, room.settings.rules.mode, racers)
    times = {number: per_set(pace) if pace else None for number, pace in paces.items()}
    return fixed | balanced(room.settings.teams, times, fixed)


def _paces(room: Room, mode: Mode, racers: Collection[SeatId]) -> dict[SeatId, Pace | None]:
    to_match = _pace_to_match(room, mode, racers)
    paces: dict[SeatId, Pace | None] = {}
    for number in racers:
        seat = room.seats[number]
        if seat.level is None:
            paces[number] = seat.paces.get(mode)
        else:
            paces[number] = to_match if seat.level == "matched" else of_bot(seat.level, mode)
    return paces


def _pace_to_match(room: Room, mode: Mode, racers: Collection[SeatId]) -> Pace | None:
    """The host's if they race, and otherwise that of the middle one of the people who do."""
    people = [room.host] if room.host is not None and room.host in racers else racers
    known = sorted(filter(None, (room.seats[n].paces.get(mode) for n in people)), key=per_set)
    return known[len(known) // 2] if known else None
