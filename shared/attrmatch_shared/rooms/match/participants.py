"""What one more round does to a participant, and how two become one."""

from collections.abc import Collection
from itertools import pairwise, zip_longest
from typing import Final

from msgspec.structs import replace

from ...engine.finds import LONGEST_LOOK, finds
from ...engine.race import RaceConfig, Run
from ...engine.results import Result
from ...engine.types import PersonId
from ..state import Figures, Participant

_GAINS_KEPT: Final = 50
_SUMMED: Final = ("rounds", "sets", "misses", "hints", "finds", "find_time")


def after_run(
    old: Participant | None, config: RaceConfig, run: Run, runs: Collection[Run], result: Result
) -> Participant:
    old = old or Participant((config.id, run.seat), run.kind, run.level)
    return replace(
        _with_gain(old, result.points),
        last_run=(config.id, run.seat),
        team=run.terms.team,
        points=old.points + result.points,
        wins=old.wins + result.won,
        figures=_with_run(old.figures, config, run, runs),
    )


def after_missing_round(old: Participant) -> Participant:
    return _with_gain(old, None)


def _with_gain(participant: Participant, points: int | None) -> Participant:
    return replace(participant, gains=(*participant.gains, points)[-_GAINS_KEPT:])


def _with_run(old: Figures, config: RaceConfig, run: Run, runs: Collection[Run]) -> Figures:
    found = finds(run, runs, config.rules)
    times = [took for _, took in found if took <= LONGEST_LOOK]
    figures = _sum(old, Figures(1, run.credited, run.misses, run.hints, len(times), sum(times)))
    if not found:
        return figures
    # Timed from the racer's own last set: on a shared table a rival's can come a moment before.
    fastest = min(time - since for since, time in pairwise((run.terms.start, *run.times)))
    pace, mode = (run.times[-1] - run.terms.start) // len(run.times), config.rules.mode
    return replace(
        figures,
        fastest=min(fastest, old.fastest or fastest),
        mode=mode,
        first_pace=old.first_pace if old.mode == mode else pace,
        last_pace=pace,
    )


def _sum(base: Figures, added: Figures) -> Figures:
    return replace(base, **{name: getattr(base, name) + getattr(added, name) for name in _SUMMED})


def merged(kept: Participant, spare: Participant, spare_id: PersonId) -> Participant:
    """One person on two devices. A round that both raced counts once, with the better points."""
    rounds = list(zip_longest(reversed(kept.gains), reversed(spare.gains)))
    both = [min(a, b) for a, b in rounds if a is not None and b is not None]
    gains = [b if a is None else max(a, b or 0) for a, b in reversed(rounds)]
    is_later = next((b is not None and a is None for a, b in rounds if (a, b) != (None, None)), 0)
    latest, earlier = (spare, kept) if is_later else (kept, spare)
    figures = _sum(latest.figures, earlier.figures)
    fastest = min(filter(None, (kept.figures.fastest, spare.figures.fastest)), default=None)
    return replace(
        latest,
        points=kept.points + spare.points - sum(both),
        wins=kept.wins + spare.wins,
        gains=tuple(gains),
        last_place=min(filter(None, (kept.last_place, spare.last_place)), default=None),
        out_in=kept.out_in and spare.out_in and max(kept.out_in, spare.out_in),
        figures=replace(figures, rounds=figures.rounds - len(both), fastest=fastest),
        former_ids=(*kept.former_ids, *spare.former_ids, spare_id),
    )
