"""How often the slower player wins an evened race: `python -m bench.fairness [TABLE ...]`.

Simulated people play seeded races on the real engine. They look for sets as bots do, but nothing
tells the handicap their level: it knows only the pace that it has measured.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, count, islice
from random import Random
from statistics import mean
from typing import Final, NamedTuple

from msgspec.structs import replace

from attrmatch_shared.engine.bots import plan_move
from attrmatch_shared.engine.codes import digest, new_deal_code
from attrmatch_shared.engine.formats import FORMATS
from attrmatch_shared.engine.handicap import targets
from attrmatch_shared.engine.modes import MODES, Mode
from attrmatch_shared.engine.pace import PaceEstimate, after_race, beginner, per_set
from attrmatch_shared.engine.race import Move, Race, RaceConfig, Run, new_race, play
from attrmatch_shared.engine.results import results
from attrmatch_shared.engine.rules import Rules, why_unplayable
from attrmatch_shared.engine.terms import Terms
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import BotLevel, PersonId

LEVELS: Final[tuple[BotLevel, ...]] = ("easy", "medium", "hard")
PAIRS: Final = tuple(combinations(LEVELS, 2))
_MODES: Final[tuple[Mode, ...]] = ("full", "starter")


class Player(NamedTuple):
    level: BotLevel
    slowness: Callable[[int], float] = lambda _number: 1
    """What every look is multiplied by, in the race with this number, from 0."""
    erratic: bool = False
    """Each look, and each race as a whole, is also multiplied by a log-normal chance."""


def run_race(
    rules: Rules, runs: Sequence[Run], stretch: Callable[[PersonId], float], seed: str
) -> Race:
    """A race to its end, with the usual cutoff."""
    race = new_race(RaceConfig(seed, new_deal_code(rules.mode, digest(seed)), rules), runs, 0)
    plans: dict[PersonId, Move] = {}
    now, limit = 0, race.ends_at
    while race.racing:
        for seat in filter(race.is_racing, race.runs):
            if seat not in plans or not race.table_of(seat).offers(plans[seat].cards):
                move = plan_move(race, race.runs[seat], now)
                plans[seat] = replace(move, at=now + round((move.at - now) * stretch(seat)))
        seat = min(plans, key=lambda each: plans[each].at)
        if limit is not None and plans[seat].at > limit:
            return replace(race, ended_at=limit)
        now = plans[seat].at
        race = play(race, seat, plans.pop(seat))
        if race.winning_time is not None:
            limit = limit or rules.finish.time_limit(race.winning_time)
    return replace(race, ended_at=now)


def _stretch(players: Sequence[Player], number: int, dice: Random) -> Callable[[PersonId], float]:
    form = [
        each.slowness(number) * (dice.lognormvariate(0, 0.3) if each.erratic else 1)
        for each in players
    ]
    return lambda seat: form[seat] * (dice.lognormvariate(0, 0.8) if players[seat].erratic else 1)


def _first_wins(race: Race) -> bool:
    ranking = results(race.runs.values(), race.config.rules)
    return [seat for seat, result in ranking.items() if result.place == 1] == [0]


def series(rules: Rules, players: Sequence[Player], seed: object = 0) -> Iterator[bool]:
    """Whether the first player wins each race. They start with no history."""
    paces: dict[PersonId, PaceEstimate | None] = dict.fromkeys(range(len(players)))
    name = f"{rules}/{[each.level for each in players]}/{seed}"
    dice = Random(name)
    for number in count():
        lines = targets(rules, paces, {}) if rules.evened else {}
        runs = [
            Run(n, level=each.level, terms=Terms(lines.get(n))) for n, each in enumerate(players)
        ]
        race = run_race(rules, runs, _stretch(players, number, dice), f"{name}/{number}")
        paces = {seat: after_race(pace, race, seat) for seat, pace in paces.items()}
        yield _first_wins(race)


def win_rate(rules: Rules, players: Sequence[Player], races: int) -> float:
    """Over one long series, from its second race on."""
    return mean(islice(series(rules, players), 1, races + 1))


def rates_by_race(rules: Rules, players: Sequence[Player], length: int, pairs: int) -> list[float]:
    """For each race of a short series, over many fresh pairs."""
    results = [list(islice(series(rules, players, pair), length)) for pair in range(pairs)]
    return [mean(column) for column in zip(*results, strict=True)]


def against_matched(rules: Rules, player: Player, bots: int, seed: object = 0) -> Iterator[bool]:
    """Whether someone with no history wins each race against bots matched to their pace."""
    pace: PaceEstimate | None = None
    for number in count():
        terms = Terms(pace=per_set(pace or beginner(rules.mode)))
        runs = [Run(0, level=player.level)]
        runs += [Run(seat, "bot", "matched", terms=terms) for seat in range(1, bots + 1)]
        name = f"{rules}/{player.level}/{seed}/{number}"
        stretch = _stretch([player, *[Player("matched")] * bots], number, Random(name))
        race = run_race(rules, runs, stretch, name)
        pace = after_race(pace, race, 0)
        yield _first_wins(race)


def bot_pace(level: BotLevel, mode: Mode, deals: int, pace: Millis | None = None) -> float:
    """The mean time a set over whole deals, alone."""
    rules, run = Rules(mode, "own", 0, hints=False), Run(0, "bot", level, terms=Terms(pace=pace))
    runs = [run_race(rules, [run], lambda _: 1, f"{level}/{n}").runs[0] for n in range(deals)]
    return sum(each.times[-1] for each in runs) / sum(len(each.times) for each in runs)


def evened(mode: Mode, goal: int = 5, seconds: int = 0) -> Rules:
    return Rules(mode, "own", 0 if seconds else goal, False, seconds, evened=True)


def _label(rules: Rules) -> str:
    format_ = FORMATS[rules.format]
    line = f"{rules.seconds} s" if rules.seconds else f"goal {rules.goal}"
    return f"{MODES[rules.mode].title}, {format_.title}, {line}"


def _row(label: str, rates: Sequence[float]) -> str:
    return " | ".join(["", label, *(f"{rate:.0%}" for rate in rates), ""]).strip()


def _levels(races: int) -> Iterator[str]:
    """One long series. Columns: easy against medium, easy against hard, medium against hard."""
    for mode in MODES:
        for name in FORMATS:
            for goal, seconds in ((5, 0), (0, 0), (0, 60), (0, 120)):
                rules = replace(evened(mode, goal, seconds), format=name)
                if why_unplayable(replace(rules, evened=False)) is None:
                    rates = [win_rate(rules, [*map(Player, pair)], races) for pair in PAIRS]
                    yield _row(_label(rules), rates)


def _second(races: int) -> Iterator[str]:
    """Fresh pairs, in the same columns: their first race, which is level, and their second."""
    for rules in (evened(mode, 5, seconds) for mode in _MODES for seconds in (0, 120)):
        by_pair = [rates_by_race(rules, [*map(Player, pair)], 2, races) for pair in PAIRS]
        for race, rates in zip(("first", "second"), zip(*by_pair, strict=True), strict=True):
            yield _row(f"{_label(rules)}: {race} race", rates)


def _people(races: int) -> Iterator[str]:
    """Players unlike bots, in the same columns. An improver halves their time in 20 races."""
    for rules in (evened("full"), evened("full", seconds=120), evened("starter")):
        for label, both in (("slower erratic", False), ("both erratic", True)):
            fields = [[Player(a, erratic=True), Player(b, erratic=both)] for a, b in PAIRS]
            yield _row(f"{_label(rules)}: {label}", [win_rate(rules, f, races) for f in fields])
        fields = [[Player(a, lambda number: 0.5 ** (number / 20)), Player(b)] for a, b in PAIRS]
        rates = [mean(rates_by_race(rules, field, 21, races // 20)[1:]) for field in fields]
        yield _row(f"{_label(rules)}: slower improving", rates)


def sandbagger(race: int) -> Player:
    """A hard player who takes five times as long in one race."""
    return Player("hard", lambda number: 5 if number == race else 1)


def _sandbag(races: int) -> Iterator[str]:
    """Against a medium player. Columns: the five races after the thrown one, and all six."""
    for rules in (evened("full"), evened("full", seconds=120)):
        for race in (0, 5):
            field = [sandbagger(race), Player("medium")]
            rates = rates_by_race(rules, field, race + 6, races)[race:]
            yield _row(f"{_label(rules)}: throws race {race + 1}", [*rates[1:], mean(rates)])


def _matched(races: int) -> Iterator[str]:
    """First to 5 in Full deck. Columns: one matched bot, three, and three in one's first race."""
    rules = replace(evened("full"), evened=False)
    players = {"twice as slow as easy": Player("easy", lambda _: 2)}
    for label, player in (players | {level: Player(level) for level in LEVELS}).items():
        rates = [mean(islice(against_matched(rules, player, n), races)) for n in (1, 3)]
        first = mean(next(against_matched(rules, player, 3, seed)) for seed in range(races))
        yield _row(label, [*rates, first])


def _bots(races: int) -> Iterator[str]:
    """Milliseconds a set, for `bots.PACES`."""
    for mode in MODES:
        yield f"{mode}: { ({level: round(bot_pace(level, mode, races)) for level in LEVELS}) }"


_TABLES: Final = {
    table.__name__.lstrip("_"): table
    for table in (_levels, _second, _people, _sandbag, _matched, _bots)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(_TABLES))
    parser.add_argument("--races", type=int, default=500, help="for each figure")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - _TABLES.keys():
        parser.error(f"there is no table called {min(unknown)}")
    if arguments.races < 20:
        parser.error("--races must be at least 20")
    for chosen in arguments.tables or _TABLES:
        print(f"\n{chosen}: {_TABLES[chosen].__doc__}")
        for line in _TABLES[chosen](arguments.races):
            print(line, flush=True)
