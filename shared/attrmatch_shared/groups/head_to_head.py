"""What people have played together: past matches, shared bests, and who was ahead how often."""

from collections.abc import Collection, Mapping
from typing import Final

from msgspec import field
from msgspec.structs import replace

from ..engine.race import RunRef
from ..engine.results import Result
from ..engine.rules import Rules
from ..engine.stored import Stored
from ..engine.timing import Millis
from ..engine.types import PersonId

MATCHES_KEPT: Final = 50
_MOST_RIVALS: Final = 8  # A bigger race is no duel, and its pairs would be too many to keep.


class PlayedMatch(Stored, frozen=True):
    id: str
    at: Millis  # When its last round ended.
    rounds: int
    leaders: dict[PersonId, RunRef]  # Each with the run whose record has their name.
    teams: tuple[int, ...]  # Those that led.


class BestTogether(Stored, frozen=True):
    """There is one for each mode, length of clock and kind of teamwork."""

    rules: Rules
    sets: int
    at: Millis
    people: tuple[PersonId, ...]

    def is_for(self, rules: Rules) -> bool:
        return replace(self.rules, hints=rules.hints) == rules


class History(Stored, frozen=True):
    matches: tuple[PlayedMatch, ...] = ()  # Newest first.
    ahead: dict[PersonId, dict[PersonId, int]] = field(default_factory=dict)  # Of whom, how often.
    bests: tuple[BestTogether, ...] = ()  # Newest first.

    @property
    def people(self) -> set[PersonId]:
        rivals = (rival for row in self.ahead.values() for rival in row)
        return {*self.ahead, *rivals, *(n for best in self.bests for n in best.people)}

    def best_of(self, rules: Rules) -> int:
        return next((best.sets for best in self.bests if best.is_for(rules)), 0)

    def times_ahead(self, person: PersonId, rival: PersonId) -> int:
        return self.ahead.get(person, {}).get(rival, 0)


def with_match(history: History, latest: PlayedMatch) -> History:
    earlier = (each for each in history.matches if each.id != latest.id)
    return replace(history, matches=(latest, *earlier)[:MATCHES_KEPT])


def with_best(history: History, best: BestTogether) -> History:
    others = (each for each in history.bests if not each.is_for(best.rules))
    return replace(history, bests=(best, *others))


def with_race(history: History, people: Mapping[PersonId, Result]) -> History:
    if len(people) > _MOST_RIVALS:
        return history
    ahead = history.ahead.copy()
    for person, result in people.items():
        beaten = [n for n, rival in people.items() if result.points and result.place < rival.place]
        if beaten:
            added = {rival: history.times_ahead(person, rival) + 1 for rival in beaten}
            ahead[person] = ahead.get(person, {}) | added
    return replace(history, ahead=ahead)


def without(history: History, people: Collection[PersonId]) -> History:
    rows = (
        (person, {rival: times for rival, times in row.items() if rival not in people})
        for person, row in history.ahead.items()
    )
    ahead = {n: row for n, row in rows if row and n not in people}
    bests = (
        replace(best, people=tuple(n for n in best.people if n not in people))
        for best in history.bests
    )
    return replace(history, ahead=ahead, bests=tuple(bests))


def merged(history: History, spare: PersonId, kept: PersonId) -> History:
    """The history once two ids turn out to be one person."""
    moved = {spare: kept}
    ahead: dict[PersonId, dict[PersonId, int]] = {}
    for old, row in history.ahead.items():
        for old_rival, times in row.items():
            person, rival = moved.get(old, old), moved.get(old_rival, old_rival)
            if person != rival:
                new_row = ahead.setdefault(person, {})
                new_row[rival] = new_row.get(rival, 0) + times
    matches = (
        replace(past, leaders={moved.get(n, n): run for n, run in past.leaders.items()})
        for past in history.matches
    )
    bests = (
        replace(best, people=tuple(sorted({moved.get(n, n) for n in best.people})))
        for best in history.bests
    )
    return History(tuple(matches), ahead, tuple(bests))
