"""A player's pace: how long they have lately taken over a set, in one mode.

Each run gives a `Sample`, and a `PaceEstimate` is the sum of samples, the older ones faded.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise
from math import log, sqrt
from statistics import median
from typing import Final

from .bots import PACES
from .finds import table_mates
from .formats import FORMATS
from .modes import MODES, Mode
from .race import Race, RaceConfig, Run
from .rules import Rules
from .stored import Stored
from .timing import MINUTE, SECOND, Millis
from .types import BotLevel, PersonId

UNFINISHED: Final = 0.3
"""The part of a set that a look is worth, on average, when the end cuts it short."""

_SET: Final = 100  # Sets are counted in hundredths.
_FASTEST: Final = SECOND // 2
_SLOWEST: Final = 2 * MINUTE
_BREAK: Final = 5 * MINUTE  # A longer look had a break in it.
_LONGEST_LOOK: Final = 8  # Times the run's median. More is likelier a distraction than a search.
_LOST_LOOK: Final = 0.4  # When a rival takes a set, the rest of one's search was not wasted.
_SHARED_WEIGHT: Final = 0.25  # Of a run on One table.
_IDLE: Final = 5  # Times one's pace. Someone who touched nothing for longer was not playing.
_FADE: Final = 0.8  # With each race.
_MEMORY: Final = 30 * _SET  # The most that a pace rests on, besides the last run.
_LEAST_CAP: Final = 0.06  # A run moves a pace by one set's worth at most, or by this share.
_SPREAD: Final = 0.65  # The standard deviation of the time that a set takes, over the mean.
_BREAKTHROUGH: Final = 2.5  # Standard deviations.
# The work in a Puzzle's first sets, in average sets. Each leaves fewer to find.
_PUZZLE_WORK: Final = (0, 0.65, 1.37, 2.2, 3.18, 4.28, 6)


class Sample(Stored, frozen=True):
    """What one run says of its racer's pace."""

    sets: int  # In hundredths.
    time: Millis
    idle: bool = False  # They made no move at all.


class PaceEstimate(Stored, frozen=True):
    sets: int  # In hundredths.
    time: Millis
    in_doubt: bool = False  # It rests on one run, or the last was a breakthrough.


def per_set(pace: PaceEstimate) -> Millis:
    """The mean time from one set to the next. Whoever has found none is about to."""
    return min(max(pace.time * _SET // max(pace.sets, _SET), _FASTEST), _SLOWEST)


def of_bot(level: BotLevel, mode: Mode) -> PaceEstimate:
    """A matched bot has no pace of its own, and is a beginner until it is given one."""
    paces = PACES[mode]
    return PaceEstimate(_MEMORY, paces.get(level, paces["easy"]) * _MEMORY // _SET)


def beginner(mode: Mode) -> PaceEstimate:
    """What a bot is matched to when there is no history to go by."""
    return of_bot("easy", mode)


def work(rules: Rules, sets: int) -> float:
    """How many average sets a run's first sets are worth."""
    return sets if MODES[rules.mode].refills else _PUZZLE_WORK[sets]


def add(pace: PaceEstimate | None, sample: Sample) -> PaceEstimate:
    """One run moves a pace only a little, so that neither luck nor a thrown race counts for much.

    A pace in doubt is replaced by a run that is far faster.
    """
    if pace is None:
        return PaceEstimate(sample.sets, sample.time, in_doubt=True)
    usual = per_set(pace)
    if sample.idle and pace.sets >= _SET and sample.time > _IDLE * usual:
        return pace
    breakthrough = _is_breakthrough(usual, sample)
    if breakthrough and pace.in_doubt:
        return add(None, sample)
    kept = min(max(round(pace.sets * _FADE), _SET), _MEMORY)
    sets, cap = kept + sample.sets, 1 + max(_SET / kept, _LEAST_CAP)
    expected = usual * sets / _SET
    time = min(max(usual * kept / _SET + sample.time, expected / cap), expected * cap)
    return PaceEstimate(sets, round(time), in_doubt=breakthrough)


def _is_breakthrough(usual: Millis, sample: Sample) -> bool:
    """Too fast to be luck: the player has improved, or was holding back."""
    sets = sample.sets / _SET
    if sets < 1:
        return False
    return log(usual * sets / max(sample.time, 1)) * sqrt(sets) > _BREAKTHROUGH * _SPREAD


def after_race(pace: PaceEstimate | None, race: Race, seat: PersonId) -> PaceEstimate | None:
    """A seat's pace once the race that has just ended is counted."""
    if seat not in race.runs or race.starts_at is None or race.ended_at is None:
        return pace
    runs = race.runs
    sample = sample_of(runs[seat], race.config, race.starts_at, race.ended_at, runs.values())
    return pace if sample is None else add(pace, sample)


def time_spent(run: Run, started_at: Millis, ended_at: Millis) -> Millis:
    """From the racer's own start until they stopped."""
    return max((run.stopped_at(started_at) or ended_at) - started_at - run.terms.start, 0)


def sample_of(
    run: Run, config: RaceConfig, started_at: Millis, ended_at: Millis, runs: Collection[Run]
) -> Sample | None:
    """What a run says of pace, if anything. `runs` are all in its race, itself included."""
    if run.side:
        return None
    rules, alone = config.rules, len(runs) == 1
    spent, hint_wait = time_spent(run, started_at, ended_at), MODES[rules.mode].hint_wait
    idle = all(move.kind == "gave_up" for move in run.moves)
    # With no set, a short run says nothing, and nor does one in which nobody was playing.
    if not run.times and (spent < 2 * hint_wait or (idle and (alone or run.status == "gave_up"))):
        return None
    if FORMATS[rules.format].one_table and not alone:
        return _shared_sample(run, spent, table_mates(run, runs, rules))
    looks = [b - a for a, b in pairwise((run.terms.start, *run.times))]
    sample = _sample_of_looks(looks, rules, config.shows_cards_first, spent - sum(looks))
    # Alone, a hint comes at once. It counts for the wait that it would have cost in a race.
    return sample and Sample(sample.sets, sample.time + alone * run.hints * hint_wait, idle)


def _sample_of_looks(
    looks: Sequence[Millis], rules: Rules, saw_cards_first: bool, unfinished: Millis
) -> Sample | None:
    """From the time that each set took on a table of one's own, and the look after the last."""
    parts = [(work(rules, n + 1) - work(rules, n), look) for n, look in enumerate(looks)]
    if unfinished > 0:
        parts.append((UNFINISHED, unfinished))
    if saw_cards_first:
        del parts[:1]  # That look began before the clock did.
    parts = [(sets, look) for sets, look in parts if look <= _BREAK]
    if not parts or (looks and parts == [(UNFINISHED, unfinished)]):
        return None
    longest = round(_LONGEST_LOOK * median(looks)) if len(looks) > 2 else _BREAK
    time = sum(min(look, longest) for _, look in parts)
    return Sample(round(_SET * sum(sets for sets, _ in parts)), time)


def _shared_sample(run: Run, spent: Millis, runs: Collection[Run]) -> Sample | None:
    """Rivals cut most looks short, so this says much less, and being beaten to all says nothing."""
    if not run.times or spent > _BREAK * len(run.times):
        return None
    start = run.terms.start
    on_table = sorted(time for each in runs for time in each.times if time > start)
    looks = {b: b - a for a, b in pairwise((start, *on_table))}
    won = sum(looks.get(time, 0) for time in run.times)
    time = won + _LOST_LOOK * (spent - won)
    return Sample(round(_SET * len(run.times) * _SHARED_WEIGHT), round(time * _SHARED_WEIGHT))
