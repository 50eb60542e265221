"""Who may come into a group's room. Its short code lasts a year, so the code alone is no key."""

from hmac import compare_digest
from typing import Final

from ...engine.types import PersonId
from ...groups import membership
from ...protocol.kept import AskToJoin
from ...refusals import Refusal
from .. import facts
from ..decision import Decision
from ..state import Room
from . import identity, roster

MAX_REQUESTS: Final = 50  # Waiting for the owner. One more pushes out the oldest.


def need_admission(room: Room, player: str, invitation: str) -> None:
    """To join or to watch. A newcomer needs the owner to be there, or the owner's invitation."""
    if room.group is None or room.connection_of(room.owner or 0):
        return
    number = room.id_of(player)
    is_known = number is not None and room.people[number].gone in (None, "removed")
    if not (is_known or compare_digest(invitation, room.group.invitation)):
        raise Refusal.NOT_ANSWERED_YET() if number in waiting(room) else Refusal.MEMBERS_ONLY()


def waiting(room: Room) -> list[PersonId]:
    """Those who have asked to join, the earliest first."""
    asked = (number for number, person in room.people.items() if person.gone == "asked")
    return sorted(asked, key=lambda number: (room.people[number].unseated_at, number))


def ask(decision: Decision, player: str, request: AskToJoin) -> None:
    room, number = decision.room, decision.room.id_of(player)
    if room.group is None:
        raise Refusal.UNKNOWN_ROOM()
    if number is not None and room.people[number].gone == "removed":
        raise Refusal.REMOVED()
    if room.belongs(number):
        return
    if room.settings.locked:
        raise Refusal.ROOM_LOCKED()
    if number is None:
        number = roster.new_id(decision)
        identity.introduce(decision, number, player, request.avatar, program=False)
    decision.change_person(number, gone="asked", unseated_at=decision.now)
    identity.take_chosen_name(decision, number, request.name)
    for oldest in waiting(decision.room)[:-MAX_REQUESTS]:
        decision.change_person(oldest, gone="left")


def answer(decision: Decision, number: PersonId, *, approved: bool) -> None:
    room = decision.room
    if room.group is None or number not in waiting(room):
        raise Refusal.PLAYER_GONE()
    decision.change_person(number, gone=None if approved else "left")
    if approved:
        identity.give_name(decision, number, room.people[number].identity.name)
        decision.add(facts.GroupChanged(membership.with_member(room.group, number, decision.now)))
