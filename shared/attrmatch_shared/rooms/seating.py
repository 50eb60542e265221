"""Decisions about who sits in a room: arriving, dropping and leaving."""

from typing import Final

from msgspec.structs import replace

from ..engine.terms import BotLevel, SeatId
from ..engine.timing import MINUTE
from ..refusals import Refusal
from . import facts, naming, racing
from .inputs import Arrive, Decision, Depart
from .names import ERASED_NAME
from .state import Person, Room

_MAX_SEATS: Final = 500  # Those who only watch, left or were removed count too.
_SEAT_HOLD: Final = 30 * MINUTE


def has_space(room: Room) -> bool:
    return len(room.racers()) < room.traits.max_racers and len(room.seats) < _MAX_SEATS


def is_locked(room: Room) -> bool:
    return room.settings.locked or (not room.traits.rematches and room.race is not None)


def need_space(decision: Decision) -> None:
    if not has_space(decision.room):
        release_stale_seats(decision, for_space=True)
    if not has_space(decision.room):
        raise Refusal.ROOM_FULL()


def arrive(decision: Decision, arrival: Arrive) -> SeatId:
    room = decision.room
    number = room.seat_of(arrival.player, arrival.connection.tab)
    seat = None if number is None else room.seats[number]
    if seat and seat.gone == "removed":
        raise Refusal.REMOVED()
    # Whoever left a round of their own may come back to its results.
    if seat is None or (seat.gone and not room.traits.personal):
        if room.settings.locked:
            raise Refusal.ROOM_LOCKED()
        if is_locked(room):
            raise Refusal.RACE_BEGUN()
        need_space(decision)
    elif seat.connection and seat.connection.tab != arrival.connection.tab and not arrival.takeover:
        nodes = decision.context.nodes
        if nodes is None or seat.connection.node in nodes:
            raise Refusal.SEAT_IN_USE()

    if number is None or number not in decision.room.seats:
        number = decision.room.last_seat + 1
        decision.add(facts.Seated(number))
        naming.name_newcomer(decision, number, arrival)
    # The room keeps a pace up to date itself, so a reload changes no target.
    known = decision.room.seats[number].paces
    if not room.traits.personal and arrival.paces.keys() - known.keys():
        decision.add(facts.Paced({number: arrival.paces | known}))
    if decision.room.seats[number].connection != arrival.connection:
        decision.add(facts.Connected(number, decision.now, arrival.connection))
    return number


def take_part(decision: Decision, number: SeatId, wants_to: bool) -> None:
    seat = decision.room.seats[number]
    if not decision.room.traits.rematches:
        raise Refusal.CANNOT_SIT_OUT()
    if wants_to and not seat.racing:
        need_space(decision)
    decision.add(facts.Intended(number, wants_to, seat.ready and wants_to))


def depart(decision: Decision, departure: Depart) -> None:
    seat = decision.room.seats.get(departure.seat)
    # An old socket may close after its player is back on a new one.
    if seat and seat.connection == departure.connection:
        decision.add(facts.Disconnected(departure.seat, decision.now))


def drop_dead_connections(decision: Decision) -> None:
    """A node that died logged no departures, so log them for it."""
    nodes = decision.context.nodes
    for number, seat in decision.room.seats.items():
        if nodes is not None and seat.connection and seat.connection.node not in nodes:
            decision.add(facts.Disconnected(number, decision.now))


def leave(decision: Decision, seat: SeatId, *, removed: bool = False) -> None:
    racing.withdraw(decision, seat)
    # A removed person's seat stays, hidden, as the record that keeps them out.
    banned = removed and decision.room.seats[seat].kind == "human"
    decision.add(facts.Left(seat, decision.now, banned))
    race = decision.room.race
    if not (banned or (race and seat in race.runs) or _is_worth_keeping(decision.room, seat)):
        _release(decision, seat)


def step_out(decision: Decision, seat: SeatId) -> None:
    """Unlike a dropped connection, this is meant, so the next race does not wait for them."""
    racing.withdraw(decision, seat)
    decision.add(facts.Disconnected(seat, decision.now))
    absent = replace(decision.room.seats[seat].assignment, absent=True)
    decision.add(facts.Assigned({seat: absent}))


def _is_worth_keeping(room: Room, number: SeatId) -> bool:
    """Someone who leaves may be back, to their score and to what the host decided about them."""
    seat = room.seats[number]
    if _is_in_final_standings(room, number):
        return True
    is_marked = seat.by_hand.sits_out is not None or bool(room.people[number].barred)
    is_marked |= room.kept is not None and room.kept.titled_by == number
    return seat.kind == "human" and (seat.points > 0 or is_marked)


def _is_in_final_standings(room: Room, number: SeatId) -> bool:
    return room.match.over and number in room.match.tallies


def release_stale_seats(decision: Decision, *, for_space: bool) -> None:
    """Either to make space, or before a start, which is when the last race's runs can go."""
    room = decision.room
    for number, seat in room.seats.items():
        if seat.gone == "removed" or (number == room.owner and not seat.gone):
            continue
        if room.is_member(number):
            continue
        has_run = room.race is not None and number in room.race.runs
        if for_space and (has_run or _is_in_final_standings(room, number)):
            continue
        if not for_space and seat.gone and _is_worth_keeping(room, number):
            continue
        away = seat.kind == "human" and seat.connection is None
        if seat.gone or (away and decision.now - seat.away_since > _SEAT_HOLD):
            _release(decision, number)


def seat_bot(decision: Decision, level: BotLevel) -> None:
    need_space(decision)
    seat = decision.room.last_seat + 1
    decision.add(facts.Seated(seat, "bot", level))
    naming.name_bot(decision, seat)


def forget(decision: Decision, player: str) -> None:
    """Take a player's name and identity out of the room. What their seat did stays."""
    for seat, person in decision.room.people.items():
        if person.player == player:
            decision.add(facts.Named(seat, Person("", ERASED_NAME)))
            if decision.room.seats[seat].paces:
                decision.add(facts.Paced({seat: {}}))
            if decision.room.seats[seat].kind == "human":
                leave(decision, seat)


def _release(decision: Decision, seat: SeatId) -> None:
    decision.add(facts.Released(seat))
    decision.add(facts.Named(seat, None))
