"""What makes a group a class: its lessons, homework and cards. These are a stored format."""

from datetime import date
from typing import Final

from msgspec import field

from ..engine import codes
from ..engine.stored import Stored
from ..engine.tasks import Task
from ..engine.timing import Millis
from ..engine.types import PersonId

MAX_PUPILS: Final = 200
MAX_TEACHERS: Final = 10
MAX_ASSIGNMENTS: Final = 200
RACES_KEPT: Final = 100  # Of a lesson.


class Lesson(Stored, frozen=True):
    number: int
    started_at: Millis
    ended_at: Millis | None = None
    # Who each device plays as. A device is its `tap_key`, which outside this lesson is nobody's.
    taps: dict[str, PersonId] = field(default_factory=dict)
    races: tuple[str, ...] = ()  # Their ids, so that a wrong tap's results can be moved.

    def tap_key(self, device: str) -> str:
        return codes.long_id("tap", self.started_at, device)


class Assignment(Stored, frozen=True):
    id: int  # Counts up within a class, and is never used twice.
    task: Task
    due: date
    chosen: bool = False  # It is only for the members who list it.
    set_at: Millis = 0


class Classroom(Stored, frozen=True):
    time_zone: str
    self_add: bool  # Pupils may add their own names during a lesson.
    lesson: Lesson | None = None  # The latest.
    done: tuple[str, ...] = ()  # The `once` of the latest requests that had one.
    homework: tuple[Assignment, ...] = ()
    last_homework: int = 0
    homework_at: Millis = 0  # When a teacher last changed it.


def pupil_id(player: str) -> str:
    """What messages call a pupil. It does not give their player away."""
    return codes.long_id("pupil", player)


def card_codes(card: str) -> tuple[str, str]:
    """A card's short code, and the secret of its QR code."""
    short, long = codes.CARD_CODE_LENGTH, codes.CARD_SECRET_LENGTH
    return (
        codes.new_link_code(codes.digest("card code", card), short),
        codes.new_link_code(codes.digest("card secret", card), long),
    )
