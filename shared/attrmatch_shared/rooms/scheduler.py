"""What a room does by itself: what follows from a change, and timers derived from its state."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Final

from ..engine.timing import DAY, HOUR, Millis
from ..groups.membership import KEPT_FOR
from . import facts
from .decision import Decision, Timer
from .lobby import classes, group, hosting, merging, opening, roster, seating
from .match import standings
from .race import bots, lifecycle, lineup, sides
from .state import Room, same_lobby

_MOVE_FACTS: Final = frozenset({facts.Moved, facts.Clued, facts.Handed, facts.Answered})
_DUE: Final = itemgetter(0)


def next_deadline(room: Room) -> Millis | None:
    """When the room next needs to be woken."""
    return min(_timers(room), key=_DUE)[0] if room.phase == "open" else None


def deadline_stands(before: Room, decision: Decision) -> bool:
    """Whether the deadline that the caller knew is still ahead, and still the room's next.

    It is after most moves: no timer depends on a person's run until that run stops.
    """
    known = decision.context.deadline
    if known is None or known <= decision.now:
        return False
    if not _MOVE_FACTS.issuperset(map(type, decision.facts)):
        return False
    was, race = before.race, decision.room.race
    return was is None or race is None or was.racing == race.racing


def catch_up(decision: Decision, before: Room) -> None:
    """Do every timer that is due, in order, and note when the next one is."""
    while decision.room.phase == "open":
        if not same_lobby(before, decision.room):
            _follow_lobby(decision)
        before = decision.room
        if bots.plays_to_nobody(before):
            # Not the room's own timers: a ghost may take days, longer than the room would last.
            due, timer = min(_race_timers(before), key=_DUE)
            decision.now = max(decision.now, due)
        else:
            due, timer = min(_timers(before), key=_DUE)
        if due > decision.now:
            decision.deadline = due
            return
        timer(decision)


def _follow_lobby(decision: Decision) -> None:
    if not decision.room.traits.personal:
        merging.fold_duplicates(decision)
        standings.follow_people(decision)
        roster.forget_those_gone(decision)
        lineup.update(decision)
        lifecycle.admit_latecomers(decision)
        sides.follow_seats(decision)


def _timers(room: Room) -> Iterator[Timer]:
    yield from _race_timers(room)
    if room.starts_by is not None:
        yield room.starts_by, opening.start_quick_race
    yield from seating.timers(room)
    yield from group.timers(room)
    yield from classes.timers(room) if room.classroom else hosting.timers(room)
    yield room.used_at + _lifetime(room), lifecycle.close_room


def _race_timers(room: Room) -> Iterator[Timer]:
    race = room.live_race
    if race is not None and race.starts_at is not None:
        yield from lifecycle.timers(room, race, race.starts_at)
        if race.scripted and race.dealt:
            yield from bots.timers(room, race)


def _lifetime(room: Room) -> Millis:
    """How long a room outlasts the last arrival, departure, start or end."""
    if room.group and room.group.members:
        return KEPT_FOR
    if room.traits.solo and room.live_race:
        return KEPT_FOR if room.live_race.config.homework else 7 * DAY
    return DAY if room.is_occupied else 2 * HOUR
