"""The one reducer: a room and a fact make the next room. It decides and refuses nothing.

It does work out what follows from a move: the refill and the waits. So those rules are part of the
stored format, and tests/rooms/test_old_logs.py pins them. It never reads the room's people or its
group, which are not there yet while a log is read.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter
from typing import Final, TypeVar

from msgspec.structs import replace

from ..engine.race import Move, Race, enter, new_race, play, play_tries, start_clock, with_run
from ..engine.types import PersonId
from . import facts
from .facts import Fact
from .kinds import A_FEW
from .state import Match, Receipt, Room, Seat

_RECEIPTS_KEPT: Final = 8
_EARLIER_RACES_KEPT: Final = 20
_SEQ: Final = attrgetter("seq")
_T = TypeVar("_T")


def apply(room: Room, fact: Fact) -> Room:  # noqa: C901 - one flat case for each fact
    # Nearly all facts are these two, and `match` is slow to pick a class.
    if isinstance(fact, facts.Moved):
        return replace(room, race=play(_race(room), fact.seat, fact.move))
    if isinstance(fact, facts.Answered):
        receipts = room.receipts.copy()
        receipts[fact.seat] = _with_receipt(receipts.get(fact.seat, ()), fact.receipt)
        return replace(room, receipts=receipts)
    match fact:
        case facts.Opened(at, kind, settings, starts_by, challenge):
            room = Room(room.id, "open", kind, settings)
            return replace(room, active_at=at, starts_by=starts_by, challenge=challenge)
        case facts.Configured(settings):
            unlisted = room.ever_listed and not settings.public
            return replace(room, settings=settings, was_public=unlisted)
        case facts.HostChanged(seat):
            return replace(room, host=seat, stands_in_for=None)
        case facts.StoodIn(seat):
            return replace(room, host=seat, stands_in_for=room.owner)
        case facts.Closed():
            return Room(room.id, "closed")
        case facts.PeopleChanged(people):
            return replace(room, people=room.people | people)
        case facts.GroupChanged(group):
            return replace(room, group=group)
        case facts.Numbered(number):
            return replace(room, last_seat=number)
        case facts.Seated(seat):
            seats = room.seats | {seat: Seat()}
            return replace(room, seats=seats, was_crowded=room.was_crowded or len(seats) > A_FEW)
        case facts.Connected(seat, at, connection):
            if room.host not in (None, seat) and not room.is_occupied:
                room = replace(room, reoccupied_at=at)
            return replace(_with_seat(room, seat, connection=connection), active_at=at)
        case facts.Disconnected(seat, at):
            return replace(_with_seat(room, seat, connection=None, away_since=at), active_at=at)
        case facts.Unseated(seat):
            return replace(room, seats=_without(room.seats, [seat]))
        case facts.Forgotten(numbers):
            receipts = _without(room.receipts, numbers)
            return replace(room, people=_without(room.people, numbers), receipts=receipts)
        case facts.Readied(seat, ready):
            return _with_seat(room, seat, ready=ready)
        case facts.Paced(paces):
            return _with_each(room, "paces", paces)
        case facts.Assigned(assignments):
            return _with_each(room, "assignment", assignments)
        case facts.Started():
            return _started(room, fact)
        case facts.Entered(run):
            return replace(room, race=enter(_race(room), run))
        case facts.Dealt():
            return replace(room, race=replace(_race(room), dealt=True))
        case facts.Attended(seat, attended):
            return _with_run(room, seat, absent=not attended)
        case facts.Began(at):
            return replace(room, race=start_clock(_race(room), at), active_at=at)
        case facts.Clued(seat, clue):
            return _with_run(room, seat, clue=clue)
        case facts.Scripted(seat, moves):
            return _with_run(room, seat, script=moves, picked=0)
        case facts.TriesOmitted(seat, misses, hints):
            room = _with_run(room, seat, omitted_misses=misses, omitted_hints=hints)
            return _with_run(room, seat, misses=misses, hints=hints)
        case facts.Picked(seat):
            return _with_run(room, seat, picked=_race(room).runs[seat].picked + 1)
        case facts.Contested(bids):
            return replace(room, race=replace(_race(room), bids=bids))
        case facts.Handed(hands):
            return replace(room, race=replace(_race(room), hands=_race(room).hands | hands))
        case facts.Placed(seat, place):
            return replace(room, race=_placed(_race(room), seat, place))
        case facts.Disqualified(seat):
            return replace(room, race=_disqualified(_race(room), seat))
        case facts.Ended():
            return _ended(room, fact)
        case facts.ScoreWithheld(public_score):
            return replace(room, public_score=public_score)
        case facts.Scored(match):
            return replace(room, match=match)
        case facts.EarlyHistoryChanged(history):
            return replace(room, early_history=history)
        case facts.ScoreReset():
            match = Match(fresh=room.race is not None, races_before=room.races_run)
            return replace(room, match=match, public_score=None)
        case facts.RaceCleared():
            cleared, earlier = room.races_started, _races_so_far(room)
            return replace(room, race=None, races_cleared=cleared, earlier_races=earlier)


def apply_all(room: Room, log: Iterable[Fact]) -> Room:
    """The room after each of these facts, in time linear in their number.

    Adding a move copies its run's moves, and a stored run may have tens of thousands. So each
    stretch of misses and hints is added at once. Receipts and clues do not depend on them.
    """
    tries: dict[PersonId, list[Move]] = defaultdict(list)
    for fact in log:
        if isinstance(fact, facts.Moved) and fact.move.is_try:
            tries[fact.seat].append(fact.move)
            continue
        if tries and not isinstance(fact, (facts.Answered, facts.Clued)):
            room = _with_tries(room, tries)
            tries.clear()
        room = apply(room, fact)
    return _with_tries(room, tries)


def _with_tries(room: Room, tries: dict[PersonId, list[Move]]) -> Room:
    for seat, moves in tries.items():
        room = replace(room, race=play_tries(_race(room), seat, moves))
    return room


def _with_run(room: Room, seat: PersonId, **changes: object) -> Room:
    race = _race(room)
    return replace(room, race=with_run(race, replace(race.runs[seat], **changes)))


def _race(room: Room) -> Race:
    if room.race is None:
        raise ValueError(f"room {room.id} has a fact about a race before any race")
    return room.race


def _with_receipt(kept: tuple[Receipt, ...], receipt: Receipt) -> tuple[Receipt, ...]:
    receipts = kept + (receipt,)  # noqa: RUF005 - unpacking would copy them twice
    if kept and receipt.seq < kept[-1].seq:  # A claim on a shared table can be answered late.
        receipts = tuple(sorted(receipts, key=_SEQ))
    return receipts[-_RECEIPTS_KEPT:]


def _with_seat(room: Room, number: PersonId, **changes: object) -> Room:
    return replace(room, seats=room.seats | {number: replace(room.seats[number], **changes)})


def _with_each(room: Room, field: str, values: Mapping[PersonId, object]) -> Room:
    changed = {n: replace(room.seats[n], **{field: value}) for n, value in values.items()}
    return replace(room, seats=room.seats | changed)


def _without(mapping: dict[PersonId, _T], numbers: Collection[PersonId]) -> dict[PersonId, _T]:
    return {number: value for number, value in mapping.items() if number not in numbers}


def _races_so_far(room: Room) -> tuple[str, ...]:
    last = (room.race.config.id,) if room.race else ()
    return (*room.earlier_races, *last)[-_EARLIER_RACES_KEPT:]


def _started(room: Room, fact: facts.Started) -> Room:
    race = new_race(fact.config, fact.runs, fact.starts_at)
    room = _with_each(room, "ready", {n: False for n, seat in room.seats.items() if seat.ready})
    # A host who is benched or knocked out meant to race, and so is not at a projector.
    host = room.seats.get(room.host or 0)
    is_kept_out = host is not None and host.assignment.sits_out is not None
    return replace(
        room,
        match=replace(room.match, id=fact.config.match, fresh=False),
        earlier_races=_races_so_far(room),
        race=replace(race, withholds_sets=room.traits.withholds_sets),
        settings=replace(room.settings, deal=None),
        projected=room.host is not None and room.host not in race.runs and not is_kept_out,
        starts_by=None,
        active_at=fact.starts_at or room.active_at,
    )


def _placed(race: Race, seat: PersonId, place: int) -> Race:
    run = race.runs[seat]
    at = next(at for at, finisher in race.unplaced if finisher == seat)
    race = replace(
        race,
        unplaced=tuple(finish for finish in race.unplaced if finish[1] != seat),
        placed_until=max(race.placed_until, at + 1),
    )
    return with_run(race, replace(run, place=place))


def _disqualified(race: Race, seat: PersonId) -> Race:
    """Those who were placed behind this racer move up, unless a partner keeps the place."""
    side = race.side_of(race.runs[seat])
    vacated = (
        None
        if any(run.seat != seat and not (run.removed or run.absent) for run in side)
        else race.runs[seat].place
    )
    runs = race.runs.copy()
    for run in race.runs.values():
        if vacated and run.place and run.place > vacated:
            runs[run.seat] = replace(run, place=run.place - 1)
    runs[seat] = replace(runs[seat], place=None, removed=True)
    unplaced = tuple(finish for finish in race.unplaced if finish[1] != seat)
    return replace(race, runs=runs, unplaced=unplaced)


def _ended(room: Room, fact: facts.Ended) -> Room:
    race = _race(room)
    runs = {
        seat: replace(run, place=fact.places.get(seat), clue=None, script=(), picked=0)
        for seat, run in race.runs.items()
    }
    race = replace(race, runs=runs, unplaced=(), hands={}, ended_at=fact.at, end_reason=fact.reason)
    called_off = room.races_called_off + (not fact.places)
    return replace(room, race=race, active_at=fact.at, races_called_off=called_off)
