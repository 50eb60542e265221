"""A room as a value. Checkpoints store these types, so their fields are a stored format."""

from typing import Final, Literal

from msgspec import field

from ..engine.avatars import Avatar, default_avatar
from ..engine.modes import Mode
from ..engine.pace import Pace
from ..engine.race import Race, Run
from ..engine.rules import USUAL_TERMS, Rules, Terms
from ..engine.stored import Stored
from ..engine.terms import BotLevel, Naming, Outcome, RoomKind, SeatId, SeatKind, Sight
from ..engine.timing import Millis
from ..protocol.kept import PastMatch
from ..protocol.shapes import Award, SittingOut, Standing, TeamStanding
from .kinds import TRAITS, Traits


class Person(Stored, frozen=True):
    """Who sits in a seat. Kept beside the log, so that it can be changed or erased."""

    player: str  # The hash of a token. Empty for a bot, and after erasure.
    alias: str
    name: str = ""
    avatar: Avatar | None = None  # None in rooms from before there were any.
    program: bool = False
    barred: tuple[int, ...] = ()  # Digests of the names that the host has reset.
    former_name: str = ""  # Held while they are removed, in case that is undone.


class ConnectionId(Stored, frozen=True, array_like=True):
    """The socket that holds a seat."""

    node: str
    number: int
    tab: str


class Assignment(Stored, frozen=True):
    """A seat's part in the next race."""

    terms: Terms = USUAL_TERMS
    sits_out: SittingOut | None = None
    absent: bool = False  # Away too long to be dealt in.


class Seat(Stored, frozen=True):
    kind: SeatKind = "human"
    level: BotLevel | None = None
    connection: ConnectionId | None = field(default=None, name="link")
    away_since: Millis = 0
    gone: Literal["left", "removed"] | None = None
    racing: bool = True
    ready: bool = False
    wins: int = 0
    points: int = 0
    paces: dict[Mode, Pace] = field(default_factory=dict)
    by_hand: Assignment = Assignment()  # What the host has set.
    assignment: Assignment = Assignment()  # That, and what follows from paces and the match.


class Settings(Stored, frozen=True):
    rules: Rules
    deal: str | None = None
    spectators: Sight | None = None  # None is the default: see `views.spectator_sight`.
    locked: bool = False
    hide_code: bool = False
    public: bool = False
    cutoff: bool = True
    delay: int = 0  # In seconds.
    rounds: int | Literal["knockout"] = 0
    teams: int = 0
    names: Naming = "typed"


class Tally(Stored, frozen=True):
    """What a match keeps of one racer, to rank them and to give awards."""

    was: int | None = None  # Their place in the match before its last round.
    lowest: int = 0  # The lowest such place.
    gained: int = 0
    last_place: int | None = None  # In the last round that they could have raced in.
    out_in: int | None = None
    sets: int = 0
    misses: int = 0
    fastest: Millis | None = None
    mode: Mode | None = None  # Of the two times a set below.
    first_pace: Millis | None = None
    last_pace: Millis | None = None


class Match(Stored, frozen=True):
    """The rounds since the score was last reset. Points and wins are in the seats."""

    id: str | None = None  # From its first start.
    played: int = 0
    over: bool = False
    fresh: bool = False  # It began after the room's last race.
    races_before: int = 0
    tallies: dict[SeatId, Tally] = field(default_factory=dict)
    standings: tuple[Standing, ...] = ()
    teams: tuple[TeamStanding, ...] = ()
    awards: tuple[Award, ...] = ()


class Ledger(Stored, frozen=True):
    """What a hosted room remembers beyond its present match."""

    matches: tuple[PastMatch, ...] = ()  # Newest first.
    ahead: dict[SeatId, dict[SeatId, int]] = field(default_factory=dict)  # Of whom, how often.


class Kept(Stored, frozen=True):
    id: str
    since: Millis
    title: str
    titled_by: SeatId  # Erasing them erases the title, which may hold their name.


class PublicScore(Stored, frozen=True):
    """The score that delayed spectators are shown until they have seen the last round end."""

    until: Millis
    match: Match
    seats: dict[SeatId, Seat]  # Only their wins, points and assignments.
    ledger: Ledger


class Receipt(Stored, frozen=True, array_like=True):
    """How a command turned out, kept so that sending it again gets the same answer."""

    seq: int
    outcome: Outcome
    by: SeatId | None = None


DEFAULT_SETTINGS: Final = Settings(Rules("full", "own", goal=0, hints=False))


