"""What the shell can bring to a room, and the draft on which a decision is worked out."""

from collections.abc import Mapping, Set
from typing import TypeAlias

from msgspec import Struct

from ..engine.race import Fixture, Move
from ..engine.terms import SeatId
from ..engine.timing import Millis
from ..protocol.requests import Command
from .apply import apply
from .facts import Ended, Fact
from .state import Link, Person, Room


class Ghost(Struct, frozen=True):
    """A recorded run, its moves timed from a start at 0."""

    person: Person
    moves: tuple[Move, ...]


class NewRoom(Struct, frozen=True):
    quick: bool = False


class NewSolo(Struct, frozen=True):
    fixture: Fixture


class NewChallenge(Struct, frozen=True):
    fixture: Fixture
    challenge: str
    ghosts: tuple[Ghost, ...]


Opening: TypeAlias = NewRoom | NewSolo | NewChallenge


class Arrive(Struct, frozen=True):
    player: str
    link: Link
    name: str = ""
    takeover: bool = False
    opening: Opening | None = None  # What to open if the room does not exist.


class Depart(Struct, frozen=True):
    seat: SeatId
    link: Link


class Act(Struct, frozen=True, gc=False):
    seat: SeatId
    link: Link
    command: Command
    received: Millis
    delay: Millis = 0  # One way, as the server measured it.


class Wake(Struct, frozen=True):
    """Time has passed."""


class Forget(Struct, frozen=True):
    player: str


class Shut(Struct, frozen=True):
    """The operator closes the room."""


Input: TypeAlias = Arrive | Depart | Act | Wake | Forget | Shut


class Moment(Struct, gc=False):
    """All that a decision may know beyond the room itself."""

    now: Millis
    seed: str  # Secret. Deals and ids are derived from it.
    round_trips: Mapping[SeatId, Millis]
    nodes: Set[str] | None = None  # The nodes known to be alive, if that is known.


class TooEarly(Exception):  # noqa: N818 - not an error: the command is held
    """Bring this input again at `until`."""

    def __init__(self, until: Millis) -> None:
        self.until = until


class Draft:
    """The facts decided so far, and the room that they lead to."""

    __slots__ = ("deadline", "facts", "finale", "moment", "now", "room")

    def __init__(self, room: Room, moment: Moment) -> None:
        self.room = room
        self.moment = moment
        self.now = moment.now
        self.facts: list[Fact] = []
        self.deadline: Millis | None = None
        self.finale: Room | None = None  # The room just as a race ended, to record it from.

    def add(self, fact: Fact) -> None:
        self.room = apply(self.room, fact)
        self.facts.append(fact)
        if type(fact) is Ended:
            self.finale = self.room
