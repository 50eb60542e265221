"""The parts that the server's messages are made of. Times are server milliseconds."""

from typing import Literal

from ..engine.avatars import Animal, Avatar
from ..engine.cards import Cards
from ..engine.modes import Mode
from ..engine.rules import Rules
from ..engine.table import FaceDown, Trio
from ..engine.terms import Terms
from ..engine.timing import Millis
from ..engine.types import (
    AwardKind,
    BotLevel,
    EndReason,
    MatchTiebreak,
    Naming,
    NoBest,
    PersonId,
    RacerKind,
    RaceTiebreak,
    RoomKind,
    RunStatus,
    SittingOut,
    Visibility,
)
from .base import Shape


class NameKey(Shape, frozen=True):
    """The parts of a generated name, to say it in another language. A typed name has nil."""

    key: str
    """The mood, such as `calm`, or else `erased`."""
    animal: Animal | None
    number: int | None


class Face(Shape, frozen=True):
    """How someone is shown."""

    seat: PersonId
    name: str
    avatar: Avatar
    name_key: NameKey | None
    """Nil for a name that someone typed."""


class Removed(Shape, frozen=True):
    """Someone whom the host removed, and can readmit."""

    seat: PersonId
    name: str
    """The generated one."""
    avatar: Avatar
    name_key: NameKey | None


class RoomView(Shape, frozen=True):
    """A room and its settings."""

    code: str
    kind: RoomKind
    """Only a `hosted` room has a host and rematches. The others hold one race."""
    host: PersonId | None
    rules: Rules
    """For the next race."""
    known_deal: bool
    """The host entered a deal code for the next race."""
    spectators: Visibility
    """What they see. In a quick race it is `progress`."""
    locked: bool
    hide_code: bool
    """Asks screens not to show the code."""
    public: bool
    watching: int
    """How many spectators there are."""
    starts_by: Millis | None
    """When a quick race fills up with bots and starts its countdown."""
    challenge: str | None
    """The id of the challenge that this room is an attempt at."""
    owner: PersonId | None
    """Whose room it is. A `host` who is someone else stands in until the owner is back."""
    generated_names: bool
    """Typed names are not shown: by the host's choice, in a room ever listed, or to an outsider."""
    races: int
    """How many races there have been since the score was reset."""
    cutoff: bool
    """False lets everyone finish."""
    delay: int
    """How many seconds late spectators see a race."""
    rounds: int | str
    """The match format: 3, 5 or 10 races, 0 for open-ended, or `knockout`."""
    teams: int
    names: Naming
    removed: tuple[Removed, ...]
    """For the owner: the latest 20."""
    kept: str | None
    """If the room is kept: its id, which stays the same when its code changes."""
    title: str
    private: bool
    """Only its host sees everyone's figures. The others see their own, and the leaders."""
    spectator_names: bool
    """In a private room, even outsiders who watch see typed names."""
    teachers: tuple[PersonId, ...]
    """Empty unless this is a class. Each of them may do what the host does."""
    lesson: bool
    """Whether a class has a lesson open."""
    lacks_paces: bool = False
    """Someone in the next race has no pace in its mode yet, so their target would be a guess."""
    fits_teams: bool = False
    """At team tables, `teams` follows the number of people."""


class SeatView(Shape, frozen=True):
    """Someone in a room."""

    seat: PersonId
    name: str
    """Treat it as text, never as markup. Control and invisible characters have been taken out."""
    kind: RacerKind
    level: BotLevel | None
    presence: Literal["here", "away", "left"]
    """A seat that left stays listed for as long as its run or its standing is."""
    racing: bool
    """False for someone who would not be dealt into the next race."""
    ready: bool
    """Only ever of someone who is `racing`, and false while they are away."""
    wins: int | None
    points: int | None
    """The score in the present match. Nil, like `wins`, where it is private."""
    round_trip: Millis | None
    """As the server measured it."""
    avatar: Avatar
    program: bool
    """A `human` seat whose client said that it is a bot."""
    terms: Terms
    """For the next race: the target, the team, and hints of this racer's own."""
    by_hand: tuple[Literal["target", "team"], ...]
    """Which of those the host has set."""
    sits_out: SittingOut | None
    """Why this seat is not `racing`, if that is not its own choice.

    `late` is for a knockout, and `people_only` for a bot among partners.
    """
    name_key: NameKey | None


