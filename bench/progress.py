"""How often a class's progress page is right: `python -m bench.progress`.

Simulated classes play a term. Some pupils have something planted, and the rest have nothing. Their
moves are made up, and from there on they go the way of real ones, through a round's summary.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from random import Random
from typing import Final, NamedTuple

from attrmatch_shared.engine.cards import FEATURES, Cards, features
from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.engine.race import Move, RaceConfig, Run
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.timing import DAY, MINUTE, SECOND, Millis
from attrmatch_shared.records.progress.diary import Diary
from attrmatch_shared.records.progress.findings import Classmates, Findings, findings_of
from attrmatch_shared.records.progress.page import Calendar
from attrmatch_shared.records.record import Entrant, Record, Summary, summarize

TERM: Final = 13  # Weeks.
FIRST_MONDAY: Final = round(datetime(2026, 9, 7, 10, tzinfo=UTC).timestamp()) * SECOND
_LENGTH: Final = 120  # Of a round, in seconds.
_PACES: Final = {"starter": 8 * SECOND, "full": 20 * SECOND}
_CLASSMATE: Final = Run(2, place=2)


class Planted(NamedTuple):
    weak_share: float = 0  # Of their misses, how many come of overlooking one feature.
    change: float = 1  # What their time a set is multiplied by over a term.
    slowness: float = 1


class Term(NamedTuple):
    weeks: int = TERM
    varied: bool = False  # Besides the mode, the format changes, and hints may be given up.


NOTHING: Final = "nothing"
PLANTED: Final = {
    NOTHING: Planted(),
    "a weakness behind half of the misses": Planted(weak_share=1 / 2),
    "a weakness behind a third of them": Planted(weak_share=1 / 3),
    "a time that halves over the term": Planted(change=1 / 2),
    "a time that doubles": Planted(change=2),
    "a time that falls by a third": Planted(change=2 / 3),
    "three times as slow as the class": Planted(slowness=3),
}
_CLASS: Final = [*PLANTED, *PLANTED, *[NOTHING] * 14]


class _Pupil:
    def __init__(self, planted: Planted, dice: Random) -> None:
        self.planted, self._dice = planted, dice
        self.weak = dice.randrange(len(FEATURES))
        self._level = planted.slowness if planted.slowness > 1 else dice.lognormvariate(0, 0.3)
        self._miss_chance = min(0.2 * dice.lognormvariate(0, 0.4), 0.5)
        self._leanings = [dice.lognormvariate(0, 0.2) for _ in FEATURES]  # Nobody's are equal.
        ill_from = dice.uniform(0, TERM) if dice.random() < 0.2 else -2
        self._ill = ill_from, ill_from + 2

    def lesson(self, day: int, rounds: list[Rules]) -> Iterator[Summary]:
        dice, week = self._dice, day / 7
        if dice.random() < 0.1 or self._ill[0] <= week < self._ill[1]:
            return
        form = self._level * self.planted.change ** (week / TERM) * dice.lognormvariate(0, 0.15)
        for number, rules in enumerate(rounds):
            pace = _PACES[rules.mode] * form * dice.lognormvariate(0, 0.2)
            pace *= (0.8 if rules.hints else 1) * (1.2 if rules.format == "same" else 1)
            yield self._round(rules, FIRST_MONDAY + day * DAY + number * 5 * MINUTE, pace)

    def _round(self, rules: Rules, start: Millis, pace: float) -> Summary:
        dice, end, moves = self._dice, start + _LENGTH * SECOND, list[Move]()
        at = start
        while (at := at + round(pace * dice.gammavariate(2.4, 1 / 2.4))) < end:
            while dice.random() < self._miss_chance:
                miss = Move("miss", at, self._wrong_cards(MODES[rules.mode].features))
                moves += [miss] * (2 if dice.random() < 0.15 else 1)
            moves.append(Move("set", at, (0, 1, 2)))
        times = tuple(move.at - start for move in moves if move.kind == "set")
        run = Run(1, moves=tuple(moves), times=times, misses=len(moves) - len(times), place=1)
        record = Record(RaceConfig("", "", rules), "hosted", start, end, "time", (run, _CLASSMATE))
        return summarize(record, run, Entrant("", ""))

    def _wrong_cards(self, in_play: int) -> Cards:
        """A slip on one feature, or a wild guess."""
        dice = self._dice
        if self.weak < in_play and dice.random() < self.planted.weak_share:
            failing = {self.weak}
        elif dice.random() < 0.6:
            failing = set(dice.choices(range(in_play), self._leanings[:in_play]))
        else:
            failing = {each for each in range(in_play) if dice.random() < 2 / 3}
        a, b = dice.sample(range(3**in_play), 2)
        pairs = enumerate(zip(features(a), features(b), strict=True))
        c = sum(((n in failing) - x - y) % 3 * 3**n for n, (x, y) in pairs)
        return (a, b, c) if failing and c not in (a, b) else self._wrong_cards(in_play)


def _lessons(dice: Random, term: Term) -> Iterator[tuple[int, list[Rules]]]:
    """Two a week, of three rounds. The class moves on to Full deck, perhaps after a warm-up."""
    moves_on = dice.randint(2, 6)
    hints_end = dice.choice([dice.randint(2, 10), term.weeks]) if term.varied else term.weeks
    warms_up = dice.random() < 0.5
    for week in range(term.weeks):
        for weekday in (1, 3):
            rounds = [
                Rules(
                    "starter" if week < moves_on or (warms_up and not number) else "full",
                    "same" if term.varied and dice.random() < 1 / 6 else "own",
                    goal=0,
                    hints=week < hints_end,
                    seconds=_LENGTH,
                )
                for number in range(3)
            ]
            yield 7 * week + weekday, rounds


def simulate(seed: int, term: Term) -> list[tuple[str, _Pupil, list[Summary]]]:
    """A class of 28: what is planted in each pupil, and their rounds, oldest first."""
    dice = Random(seed)
    lessons = list(_lessons(dice, term))
    pupils = [(name, _Pupil(PLANTED[name], dice)) for name in _CLASS]
    return [
        (name, pupil, [each for lesson in lessons for each in pupil.lesson(*lesson)])
        for name, pupil in pupils
    ]


def _judged(seed: int, term: Term) -> Iterator[tuple[str, set[str]]]:
    calendar, pupils = Calendar(), [(*each, Diary(UTC)) for each in simulate(seed, term)]
    for *_, rounds, diary in pupils:
        for summary in reversed(rounds):
            diary.add_earlier(summary)
        calendar.add(diary)
    classmates = Classmates(calendar.latest)
    for *_, diary in pupils:
        classmates.add(diary)
    for name, pupil, _, diary in pupils:
        yield name, _verdicts(pupil, findings_of(diary, classmates))


def _verdicts(pupil: _Pupil, found: Findings) -> set[str]:
    planted, verdicts = pupil.planted, set()
    if found.weakness:
        is_right = planted.weak_share and found.weakness == FEATURES[pupil.weak]
        verdicts.add("found" if is_right else "false weakness")
    if trend := found.trend:
        is_right = (trend.after - trend.before) * (planted.change - 1) > 0
        verdicts.add("found" if is_right else "false trend")
    if {"behind", "stuck"} & {*found.concerns}:
        if planted.slowness > 1:
            verdicts.add("found")
        elif planted.change <= 1:  # Whoever slows down does fall behind.
            verdicts.add("false alarm")
    if "guessing" in found.concerns:
        verdicts.add("false alarm")
    return verdicts | ({"anything false"} if verdicts - {"found"} else set())


def rates(seeds: range, term: Term) -> dict[str, dict[str, float]]:
    """By what was planted, the share of pupils with each verdict."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in seeds:
        for name, verdicts in _judged(seed, term):
            counts[name].update(verdicts)
    columns = ("found", "false weakness", "false trend", "false alarm", "anything false")
    return {
        name: {each: counts[name][each] / (_CLASS.count(name) * len(seeds)) for each in columns}
        for name in PLANTED
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classes", type=int, default=100)
    parser.add_argument("--weeks", type=int, default=TERM)
    parser.add_argument("--varied", action="store_true", help="change format and hints too")
    parser.add_argument("--seed", type=int, default=10_000, help="the first; tune on lower ones")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.classes)
    table = rates(seeds, Term(options.weeks, options.varied))
    print("| Planted |", " | ".join(each.capitalize() for each in table[NOTHING]), "|")
    print("| --- " * (1 + len(table[NOTHING])) + "|")
    for name, row in table.items():
        print(f"| {name.capitalize()} |", " | ".join(f"{each:.1%}" for each in row.values()), "|")
