"""A room as a value. These types are a stored format.

A room knows each *person* by an id that they keep, whether or not they are there. A *seat* is only
their presence, and is freed minutes after they go. Their points belong to the match's
*participant* of that id, and their membership to the room's *group*. Freeing a seat loses nothing.
"""

from typing import Final, Literal

from msgspec import field
from msgspec.structs import replace

from ..engine.avatars import Avatar
from ..engine.modes import Mode
from ..engine.pace import PaceEstimate
from ..engine.race import LessonRef, Race, RunRef
from ..engine.rules import Rules
from ..engine.stored import Stored
from ..engine.terms import USUAL_TERMS, Terms
from ..engine.timing import Millis
from ..engine.types import (
    AwardKind,
    BotLevel,
    MatchTiebreak,
    Naming,
    Outcome,
    PersonId,
    RacerKind,
    Role,
    RoomKind,
    SittingOut,
    Visibility,
)
from ..groups.classroom import Classroom, Lesson
from ..groups.head_to_head import History
from ..groups.membership import Group
from .kinds import TRAITS, Traits


class Identity(Stored, frozen=True):
    """How someone is shown."""

    alias: str  # Generated.
    avatar: Avatar
    name: str = ""  # Typed.


class Choice(Stored, frozen=True):
    """What a player asked for, before the room told it apart from others. None if they did not."""

    name: str | None = None
    avatar: Avatar | None = None


class Person(Stored, frozen=True):
    """What a room knows of someone. Kept beside the log, so that it can be changed or erased."""

    player: str  # Empty for a bot, and after erasure.
    identity: Identity
    kind: RacerKind = "human"
    level: BotLevel | None = None
    program: bool = False
    chosen: Choice = Choice()
    played_as: Identity | None = None  # In their latest round that counted.
    barred: tuple[int, ...] = ()  # Digests of the names that the host has reset.
    watches: bool = False  # They chose not to race.
    benched: bool = False
    host_terms: Terms = USUAL_TERMS  # What the host has set for them.
    # `merged` was another person here, on a second device. One who `asked` awaits the owner.
    gone: Literal["left", "removed", "merged", "asked"] | None = None
    unseated_at: Millis = 0


class ConnectionId(Stored, frozen=True, array_like=True):
    """The socket that holds a seat."""

    node: str
    number: int
    tab: str
    network: int = 0  # Equal for sockets from one address, and for one in 65,536 others.


class Assignment(Stored, frozen=True):
    """A seat's part in the next race."""

    terms: Terms = USUAL_TERMS
    sits_out: SittingOut | None = None


class Seat(Stored, frozen=True):
    connection: ConnectionId | None = None
    away_since: Millis = 0
    ready: bool = False
    paces: dict[Mode, PaceEstimate] = field(default_factory=dict)  # Read from history on arriving.
    assignment: Assignment = Assignment()


class Settings(Stored, frozen=True):
    rules: Rules
    deal: str | None = None
    spectators: Visibility | None = None  # None is the default: see `Room.spectators_see`.
    locked: bool = False
    hide_code: bool = False
    public: bool = False
    cutoff: bool = True
    spectator_delay: int = 0  # In seconds.
    match_format: str = "open"  # A key of `MATCH_FORMATS`.
    teams: int = 0
    names: Naming = "typed"
    spectator_names: bool = False  # In a private room, even outsiders who watch see typed names.
    fits_teams: bool = False  # At team tables, the room keeps `teams` at what makes tables of four.


class Figures(Stored, frozen=True):
    """What a participant did over all of their rounds, for the report and the awards."""

    rounds: int = 0
    sets: int = 0
    misses: int = 0
    hints: int = 0
    finds: int = 0  # The sets that had no break in their search, and the time that those took.
    find_time: Millis = 0
    fastest: Millis | None = None
    mode: Mode | None = None  # Of the two times a set below.
    first_pace: Millis | None = None
    last_pace: Millis | None = None


class Participant(Stored, frozen=True):
    """Someone who has raced in a match."""

    last_run: RunRef  # Its record has the name that they played under.
    kind: RacerKind = "human"
    level: BotLevel | None = None
    team: int | None = None
    points: int = 0
    wins: int = 0
    gains: tuple[int | None, ...] = ()  # Points in the latest rounds. None for a round missed.
    last_place: int | None = None  # In the last round that they could race in, if they scored.
    out_in: int | None = None
    forfeits: bool = False  # Out for having left, unless they are back before the next round.
    removed: bool = False
    place: int | None = None
    tiebreak: MatchTiebreak | None = None
    was: int | None = None  # Their place before the last round.
    lowest: int = 0  # The lowest such place.
    figures: Figures = Figures()
    award: tuple[AwardKind, tuple[int, ...]] | None = None
    former_ids: tuple[PersonId, ...] = ()  # Under which they raced before linking their devices.


