"""How much of the play slower partners get, in each kind of teamwork: `python -m bench.teamwork`.

Simulated people clear seeded deals in a real room, whose rules give the credit. They search as bots
do. Nobody is polite: each takes every set that the rules let them.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count
from random import Random
from statistics import mean
from typing import Final, NamedTuple, get_args

from msgspec.structs import replace

from attrmatch_shared.engine import partners
from attrmatch_shared.engine.bots import time_to_spot
from attrmatch_shared.engine.cards import Cards
from attrmatch_shared.engine.modes import MODES, Mode
from attrmatch_shared.engine.race import Race
from attrmatch_shared.engine.timing import COUNTDOWN, SECOND, Millis
from attrmatch_shared.engine.types import Teamwork
from attrmatch_shared.protocol.requests import Claim, Command, Configure, Select, Start
from attrmatch_shared.rooms.decide import decide
from attrmatch_shared.rooms.inputs import Act, Arrive, Context, Input, NewRoom, Wake
from attrmatch_shared.rooms.state import ConnectionId, Room

QUICK, SLOW = 1, 4
SIDES: Final = (
    (QUICK, SLOW),
    (QUICK, SLOW, SLOW),
    (QUICK, QUICK, SLOW),
    (QUICK, SLOW, SLOW, SLOW),
    (QUICK, SLOW, SLOW, SLOW, SLOW),
    (QUICK, SLOW, SLOW, SLOW, SLOW, SLOW),
    (QUICK, QUICK, QUICK, QUICK, QUICK, SLOW),
)

# The quick one's times. They come to about 7 s a set, alone on a full deck.
_SEARCH: Final = 8 * SECOND
_TAP: Final = 350
_NOTICE: Final = 2 * SECOND  # To answer "Tap a card to join in again".
_SEARCH_LEFT: Final = (1, 0.5, 0.25)  # By how many of a set's cards someone else has picked.


class Outcome(NamedTuple):
    share: float  # Of the sets, for a slow partner.
    seconds: float  # For each set.


class _Side:
    """People in a room with no server round it."""

    def __init__(self, slowness: Sequence[int], settings: Configure, seed: str) -> None:
        self._room, self._now, self._dice, self._seed = Room("K5M2G"), 0, Random(seed), seed
        self._slowness = dict(enumerate(slowness, 1))
        self._numbers = count(1)
        self._plans: list[tuple[float, int, int, str, Cards]] = []
        for seat in self._slowness:
            opening = NewRoom(settings=settings) if seat == 1 else None
            self._bring(Arrive(f"p{seat}", ConnectionId("", seat, ""), opening=opening))
        self._send(1, Start(0))
        self._wait_until(COUNTDOWN)

    @property
    def race(self) -> Race:
        assert self._room.race is not None
        return self._room.race

    def take_a_set(self) -> None:
        table, self._plans = self.race.table_of(1), []
        self._wait_until(table.face_up_at(table.cards))
        for seat, slowness in self._slowness.items():
            looks = ((self._look(seat, cards, 1), cards) for cards in table.open_sets())
            self._plan(seat, "begin", *min(looks))
            if partners.hand_of(self.race, seat).idle:
                self._plan(seat, "wake", _NOTICE * slowness, ())
        while self.race.table_of(1).taken == table.taken:
            at, _, seat, action, cards = heappop(self._plans)
            self._wait_until(round(at))
            self._act(seat, action, cards)

    def _act(self, seat: int, action: str, cards: Cards) -> None:
        if action == "wake":  # It leaves no new pick, which could earn credit by luck.
            self._send(seat, Select(0, partners.hand_of(self.race, seat).picks))
        elif action == "begin":
            self._send(seat, Select(0, cards[:2]))
            self._plan(seat, "finish", _TAP * self._slowness[seat], cards)
            left = _SEARCH_LEFT[len(partners.hand_of(self.race, seat).picks)]
            for other in self._slowness.keys() - {seat}:
                self._plan(other, "finish", self._look(other, cards, left), cards)
        else:
            self._send(seat, Claim(0, cards))
            self._plan(seat, "finish", (partners.alone_at(self.race, seat) or 0) - self._now, cards)

    def _look(self, seat: int, cards: Cards, left: float) -> float:
        search = time_to_spot(cards, self.race.config.rules.mode, _SEARCH * left, self._dice)
        return self._slowness[seat] * (search + _TAP)

    def _plan(self, seat: int, action: str, after: float, cards: Cards) -> None:
        heappush(self._plans, (self._now + after, next(self._numbers), seat, action, cards))

    def _send(self, seat: int, command: Command) -> None:
        numbered = replace(command, seq=next(self._numbers))
        self._bring(Act(seat, ConnectionId("", seat, ""), numbered, self._now))

    def _wait_until(self, moment: Millis) -> None:
        self._now = max(self._now, moment)
        self._bring(Wake())

    def _bring(self, input_: Input) -> None:
        self._room = decide(self._room, input_, Context(self._now, self._seed, {})).room


def simulate(teamwork: Teamwork, slowness: Sequence[int], mode: Mode, deals: int) -> Outcome:
    outcomes = []
    for deal in range(deals):
        side = _Side(slowness, Configure(0, mode, "together", teamwork=teamwork), f"deal {deal}")
        while side.race.racing:
            side.take_a_set()
        runs = side.race.runs
        credited = [runs[seat].credited for seat, each in enumerate(slowness, 1) if each == SLOW]
        times = runs[1].side_times
        outcomes.append(Outcome(mean(credited) / len(times), times[-1] / len(times) / SECOND))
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
