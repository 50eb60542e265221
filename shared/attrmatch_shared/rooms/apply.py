"""The one reducer: a room and a fact make the next room. It decides and refuses nothing.

It does work out what follows from a move: the refill, the waits and the series points. So those
rules are part of the stored format, and tests/rooms/test_old_logs.py pins them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Final, TypeVar

from msgspec.structs import replace

from ..engine.race import Move, Race, Run, enter, new_race, play, play_tries, start_clock, with_run
from ..engine.terms import SeatId
from ..engine.timing import Millis
from . import facts
from .facts import Fact
from .state import Match, PublicScore, Receipt, Room, Seat

_RECEIPTS_KEPT: Final = 8
_EARLIER_RACES_KEPT: Final = 20
_SEQ: Final = attrgetter("seq")
_T = TypeVar("_T")


def apply(room: Room, fact: Fact) -> Room:  # noqa: C901 - one flat case for each fact
    # Whatever changes a lobby gives new seats, people or settings: see `diff.same_lobby`.
    # Nearly all facts are these two, and `match` is slow to pick a class.
    if isinstance(fact, facts.Moved):
        return replace(room, race=play(_race(room), fact.seat, fact.move))
    if isinstance(fact, facts.Answered):
        receipts = room.receipts.copy()
        receipts[fact.seat] = _with_receipt(receipts.get(fact.seat, ()), fact.receipt)
        return replace(room, receipts=receipts)
    match fact:
        case facts.Opened(at, kind, settings, starts_by, challenge):
            room = Room(room.code, "open", kind, settings)
            return replace(room, active_at=at, starts_by=starts_by, challenge=challenge)
        case facts.Configured(settings):
            unlisted = room.ever_listed and not settings.public
            return replace(room, settings=settings, was_public=unlisted)
        case facts.HostChanged(seat):
            return replace(room, host=seat, stands_in_for=None)
        case facts.StoodIn(seat):
            return replace(room, host=seat, stands_in_for=room.owner)
        case facts.Titled(kept):
            return replace(room, kept=kept, seats=room.seats.copy())
        case facts.Closed():
            return Room(room.code, "closed")
        case facts.Seated(seat, kind, level):
            return replace(_with_seat(room, seat, Seat(kind, level)), last_seat=seat)
        case facts.Named(seat, person):
            people = {**room.people, seat: person} if person else _without(room.people, seat)
            return replace(room, people=people)
        case facts.Connected(seat, at, connection):
            if room.host not in (None, seat) and not room.is_occupied:
                room = replace(room, reoccupied_at=at)
            back = replace(room.seats[seat], connection=connection, gone=None)
            return replace(_with_seat(room, seat, back), active_at=at)
        case facts.Disconnected(seat, at):
            away = replace(room.seats[seat], connection=None, away_since=at)
            return replace(_with_seat(room, seat, away), active_at=at)
        case facts.Left(seat, at, removed):
            gone = replace(room.seats[seat], connection=None, gone="removed" if removed else "left")
            gone = replace(gone, ready=False, away_since=at if removed else gone.away_since)
            return replace(_with_seat(room, seat, gone), active_at=at)
        case facts.Readmitted(seat, at):
            return _with_seat(room, seat, replace(room.seats[seat], gone=None, away_since=at))
        case facts.Released(seat):
            seats = _without(room.seats, seat)
            return replace(room, seats=seats, receipts=_without(room.receipts, seat))
        case facts.Intended(seat, racing, ready):
            return _with_seat(room, seat, replace(room.seats[seat], racing=racing, ready=ready))
        case facts.Paced(paces):
            return _with_each(room, "paces", paces)
        case facts.SetByHand(seat, assignment):
            return _with_each(room, "by_hand", {seat: assignment})
        case facts.Assigned(assignments):
            return _with_each(room, "assignment", assignments)
        case facts.Started():
            return _started(room, fact)
        case facts.Entered(seat, terms):
            run = Run(seat, room.seats[seat].kind, room.seats[seat].level, terms=terms)
            return replace(room, race=enter(_race(room), run))
        case facts.Dealt():
            return replace(room, race=replace(_race(room), dealt=True))
        case facts.Began(at):
            return replace(room, race=start_clock(_race(room), at), active_at=at)
        case facts.Clued(seat, clue):
            return _with_run(room, seat, clue=clue)
        case facts.Scripted(seat, moves):
            return _with_run(room, seat, script=moves, picked=0)
        case facts.Abridged(seat, misses, hints):
            room = _with_run(room, seat, omitted_misses=misses, omitted_hints=hints)
            return _with_run(room, seat, misses=misses, hints=hints)
        case facts.Picked(seat):
            return _with_run(room, seat, picked=_race(room).runs[seat].picked + 1)
        case facts.Contested(bids):
            return replace(room, race=replace(_race(room), bids=bids))
        case facts.Placed(seat, place):
            return replace(room, race=_placed(_race(room), seat, place))
        case facts.Disqualified(seat):
            return replace(room, race=_disqualified(_race(room), seat))
        case facts.Ended():
            return _ended(room, fact)
        case facts.Scored(match, ledger):
            return replace(room, match=match, ledger=ledger, seats=room.seats.copy())
        case facts.ScoreReset():
            seats = {n: replace(seat, wins=0, points=0) for n, seat in room.seats.items()}
            match = Match(fresh=room.race is not None, races_before=room.races_run)
            return replace(room, seats=seats, match=match, public_score=None)


def apply_all(room: Room, log: Iterable[Fact]) -> Room:
    """The room after each of these facts, in time linear in their number.

    Adding a move copies its run's moves, and a stored run may have tens of thousands. So each
    stretch of misses and hints is added at once. Receipts and clues do not depend on them.
    """
    tries: dict[SeatId, list[Move]] = defaultdict(list)
    for fact in log:
        if isinstance(fact, facts.Moved) and fact.move.is_try:
            tries[fact.seat].append(fact.move)
            continue
        if tries and not isinstance(fact, (facts.Answered, facts.Clued)):
            room = _with_tries(room, tries)
            tries.clear()
        room = apply(room, fact)
    return _with_tries(room, tries)


def _with_tries(room: Room, tries: dict[SeatId, list[Move]]) -> Room:
    for seat, moves in tries.items():
        room = replace(room, race=play_tries(_race(room), seat, moves))
    return room


def _with_run(room: Room, seat: SeatId, **changes: object) -> Room:
    race = _race(room)
    return replace(room, race=with_run(race, replace(race.runs[seat], **changes)))


def _race(room: Room) -> Race:
    if room.race is None:
        raise ValueError(f"room {room.code} has a fact about a race before any race")
    return room.race


def _with_receipt(kept: tuple[Receipt, ...], receipt: Receipt) -> tuple[Receipt, ...]:
    receipts = kept + (receipt,)  # noqa: RUF005 - unpacking would copy them twice
    if kept and receipt.seq < kept[-1].seq:  # A claim on a shared table can be answered late.
        receipts = tuple(sorted(receipts, key=_SEQ))
    return receipts[-_RECEIPTS_KEPT:]


def _with_seat(room: Room, number: SeatId, seat: Seat) -> Room:
    return replace(room, seats={**room.seats, number: seat})


def _with_each(room: Room, field: str, values: Mapping[SeatId, object]) -> Room:
    changed = {n: replace(room.seats[n], **{field: value}) for n, value in values.items()}
    return replace(room, seats=room.seats | changed)


def _without(mapping: dict[SeatId, _T], seat: SeatId) -> dict[SeatId, _T]:
    rest = mapping.copy()
    rest.pop(seat, None)
    return rest


def _started(room: Room, fact: facts.Started) -> Room:
    racers = ((number, room.seats[number]) for number in fact.seats)
    runs = (Run(n, seat.kind, seat.level, terms=seat.assignment.terms) for n, seat in racers)
    race = new_race(fact.config, runs, fact.starts_at)
    seats = {
        n: replace(seat, ready=False) if seat.ready else seat for n, seat in room.seats.items()
    }
    earlier = (*room.earlier_races, room.race.config.id) if room.race else ()
    # A host who is benched or knocked out meant to race, and so is not at a projector.
    host = room.seats.get(room.host or 0)
    is_kept_out = host is not None and host.assignment.sits_out is not None
    return replace(
        room,
        match=replace(room.match, id=fact.config.match, fresh=False),
        earlier_races=earlier[-_EARLIER_RACES_KEPT:],
        race=replace(race, withholds_sets=room.traits.withholds_sets),
        seats=seats,
        settings=replace(room.settings, deal=None),
        projected=room.host is not None and room.host not in fact.seats and not is_kept_out,
        starts_by=None,
        active_at=fact.starts_at or room.active_at,
    )


def _placed(race: Race, seat: SeatId, place: int) -> Race:
    run = race.runs[seat]
    race = replace(
        race,
        unplaced=tuple(finish for finish in race.unplaced if finish[1] != seat),
        placed_until=max(race.placed_until, run.moves[-1].at + 1),
    )
    return with_run(race, replace(run, place=place))


def _disqualified(race: Race, seat: SeatId) -> Race:
    """Those who were placed behind this racer move up."""
    vacated = race.runs[seat].place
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
    seats = dict(room.seats)
    for number, points in race.config.rules.scoring.points(fact.places).items():
        if runs[number].times:
            seat = seats[number]
            won = fact.places[number] == 1 and points > 0
            seats[number] = replace(seat, wins=seat.wins + won, points=seat.points + points)
    race = replace(race, runs=runs, unplaced=(), ended_at=fact.at, end_reason=fact.reason)
    called_off = room.races_called_off + (not fact.places)
    return replace(
        room,
        race=race,
        seats=seats,
        active_at=fact.at,
        races_called_off=called_off,
        public_score=_public_score(room, fact.at, race.config.delay),
    )


def _public_score(room: Room, now: Millis, delay: Millis) -> PublicScore | None:
    """The score before a round is counted. One that spectators are still shown is kept instead."""
    if (shown := room.public_score) and shown.until > now:
        return replace(shown, until=max(shown.until, now + delay))
    if not delay:
        return None
    seats = {
        number: Seat(wins=seat.wins, points=seat.points, assignment=seat.assignment)
        for number, seat in room.seats.items()
    }
    return PublicScore(now + delay, room.match, seats, room.ledger)
