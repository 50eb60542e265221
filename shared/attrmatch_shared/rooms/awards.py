"""A match's awards. Each is true of its winner, and a tie goes to someone with no other prize."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from msgspec.structs import replace

from ..engine.race import Race
from ..engine.terms import SeatId
from ..protocol.shapes import Award, Standing
from .state import Match, Room, Tally

_FEWEST_STEADY_SETS: Final = 3
_MOST_STEADY_MISSES: Final = 0.25  # For each set.
_LEAST_IMPROVEMENT: Final = 1.1
_LEAST_CLIMB: Final = 2


def with_round(tally: Tally, race: Race, seat: SeatId) -> Tally:
    """The tally with the figures of one more round."""
    run, mode = race.runs[seat], race.config.rules.mode
    tally = replace(tally, sets=tally.sets + len(run.times), misses=tally.misses + run.misses)
    if not run.times:
        return tally
    # Timed from the racer's own last set: on a shared table a rival's can come a moment before.
    fastest = min(time - since for since, time in pairwise((run.terms.start, *run.times)))
    pace = (run.times[-1] - run.terms.start) // len(run.times)
    return replace(
        tally,
        fastest=min(fastest, tally.fastest or fastest),
        mode=mode,
        first_pace=tally.first_pace if tally.mode == mode else pace,
        last_pace=pace,
    )


def of_match(room: Room, match: Match) -> tuple[Award, ...]:
    """At most one for each person, and none for a bot."""
    people = [each for each in match.standings if _is_person(room, each.seat)]
    entries = [entry for each in people for entry in _entries(room, each, match.tallies[each.seat])]
    places = {each.seat: each.place for each in people}
    given: dict[SeatId, Award] = {}
    for kind in ("most_improved", "climber", "fastest_find", "steadiest"):
        rivals = [(merit, award) for merit, award in entries if award.kind == kind]
        best = max((merit for merit, _ in rivals), default=None)
        winners = [award for merit, award in rivals if merit == best and award.seat not in given]
        if winners:
            award = max(winners, key=lambda each: (places[each.seat] > 3, each.figures[0]))
            given[award.seat] = award
    return tuple(given.values()) if len(match.standings) > 1 else ()


def _is_person(room: Room, seat: SeatId) -> bool:
    return room.seats[seat].kind == "human" and not room.people[seat].program


def _entries(room: Room, standing: Standing, tally: Tally) -> Iterator[tuple[float, Award]]:
    """The awards that this racer qualifies for, each with its merit. The highest wins."""
    seat, first, last = standing.seat, tally.first_pace, tally.last_pace
    if first and last and first >= _LEAST_IMPROVEMENT * last:
        yield first / last, Award("most_improved", seat, (first, last))
    if (
        climb := tally.lowest - standing.place
    ) >= _LEAST_CLIMB and room.settings.rounds != "knockout":
        yield climb, Award("climber", seat, (tally.lowest, standing.place))
    if tally.fastest:
        yield -tally.fastest, Award("fastest_find", seat, (tally.fastest,))
    if tally.sets >= _FEWEST_STEADY_SETS and tally.misses <= _MOST_STEADY_MISSES * tally.sets:
        yield -tally.misses / tally.sets, Award("steadiest", seat, (tally.sets, tally.misses))
