"""Facts: the things that can happen in a room. A room's log is a list of them.

They are stored as arrays, so a fact's fields are fixed. New data needs a new fact, or a new field
in a type that a fact contains, such as `RaceConfig`.
"""

from typing import TypeAlias

from ..engine.hints import Clue
from ..engine.modes import Mode
from ..engine.pace import Pace
from ..engine.race import Bid, Move, RaceConfig
from ..engine.rules import Terms
from ..engine.stored import Stored
from ..engine.terms import BotLevel, EndReason, RoomKind, SeatId, SeatKind
from ..engine.timing import Millis
from .state import Assignment, ConnectionId, Kept, Ledger, Match, Person, Receipt, Settings


class _Fact(Stored, frozen=True, array_like=True):
    pass


class Opened(_Fact, frozen=True, tag="opened"):
    at: Millis
    kind: RoomKind
    settings: Settings
    starts_by: Millis | None = None
    challenge: str | None = None


class Configured(_Fact, frozen=True, tag="configured"):
    settings: Settings


class HostChanged(_Fact, frozen=True, tag="host_changed"):
    """This seat is the host and owns the room."""

    seat: SeatId


class StoodIn(_Fact, frozen=True, tag="stood_in"):
    """This seat is the host until the owner is back."""

    seat: SeatId


class Titled(_Fact, frozen=True, tag="titled"):
    """The room is kept. A title must be erasable, so a checkpoint is stored in place of this."""

    kept: Kept


class Closed(_Fact, frozen=True, tag="closed"):
    pass


class Seated(_Fact, frozen=True, tag="seated"):
    seat: SeatId
    kind: SeatKind = "human"
    level: BotLevel | None = None


class Named(_Fact, frozen=True, tag="named"):
    """Passed between nodes, but never logged: the store keeps `person` in the room's roster."""

    seat: SeatId
    person: Person | None


class Connected(_Fact, frozen=True, tag="connected"):
    seat: SeatId
    at: Millis
    connection: ConnectionId


class Disconnected(_Fact, frozen=True, tag="disconnected"):
    seat: SeatId
    at: Millis


class Left(_Fact, frozen=True, tag="left"):
    seat: SeatId
    at: Millis
    removed: bool = False


class Readmitted(_Fact, frozen=True, tag="readmitted"):
    """A removed person has their seat again, and is away until they come back to it."""

    seat: SeatId
    at: Millis


class Released(_Fact, frozen=True, tag="released"):
    """The seat is forgotten."""

    seat: SeatId


class Intended(_Fact, frozen=True, tag="intended"):
    seat: SeatId
    racing: bool
    ready: bool


class Paced(_Fact, frozen=True, tag="paced"):
    """All that is now known of these seats' paces."""

    paces: dict[SeatId, dict[Mode, Pace]]


class SetByHand(_Fact, frozen=True, tag="set_by_hand"):
    seat: SeatId
    assignment: Assignment


class Assigned(_Fact, frozen=True, tag="assigned"):
    """These seats have a new part in the next race."""

    assignments: dict[SeatId, Assignment]


class Answered(_Fact, frozen=True, tag="answered"):
    seat: SeatId
    receipt: Receipt


class Started(_Fact, frozen=True, tag="started"):
    config: RaceConfig
    seats: tuple[SeatId, ...]
    starts_at: Millis | None


class Entered(_Fact, frozen=True, tag="entered"):
    """A seat joins the race that has started, or gets its own terms before its first move."""

    seat: SeatId
    terms: Terms


class Dealt(_Fact, frozen=True, tag="dealt"):
    """The opening cards may now be sent."""


class Began(_Fact, frozen=True, tag="began"):
    at: Millis


class Moved(_Fact, frozen=True, tag="moved"):
    seat: SeatId
    move: Move


class Clued(_Fact, frozen=True, tag="clued"):
    seat: SeatId
    clue: Clue | None


class Scripted(_Fact, frozen=True, tag="scripted"):
    seat: SeatId
    moves: tuple[Move, ...]


class Abridged(_Fact, frozen=True, tag="abridged"):
    """A ghost's script leaves out this many misses and hints, which count all the same."""

    seat: SeatId
    misses: int
    hints: int


class Picked(_Fact, frozen=True, tag="picked"):
    """Spectators may see one more card of a bot's next claim."""

    seat: SeatId


class Contested(_Fact, frozen=True, tag="contested"):
    """The bids that are now waiting, earliest tap first."""

    bids: tuple[Bid, ...]


class Placed(_Fact, frozen=True, tag="placed"):
    seat: SeatId
    place: int


class Disqualified(_Fact, frozen=True, tag="disqualified"):
    """The host removed this racer, who ranks last whatever they had done."""

    seat: SeatId


class Ended(_Fact, frozen=True, tag="ended"):
    """With no places, the race was called off before its start and does not count."""

    at: Millis
    reason: EndReason
    places: dict[SeatId, int]


class Scored(_Fact, frozen=True, tag="scored"):
    """The match as it now stands."""

    match: Match
    ledger: Ledger


class ScoreReset(_Fact, frozen=True, tag="score_reset"):
    """A new match begins."""


Fact: TypeAlias = (
    (Opened | Configured | HostChanged | Closed)
    | (Seated | Named | Connected | Disconnected | Left | Released | Intended | Answered)
    | (Started | Dealt | Began | Moved | Clued | Scripted | Contested | Placed | Ended)
    | (Entered | Abridged | Picked | StoodIn | Disqualified)
    | (Readmitted | Paced | SetByHand | Assigned | Scored | ScoreReset | Titled)
)
