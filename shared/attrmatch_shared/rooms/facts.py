"""Facts: the things that can happen in a room. A room's log is a list of them.

They are stored as arrays, so a fact's fields are fixed. New data needs a new fact, or a new field
in a type that a fact contains, such as `RaceConfig`.
"""

from typing import TypeAlias

from ..engine.hints import Clue
from ..engine.modes import Mode
from ..engine.pace import PaceEstimate
from ..engine.race import Bid, Hand, Move, RaceConfig, Run
from ..engine.stored import Stored
from ..engine.timing import Millis
from ..engine.types import EndReason, PersonId, RoomKind
from ..groups.head_to_head import History
from ..groups.membership import Group
from .state import Assignment, ConnectionId, Match, Person, PublicScore, Receipt, Settings


class _Fact(Stored, frozen=True, array_like=True):
    pass


class Unlogged(_Fact, frozen=True):
    """Passed between nodes, but stored in a record beside the log, where it can be erased."""


class PeopleChanged(Unlogged, frozen=True, tag="people_changed"):
    people: dict[PersonId, Person]


class GroupChanged(Unlogged, frozen=True, tag="group_changed"):
    group: Group


class Opened(_Fact, frozen=True, tag="opened"):
    at: Millis
    kind: RoomKind
    settings: Settings
    starts_by: Millis | None = None
    challenge: str | None = None


class Configured(_Fact, frozen=True, tag="configured"):
    settings: Settings


class HostChanged(_Fact, frozen=True, tag="host_changed"):
    """This person is the host and owns the room."""

    seat: PersonId


class StoodIn(_Fact, frozen=True, tag="stood_in"):
    """This person is the host until the owner is back."""

    seat: PersonId


class Closed(_Fact, frozen=True, tag="closed"):
    pass


class Numbered(_Fact, frozen=True, tag="numbered"):
    """A newcomer has this id."""

    number: PersonId


class Seated(_Fact, frozen=True, tag="seated"):
    seat: PersonId


class Connected(_Fact, frozen=True, tag="connected"):
    seat: PersonId
    at: Millis
    connection: ConnectionId


class Disconnected(_Fact, frozen=True, tag="disconnected"):
    seat: PersonId
    at: Millis


class Unseated(_Fact, frozen=True, tag="unseated"):
    seat: PersonId


class Forgotten(_Fact, frozen=True, tag="forgotten"):
    """If these people come back, they are newcomers."""

    people: frozenset[PersonId]


class Readied(_Fact, frozen=True, tag="readied"):
    seat: PersonId
    ready: bool


class Paced(_Fact, frozen=True, tag="paced"):
    """All that is now known of these seats' paces."""

    paces: dict[PersonId, dict[Mode, PaceEstimate]]


class Assigned(_Fact, frozen=True, tag="assigned"):
    """These seats have a new part in the next race."""

    assignments: dict[PersonId, Assignment]


class Answered(_Fact, frozen=True, tag="answered"):
    seat: PersonId
    receipt: Receipt


class Started(_Fact, frozen=True, tag="started"):
    config: RaceConfig
    runs: tuple[Run, ...]
    starts_at: Millis | None


class Entered(_Fact, frozen=True, tag="entered"):
    """Someone joins the race that has started."""

    run: Run


class Dealt(_Fact, frozen=True, tag="dealt"):
    """The opening cards may now be sent."""


class Attended(_Fact, frozen=True, tag="attended"):
    """Whether this racer has had the cards before them."""

    seat: PersonId
    attended: bool


class Began(_Fact, frozen=True, tag="began"):
    at: Millis


class Moved(_Fact, frozen=True, tag="moved"):
    seat: PersonId
    move: Move


class Clued(_Fact, frozen=True, tag="clued"):
    seat: PersonId
    clue: Clue | None


class Scripted(_Fact, frozen=True, tag="scripted"):
    seat: PersonId
    moves: tuple[Move, ...]


class TriesOmitted(_Fact, frozen=True, tag="abridged"):
    """A ghost's script leaves out this many misses and hints, which count all the same."""

    seat: PersonId
    misses: int
    hints: int


class Picked(_Fact, frozen=True, tag="picked"):
    """Spectators may see one more card of a bot's next claim."""

    seat: PersonId


class Contested(_Fact, frozen=True, tag="contested"):
    """The bids that are now waiting, earliest tap first."""

    bids: tuple[Bid, ...]


class Handed(_Fact, frozen=True, tag="handed"):
    """These partners' hands, as they now are."""

    hands: dict[PersonId, Hand]


class Placed(_Fact, frozen=True, tag="placed"):
    seat: PersonId
    place: int


class Disqualified(_Fact, frozen=True, tag="disqualified"):
    """The host removed this racer, who ranks last whatever they had done."""

    seat: PersonId


class Ended(_Fact, frozen=True, tag="ended"):
    """With no places, the race was called off and does not count."""

    at: Millis
    reason: EndReason
    places: dict[PersonId, int]


class ScoreWithheld(_Fact, frozen=True, tag="score_withheld"):
    public_score: PublicScore | None


class Scored(_Fact, frozen=True, tag="scored"):
    """The match as it now stands."""

    match: Match


class EarlyHistoryChanged(_Fact, frozen=True, tag="early_history_changed"):
    history: History


class ScoreReset(_Fact, frozen=True, tag="score_reset"):
    """A new match begins."""


class RaceCleared(_Fact, frozen=True, tag="race_cleared"):
    """The last race, which is over, is no longer shown."""


Fact: TypeAlias = (
    (Opened | Configured | HostChanged | StoodIn | Closed | PeopleChanged | GroupChanged)
    | (Seated | Connected | Disconnected | Unseated | Forgotten | Readied | Paced | Assigned)
    | (Started | Entered | Dealt | Attended | Began | Moved | Answered | Clued | Contested)
    | (Scripted | TriesOmitted | Picked | Handed | Placed | Disqualified | Ended)
    | (Numbered | ScoreWithheld | Scored | EarlyHistoryChanged | ScoreReset | RaceCleared)
)
