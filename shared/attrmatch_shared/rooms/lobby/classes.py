"""Decisions about a class and its pupils. None of them needs a seat."""

from collections.abc import Iterator, Sequence
from typing import Final

from msgspec.structs import replace

from ...engine.codes import digest, long_id
from ...engine.types import PersonId
from ...groups.classroom import MAX_PUPILS, Classroom, pupil_id
from ...groups.head_to_head import History
from ...groups.membership import Group, Member, pupils, teachers
from ...protocol import classes as messages
from ...protocol.homework import HomeworkCommand
from ...protocol.requests import Configure
from ...refusals import Refusal
from .. import facts
from ..decision import AT_ONCE, Decision, Timer
from ..inputs import ManageClass
from ..race import lifecycle
from ..state import DEFAULT_SETTINGS, Room
from . import admission, homework, identity, lessons, roster, seating
from .name_list import read_names
from .names import clean_name, clean_title
from .settings import configured

_FOR_BEGINNERS: Final = Configure(
    0, "starter", "same", hints=True, seconds=120, evened=True, rounds=5, names="locked"
)
_ONCES_KEPT: Final = 8


def manage(decision: Decision, request: ManageClass) -> None:
    room, command = decision.room, request.command
    if isinstance(command, messages.CreateClass):
        _create(decision, request.player, command)
    elif isinstance(command, messages.TeacherCommand):
        if not room.is_teacher(room.id_of(request.player)):
            raise Refusal.NOT_TEACHER()
        if isinstance(command, HomeworkCommand):
            homework.manage(decision, command)
        else:
            _as_teacher(decision, command)
    elif room.is_teacher(room.id_of(request.player)):
        raise Refusal.TEACHER_CANNOT_TAP()
    elif isinstance(command, messages.AddOwnName):
        _add_own_name(decision, request.device, command.name)
    else:
        admission.need_lesson(room, decision.now)
        number = None if command.pupil is None else number_of(room, command.pupil)
        lessons.tap(decision, request.device, number)


def _as_teacher(decision: Decision, command: messages.TeacherCommand) -> None:
    room = decision.room
    match command:
        case messages.ConfigureClass():
            if command.self_add is not None:
                decision.change_classroom(self_add=command.self_add)
            if command.time_zone is not None:
                decision.change_classroom(time_zone=command.time_zone)
        case messages.AddPupils() if _is_new(decision, command.once):
            _add(decision, command.names)
        case messages.RenamePupil():
            identity.give_name(decision, number_of(room, command.pupil), _name(command.name))
        case messages.MergePupils():  # The players are merged, and the room follows.
            _two(room, command.pupil, command.into)
            lifecycle.need_no_race(room)
        case messages.RemovePupil():
            number = number_of(room, command.pupil)
            decision.leaver = room.people[number].player
            seating.erase(decision, number)
        case messages.ReplaceCard():
            _replace_card(decision, number_of(room, command.pupil))
        case messages.StartLesson():
            lessons.start(decision)
        case messages.EndLesson():
            lessons.end(decision)
        case messages.FreeName():
            seating.step_out(decision, number_of(room, command.pupil))
        case messages.CorrectTap() if _is_new(decision, command.once):
            lessons.trade_places(decision, *_two(room, command.pupil, command.really))


def number_of(room: Room, pupil: str) -> PersonId:
    for number in pupils(room.group) if room.group else ():
        if pupil_id(room.people[number].player) == pupil:
            return number
    raise Refusal.UNKNOWN_PUPIL()


def _two(room: Room, one: str, other: str) -> tuple[PersonId, PersonId]:
    if one == other:
        raise Refusal.SAME_PUPIL()
    return number_of(room, one), number_of(room, other)


def _name(typed: str) -> str:
    if not (name := clean_name(typed)):
        raise Refusal.NAME_MISSING()
    return name


def _is_new(decision: Decision, once: str | None) -> bool:
    if (classroom := decision.room.classroom) and once:
        if once in classroom.done:
            return False
        decision.change_classroom(done=(*classroom.done, once)[-_ONCES_KEPT:])
    return True


def _create(decision: Decision, player: str, request: messages.CreateClass) -> None:
    if decision.room.phase == "open":
        raise Refusal.ROOM_CODE_TAKEN()
    if not (title := clean_title(request.title)):
        raise Refusal.TITLE_MISSING()
    decision.add(facts.Opened(decision.now, "hosted", configured(DEFAULT_SETTINGS, _FOR_BEGINNERS)))
    code, seed = decision.room.id, decision.context.seed
    id_, invitation = (long_id(kind, seed, code) for kind in ("kept", "invitation"))
    classroom = Classroom(request.time_zone, self_add=not request.names)
    teacher = decision.room.last_seat + 1
    group = Group(id_, code, invitation, title, teacher, {}, History(), classroom=classroom)
    decision.add(facts.GroupChanged(group))
    admission.add_teacher(decision, player, request.name, request.avatar)
    decision.add(facts.HostChanged(teacher))
    _is_new(decision, request.once)
    _add(decision, request.names)


def _add(decision: Decision, typed: Sequence[str]) -> list[PersonId]:
    """Each is a new player, with no device. Returns their numbers."""
    group, seed = decision.room.group, decision.context.seed
    assert group is not None
    if len(pupils(group)) + len(typed) > MAX_PUPILS:
        raise Refusal.TOO_MANY_PUPILS(most=MAX_PUPILS)
    numbers = [roster.new_id(decision) for _ in typed]
    players = {n: f"{digest('pupil', seed, group.id, n):064x}"[:32] for n in numbers}
    identity.introduce_named(decision, players, list(map(_name, typed)))
    new = {n: Member(decision.now, "pupil", long_id("card", seed, p)) for n, p in players.items()}
    _change_members(decision, new)
    return numbers


def _add_own_name(decision: Decision, device: str, typed: str) -> None:
    room = decision.room
    admission.need_lesson(room, decision.now)
    if not (room.classroom and room.classroom.self_add):
        raise Refusal.SELF_ADD_OFF()
    if room.tapped_by(device):  # It is being sent again.
        return
    name = next(iter(read_names(typed).names), "")
    if identity.is_barred(room, name):
        raise Refusal.NAME_WAS_RESET()
    lessons.tap(decision, device, *_add(decision, [name]))


def _replace_card(decision: Decision, number: PersonId) -> None:
    assert decision.room.group is not None
    old = decision.room.group.members[number]
    card = long_id("card", decision.context.seed, old.card)
    _change_members(decision, {number: replace(old, card=card)})


def _change_members(decision: Decision, changed: dict[PersonId, Member]) -> None:
    if group := decision.room.group:
        decision.add(facts.GroupChanged(replace(group, members=group.members | changed)))


def timers(room: Room) -> Iterator[Timer]:
    """A class is hosted by whichever teacher is there, and goes with the last of them."""
    if room.group is None or room.classroom is None:
        return
    if not (staff := teachers(room.group)):
        yield AT_ONCE, lifecycle.close_room
        return
    host = min(staff, key=lambda n: (not room.connection_of(n), n != room.host, n))
    if host != room.host:
        yield AT_ONCE, lambda decision: decision.add(facts.HostChanged(host))
    if room.lesson:
        yield admission.lesson_ends_at(room, room.lesson), lessons.end
