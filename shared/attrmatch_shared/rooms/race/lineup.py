"""Each seat's part in the next race: whether it races, its target, its team, and a bot's pace.

It is worked out again whenever the lobby changes, so that all see it before the start. The result
is logged, so that reading a log never depends on how a release evens a race out.
"""

from collections.abc import Collection, Mapping
from statistics import median

from msgspec.structs import replace

from ...engine.formats import FORMATS
from ...engine.handicap import targets
from ...engine.modes import Mode
from ...engine.pace import PaceEstimate, beginner, of_bot, per_set
from ...engine.race import Race
from ...engine.rules import Rules, longest_target
from ...engine.terms import Terms
from ...engine.types import PersonId, SittingOut
from .. import facts
from ..decision import Decision
from ..match.formats import format_of
from ..state import Assignment, Room
from .teams import balanced, tables_for


def update(decision: Decision) -> None:
    room = decision.room
    rules, people = room.settings.rules, room.people
    sitting_out = {number: why_sitting_out(room, number) for number in room.seats}
    racers = [number for number in sorted(room.racers()) if not sitting_out[number]]
    fixed = {n: target for n in racers if (target := people[n].host_terms.target)}
    own_targets = _targets(room, rules, racers, fixed)
    if room.settings.fits_teams and room.live_race is None:
        _fit_teams(decision, racers)
    teams = _teams(decision.room, racers)
    matched = {number for number in racers if people[number].level == "matched"}
    to_match = _pace_to_match(room, rules.mode, racers) if matched else None
    bot_pace = per_set(to_match or beginner(rules.mode))

    changed = {}
    for number, seat in room.seats.items():
        pace, hints = bot_pace if number in matched else None, people[number].host_terms.hints
        terms = Terms(own_targets.get(number), teams.get(number), hints, 0, pace)
        if (assignment := Assignment(terms, sitting_out[number])) != seat.assignment:
            changed[number] = assignment
    if changed:
        decision.add(facts.Assigned(changed))


def terms_of_latecomer(room: Room, race: Race, seat: PersonId) -> Terms:
    """A target on the scale of the running race's, which one more racer does not change."""
    rules, terms = race.config.rules, room.seats[seat].assignment.terms
    if not rules.evened:
        return replace(terms, target=None)
    if rules == room.settings.rules and room.people[seat].host_terms.target:
        return terms
    fair = _targets(room, rules, [*race.runs, seat], {})
    scale = median(run.terms.distance(rules) / fair[number] for number, run in race.runs.items())
    return replace(terms, target=min(max(round(fair[seat] * scale), 1), longest_target(rules)))


def why_sitting_out(room: Room, number: PersonId) -> SittingOut | None:
    person = room.people[number]
    if person.watches:
        return None
    if person.kind == "bot" and FORMATS[room.settings.rules.format].partners:
        return "people_only"
    by_format = format_of(room).sits_out(room.match, room.match.participants.get(number))
    return by_format or ("benched" if person.benched else None)


def _targets(
    room: Room, rules: Rules, racers: Collection[PersonId], fixed: Mapping[PersonId, int]
) -> Mapping[PersonId, int]:
    if not rules.evened or not racers:
        return {}
    return targets(rules, _paces(room, rules.mode, racers), fixed)


def _fit_teams(decision: Decision, racers: Collection[PersonId]) -> None:
    room = decision.room
    by_hand = (room.people[number].host_terms.team or 0 for number in room.seats)
    count = max(
        [tables_for(len(racers), room.settings.teams if room.match.played else 0), *by_hand]
    )
    if count != room.settings.teams:
        decision.add(facts.Configured(replace(room.settings, teams=count)))


def _teams(room: Room, racers: Collection[PersonId]) -> dict[PersonId, int]:
    """Once a match is under way only the host moves anyone, and newcomers even up the numbers."""
    if not room.settings.teams:
        return {}
    fixed = {n: team for n in room.seats if (team := _settled_team(room, n))}
    paces = _paces(room, room.settings.rules.mode, racers)
    times = {number: per_set(pace) if pace else None for number, pace in paces.items()}
    return fixed | balanced(room.settings.teams, times, fixed)


def _settled_team(room: Room, number: PersonId) -> int | None:
    by_host, participant = room.people[number].host_terms.team, room.match.participants.get(number)
    if by_host or not (room.match.played or room.live_race):
        return by_host
    return room.seats[number].assignment.terms.team or (participant.team if participant else None)


def _paces(
    room: Room, mode: Mode, racers: Collection[PersonId]
) -> dict[PersonId, PaceEstimate | None]:
    to_match = _pace_to_match(room, mode, racers)
    paces: dict[PersonId, PaceEstimate | None] = {}
    for number in racers:
        if level := room.people[number].level:
            paces[number] = to_match if level == "matched" else of_bot(level, mode)
        else:
            paces[number] = _own_pace(room, mode, number)
    return paces


def _own_pace(room: Room, mode: Mode, number: PersonId) -> PaceEstimate | None:
    return room.seats[number].paces.get(mode) if number in room.seats else None


def _pace_to_match(room: Room, mode: Mode, racers: Collection[PersonId]) -> PaceEstimate | None:
    """The host's if they race, and otherwise that of the middle one of the people who do."""
    people = [room.host] if room.host is not None and room.host in racers else racers
    known = sorted(filter(None, (_own_pace(room, mode, n) for n in people)), key=per_set)
    return known[len(known) // 2] if known else None
