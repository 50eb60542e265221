"""A room that races on and on, and notes everything that it is told."""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Final

from attrmatch_client import Client, Refused, RoomState, is_set
from attrmatch_shared.engine.cards import Cards
from attrmatch_shared.protocol.shapes import MatchView, RunView

RACERS: Final = 3
_PATIENCE: Final = 60
_PARTNERS_TIME: Final = 0.5
_MISS_CHANCE: Final = 0.15


@dataclass
class Told:
    """What the clients of one race were told."""

    replay: str = ""
    verdicts: dict[int, list[tuple[str, Cards]]] = field(default_factory=lambda: defaultdict(list))
    shares: set[tuple[int, Cards]] = field(default_factory=set)  # In a partner's set.
    results: list[dict[int, RunView]] = field(default_factory=list)  # As each viewer has them.
    matches: list[MatchView | None] = field(default_factory=list)  # Likewise, after this race.


class Party:
    def __init__(self, racers: Sequence[Client], spectator: Client, seed: int) -> None:
        self.racers, self.spectator = racers, spectator
        self.races: list[Told] = []
        self.refusals: list[str] = []
        self._dice = random.Random(seed)
        self._stopping = False
        self._judged = asyncio.Event()

    @property
    def verdicts(self) -> int:
        return sum(len(each) for race in self.races for each in race.verdicts.values())

    async def answered(self) -> float:
        """Have every racer store a command. Returns the time at which the last was answered."""
        async with asyncio.timeout(_PATIENCE):
            await asyncio.gather(*(racer.ready() for racer in self.racers))
        return time.monotonic()

    async def moves_on(self) -> None:
        """Wait until every racer has been answered, and a few more claims have been judged."""
        await self.answered()
        goal = self.verdicts + RACERS
        async with asyncio.timeout(_PATIENCE):
            while self.verdicts < goal:
                self._judged.clear()
                await self._judged.wait()

    async def play(self) -> None:
        while not self._stopping:
            self.races.append(told := Told())
            number = len(self.races)
            await self._host().start()
            await asyncio.gather(*(self._race(racer, number, told) for racer in self.racers))
            with suppress(Refused):  # It is over already, unless a bot is still going.
                await self._host().end_race()
            for viewer in (*self.racers, self.spectator):
                await viewer.until(lambda state: _has_ended(state, len(self.races)))
                assert viewer.state.race is not None
                told.replay = viewer.state.race.replay or ""
                told.results.append(dict(viewer.state.runs))
                told.matches.append(viewer.state.match)

    def stop(self) -> None:
        """End the race once the claims on their way are answered, and start no other."""
        self._stopping = True

    def _host(self) -> Client:
        return next(
            each for each in self.racers if (r := each.state.room) and r.host == each.state.seat
        )

    async def _race(self, racer: Client, number: int, told: Told) -> None:
        state = racer.state
        await racer.until(lambda _: state.race and state.race.number == number)
        while not self._stopping:
            await racer.until(lambda _: state.racing or _is_done(state))
            if not state.racing:
                return
            assert state.board is not None
            cards = self._dice.choice(state.sets())
            if self._dice.random() < _MISS_CHANCE:
                trios = combinations(state.board.cards, 3)
                cards = next((trio for trio in trios if not is_set(trio)), cards)
            try:
                outcome, cards = await self._move(racer, cards)
            except Refused as refusal:
                self.refusals.append(refusal.code)
                if refusal.code == "not_racing":
                    return
                continue
            if outcome in ("set", "miss"):
                told.verdicts[state.seat or 0].append((outcome, tuple(sorted(cards))))
                self._judged.set()
            elif outcome == "shared":
                told.shares.add((state.seat or 0, cards))

    async def _move(self, racer: Client, cards: Cards) -> tuple[str, Cards]:
        """Claim the cards, or complete a partner's picks. Returns the outcome, and of which."""
        state = racer.state
        assert state.board is not None
        for partner in state.board.side.partners if state.board.side else ():
            if partner.seat != state.seat and partner.picks:
                cards = next((each for each in state.sets() if {*partner.picks} < {*each}), cards)
        outcome = (await racer.claim(cards)).outcome
        if outcome in ("needs_partner", "not_your_turn"):
            board = state.board
            with suppress(TimeoutError):
                await asyncio.wait_for(racer.until(lambda _: state.board != board), _PARTNERS_TIME)
        return outcome, cards


@asynccontextmanager
async def playing(
    urls: Sequence[str], *, bot: bool = False, seed: int = 0, **settings: Any
) -> AsyncIterator[Party]:
    """A party that plays for the length of the block, its people spread over the addresses."""
    async with AsyncExitStack() as stack:
        host, *guests, spectator = [
            await stack.enter_async_context(Client(urls[n % len(urls)], reconnect_for=_PATIENCE))
            for n in range(RACERS + 1)
        ]
        code = await host.create()
        await host.configure(**settings)
        for guest in guests:
            await guest.join(code)
        await spectator.watch(code)
        if bot:
            await host.add_bot("hard")
        party = Party([host, *guests], spectator, seed)
        async with asyncio.timeout(None) as limit, asyncio.TaskGroup() as group:
            group.create_task(party.play())
            yield party
            party.stop()
            limit.reschedule(asyncio.get_running_loop().time() + _PATIENCE)


def _is_done(state: RoomState) -> bool:
    run = state.runs.get(state.seat or 0)
    return state.over or run is None or run.status != "racing"


def _has_ended(state: RoomState, number: int) -> bool:
    return state.over and state.race is not None and state.race.number == number
