"""Decisions about what someone is called and which animal they are."""

from typing import Final

from msgspec.structs import replace

from ..engine.avatars import Avatar, default_avatar
from ..engine.terms import SeatId
from ..refusals import Refusal
from . import facts
from .inputs import Arrive, Decision
from .names import clean_name, generated_name, name_digest, told_apart
from .state import Person, Room

_BARRED_KEPT: Final = 8  # For each person.


def name_newcomer(decision: Decision, seat: SeatId, arrival: Arrive) -> None:
    """A name that the room does not allow keeps nobody out: they get a generated one."""
    room = decision.room
    person = _new_person(room, arrival.player, arrival.player, arrival.avatar)
    decision.add(facts.Named(seat, replace(person, program=arrival.program)))
    if room.settings.names != "locked" and not _is_barred(room, clean_name(arrival.name)):
        give_name(decision, seat, arrival.name)


def name_bot(decision: Decision, seat: SeatId) -> None:
    room = decision.room
    decision.add(facts.Named(seat, _new_person(room, "", (room.code, seat), None)))


def _new_person(room: Room, player: str, seed: object, chosen: Avatar | None) -> Person:
    taken = [person.avatar for person in room.people.values() if person.avatar]
    avatar = chosen or default_avatar(seed, taken)
    return Person(player, generated_name(seed, _names(room), avatar.animal), avatar=avatar)


def rename(decision: Decision, seat: SeatId, typed: str) -> None:
    """Someone types their own name."""
    room, name = decision.room, clean_name(typed)
    if seat != room.host and name != room.people[seat].name:
        if room.settings.names == "locked":
            raise Refusal.NAMES_LOCKED()
        if _is_barred(room, name):
            raise Refusal.NAME_WAS_RESET()
    give_name(decision, seat, name)


def give_name(decision: Decision, seat: SeatId, typed: str) -> None:
    person = decision.room.people[seat]
    name = clean_name(typed)
    if name:
        name = told_apart(name, _names(decision.room, but=seat))
    if name != person.name:
        decision.add(facts.Named(seat, replace(person, name=name)))


def reset(decision: Decision, seat: SeatId) -> None:
    """Go back to the generated name, and bar the typed one for everyone in the room."""
    person = decision.room.people[seat]
    if person.name:
        barred = (*person.barred, name_digest(person.name))[-_BARRED_KEPT:]
        decision.add(facts.Named(seat, replace(person, name="", barred=barred)))


def withhold(decision: Decision, seat: SeatId) -> None:
    person = decision.room.people[seat]
    if person.name:
        decision.add(facts.Named(seat, replace(person, name="", former_name=person.name)))


def restore(decision: Decision, seat: SeatId) -> None:
    person = decision.room.people[seat]
    if person.former_name:
        decision.add(facts.Named(seat, replace(person, former_name="")))
        give_name(decision, seat, person.former_name)


def set_avatar(decision: Decision, seat: SeatId, avatar: Avatar) -> None:
    """A generated name follows its animal, unless names are locked."""
    room = decision.room
    person = replace(room.people[seat], avatar=avatar)
    if avatar.animal != room.avatar_of(seat).animal and room.settings.names != "locked":
        alias = generated_name(person.player, _names(room, but=seat), avatar.animal)
        person = replace(person, alias=alias)
    if person != room.people[seat]:
        decision.add(facts.Named(seat, person))


def _is_barred(room: Room, name: str) -> bool:
    barred = {each for person in room.people.values() for each in person.barred}
    return bool(barred and name) and name_digest(name) in barred


def _names(room: Room, but: SeatId | None = None) -> set[str]:
    others = [person for seat, person in room.people.items() if seat != but]
    return {person.alias for person in others} | {person.name for person in others}
