"""Bots and ghosts, whose coming moves are in their run's `script`.

A ghost's script is a whole recorded run. A bot's is one claim, planned again when it has been
made or a rival has taken its cards.
"""

from collections.abc import Iterator
from functools import partial
from typing import Final

from ...engine.bots import plan_move
from ...engine.race import Race, Run
from ...engine.table import Trio
from ...engine.types import PersonId
from .. import facts
from ..decision import AT_ONCE, Decision, Timer
from ..state import Room
from . import claims

# How long before a bot's claim spectators see its first and its second pick.
_PICKS_AHEAD: Final = (900, 450)


def timers(room: Room, race: Race) -> Iterator[Timer]:
    """What each bot and ghost does next, and when, as long as that is in time."""
    limit = claims.time_limit(room)
    return (timer for timer in _next_steps(room, race) if limit is None or timer[0] <= limit)


def _next_steps(room: Room, race: Race) -> Iterator[Timer]:
    bidding = {bid.trio.seat for bid in race.bids}
    picks_shown = len(_PICKS_AHEAD) if room.spectators_see == "tables" else 0
    unplanned = []
    for seat in race.scripted:
        run = race.runs[seat]
        if run.status != "racing" or seat in bidding:
            continue
        if run.kind == "ghost":
            if run.script:  # Against the clock, it races on after its last move.
                yield run.script[0].at, partial(_play_ghost, run)
        elif not run.script or not race.table_of(seat).offers(run.script[0].cards):
            unplanned.append(run)
        elif run.picked < picks_shown:
            yield run.script[0].at - _PICKS_AHEAD[run.picked], partial(_pick, seat)
        else:
            yield run.script[0].at, partial(_play_bot, race, run)
    if unplanned:
        yield AT_ONCE, partial(_plan, race, unplanned)


def plays_to_nobody(room: Room) -> bool:
    """Only bots or ghosts are left, and there is no host to end it: they play out at once."""
    race = room.live_race
    if room.host is not None or race is None:
        return False
    return not any(run.kind == "human" and run.status == "racing" for run in race.runs.values())


def _plan(race: Race, bots: list[Run], decision: Decision) -> None:
    for run in bots:
        decision.add(facts.Scripted(run.seat, (plan_move(race, run, decision.now),)))


def _pick(seat: PersonId, decision: Decision) -> None:
    decision.add(facts.Picked(seat))


def _play_bot(race: Race, run: Run, decision: Decision) -> None:
    move = run.script[0]
    trio = Trio(run.seat, move.cards, max(move.at, race.placed_until))
    decision.add(facts.Scripted(run.seat, ()))
    claims.judge(decision, race, race.table_of(run.seat), trio, seq=0, lag=0)


def _play_ghost(run: Run, decision: Decision) -> None:
    """Play the moves that are due, as far as the next set, in one step."""
    at_once = plays_to_nobody(decision.room)
    due = []
    for move in run.script:
        if move.at > decision.now and not at_once:
            break
        due.append(move)
        if not move.is_try:
            break
    decision.now = max(decision.now, due[-1].at)
    decision.add_moves(run.seat, due)
