"""Decisions about who sits in a room: arriving, dropping, leaving and names."""

from typing import Final

from msgspec.structs import replace

from ..engine.terms import BotLevel, SeatId
from ..engine.timing import MINUTE
from ..protocol.errors import Refused
from . import facts, racing
from .inputs import Arrive, Depart, Draft
from .names import ERASED_NAME, clean_name, generated_name, told_apart
from .state import Person, Room

MAX_RACERS: Final = 200
MAX_QUICK_RACERS: Final = 8
_MAX_SEATS: Final = 500  # Those who only watch, left or were removed count too.
_SEAT_HOLD: Final = 30 * MINUTE


def has_space(room: Room) -> bool:
    limit = MAX_QUICK_RACERS if room.kind == "quick" else MAX_RACERS
    return len(room.racers()) < limit and len(room.seats) < _MAX_SEATS


def is_locked(room: Room) -> bool:
    return room.settings.locked or (room.kind != "hosted" and room.race is not None)


def need_space(draft: Draft) -> None:
    if not has_space(draft.room):
        release_stale_seats(draft, keep_runs=True)
    if not has_space(draft.room):
        raise Refused("room_full", "This room is full. You can still watch.")


def arrive(draft: Draft, arrival: Arrive) -> SeatId:
    room = draft.room
    number = room.seat_of(arrival.player)
    seat = None if number is None else room.seats[number]
    if seat and seat.gone == "removed":
        raise Refused("removed", "The host removed you from this room.")
    # Whoever left a round of their own may come back to its results.
    if seat is None or (seat.gone and room.kind not in ("solo", "challenge")):
        if is_locked(room):
            why = "The host has locked this room" if room.settings.locked else "This race has begun"
            raise Refused("room_locked", f"{why}. You can still watch.")
        need_space(draft)
    elif seat.link and seat.link.tab != arrival.link.tab and not arrival.takeover:
        nodes = draft.moment.nodes
        if nodes is None or seat.link.node in nodes:
            raise Refused("seat_in_use", "You already have a seat in this room in another tab.")

    if number is None or number not in draft.room.seats:
        number = draft.room.last_seat + 1
        draft.add(facts.Seated(number))
        alias = generated_name(arrival.player, _names(draft.room))
        draft.add(facts.Named(number, Person(arrival.player, alias)))
        rename(draft, number, arrival.name)
    if draft.room.seats[number].link != arrival.link:
        draft.add(facts.Connected(number, draft.now, arrival.link))
    return number


def depart(draft: Draft, departure: Depart) -> None:
    seat = draft.room.seats.get(departure.seat)
    # Comparing links keeps a late goodbye from unseating someone who is already back.
    if seat and seat.link == departure.link:
        draft.add(facts.Disconnected(departure.seat, draft.now))


def drop_dead_links(draft: Draft) -> None:
    """A node that died logged no departures, so log them for it."""
    nodes = draft.moment.nodes
    for number, seat in draft.room.seats.items():
        if nodes is not None and seat.link and seat.link.node not in nodes:
            draft.add(facts.Disconnected(number, draft.now))


def leave(draft: Draft, seat: SeatId, *, removed: bool = False) -> None:
    racing.withdraw(draft, seat)
    # A removed person's seat stays, hidden, as the record that keeps them out.
    banned = removed and draft.room.seats[seat].kind == "human"
    draft.add(facts.Left(seat, draft.now, banned))
    race = draft.room.race
    if not banned and not (race and seat in race.runs):
        _release(draft, seat)


def release_stale_seats(draft: Draft, *, keep_runs: bool) -> None:
    room = draft.room
    for number, seat in room.seats.items():
        if seat.gone == "removed" or (keep_runs and room.race and number in room.race.runs):
            continue
        away = seat.kind == "human" and seat.link is None
        if seat.gone or (away and draft.now - seat.away_since > _SEAT_HOLD):
            _release(draft, number)


def rename(draft: Draft, seat: SeatId, typed: str) -> None:
    person = draft.room.people[seat]
    name = clean_name(typed)
    if name:
        name = told_apart(name, _names(draft.room, but=seat))
    if name != person.name:
        draft.add(facts.Named(seat, replace(person, name=name)))


def seat_bot(draft: Draft, level: BotLevel) -> None:
    need_space(draft)
    room = draft.room
    seat = room.last_seat + 1
    draft.add(facts.Seated(seat, "bot", level))
    draft.add(facts.Named(seat, Person("", generated_name((room.code, seat), _names(room)))))


def forget(draft: Draft, player: str) -> None:
    """Take a player's name and identity out of the room. What their seat did stays."""
    for seat, person in draft.room.people.items():
        if person.player == player:
            draft.add(facts.Named(seat, Person("", ERASED_NAME)))
            if draft.room.seats[seat].kind == "human":
                leave(draft, seat)


def _release(draft: Draft, seat: SeatId) -> None:
    draft.add(facts.Released(seat))
    draft.add(facts.Named(seat, None))


def _names(room: Room, but: SeatId | None = None) -> set[str]:
    others = [person for seat, person in room.people.items() if seat != but]
    return {person.alias for person in others} | {person.name for person in others}
