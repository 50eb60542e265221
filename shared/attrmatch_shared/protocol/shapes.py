"""The parts that the server's messages are made of. Times are server milliseconds."""

from typing import Literal, TypeAlias

from ..engine.avatars import Avatar
from ..engine.cards import Cards
from ..engine.modes import Mode
from ..engine.rules import USUAL_TERMS, Rules, Terms
from ..engine.stored import Stored
from ..engine.table import FaceDown, Trio
from ..engine.terms import EndReason, Naming, RoomKind, RunStatus, SeatId, SeatKind, Sight
from ..engine.timing import Millis
from .base import Shape

SittingOut: TypeAlias = Literal["benched", "knocked_out", "late"]


class Removed(Shape, frozen=True):
    """Someone whom the host removed, and can readmit."""

    seat: SeatId
    name: str
    """The generated one."""
    avatar: Avatar


class RoomView(Shape, frozen=True):
    """A room and its settings."""

    code: str
    kind: RoomKind
    """Only a `hosted` room has a host and rematches. The others hold one race."""
    host: SeatId | None
    rules: Rules
    """For the next race."""
    known_deal: bool
    """The host entered a deal code for the next race."""
    spectators: Sight
    locked: bool
    hide_code: bool
    public: bool
    watching: int
    starts_by: Millis | None
    """When a quick race fills up with bots and starts its countdown."""
    challenge: str | None
    owner: SeatId | None = None
    """Whose room it is. A `host` who is someone else stands in until the owner is back."""
    generated_names: bool = False
    """Typed names are not shown, by the host's choice or because the room was ever listed."""
    races: int = 0
    """How many races the series score is from."""
    cutoff: bool = True
    """False lets everyone finish."""
    delay: int = 0
    """How many seconds late spectators see a race."""
    rounds: int | Literal["knockout"] = 0
    """How many races make a match; 0 is open-ended."""
    teams: int = 0
    names: Naming = "typed"
    removed: tuple[Removed, ...] = ()
    kept: str | None = None
    """If the room is kept: its id, which stays the same when its code changes."""
    title: str = ""


class SeatView(Shape, frozen=True):
    """Someone in a room."""

    seat: SeatId
    name: str
    kind: SeatKind
    level: Literal["easy", "medium", "hard"] | None
    """A bot with none is matched to a person's pace."""
    presence: Literal["here", "away", "left"]
    """A seat that left stays listed for as long as its run or its standing is."""
    racing: bool
    """False for someone who will only watch the next race."""
    ready: bool
    wins: int
    points: int
    """The series score: one point for each rival beaten."""
    round_trip: Millis | None
    """As the server measured it."""
    avatar: Avatar | None = None
    program: bool = False
    """A `human` seat whose client said that it is a bot."""
    terms: Terms = USUAL_TERMS
    """For the next race: the target, the team, and hints of this racer's own."""
    by_hand: tuple[Literal["target", "team"], ...] = ()
    """Which of those the host has set."""
    sits_out: SittingOut | None = None
    """Why this seat is not `racing`, if that is not its own choice."""


class Standing(Stored, frozen=True):
    """A racer's place in a match."""

    seat: SeatId
    place: int
    was: int | None
    """The place before the last round."""
    points: int
    gained: int
    """In the last round."""
    out_in: int | None
    """The round of a knockout in which this racer went out."""


class TeamStanding(Stored, frozen=True):
    """A team's place in a match."""

    team: int
    place: int
    was: int | None
    points: int
    """In tenths. Each round adds the mean of its racers' points."""
    gained: int


class Award(Stored, frozen=True):
    """Something that one racer did best in a match."""

    kind: Literal["fastest_find", "most_improved", "steadiest", "climber"]
    seat: SeatId
    figures: tuple[int, ...]
    """By kind: the time; the time a set in the first round and in the last; sets and misses; the
    lowest place held and the final one."""


class MatchView(Shape, frozen=True):
    """A hosted room's present match. Once it is `over`, the next `start` begins a new one."""

    id: str | None
    """Of its report, once a round has counted."""
    played: int
    """The rounds that have counted."""
    over: bool
    standings: tuple[Standing, ...]
    """In order of place."""
    teams: tuple[TeamStanding, ...]
    awards: tuple[Award, ...]
    """Given once it is over."""
    fresh: bool = False
    """The score was reset after the last race, which is no part of this match."""


class RaceView(Shape, frozen=True):
    """A room's present or last race. A new `number` voids all runs and boards."""

    number: int
    rules: Rules
    phase: Literal["waiting", "countdown", "running", "over"]
    """`waiting` lasts until `begin`. `running` brings the boards 500 ms early."""
    starts_at: Millis | None
    """When the cards turn up and the clock starts."""
    cutoff_at: Millis | None
    """When time runs out for those behind the winner."""
    ended_at: Millis | None
    end_reason: EndReason | None
    known_deal: bool
    deal: str | None
    """Withheld until a race is over, but not in solo play."""
    day: str | None
    """The date, if this is a daily puzzle."""
    replay: str | None
    """Given once the race is over."""
    called_off: bool = False
    """It ended before its start. Nobody has a place, and it counts for nothing."""
    ends_at: Millis | None = None
    """When a race against the clock ends."""
    lopsided: bool = False
    """It is over, was far from close, and could be evened out."""
    round: int = 0
    """Its number in its match, in a hosted room."""
    late_by: Millis = 0
    """How late this viewer is sent the race. Its times stay true, so set the clock back."""