class Standing(Shape, frozen=True):
    """A racer's place in a match."""

    seat: PersonId
    place: int
    was: int | None
    """The place before the last round."""
    points: int
    gained: int
    """In the last round."""
    out_in: int | None
    """The round of a knockout in which this racer went out."""
    face: Face
    """As in their latest round, like `team`."""
    team: int | None
    wins: int
    tiebreak: MatchTiebreak | None
    """Why they are ahead of the next place, if the points shown do not say."""


class TeamStanding(Shape, frozen=True):
    """A team's place in a match."""

    team: int
    place: int
    was: int | None
    points: int
    """Counted in tenths, and rounded. Each round adds the mean of its racers' points."""
    gained: int
    tiebreak: MatchTiebreak | None
    """As in `Standing`. `fraction` is less than a tenth of a point."""


class TeamScore(Shape, frozen=True):
    """What a team scores in one race, as that stands."""

    team: int
    place: int
    points: int
    """Counted in tenths, and rounded."""


class Award(Shape, frozen=True):
    """Something that one racer did best in a match."""

    kind: AwardKind
    seat: PersonId
    figures: tuple[int, ...]
    """`fastest_find` has the time, and `most_improved` the time a set in the first round and the
    last.

    `steadiest` has sets and misses, and `climber` the lowest place held and the final one.
    """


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
    fresh: bool
    """The score was reset after the last race, which is no part of this match."""
    takes_newcomers: bool
    """Whether someone who sat down now would race in it."""
    racers: int
    """How many have a place in it, shown or not."""


class RaceView(Shape, frozen=True, omit_defaults=True):
    """A room's present or last race. A new `number` voids all runs and boards."""

    number: int
    rules: Rules
    phase: Literal["waiting", "countdown", "running", "over"]
    """`waiting` lasts until `begin`. `running` brings the boards 500 ms early.

    A race that is `waiting` with no board lies face down, and its boards come 300 ms early.
    """
    starts_at: Millis | None
    """When the cards turn up and the clock starts."""
    cutoff_at: Millis | None
    """When time runs out for those behind the winner."""
    ended_at: Millis | None
    end_reason: EndReason | None
    known_deal: bool
    deal: str | None
    """Withheld until a race is over, but not in solo play, once a daily puzzle has begun."""
    day: str | None
    """The date, if this is a daily puzzle."""
    replay: str | None
    """Given once the race is over."""
    called_off: bool
    """It ended before its start. Nobody has a place, and it counts for nothing."""
    ends_at: Millis | None
    """When a race against the clock ends."""
    lopsided: bool
    """It is over, was far from close, and could be evened out."""
    round: int
    """Its number in its match, in a hosted room."""
    late_by: Millis
    """How late this viewer is sent the race. Its times stay true, so set the clock back."""
    racers: tuple[PersonId, ...]
    """Everyone in it, whether or not their run is shown."""
    racing: int | None
    """How many of them have not stopped."""
    best: int = 0
    """Together against the clock: the most sets that the room had found before."""
    new_best: bool = False


class Part(Shape, frozen=True):
    """What one partner did for their side."""

    took: tuple[Millis, ...]
    """When they tapped a set's last card, counted from the start."""
    helped: int
    """In how many of the others' sets they share the credit."""


class RunView(Shape, frozen=True, omit_defaults=True):
    """One racer's progress. A partner's sets, times, scores and place are those of their side."""

    seat: PersonId
    status: RunStatus
    """Still `racing` once the race is over means short of the finish line."""
    sets: int
    misses: int | None
    """Nil, like `hints`, where it is private."""
    hints: int | None
    progress: int
    """Thousandths of the way to the finish line. Against the clock it can pass 1000: it is the
    share of one's target, or with none, of a set every 4 s."""
    times: tuple[Millis, ...]
    """When each set was taken, counted from the start."""
    time: Millis | None
    """The finishing time, with lag credit."""
    place: int | None
    """Nil until only a removal can change it."""
    standing: tuple[int, ...]
    """A sort key: the lower is ahead. Its parts mean nothing else."""
    scores: tuple[int, ...]
    """After each set in `times`. The first to the highest score leads."""
    gave_up_at: Millis | None
    """The moment of giving up or leaving, on the server's clock."""
    removed: bool
    """The host removed this racer during the race, so they rank last."""
    terms: Terms
    absent: bool
    """They have not had the cards before them. If that stays so, they get no place."""
    tiebreak: RaceTiebreak | None
    """Once the race is over: why they are ahead of the next place, which has the same score."""
    side: int | None = None
    """A number that partners share."""
    part: Part | None = None
    """A partner's, unless it is private."""


