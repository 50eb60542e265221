"""A round boiled down for a report: each racer's figures, and the table that stumped most."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median_low
from typing import NamedTuple

from ..engine.cards import Cards
from ..engine.finds import LONGEST_LOOK, table_mates
from ..engine.formats import FORMATS
from ..engine.race import Move, Run, new_race, play
from ..engine.terms import Terms
from ..engine.timing import Millis
from ..engine.types import PersonId
from ..protocol.reports import RacerRound, ReportRound, Stumper, Tally
from .record import Record


class Entry(NamedTuple):
    """One racer's part in a round."""

    terms: Terms
    shown: RacerRound


class RoundSummary(NamedTuple):
    round: ReportRound
    host: PersonId
    entries: dict[PersonId, Entry]
    hardest_table: Stumper | None


class _Look(NamedTuple):
    """One racer's time before one table."""

    run: Run
    step: int
    table: int  # Equal at one step for all who have the same cards.
    took: Millis
    slipped: bool  # They missed, or took a hint.
    found: Cards  # Empty unless this racer took a set from it.


class RoundSummarizer:
    """Takes a record's runs one at a time, so that a server can do other work between them."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._entries: dict[PersonId, Entry] = {}
        self._looks: dict[tuple[int, int], list[_Look]] = defaultdict(list)
        self._find_times: list[Millis] = []

    def add(self, run: Run) -> None:
        looks = [look for look in _looks_of(self._record, run) if look.took <= LONGEST_LOOK]
        times = [look.took for look in looks if look.found and not run.side]
        pace = sum(times) // len(times) if times else None
        tally = Tally(run.credited, run.misses, run.hints, pace)
        shown = RacerRound(self._record.config.round, run.place, run.terms.target, tally)
        self._entries[run.seat] = Entry(run.terms, shown)
        self._find_times += times
        if run.kind == "human":
            for look in looks:
                self._looks[look.step, look.table].append(look)

    def summary(self) -> RoundSummary:
        record, config = self._record, self._record.config
        sets = sum(len(run.times) for run in record.runs)
        round_ = ReportRound(
            config.round, config.rules, record.started_at, record.racers, sets, config.id
        )
        return RoundSummary(round_, config.host, self._entries, self._hardest_table())

    def _hardest_table(self) -> Stumper | None:
        if not (self._looks and self._find_times):
            return None
        too_long = 2 * median_low(self._find_times)

        def difficulty(looks: list[_Look]) -> tuple[int, Millis]:
            stumped = sum([look.slipped or look.took > too_long for look in looks])
            return stumped, max([look.took for look in looks])

        for looks in sorted(self._looks.values(), key=difficulty, reverse=True):
            cards, sets = _table_at(self._record, looks[0])
            if sets:  # The cards that are left when a deal is done stump nobody.
                found = Counter(look.found for look in looks)
                sets.sort(key=found.__getitem__, reverse=True)
                number, step = self._record.config.round, looks[0].step
                return Stumper(number, step, cards, tuple(sets), len(looks), *difficulty(looks))
        return None


def _looks_of(record: Record, run: Run) -> Iterator[_Look]:
    sweeps = FORMATS[record.config.rules.format].sweeps
    since, stop = (
        record.started_at + run.terms.start,
        run.stopped_at(record.started_at) or record.ended_at,
    )
    slips = [move.at for move in run.moves if move.is_try]

    def slipped(until: Millis) -> bool:
        return bisect_right(slips, since) < bisect_right(slips, until)

    step = table = 0
    for at, seat, cards in _sets_taken(record, run):
        if at > stop:
            break
        if at >= since:
            found = cards if seat == run.seat else ()
            yield _Look(run, step, table, at - since, slipped(at), found)
            since = at
        step += 1
        if not sweeps:  # The same sets leave the same cards, in whichever order they went.
            table += hash(cards)
    if stop > since:
        yield _Look(run, step, table, stop - since, slipped(stop), ())


def _sets_taken(record: Record, run: Run) -> list[tuple[Millis, PersonId, Cards]]:
    """From this run's table, in order."""
    return sorted(
        [
            (move.at, mate.seat, move.cards)
            for mate in table_mates(run, record.runs, record.config.rules)
            for move in mate.moves
            if move.kind == "set"
        ],
        key=lambda taken: taken[0],
    )


def _table_at(record: Record, look: _Look) -> tuple[Cards, list[Cards]]:
    """The cards that were looked at, and the sets among them."""
    mates = map(Run.unplayed, table_mates(look.run, record.runs, record.config.rules))
    race = new_race(record.config, mates, record.started_at)
    for at, seat, cards in _sets_taken(record, look.run)[: look.step]:
        race = play(race, seat, Move("set", at, cards))
    table = race.table_of(look.run.seat)
    return table.cards, table.open_sets()