class Team(Stored, frozen=True):
    """A score is a sum of means, so it is kept exact as the points for each divisor."""

    total: dict[int, int]
    gained: dict[int, int]
    place: int
    was: int | None = None
    tiebreak: MatchTiebreak | None = None


class Match(Stored, frozen=True):
    """The rounds since the score was last reset. Once it is over, nothing in it changes."""

    id: str | None = None  # From its first start.
    played: int = 0
    last_round_at: Millis = 0
    over: bool = False
    fresh: bool = False  # It began after the room's last race.
    races_before: int = 0
    hosts: tuple[PersonId, ...] = ()  # Of its rounds.
    private: bool = False  # Its room was, in any round.
    participants: dict[PersonId, Participant] = field(default_factory=dict)  # In order of place.
    teams: dict[int, Team] = field(default_factory=dict)  # Likewise.


class PublicScore(Stored, frozen=True):
    """What delayed spectators are shown until they have seen the last round end."""

    until: Millis
    match: Match
    assignments: dict[PersonId, Assignment]
    history: History


class Receipt(Stored, frozen=True, array_like=True):
    """How a command turned out, kept so that sending it again gets the same answer."""

    seq: int
    outcome: Outcome
    by: PersonId | None = None


DEFAULT_SETTINGS: Final = Settings(Rules("full", "own", goal=0, hints=False))


