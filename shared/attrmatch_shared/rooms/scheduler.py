"""What a room does by itself as time passes. Each timer is derived from the state."""

from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import Final

from ..engine.race import Race
from ..engine.ranking import places
from ..engine.terms import SeatId
from ..engine.timing import DAY, DEAL_LEAD, HOUR, MINUTE, SECOND, SETTLE, Millis
from . import facts, keeping, racing, rounds, scripted, seating
from .inputs import AT_ONCE, Decision, Timer
from .state import Room

HOST_GRACE: Final = 20 * SECOND
ABANDONED_AFTER: Final = 10 * MINUTE
# Each bid logs all that are waiting, so with this many the earliest is settled without waiting.
MAX_BIDS: Final = 16
_MOVE_FACTS: Final = frozenset({facts.Moved, facts.Clued, facts.Answered})
_DUE: Final = itemgetter(0)
_QUICK_FIELD: Final = 4


def next_deadline(room: Room) -> Millis | None:
    """When the room next needs to be woken."""
    return _next_timer(room)[0] if room.phase == "open" else None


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


def run_timers(decision: Decision) -> None:
    """Do every timer that is due, in order, and note when the next one is."""
    while decision.room.phase == "open":
        if scripted.plays_to_nobody(decision.room):
            # Not the room's own timers: a ghost may take days, longer than the room would last.
            due, timer = min(_race_timers(decision.room), key=_DUE)
            decision.now = max(decision.now, due)
        else:
            due, timer = _next_timer(decision.room)
        if due > decision.now:
            decision.deadline = due
            return
        timer(decision)


def _next_timer(room: Room) -> Timer:
    return min(_timers(room), key=_DUE)


def _timers(room: Room) -> Iterator[Timer]:
    yield from _race_timers(room)
    if room.starts_by is not None:
        yield room.starts_by, _start_quick_race
    if room.kept is not None:
        yield from keeping.timers(room)
    if room.host is not None:
        yield from _host_timers(room, room.host)
    yield room.active_at + _lifetime(room), shut


def _host_timers(room: Room, host: SeatId) -> Iterator[Timer]:
    if (owner := room.stands_in_for) is not None:
        if not _is_seated(room, owner):
            yield AT_ONCE, lambda decision: decision.add(facts.HostChanged(host))
        elif room.seats[owner].connection is not None:
            yield AT_ONCE, lambda decision: decision.add(facts.HostChanged(owner))
    if not room.is_occupied:
        return
    if not _is_seated(room, host):
        yield AT_ONCE, _pass_host_role
    elif room.seats[host].connection is None:
        # Only time that someone spent waiting counts, so not an empty room or a stopped server.
        # But the members of a kept room do not wait for an owner who has gone.
        away_since = room.seats[host].away_since
        is_long_gone = room.kept is not None and room.seats[host].assignment.absent
        due = AT_ONCE if is_long_gone else max(away_since, room.reoccupied_at) + HOST_GRACE
        yield due, _pass_host_role


def _is_seated(room: Room, seat: SeatId) -> bool:
    return seat in room.seats and not room.seats[seat].gone


def _race_timers(room: Room) -> Iterator[Timer]:
    race = room.live_race
    if race is None or (starts_at := race.starts_at) is None:
        return
    if not race.racing:
        yield AT_ONCE, partial(rounds.end, reason="done")
    if not race.dealt:
        yield starts_at - DEAL_LEAD, lambda decision: decision.add(facts.Dealt())
        return
    if race.bids:
        due = min(bid.due for bid in race.bids) if len(race.bids) < MAX_BIDS else AT_ONCE
        yield due, partial(racing.settle_first_bid, race=race)
    if race.unplaced and race.config.rules.scoring.places_on_finishing:
        yield race.unplaced[0][0] + SETTLE, partial(_announce_place, race=race)
    limit = racing.time_limit(room)
    if limit is not None:
        yield limit + SETTLE, partial(rounds.end, reason="time")
    if race.scripted:
        yield from (t for t in scripted.timers(room, race) if limit is None or t[0] <= limit)
    if not room.traits.casual and (since := racing.deserted_since(room, race)) is not None:
        yield max(since, starts_at) + ABANDONED_AFTER, partial(rounds.end, reason="abandoned")


def _announce_place(decision: Decision, race: Race) -> None:
    seat = race.unplaced[0][1]
    finishers = [run for run in race.runs.values() if run.status == "finished"]
    decision.add(facts.Placed(seat, places(finishers, race.config.rules)[seat]))


def _lifetime(room: Room) -> Millis:
    """How long a room outlasts the last arrival, departure, start or end."""
    if room.members():
        return keeping.KEPT_FOR
    if room.traits.casual and room.live_race:
        return 7 * DAY
    return DAY if room.is_occupied else 2 * HOUR


def _pass_host_role(decision: Decision) -> None:
    room = decision.room
    longest_seated = min(number for number, seat in room.seats.items() if seat.connection)
    may_return = room.owner is not None and _is_seated(room, room.owner)
    decision.add((facts.StoodIn if may_return else facts.HostChanged)(longest_seated))


def _start_quick_race(decision: Decision) -> None:
    if not decision.room.is_occupied:
        shut(decision)
        return
    for _ in range(_QUICK_FIELD - len(decision.room.racers())):
        seating.seat_bot(decision, "matched")
    rounds.start(decision)


def shut(decision: Decision) -> None:
    """Close the room for good. A race that was running is ended, and so recorded, first."""
    if not decision.room.awaits_first_tap:
        rounds.end(decision, "abandoned")
    decision.add(facts.Closed())
