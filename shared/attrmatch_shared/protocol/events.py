"""Messages from the server to a client."""

from typing import Literal, Self, TypeAlias

from msgspec import field

from ..engine.cards import Feature
from ..engine.misses import FeatureMisses
from ..engine.rules import Rules
from ..engine.table import Trio
from ..engine.timing import Millis
from ..engine.types import Outcome, PersonId, Reaction
from ..refusals import ErrorCode, Refused, Value
from .base import Answer, Event
from .classes import ClassAnswer
from .devices import DeviceAnswer
from .homework import HomeworkAnswer
from .kept import GroupAnswer
from .progress import Progress
from .reports import ReportAnswer
from .shapes import (
    Best,
    BoardView,
    Company,
    Listing,
    MatchView,
    NameKey,
    Pace,
    Placing,
    RaceView,
    RoomView,
    Round,
    RunView,
    SeatView,
    TableReview,
    TeamScore,
    TimedBest,
    Track,
)
from .solo import SoloAnswer

Ejection: TypeAlias = Literal["replaced", "removed", "closed", "broken"]


class Welcome(Event, frozen=True, tag="welcome"):
    """The answer to `hello`."""

    protocol: int
    token: str
    """The player's secret. Keep it, and send it in every later `hello`."""
    now: Millis
    today: str
    """The date of the daily puzzle."""
    build: str
    """Names the browser client that this server ships."""
    public_url: str | None
    """Where invites should point, if the operator or `--lan` named a place."""
    local_only: bool
    """The server has no public address, so invites work on its machine alone."""
    next_day_at: Millis | None = None
    """When the next daily puzzle comes out."""


class Erased(Event, frozen=True, tag="erased"):
    """This token's player was erased. Drop what you kept of them, then reconnect with `at`.

    No more requests are carried out, and close code 4000 follows. Drop unanswered requests too.
    """

    at: Millis


class Pong(Event, frozen=True, tag="pong"):
    """The answer to `ping`."""

    sent: int
    now: Millis


class Health(Event, frozen=True, tag="health"):
    """The server lost or regained its store. Commands wait, unanswered, while it is lost."""

    ok: bool


class Network(Event, frozen=True, tag="network"):
    """From a server on a local network, after `welcome` and at each change."""

    public_url: str | None
    """It replaces that of `welcome`. Nil while the machine is on no network."""
    reached: bool
    """Another device has connected since the machine got that address."""


class Snapshot(Event, frozen=True, tag="snapshot"):
    """A room as it stands, replacing all that was known. Its boards follow."""

    room: RoomView
    seats: tuple[SeatView, ...]
    race: RaceView | None
    runs: tuple[RunView, ...]
    match: MatchView | None = None
    """In a hosted room."""
    teams: tuple[TeamScore, ...] = ()


class Update(Event, frozen=True, tag="update"):
    """What changed. Each part replaces its earlier self; seats and runs are matched by `seat`."""

    room: RoomView | None = None
    seats: tuple[SeatView, ...] = ()
    gone: tuple[PersonId, ...] = ()
    race: RaceView | None = None
    runs: tuple[RunView, ...] = ()
    match: MatchView | None = None
    teams: tuple[TeamScore, ...] = ()
    hidden: tuple[PersonId, ...] = ()
    """Runs to forget: in a private room, those that have dropped out of the lead."""


class Board(Event, frozen=True, tag="board"):
    """A table as it now stands: the receiver's own, or one named by `showing`."""

    board: BoardView


class Showing(Event, frozen=True, tag="showing"):
    """Whose tables, other than its own, this client is sent from now on. None after a snapshot."""

    seats: tuple[PersonId, ...]
    withheld: bool = False
    """This client would be sent tables, but its player is still racing on another socket."""


class Reacted(Event, frozen=True, tag="reacted"):
    """Someone cheered."""

    seat: PersonId | None
    """Nil for a spectator."""
    reaction: Reaction


class Ejected(Event, frozen=True, tag="ejected"):
    """This client is no longer in the room, and should not go back by itself."""

    why: Ejection
    """`replaced` by another tab, `removed`, or the room is `closed` or `broken`."""
    reason: str
    """As in `error`, like `key` and `values`."""
    key: str
    values: dict[str, Value] = field(default_factory=dict)

    @classmethod
    def of(cls, why: Ejection, refusal: Refused) -> Self:
        return cls(why, refusal.reason, refusal.key, refusal.values)


class Error(Event, frozen=True, tag="error"):
    """A message was refused, and changed nothing."""

    seq: int | None
    """Nil if the message had none that could be read."""
    code: ErrorCode
    reason: str
    """An English sentence fit to show to a player."""
    key: str
    """Names that sentence, for a client that translates it."""
    values: dict[str, Value] = field(default_factory=dict)
    """What fills the sentence's placeholders."""

    @classmethod
    def of(cls, seq: int | None, refusal: Refused) -> Self:
        return cls(seq, refusal.code, refusal.reason, refusal.key, refusal.values)


