"""The messages about classes, in both directions. Each `code` is the room's, as typed or pasted.

A `pupil` is an id that lasts as long as they are in the class, which their seat may not. A request
that would do harm twice takes `once`, which the client makes up: sent again, it counts once.

Every teacher may do what a host or an owner does. `remove` and `remove_member` remove a teacher or
free a pupil's name, and `delete_room` erases the pupils too. A pupil gets `not_host` for the
requests about kept rooms.
"""

from typing import Annotated, Final, TypeAlias

from msgspec import Meta

from ..engine.avatars import Avatar
from ..engine.timing import Millis
from ..engine.types import PersonId
from .base import Answer, Nonce, Query, Shape, Text
from .kept import MyRoom
from .shapes import Face

MAX_LIST_LENGTH: Final = 10_000  # In any script, this fits in one message.

Names: TypeAlias = Annotated[tuple[Text, ...], Meta(max_length=1000)]


class PreviewNames(Query, frozen=True, tag="preview_names"):
    """Read the first names in a pasted list, and store nothing. Answered by `name_list`."""

    text: Annotated[str, Meta(max_length=MAX_LIST_LENGTH)]
    reverse: bool = False
    """Take the other part of each name for the first name."""


class CreateClass(Query, frozen=True, tag="create_class"):
    """Make a class, as its teacher. Answered by `class_page`."""

    title: Text
    names: Names = ()
    """The pupils'. With none, they may add themselves."""
    time_zone: Text = "UTC"
    """An IANA name."""
    name: Text = ""
    """The teacher's, like `avatar`."""
    avatar: Avatar | None = None
    once: Nonce | None = None


class GetClassPage(Query, frozen=True, tag="get_class_page"):
    """As a teacher, or a pupil on a device of their own. Answered by `class_page`."""

    code: Text


class TeacherCommand(Query, frozen=True):
    """For a class's teachers. Answered by `class_page`, unless it says otherwise."""

    code: Text


class ConfigureClass(TeacherCommand, frozen=True, tag="configure_class"):
    """Change what is named."""

    self_add: bool | None = None
    """Whether pupils may add their own names."""
    time_zone: Text | None = None


class AddPupils(TeacherCommand, frozen=True, tag="add_pupils"):
    names: Names
    once: Nonce | None = None


class RenamePupil(TeacherCommand, frozen=True, tag="rename_pupil"):
    """Finished races keep the old name."""

    pupil: Text
    name: Text


class MergePupils(TeacherCommand, frozen=True, tag="merge_pupils"):
    """One child is listed twice. `into` keeps its name and card, and gets all that `pupil` had.

    It must be between races.
    """

    pupil: Text
    into: Text


class RemovePupil(TeacherCommand, frozen=True, tag="remove_pupil"):
    """Erase a pupil, with all of their data."""

    pupil: Text


class GetCards(TeacherCommand, frozen=True, tag="get_cards"):
    """Answered by `cards`."""


class ReplaceCard(TeacherCommand, frozen=True, tag="replace_card"):
    """End a pupil's card and sign out their devices. Answered by `cards`, with the new one."""

    pupil: Text


class StartLesson(TeacherCommand, frozen=True, tag="start_lesson"):
    """Let pupils in. It changes nothing while a lesson is open.

    It must be between races, and those in the room get a `snapshot` with no race.
    """


class EndLesson(TeacherCommand, frozen=True, tag="end_lesson"):
    """End any race and the match, put the pupils out, and forget who tapped which name.

    All but teachers get `ejected`, with the key `lesson_ended`. Safe to repeat.
    """


class FreeName(TeacherCommand, frozen=True, tag="free_name"):
    """Put out the device that uses a name, so that another can tap it.

    It gets `ejected`, with the key `name_freed`.
    """

    pupil: Text


class CorrectTap(TeacherCommand, frozen=True, tag="correct_tap"):
    """Whoever played as `pupil` was `really` another. The two trade taps and a lesson's results."""

    pupil: Text
    really: Text
    once: Nonce | None = None


class GetRoll(Query, frozen=True, tag="get_roll"):
    """As anyone with the code, while a lesson is open. Answered by `roll`."""

    code: Text


class TapName(Query, frozen=True, tag="tap_name"):
    """Have this device `join` as a pupil until the lesson ends. Answered by `roll`."""

    code: Text
    pupil: Text | None
    """Nil gives back the name that it has, as `leave` does."""


class AddOwnName(Query, frozen=True, tag="add_own_name"):
    """Become a new pupil, if the teacher allows it, and tap that name. Answered by `roll`.

    A device that has a name already adds none.
    """

    code: Text
    name: Text


class NameList(Answer, frozen=True, tag="name_list"):
    names: tuple[str, ...]
    reversible: bool
    """Which part of each name is the first name was a guess, which `reverse` turns round."""


class Pupil(Shape, frozen=True):
    id: str
    face: Face
    here: bool
    taken: bool
    """A device is using the name, so no other can tap it."""


class LessonView(Shape, frozen=True):
    started_at: Millis
    ended_at: Millis | None
    """Nil while it is open."""


class ClassPage(Answer, frozen=True, tag="class_page"):
    room: MyRoom
    you: PersonId
    teachers: tuple[Face, ...]
    pupils: tuple[Pupil, ...]
    """By name. A pupil gets only themselves."""
    lesson: LessonView | None
    """The latest."""
    self_add: bool
    time_zone: str
    teacher_code: str | None
    """For teachers. Whoever sends it as the code of a `join` is a teacher too."""
    expires_at: Millis


class Roll(Answer, frozen=True, tag="roll"):
    """The names that a device can tap."""

    title: str
    pupils: tuple[Pupil, ...]
    """By name."""
    yours: str | None
    """The pupil that this device would join as."""
    self_add: bool


class PupilCard(Shape, frozen=True):
    """Either `code` or `secret`, given to `use_link`, makes a new device the pupil's own."""

    pupil: str
    face: Face
    code: str
    secret: str
    """For a link such as `/link#SECRET`."""


class PupilCards(Answer, frozen=True, tag="cards"):
    """By name."""

    cards: tuple[PupilCard, ...]


RollCommand: TypeAlias = TapName | AddOwnName
ClassQuery: TypeAlias = (
    (PreviewNames | CreateClass | GetClassPage | ConfigureClass)
    | (AddPupils | RenamePupil | MergePupils | RemovePupil | GetCards | ReplaceCard)
    | (StartLesson | EndLesson | FreeName | CorrectTap | GetRoll | RollCommand)
)
ClassAnswer: TypeAlias = NameList | ClassPage | Roll | PupilCards
