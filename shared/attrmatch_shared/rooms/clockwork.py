"""What a room does by itself as time passes. Each chore is derived from the state."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from typing import Final, TypeAlias

from ..engine.bots import plan_move
from ..engine.race import Race
from ..engine.ranking import places
from ..engine.table import Trio
from ..engine.terms import BotLevel, SeatId
from ..engine.timing import DAY, DEAL_LEAD, HOUR, MINUTE, SECOND, SETTLE, Millis
from . import facts, hosting, racing, seating
from .inputs import Draft
from .state import Room

Chore: TypeAlias = tuple[Millis, Callable[[Draft], None]]

HOST_GRACE: Final = 20 * SECOND
ABANDONED_AFTER: Final = 10 * MINUTE
_AT_ONCE: Final = 0
_DUE: Final = itemgetter(0)
_QUICK_FIELD: Final[tuple[BotLevel, ...]] = ("medium", "easy", "easy")


def next_deadline(room: Room) -> Millis | None:
    """When the room next needs to be woken."""
    return _next_chore(room)[0] if room.phase == "open" else None


def catch_up(draft: Draft) -> None:
    """Do every chore that is due, in order, and note when the next one is."""
    while draft.room.phase == "open":
        if _plays_to_nobody(draft.room):
            # Not the room's own chores: a ghost may take days, longer than the room would last.
            due, chore = min(_race_chores(draft.room), key=_DUE)
            draft.now = max(draft.now, due)
        else:
            due, chore = _next_chore(draft.room)
        if due > draft.now:
            draft.deadline = due
            return
        chore(draft)


def _next_chore(room: Room) -> Chore:
    return min(_chores(room), key=_DUE)


def _chores(room: Room) -> Iterator[Chore]:
    yield from _race_chores(room)
    if room.starts_by is not None:
        yield room.starts_by, _start_quick_race
    if room.host is not None:
        host = room.seats.get(room.host)
        if (host is None or host.link is None) and room.is_occupied:
            waits = host is not None and not host.gone
            yield (host.away_since + HOST_GRACE if host and waits else _AT_ONCE), _pass_host_role
    yield room.active_at + _lifetime(room), shut


def _race_chores(room: Room) -> Iterator[Chore]:
    race = room.live_race
    if race is None or (starts_at := race.starts_at) is None:
        return
    if not race.racing:
        yield _AT_ONCE, partial(racing.end, reason="done")
    if not race.dealt:
        yield starts_at - DEAL_LEAD, lambda draft: draft.add(facts.Dealt())
        return
    if race.bids:
        yield min(bid.due for bid in race.bids), partial(racing.settle_first_bid, race=race)
    if race.unplaced:
        yield race.unplaced[0][0] + SETTLE, partial(_announce_place, race=race)
    cutoff = racing.cutoff_at(room)
    if cutoff is not None:
        yield cutoff + SETTLE, partial(racing.end, reason="time")
    for seat in race.scripted:
        chore = _scripted_chore(race, seat)
        if chore and (cutoff is None or chore[0] <= cutoff):
            yield chore
    if room.kind != "solo" and (since := _deserted_since(room, race)) is not None:
        yield max(since, starts_at) + ABANDONED_AFTER, partial(racing.end, reason="abandoned")


def _scripted_chore(race: Race, seat: SeatId) -> Chore | None:
    run = race.runs[seat]
    if run.status != "racing" or any(bid.trio.seat == seat for bid in race.bids):
        return None
    if run.kind == "ghost":
        return run.script[0].at, lambda draft: draft.add(facts.Moved(seat, run.script[0]))
    if run.script and race.table_of(seat).offers(run.script[0].cards):
        return run.script[0].at, partial(_play_bot, race=race, seat=seat)
    return _AT_ONCE, lambda d: d.add(facts.Scripted(seat, (plan_move(race, run, d.now),)))


def _play_bot(draft: Draft, race: Race, seat: SeatId) -> None:
    move = race.runs[seat].script[0]
    trio = Trio(seat, move.cards, max(move.at, race.placed_until))
    draft.add(facts.Scripted(seat, ()))
    racing.judge(draft, race, race.table_of(seat), trio, seq=0, delay=0)


def _announce_place(draft: Draft, race: Race) -> None:
    seat = race.unplaced[0][1]
    finishers = [run for run in race.runs.values() if run.status == "finished"]
    draft.add(facts.Placed(seat, places(finishers)[seat]))


def _people_racing(race: Race) -> Iterator[SeatId]:
    return (n for n, run in race.runs.items() if run.kind == "human" and run.status == "racing")


def _deserted_since(room: Room, race: Race) -> Millis | None:
    """Since when every person who is still racing has been away."""
    since = None
    for number, run in race.runs.items():
        if run.kind == "human" and run.status == "racing":
            seat = room.seats[number]
            if seat.link is not None:
                return None
            since = max(since or 0, seat.away_since)
    return since


def _plays_to_nobody(room: Room) -> bool:
    """Only bots or ghosts are left, and there is no host to end it: they play out at once."""
    race = room.live_race
    return room.host is None and race is not None and not any(_people_racing(race))


def _lifetime(room: Room) -> Millis:
    """How long a room outlasts the last arrival, departure, start or end."""
    if room.kind == "solo" and room.live_race:
        return 7 * DAY
    return DAY if room.is_occupied else 2 * HOUR


def _pass_host_role(draft: Draft) -> None:
    draft.add(facts.HostChanged(min(n for n, seat in draft.room.seats.items() if seat.link)))


def _start_quick_race(draft: Draft) -> None:
    if not draft.room.is_occupied:
        shut(draft)
        return
    for level in _QUICK_FIELD[len(draft.room.racers()) - 1 :]:
        seating.seat_bot(draft, level)
    hosting.start(draft)


def shut(draft: Draft) -> None:
    """Close the room for good. A race that was running is ended, and so recorded, first."""
    if not draft.room.is_draft:
        racing.end(draft, "abandoned")
    draft.add(facts.Closed())