class Entered(Answer, frozen=True, tag="entered"):
    """This client is in a room. The snapshot and boards came just before."""

    code: str
    seat: PersonId | None
    """Nil for a spectator."""
    last_seq: int
    """The seat's highest `seq` so far. New commands must count on from above it."""


class Done(Answer, frozen=True, tag="done"):
    """A command is stored. What it changed for the sender came just before."""

    outcome: Outcome
    """`hint` gets `lit`, `on_track`, `wrong_picks` or `nothing_new`. The other verdicts are for
    `claim`, and `select` can get `set`, `beaten` or `shared`."""
    by: PersonId | None = None
    """With `beaten` or `shared`: who took the cards."""


class Destination(Answer, frozen=True, tag="destination"):
    """Where a code or link leads."""

    path: str | None
    """One of the browser's addresses, with any secret after a `#`. Nil if the text has none."""


class Rooms(Answer, frozen=True, tag="rooms"):
    """Up to 50 public rooms, open ones first."""

    rooms: tuple[Listing, ...]


class FoundRoom(Answer, frozen=True, tag="found_room"):
    """A room to go back to."""

    code: str | None
    """As it is now. Nil if the room is over, or this player has left it."""
    waits: Literal["seat", "race"] | None
    """`seat` while this player's is held and empty, and `race` once a race has begun with it."""


class Replay(Answer, frozen=True, tag="replay"):
    """A finished race or round, with its review."""

    race: RaceView
    seats: tuple[SeatView, ...]
    runs: tuple[RunView, ...]
    """In order of place."""
    tracks: tuple[Track, ...]
    tables: tuple[TableReview, ...]
    """Table by table, in a format where all met the same ones."""
    you: PersonId | None
    round: Round | None
    """The reader's own result, if they took part."""
    can_challenge: bool
    misses: tuple[Trio, ...] = ()
    """On a shared table: everyone's first 1,000 misses, in order."""
    teams: tuple[TeamScore, ...] = ()
    seen_before: bool = False
    """The reader took part, and had seen the deal before that."""
    paused: tuple[PersonId, ...] = ()
    """Those whose clock was stopped on the way."""


class SetsTaken(Answer, frozen=True, tag="sets_taken"):
    """The sets taken so far from the reader's table."""

    sets: tuple[Trio, ...]
    """In order. `seat` is 0 where that racer's run is private."""


class Challenge(Answer, frozen=True, tag="challenge"):
    """A challenge, and one page of its ranking."""

    id: str
    by: str
    """The sender's name."""
    rules: Rules
    total: int
    ranking: tuple[Placing, ...]
    yours: Placing | None
    would_rank: bool
    """False once the reader has seen this deal, unless that was in the `resumable` attempt."""
    deal: str | None
    """Withheld until the reader has played the challenge."""
    from_first_tap: bool = False
    """From a solo round: there is no countdown, and the cards lie face down until `begin`."""
    resumable: bool = False
    """The attempt that the request named as `round` is still going."""
    sent_by_you: bool = False
    by_key: NameKey | None = None


class Stats(Answer, frozen=True, tag="stats"):
    """A player's totals."""

    rounds: int
    races: int
    """Rounds that had rivals, less attempts at challenges that did not rank."""
    wins: int
    """An attempt at a challenge is one while it leads its ranking."""
    bests: tuple[Best, ...]
    today: str
    streak: int
    """Daily puzzles opened on their own day and solved, in a row up to today or yesterday."""
    days: tuple[str, ...]
    """The last 400 daily puzzles solved, newest first."""
    recent: tuple[Round, ...]
    """The last 100 rounds, newest first, for a trend."""
    paces: tuple[Pace, ...]
    """Over those same rounds."""
    late: tuple[str, ...] = ()
    """Those of `days` that were not opened on their own day, and so add nothing to a streak."""
    timed_bests: tuple[TimedBest, ...] = ()
    next_day_at: Millis | None = None
    """When the next daily puzzle comes out."""
    misses: tuple[FeatureMisses, ...] = ()
    """Over the rounds of `recent`."""
    weakness: Feature | None = None
    """The feature behind clearly more of those than chance would give."""


class History(Answer, frozen=True, tag="history"):
    """One page of a player's rounds, newest first."""

    total: int
    rounds: tuple[Round, ...]
    company: tuple[Company, ...] = ()
    """For those of `rounds` that had any, if it was asked for."""


class Data(Answer, frozen=True, tag="data"):
    """One page of a player's data. The pages' `text`, joined, is a JSON Lines file."""

    text: str
    next: int | None
    """The offset of the next page, or nil after the last."""


ServerMessage: TypeAlias = (
    (Welcome | Erased | Pong | Health | Network | Error)
    | (Snapshot | Update | Board | Showing | Reacted | Ejected)
    | (Entered | Done | Destination | Rooms | FoundRoom | Replay | SetsTaken)
    | (Challenge | Stats | History | Data)
    | (ReportAnswer | Progress | GroupAnswer | ClassAnswer | DeviceAnswer)
    | (HomeworkAnswer | SoloAnswer)
)
