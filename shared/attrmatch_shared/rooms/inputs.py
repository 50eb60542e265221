"""The arguments of `decide`: an input, and its context."""

from collections.abc import Mapping, Set
from typing import TypeAlias

from msgspec import Struct, field

from ..engine.avatars import Avatar
from ..engine.modes import Mode
from ..engine.pace import PaceEstimate
from ..engine.race import Move, RaceConfig
from ..engine.timing import Millis
from ..engine.types import PersonId
from ..protocol.classes import CreateClass, RollCommand, TeacherCommand
from ..protocol.kept import AskToJoin, GroupCommand
from ..protocol.requests import Command, Configure
from .state import ConnectionId, Person


class Ghost(Struct, frozen=True):
    """A recorded run, its moves timed from a start at 0."""

    person: Person
    moves: tuple[Move, ...]
    pauses: int = 0


class NewRoom(Struct, frozen=True):
    quick: bool = False
    settings: Configure | None = None  # What the host asked for with `create`.


class NewSolo(Struct, frozen=True):
    config: RaceConfig


class NewChallenge(Struct, frozen=True):
    config: RaceConfig
    challenge: str
    ghosts: tuple[Ghost, ...]


Opening: TypeAlias = NewRoom | NewSolo | NewChallenge


class Arrive(Struct, frozen=True):
    player: str
    connection: ConnectionId
    name: str = ""
    takeover: bool = False
    opening: Opening | None = None  # What to open if the room does not exist.
    avatar: Avatar | None = None
    program: bool = False
    paces: dict[Mode, PaceEstimate] = field(default_factory=dict)  # From the player's history.
    invitation: str = ""
    device: str = ""  # In a class it may have tapped a name. `paces` are then that pupil's.


class Depart(Struct, frozen=True):
    seat: PersonId
    connection: ConnectionId
    heard_at: Millis  # A phone that falls asleep says no goodbye, and is missed only much later.


class Act(Struct, frozen=True, gc=False):
    seat: PersonId
    connection: ConnectionId
    command: Command
    received: Millis
    lag: Millis = 0  # One way, as the server measured it.


class Manage(Struct, frozen=True):
    """A change to the room's group, which needs no seat."""

    player: str
    command: GroupCommand | AskToJoin
    free_code: str = ""  # For a change of code.


class ManageClass(Struct, frozen=True):
    """Making a class or changing it, which needs no seat."""

    player: str
    device: str
    command: CreateClass | TeacherCommand | RollCommand


class Repace(Struct, frozen=True):
    """These players' histories have changed, and give these paces."""

    paces: Mapping[str, dict[Mode, PaceEstimate]]


class Wake(Struct, frozen=True):
    """Time has passed."""


class Hold(Struct, frozen=True):
    """A player who is on another screen is listening for the next race."""

    player: str


class Erase(Struct, frozen=True):
    player: str


class Merge(Struct, frozen=True):
    """Two players have become one, the target."""

    source: str
    target: str


class CloseRoom(Struct, frozen=True):
    """The operator closes the room."""


Input: TypeAlias = (
    Arrive | Depart | Act | Manage | ManageClass | Repace | Wake | Hold | Erase | Merge | CloseRoom
)


class Context(Struct, gc=False):
    """All that a decision may know beyond the room itself."""

    now: Millis
    seed: str  # Secret. Deals and ids are derived from it.
    round_trips: Mapping[PersonId, Millis]
    nodes: Set[str] | None = None  # The nodes known to be alive, if that is known.
    deadline: Millis | None = None  # From the decision that gave this very room, if there is one.