class Room(Stored, frozen=True):
    id: str  # The key of its log, and the code that it was opened with.
    phase: Literal["unborn", "open", "closed"] = "unborn"
    kind: RoomKind = "hosted"
    settings: Settings = DEFAULT_SETTINGS
    host: PersonId | None = None
    stands_in_for: PersonId | None = None  # The owner, while the host is only a stand-in.
    seats: dict[PersonId, Seat] = field(default_factory=dict)
    receipts: dict[PersonId, tuple[Receipt, ...]] = field(default_factory=dict)
    last_seat: PersonId = 0
    race: Race | None = None
    projected: bool = False  # The host only watches this race, perhaps on a screen that all see.
    active_at: Millis = 0
    starts_by: Millis | None = None
    challenge: str | None = None
    reoccupied_at: Millis = 0  # When a guest last came into the room while it was empty.
    was_public: bool = False  # It has been taken off the public list.
    was_crowded: bool = False  # It has had more than a few seats.
    earlier_races: tuple[str, ...] = ()  # The ids of the latest few before `race`.
    races_called_off: int = 0
    match: Match = Match()
    public_score: PublicScore | None = None
    early_history: History = History()  # Until there is a group to take it over.
    races_cleared: int = 0  # The number of the last race, while that has been cleared away.
    # These two are records of their own, which are read and written together with the log.
    people: dict[PersonId, Person] = field(default_factory=dict)
    group: Group | None = None

    @property
    def code(self) -> str:
        return self.group.code if self.group else self.id

    @property
    def history(self) -> History:
        return self.group.history if self.group else self.early_history

    @property
    def classroom(self) -> Classroom | None:
        return self.group.classroom if self.group else None

    @property
    def lesson(self) -> Lesson | None:
        """The one that is open."""
        latest = self.classroom.lesson if self.classroom else None
        return latest if latest and latest.ended_at is None else None

    @property
    def lesson_ref(self) -> LessonRef | None:
        if self.group is None or self.classroom is None:
            return None
        return LessonRef(self.id, self.group.id, self.lesson.number if self.lesson else 0)

    @property
    def used_at(self) -> Millis:
        """Its lifetime counts from here. A class may be used for homework alone."""
        return max(self.active_at, self.classroom.homework_at if self.classroom else 0)

    @property
    def owner(self) -> PersonId | None:
        """Whose room it is. They are the host whenever they are here."""
        return self.stands_in_for or self.host

    @property
    def ever_listed(self) -> bool:
        """Strangers know the code of such a room, and can come at any time."""
        return self.settings.public or self.was_public

    @property
    def is_private(self) -> bool:
        """Whether people see little of each other's figures. `views.visibility` has the rule."""
        return self.was_crowded or self.group is not None

    @property
    def hides_names(self) -> bool:
        return self.ever_listed or self.settings.names == "generated"

    @property
    def spectators_see(self) -> Visibility:
        """The host's choice. Without one, tables, unless they would give the racers answers."""
        if chosen := self.traits.spectators or self.settings.spectators:
            return chosen
        if race := self.live_race:
            mode, projected = race.config.rules.mode, self.projected
            delay = race.config.spectator_delay
        else:
            host = self.people.get(self.host or 0)
            mode, projected = self.settings.rules.mode, host is not None and host.watches
            delay = self.settings.spectator_delay
        return "progress" if not delay and (projected or mode == "puzzle") else "tables"

    @property
    def races_started(self) -> int:
        return self.race.config.number if self.race else self.races_cleared

    @property
    def races_run(self) -> int:
        """How many races were started, not called off, and are over."""
        return self.races_started - self.races_called_off - (self.live_race is not None)

    @property
    def traits(self) -> Traits:
        return TRAITS[self.kind]

    @property
    def live_race(self) -> Race | None:
        return self.race if self.race is not None and self.race.ended_at is None else None

    @property
    def awaits_first_tap(self) -> bool:
        """A solo round before its first tap, which is not worth storing."""
        return self.race is not None and self.race.starts_at is None and self.traits.solo

    @property
    def is_unplayed(self) -> bool:
        """Its race has not begun, and leaves no record if it never does."""
        return self.awaits_first_tap or (self.race is not None and self.race.lies_face_down)

    @property
    def is_occupied(self) -> bool:
        for seat in self.seats.values():  # noqa: SIM110 - every move asks, and `any` is slower
            if seat.connection is not None:
                return True
        return False

    def connection_of(self, number: PersonId) -> ConnectionId | None:
        seat = self.seats.get(number)
        return seat.connection if seat else None

    def belongs(self, number: PersonId | None) -> bool:
        """Whether they are here, or may be back at any time."""
        return number in self.people and not self.people[number or 0].gone

    def is_member(self, number: PersonId | None) -> bool:
        return self.group is not None and number in self.group.members

    def role_of(self, number: PersonId | None) -> Role | None:
        member = self.group.members.get(number or 0) if self.group else None
        return member.role if member else None

    def is_teacher(self, number: PersonId | None) -> bool:
        return self.role_of(number) == "teacher"

    def is_pupil(self, number: PersonId | None) -> bool:
        return self.role_of(number) == "pupil"

    def tapped_by(self, device: str) -> PersonId | None:
        """The pupil that a device plays as in this lesson, whoever its own player is."""
        return lesson.taps.get(lesson.tap_key(device)) if (lesson := self.lesson) else None

    def is_name_taken(self, pupil: PersonId) -> bool:
        return pupil in self.seats or (
            self.lesson is not None and pupil in self.lesson.taps.values()
        )

    def id_of(self, player: str, tab: str | None = None) -> PersonId | None:
        """Linking devices in mid-race leaves a player two. A tab gets its own, or a free one."""
        runs = self.live_race.runs if self.live_race else {}

        def reluctance(number: PersonId) -> tuple[int, ...]:
            gone, connection = self.people[number].gone, self.connection_of(number)
            is_taken = bool(tab and connection and connection.tab != tab)
            moves = len(runs[number].moves) if number in runs else -1
            return bool(gone), gone != "removed", is_taken, not connection, -moves, -number

        theirs = (
            number
            for number, person in self.people.items()
            if person.player == player and person.kind == "human" and person.gone != "merged"
        )
        return min(theirs, key=reluctance, default=None)

    def shown(self, identity: Identity) -> Identity:
        return Identity(identity.alias, identity.avatar) if self.hides_names else identity

    def identity_of(self, number: PersonId) -> Identity:
        """As others are shown it now. Whoever is removed loses their typed name meanwhile."""
        person = self.people[number]
        if person.gone == "removed":
            return Identity(person.identity.alias, person.identity.avatar)
        return self.shown(person.identity)

    def racers(self) -> list[PersonId]:
        """The seats that mean to be in the next race."""
        return [number for number in self.seats if not self.people[number].watches]

    def lineup(self) -> list[PersonId]:
        """Those of them who may."""
        return [n for n in self.racers() if not self.seats[n].assignment.sits_out]

    def last_seq(self, seat: PersonId) -> int | None:
        receipts = self.receipts.get(seat)
        return receipts[-1].seq if receipts else None

    def receipt(self, seat: PersonId, seq: int) -> Receipt | None:
        for receipt in reversed(self.receipts.get(seat, ())):
            if receipt.seq == seq:
                return receipt
        return None


def same_lobby(old: Room, new: Room) -> bool:
    """Whether all that has changed is the play within one race. Any new field counts by itself."""
    return old is new or (
        replace(old, race=new.race, receipts=new.receipts) == new and same_stage(old.race, new.race)
    )


def same_stage(old: Race | None, new: Race | None) -> bool:
    """Whether no race has started, gained a racer or ended."""
    if old is None or new is None:
        return old is new
    return (
        old.config.id == new.config.id
        and len(old.runs) == len(new.runs)
        and old.starts_at == new.starts_at
        and old.ended_at == new.ended_at
    )
