"""The arguments and the result of `decide`: inputs, their context, and a decision."""

from collections.abc import Callable, Iterable, Mapping, Set
from typing import Final, TypeAlias

from msgspec import Struct, field

from ..engine.avatars import Avatar
from ..engine.modes import Mode
from ..engine.pace import Pace
from ..engine.race import Move, RaceConfig
from ..engine.terms import SeatId
from ..engine.timing import Millis
from ..protocol.requests import Command, Configure
from .apply import apply, apply_all
from .facts import Ended, Fact, Moved
from .state import ConnectionId, Person, Room


class Ghost(Struct, frozen=True):
    """A recorded run, its moves timed from a start at 0."""

    person: Person
    moves: tuple[Move, ...]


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
    paces: dict[Mode, Pace] = field(default_factory=dict)  # From the player's history.


class Depart(Struct, frozen=True):
    seat: SeatId
    connection: ConnectionId


class Act(Struct, frozen=True, gc=False):
    seat: SeatId
    connection: ConnectionId
    command: Command
    received: Millis
    delay: Millis = 0  # One way, as the server measured it.


class Wake(Struct, frozen=True):
    """Time has passed."""


class Forget(Struct, frozen=True):
    player: str


class Merge(Struct, frozen=True):
    """Two players have become one, the target."""

    source: str
    target: str


class Shut(Struct, frozen=True):
    """The operator, or a kept room's owner, closes the room."""

    copied: Room | None = None  # It has been copied to a new code, and must not have changed since.


class Keep(Struct, frozen=True):
    player: str
    title: str


Input: TypeAlias = Arrive | Depart | Act | Wake | Forget | Merge | Shut | Keep


class Context(Struct, gc=False):
    """All that a decision may know beyond the room itself."""

    now: Millis
    seed: str  # Secret. Deals and ids are derived from it.
    round_trips: Mapping[SeatId, Millis]
    nodes: Set[str] | None = None  # The nodes known to be alive, if that is known.
    deadline: Millis | None = None  # From the decision that gave this very room, if there is one.


class TooEarly(Exception):  # noqa: N818 - not an error: the command is held
    """Bring this input again at `until`."""

    def __init__(self, until: Millis) -> None:
        self.until = until


class Decision:
    """The facts decided so far, and the room that they lead to."""

    __slots__ = ("context", "deadline", "ended_room", "facts", "now", "room")

    def __init__(self, room: Room, context: Context) -> None:
        self.room = room
        self.context = context
        self.now = context.now
        self.facts: list[Fact] = []
        self.deadline: Millis | None = None
        self.ended_room: Room | None = None  # The room just as a race ended, to record it from.

    def add(self, fact: Fact) -> None:
        self.room = apply(self.room, fact)
        self.facts.append(fact)
        if type(fact) is Ended:
            self.ended_room = self.room

    def add_moves(self, seat: SeatId, moves: Iterable[Move]) -> None:
        moved = [Moved(seat, move) for move in moves]
        self.room = apply_all(self.room, moved)
        self.facts += moved


Timer: TypeAlias = tuple[Millis, Callable[[Decision], None]]
"""When something is due, and the function that does it."""

AT_ONCE: Final = 0