class RunView(Shape, frozen=True):
    """One racer's progress."""

    seat: SeatId
    status: RunStatus
    """Still `racing` once the race is over means short of the finish line."""
    sets: int
    misses: int
    hints: int
    progress: int
    """Thousandths of the way to the finish line. Against the clock it can pass 1000: it is the
    share of one's target, or with none, of a set every 4 s."""
    times: tuple[Millis, ...]
    """When each set was taken, counted from the start."""
    time: Millis | None
    """The finishing time, with lag credit."""
    place: int | None
    """Given once nothing can change it."""
    standing: tuple[int, ...] = ()
    """A sort key: the lower is ahead. Its parts mean nothing else."""
    scores: tuple[int, ...] = ()
    """After each set in `times`. The first to the highest score leads."""
    gave_up_at: Millis | None = None
    """The moment, on the server's clock."""
    removed: bool = False
    """The host removed this racer during the race, so they rank last."""
    terms: Terms = USUAL_TERMS


class BoardView(Shape, frozen=True):
    """One seat's table."""

    seat: SeatId
    cards: Cards
    """In slot order, those still face down included."""
    face_down: tuple[FaceDown, ...]
    """Cards dealt lately. Those whose `until` has passed are face up."""
    deck: int
    """Cards not yet dealt from the present deck."""
    step: int
    """Sets taken from this table so far, by anyone."""
    found: tuple[Cards, ...]
    """In Puzzle, the sets found."""
    taken: Trio | None
    """The last set taken from this table, by anyone."""
    miss: Trio | None
    """This seat's last move, if it was a miss. The cooldown runs from its `at`.

    For watchers of a shared table, the latest of anyone's.
    """
    lit: Cards
    picks: Cards
    """For watchers: what is picked now. On a shared table, by anyone."""
    plan: Trio | None
    """In a replay: the coming claim, to draw its picks from."""
    reveal: Cards
    """For a racer who stopped short: a set that was there."""
    hint_at: Millis | None = None
    """Against rivals: when this racer's next hint is on offer. Nil if there is no wait."""


class Listing(Shape, frozen=True):
    """A public room."""

    code: str
    kind: RoomKind
    host: str | None
    rules: Rules
    racers: int
    running: bool
    open: bool
    """Whether a newcomer would get a seat."""
    starts_by: Millis | None
    hide_code: bool = False
    """Screens should keep `code` out of sight, and so out of links."""
    rounds: int | Literal["knockout"] = 0
    teams: int = 0


class Find(Shape, frozen=True):
    """A set, and how long its finder had been looking."""

    seat: SeatId
    cards: Cards
    took: Millis


class Frame(Shape, frozen=True):
    """A table in a replay, from `at` until the next frame."""

    at: Millis
    board: BoardView
    sets: tuple[Cards, ...]
    """The sets that were there."""


class Track(Shape, frozen=True):
    """One racer's whole run in a replay."""

    seat: SeatId
    frames: tuple[Frame, ...]
    slowest: Find | None


class TableReview(Shape, frozen=True):
    """One table that every racer met."""

    cards: Cards
    finds: tuple[Find, ...]
    """Fastest first."""
    unseen: tuple[Cards, ...]
    """The sets that nobody took."""


class Round(Shape, frozen=True):
    """One line of a player's history."""

    replay: str
    kind: RoomKind
    rules: Rules
    deal: str
    day: str | None
    started_at: Millis
    racers: int
    place: int
    sets: int
    misses: int
    hints: int
    time: Millis | None
    no_best: Literal["untimed", "partial", "hinted", "seen"] | None
    """Why this round cannot be a best time. `partial` is anything but a whole deal of one's own."""
    unranked: bool = False
    """An attempt at a challenge whose deal the player had seen. For one that ranks, `place` and
    `racers` are those of the challenge's ranking as it stands."""
    target: int | None = None
    """The player's own, in an evened race."""
    match: str | None = None
    """The id of the report of the match that this was a round of."""


class Best(Shape, frozen=True):
    """A player's best time in a mode."""

    mode: Mode
    time: Millis
    replay: str


class TimedBest(Shape, frozen=True):
    """A player's most sets against the clock, in one mode and length."""

    mode: Mode
    seconds: int
    sets: int
    replay: str


class Company(Shape, frozen=True):
    """Who else had a part in one round of a player's history."""

    replay: str
    rivals: tuple[str, ...]
    """Their names, in order of place. None for a race of over eight."""
    challenge: str | None
    """The one that was made from this round, or that it was an attempt at."""
    new_takers: int
    """How many have taken the challenge made from it since the player last opened that."""


class Pace(Shape, frozen=True):
    """How long one kind of set takes a player."""

    differences: int
    """On how many features the cards differ, 1 to 4."""
    sets: int
    mean: Millis


class Placing(Shape, frozen=True):
    """One line of a challenge's ranking."""

    place: int
    name: str
    sets: int
    misses: int
    hints: int
    time: Millis | None
    you: bool
    replay: str | None
    """Withheld until the reader has played the challenge."""
    avatar: Avatar | None = None
    program: bool = False
