"""How much of the play slower partners get, in each kind of teamwork: `python -m bench.teamwork`.

Simulated people clear seeded deals in a real room, whose rules give the credit. They search as bots
do. Nobody is polite: each takes every set that the rules let them.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from random import Random
from statistics import mean
from typing import Final, NamedTuple, get_args

from attrmatch_shared.engine import partners
from attrmatch_shared.engine.bots import time_to_spot
from attrmatch_shared.engine.cards import Cards
from attrmatch_shared.engine.modes import MODES, Mode
from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.engine.types import Teamwork
from attrmatch_shared.protocol.requests import Claim, Select
from tests.rooms.stage import race

QUICK, SLOW = 1, 4
SIDES: Final = (
    (QUICK, SLOW),
    (QUICK, SLOW, SLOW),
    (QUICK, QUICK, SLOW),
    (QUICK, SLOW, SLOW, SLOW),
    (QUICK, SLOW, SLOW, SLOW, SLOW, SLOW),
)

# The quick one's times. They come to about 7 s a set, alone on a full deck.
_SEARCH: Final = 8 * SECOND
_TAP: Final = 350
_NOTICE: Final = 2 * SECOND  # To answer "Tap a card to join in again".
_SEARCH_LEFT: Final = {1: 0.5, 2: 0.25}  # With this many of a set's cards picked by someone else.


class Outcome(NamedTuple):
    share: float  # Of the sets, for a slow partner.
    seconds: float  # For each set.


class _Table:
    """The play from one set to the next."""

    def __init__(self, stage, slowness: Sequence[int], dice: Random) -> None:  # type: ignore[no-untyped-def]
        self._stage, self._dice = stage, dice
        self._slowness = dict(enumerate(slowness, 1))
        self._order = count()
        self._plans: list[tuple[float, int, int, str, Cards]] = []

    def play(self) -> None:
        stage, table = self._stage, self._stage.table(1)
        stage.wait_until(table.face_up_at(table.cards))
        for seat, slowness in self._slowness.items():
            self._plan(seat, "begin", *min(self._looks(seat, table.open_sets(), 1)))
            if partners.hand_of(stage.race, seat).idle:
                self._plan(seat, "wake", _NOTICE * slowness, ())
        while stage.table(1).taken == table.taken:
            at, _, seat, action, cards = heappop(self._plans)
            stage.wait_until(round(at))
            self._act(seat, action, cards)

    def _looks(self, seat: int, sets: list[Cards], left: float) -> Iterator[tuple[float, Cards]]:
        mode, slowness = self._stage.race.config.rules.mode, self._slowness[seat]
        for cards in sets:
            yield slowness * (time_to_spot(cards, mode, _SEARCH * left, self._dice) + _TAP), cards

    def _plan(self, seat: int, action: str, after: float, cards: Cards) -> None:
        heappush(self._plans, (self._stage.now + after, next(self._order), seat, action, cards))

    def _act(self, seat: int, action: str, cards: Cards) -> None:
        stage = self._stage
        if action == "wake":  # It leaves no pick, which could earn credit by luck.
            stage.send(seat, Select, partners.hand_of(stage.race, seat).picks)
        elif action == "begin":
            stage.send(seat, Select, cards[:2])
            self._plan(seat, "finish", _TAP * self._slowness[seat], cards)
            left = _SEARCH_LEFT.get(len(partners.hand_of(stage.race, seat).picks))
            for other in self._slowness.keys() - {seat} if left else ():
                self._plan(other, "finish", *next(self._looks(other, [cards], left or 1)))
        elif stage.send(seat, Claim, cards) in ("needs_partner", "not_your_turn"):
            self._plan(
                seat, "finish", (partners.alone_at(stage.race, seat) or 0) - stage.now, cards
            )


def simulate(teamwork: Teamwork, slowness: Sequence[int], mode: Mode, deals: int) -> Outcome:
    outcomes = []
    for deal in range(deals):
        seed = f"teamwork {deal}"
        stage = race(len(slowness), seed=seed, format="together", mode=mode, teamwork=teamwork)
        dice = Random(seed)
        while stage.race.racing:
            _Table(stage, slowness, dice).play()
        runs = stage.race.runs
        credited = [runs[seat].credited for seat, each in enumerate(slowness, 1) if each == SLOW]
        sets = len(runs[1].side_times)
        outcomes.append(Outcome(mean(credited) / sets, runs[1].time / sets / SECOND))
    return Outcome(*map(mean, zip(*outcomes, strict=True)))


def main() -> None:
    ways: tuple[Teamwork, ...] = get_args(Teamwork)
    print("| Mode | Quick and slow |", " | ".join(ways), "|")
    for mode in list(MODES)[:2]:
        for side in SIDES:
            outcomes = (simulate(way, side, mode, 40) for way in ways)
            cells = " | ".join(f"{share:.0%}, {seconds:.1f} s" for share, seconds in outcomes)
            print(f"| {MODES[mode].title} | {side.count(QUICK)} and {side.count(SLOW)} | {cells} |")


if __name__ == "__main__":
    main()
