"""A race as it stood some time ago, for those who are shown it late.

Every move has its time, so the past is played again from the race itself. Nothing is recorded for
it, and a node that has only just loaded the room shows the same as any other.
"""

from collections.abc import Iterator
from heapq import merge

from msgspec.structs import replace

from ..engine.hints import Clue
from ..engine.race import Move, Race, Run, called_off, enter, new_race, play, with_run
from ..engine.timing import DEAL_LEAD, SETTLE, Millis
from ..engine.types import PersonId


def race_as_of(race: Race, at: Millis, earlier: Race | None = None) -> Race:
    """Goes on from `earlier`, if that is an earlier result for the same race.

    What has not changed since is the same object, which is how a diff finds what has.
    """
    if race.ended_at is not None and (race.ended_at <= at or called_off(race.runs.values())):
        return race
    if earlier is None or earlier.config.id != race.config.id:
        earlier = new_race(race.config, (), race.starts_at)
    shown = _with_entrants(earlier, race, at)
    if not shown.dealt and race.dealt and at >= (race.starts_at or 0) - DEAL_LEAD:
        shown = replace(shown, dealt=True)
    due = [_moves_due(race.runs[seat], len(run.moves), at) for seat, run in shown.runs.items()]
    for seat, move in merge(*due, key=lambda step: step[1].at):
        shown = play(shown, seat, move)
        if move.kind == "hint":
            clue = Clue(move.cards, move.cards)
            shown = with_run(shown, replace(shown.runs[seat], clue=clue))
    return _with_places(shown, race, at)


def _with_entrants(shown: Race, race: Race, at: Millis) -> Race:
    for seat, run in race.runs.items():
        if seat not in shown.runs and (
            not run.terms.start or race.start_of(seat) - DEAL_LEAD <= at
        ):
            shown = enter(shown, run.unplayed())
    return shown


def _moves_due(run: Run, played: int, at: Millis) -> Iterator[tuple[PersonId, Move]]:
    for move in run.moves[played:]:
        if move.at > at:
            return
        yield run.seat, move


def _with_places(shown: Race, race: Race, at: Millis) -> Race:
    """A finisher's place, once it was announced. A removal has no time, and shows with the stop."""
    announces = race.config.rules.scoring.places_on_finishing
    for seat, run in shown.runs.items():
        real, stopped_at = race.runs[seat], run.stopped_at(race.starts_at or 0)
        is_placed = announces and run.status == "finished" and (stopped_at or 0) + SETTLE <= at
        place, removed = real.place if is_placed else None, real.removed and stopped_at is not None
        if (run.place, run.removed, run.absent) != (place, removed, real.absent):
            shown = with_run(shown, replace(run, place=place, removed=removed, absent=real.absent))
    return shown