class Room(Stored, frozen=True):
    code: str
    phase: Literal["unborn", "open", "closed"] = "unborn"
    kind: RoomKind = "hosted"
    settings: Settings = DEFAULT_SETTINGS
    host: SeatId | None = None
    seats: dict[SeatId, Seat] = field(default_factory=dict)
    people: dict[SeatId, Person] = field(default_factory=dict)
    receipts: dict[SeatId, tuple[Receipt, ...]] = field(default_factory=dict)
    last_seat: SeatId = 0
    race: Race | None = None
    projected: bool = False  # The host only watches this race, perhaps on a screen that all see.
    active_at: Millis = 0
    starts_by: Millis | None = None
    challenge: str | None = None
    stands_in_for: SeatId | None = None  # The owner, while the host is only a stand-in.
    reoccupied_at: Millis = 0  # When a guest last came into the room while it was empty.
    was_public: bool = False  # It has been taken off the public list.
    earlier_races: tuple[str, ...] = ()  # The ids of the latest few before `race`.
    races_called_off: int = 0
    match: Match = Match()
    public_score: PublicScore | None = None
    ledger: Ledger = Ledger()
    kept: Kept | None = None

    @property
    def owner(self) -> SeatId | None:
        """Whose room it is. They are the host whenever they are here."""
        return self.stands_in_for or self.host

    @property
    def ever_listed(self) -> bool:
        """Strangers know the code of such a room, and can come at any time."""
        return self.settings.public or self.was_public

    @property
    def hides_names(self) -> bool:
        return self.ever_listed or self.settings.names == "generated"

    @property
    def races_run(self) -> int:
        """How many races were started, not called off, and are over."""
        started = self.race.config.number if self.race else 0
        return started - self.races_called_off - (self.live_race is not None)

    @property
    def traits(self) -> Traits:
        return TRAITS[self.kind]

    @property
    def live_race(self) -> Race | None:
        return self.race if self.race is not None and self.race.ended_at is None else None

    @property
    def awaits_first_tap(self) -> bool:
        """A solo round before its first tap, which is not worth storing."""
        return self.race is not None and self.race.starts_at is None and self.traits.casual

    @property
    def is_occupied(self) -> bool:
        for seat in self.seats.values():  # noqa: SIM110 - every move asks, and `any` is slower
            if seat.connection is not None:
                return True
        return False

    def seat_of(self, player: str, tab: str | None = None) -> SeatId | None:
        """A merge can leave a player several. A tab gets the one it holds, or else a free one."""

        def reluctance(number: SeatId) -> tuple[int, ...]:
            seat = self.seats[number]
            held = 0 if not (tab and seat.connection) else -1 if seat.connection.tab == tab else 1
            return bool(seat.gone), seat.gone == "left", held, number != self.owner

        theirs = (number for number, person in self.people.items() if person.player == player)
        humans = (number for number in theirs if self.seats[number].kind == "human")
        return min(humans, key=reluctance, default=None)

    def name_of(self, seat: SeatId) -> str:
        person = self.people[seat]
        return person.alias if self.hides_names else person.name or person.alias

    def avatar_of(self, seat: SeatId) -> Avatar:
        person = self.people[seat]
        return person.avatar or default_avatar(person.alias)

    def racers(self) -> list[SeatId]:
        """The seats that mean to be in the next race."""
        return [number for number, seat in self.seats.items() if seat.racing and not seat.gone]

    def lineup(self) -> list[SeatId]:
        """Those of them who may, and have been here lately."""
        parts = ((number, self.seats[number].assignment) for number in self.racers())
        return [number for number, part in parts if not (part.sits_out or part.absent)]

    def is_member(self, number: SeatId) -> bool:
        """Of a kept room. Whoever has not been in it since it was kept was never told of that."""
        seat = self.seats[number]
        if self.kept is None or seat.kind != "human" or seat.gone:
            return False
        return seat.connection is not None or seat.away_since >= self.kept.since

    def members(self) -> list[SeatId]:
        return list(filter(self.is_member, self.seats)) if self.kept else []

    def was_absent(self, run: Run) -> bool:
        """Whether a person who was dealt into the race that has just ended never came to it."""
        return run.kind == "human" and not (run.moves or self.seats[run.seat].connection)

    def last_seq(self, seat: SeatId) -> int | None:
        receipts = self.receipts.get(seat)
        return receipts[-1].seq if receipts else None

    def receipt(self, seat: SeatId, seq: int) -> Receipt | None:
        for receipt in reversed(self.receipts.get(seat, ())):
            if receipt.seq == seq:
                return receipt
        return None