class Partner(Shape, frozen=True):
    """Someone who is playing at a table that a side shares."""

    seat: PersonId
    picks: Cards
    active: bool
    """False while they are away or idle, and nobody waits for them."""


class SideView(Shape, frozen=True):
    """The partners at one table."""

    partners: tuple[Partner, ...]
    turn: PersonId | None
    awaited: tuple[PersonId, ...]
    """The board's seat must leave the next set's last card to one of these, or have their help."""
    alone_at: Millis | None
    """From when the board's seat may take a set unaided: 0 with no wait, nil before two picks."""
    credited: tuple[PersonId, ...]
    """With the last set."""


class BoardView(Shape, frozen=True, omit_defaults=True):
    """One seat's table."""

    seat: PersonId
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
    """Cards lit by hints. Live watchers of One table get none."""
    picks: Cards
    """For watchers: what is picked now. On a shared table, by anyone.

    A bot picks two cards, 900 and 450 ms before its claim.
    """
    plan: Trio | None
    """In a replay: the coming claim, to draw its picks from."""
    reveal: Cards
    """For a racer who stopped short: a set that was there."""
    hint_at: Millis | None
    """Against rivals: when this racer's next hint is on offer. Nil if there is no wait."""
    side: SideView | None = None


class Listing(Shape, frozen=True):
    """A public room."""

    code: str
    kind: RoomKind
    host: str | None
    """A name."""
    rules: Rules
    racers: int
    running: bool
    open: bool
    """Whether a newcomer would get a seat."""
    starts_by: Millis | None
    hide_code: bool
    """Screens should keep `code` out of sight, and so out of links."""
    rounds: int | str
    teams: int
    host_key: NameKey | None


class Find(Shape, frozen=True):
    """A set, timed from the one before it on that table."""

    seat: PersonId
    cards: Cards
    took: Millis


class Frame(Shape, frozen=True):
    """A table in a replay, from `at` until the next frame.

    After a racer's 300th move, only sets get frames.
    """

    at: Millis
    board: BoardView
    sets: tuple[Cards, ...]
    """The sets that were there."""


class Track(Shape, frozen=True):
    """One racer's whole run in a replay."""

    seat: PersonId
    frames: tuple[Frame, ...]
    slowest: Find | None
    """Of up to ten minutes."""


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
    """Among partners, it counts sides."""
    place: int
    sets: int
    misses: int
    hints: int
    time: Millis | None
    no_best: NoBest | None
    """Why this round cannot be a best time. `partial` is anything but a whole deal of one's own."""
    unranked: bool
    """An attempt at a challenge whose deal the player had seen. For one that ranks, `place` and
    `racers` are those of the challenge's ranking as it stands."""
    target: int | None
    """The player's own, in an evened race."""
    match: str | None
    """The id of the report of the match that this was a round of."""
    pauses: int = 0
    side_sets: int | None = None
    """What partners found between them. `sets` are those that the player had a part in."""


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
    """Their names in order of place, unless the room was private. Or else the partners'."""
    challenge: str | None
    """The one that was made from this round, or that it was an attempt at."""
    new_takers: int
    """How many have taken the challenge made from it since the player last opened that."""
    rival_keys: tuple[NameKey | None, ...]


class Pace(Shape, frozen=True):
    """How long one kind of set takes a player."""

    differences: int
    """On how many features the cards differ, 1 to 4."""
    sets: int
    mean: Millis
    """Without finds of over ten minutes."""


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
    """Withheld until the reader has played the challenge. The sender's is the challenge's id."""
    avatar: Avatar
    program: bool
    name_key: NameKey | None
    saw_cards_first: bool = False
    """The cards were known to this racer, or face up, before their clock started."""
    pauses: int = 0
