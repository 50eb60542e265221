"""Messages from a client to the server.

`create`, `join`, `watch`, `solo`, `quick` and `take_challenge` first exit the present room, and are
answered by `entered`. Their `name` and `avatar` apply to a new seat, which otherwise gets a free
avatar. With `bot`, a program says that it is one, and is labelled.
"""

from typing import Annotated, Final, TypeAlias

from msgspec import Meta

from ..engine.avatars import Avatar
from ..engine.formats import FormatName
from ..engine.modes import Mode
from ..engine.types import BotLevel, Naming, Reaction, Teamwork, Visibility
from .base import CardId, Count, Message, Nonce, Query, Request, Text
from .classes import ClassQuery
from .devices import DeviceQuery
from .homework import HomeworkQuery
from .kept import GroupQuery
from .progress import ProgressQuery
from .reports import ReportQuery
from .solo import SoloQuery

MAX_FOLLOWED: Final = 4

Picks: TypeAlias = Annotated[tuple[CardId, ...], Meta(max_length=2)]
Seats: TypeAlias = Annotated[tuple[Count, ...], Meta(max_length=MAX_FOLLOWED)]
Token: TypeAlias = Annotated[str, Meta(pattern=r"\A[\w-]{22,64}\Z")]


class Hello(Message, frozen=True, tag="hello"):
    """The first message. Answered by `welcome`."""

    protocol: Count
    token: Token | None = None
    """The player's secret from an earlier `welcome`. Leave it out to be a new player."""
    tab: Nonce | None = None
    """Tells this tab or program from the player's others. Keep it across reconnects."""
    erased_at: Count | None = None
    """Asks for `erased`. It is the `at` of the latest that this client has acted on, or 0."""


class Ping(Message, frozen=True, tag="ping"):
    """Answered at once by `pong`, to test the link and to estimate the server's clock."""

    sent: Count


class Pick(Message, frozen=True, tag="pick"):
    """The cards picked so far, for spectators to see. Not answered and not stored.

    They are not passed on while nobody can see them.
    """

    cards: Picks


class Follow(Message, frozen=True, tag="follow"):
    """Choose whose tables to be sent while watching. Answered by `showing` if that changes.

    Send it again after entering a room.
    """

    seats: Seats = ()
    """Only those whose runs this client may see count."""
    tables: Annotated[int, Meta(ge=0, le=MAX_FOLLOWED)] = 2
    """How many tables in all. The leaders fill the places that `seats` leaves."""


class React(Message, frozen=True, tag="react"):
    """Cheer. Not answered; more than about one a second are dropped."""

    reaction: Reaction


class Create(Request, frozen=True, tag="create"):
    """Open a room and sit in it as its host. The other fields are as in `configure`."""

    name: Text = ""
    avatar: Avatar | None = None
    bot: bool = False
    mode: Mode | None = None
    seconds: Count | None = None
    cutoff: bool | None = None


class Join(Request, frozen=True, tag="join"):
    """Take a seat, or return to the one this player has."""

    code: Text
    """As typed or pasted: case, spaces, dashes and a whole link are forgiven.

    A kept room's invitation goes after a `#`.
    """
    name: Text = ""
    takeover: bool = False
    """Take the seat from another open tab, instead of getting `seat_in_use`."""
    avatar: Avatar | None = None
    bot: bool = False


class Watch(Request, frozen=True, tag="watch"):
    """Enter a room as a spectator, with `code` as in `join`. It never unseats anyone."""

    code: Text


class Solo(Request, frozen=True, tag="solo"):
    """Lay out a solo round, or return to it. Nothing is stored until `begin`."""

    round: Nonce
    """Made up by the client. The same value returns to the same round, once it has begun."""
    mode: Mode = "starter"
    deal: Text | None = None
    """A deal code, which overrides `mode`."""
    day: Text | None = None
    """`today` or a date such as `2027-01-31`, for that daily puzzle. Overrides `deal`."""
    name: Text = ""
    avatar: Avatar | None = None
    seconds: Count = 0
    """Play against the clock, for this long."""
    homework: Count | None = None
    """Play the round that was set with this id, or return to it from any of the pupil's devices.

    Of the other fields, only `name`, `avatar` and `code` then count.
    """
    code: Text | None = None
    """With `homework`, a room's. If this device has tapped a name there, it plays as that pupil.

    It is ejected within two seconds of losing the name.
    """


class Quick(Request, frozen=True, tag="quick"):
    """Join a public race that is about to start, or open one. Return to it with `join`."""

    avatar: Avatar | None = None
    bot: bool = False


class TakeChallenge(Request, frozen=True, tag="take_challenge"):
    """Race a challenge's ghosts. The same `round` returns to that attempt."""

    challenge: Text
    round: Nonce
    name: Text = ""
    avatar: Avatar | None = None
    bot: bool = False


class Exit(Request, frozen=True, tag="exit"):
    """Stop hearing from the room, and keep any seat in it. Answered by `done`."""


class Command(Request, frozen=True):
    """A request from a seat. Answered by `done`, and safe to send again with the same `seq`."""


class Begin(Command, frozen=True, tag="begin"):
    """Start a clock that is `waiting`, at the first tap. With a board, a claim or hint implies it.

    With no board the cards lie face down. This brings the board, with `starts_at` 300 ms ahead, and
    a claim, hint or `give_up` before it is refused as `not_started`.
    """


class Claim(Command, frozen=True, tag="claim"):
    """Call three cards a set.

    One that is early for the start, a beat, a scan or a cooldown is held until its time.
    """

    cards: Annotated[tuple[CardId, ...], Meta(min_length=3, max_length=3)]
    race: Count | None = None
    """The race meant, so that a claim resent late cannot land in the next one."""


class Select(Command, frozen=True, tag="select"):
    """Among partners, the cards picked so far. One that completes a partner's two takes the set.

    It takes the place of `pick`. Out of turn, only the last card is kept.
    """

    cards: Picks
    race: Count | None = None


class Hint(Command, frozen=True, tag="hint"):
    """Ask for a hint that builds on the picks. One up to 250 ms before `hint_at` is held."""

    picks: Picks = ()
    race: Count | None = None


class GiveUp(Command, frozen=True, tag="give_up"):
    """Stop racing, and be shown a set that was there."""

    race: Count | None = None


class Rename(Command, frozen=True, tag="rename"):
    """Change this seat's name. An empty one brings back the generated name."""

    name: Text


class SetAvatar(Command, frozen=True, tag="set_avatar"):
    """Change this seat's animal and color."""

    avatar: Avatar


class Ready(Command, frozen=True, tag="ready"):
    """Tell the host that this seat is ready, or wants a rematch."""

    ready: bool = True


class TakePart(Command, frozen=True, tag="take_part"):
    """Choose between racing and only watching, from the next race on.

    True also brings a partner who gave up back to the table.
    """

    racing: bool


class Leave(Command, frozen=True, tag="leave"):
    """Give up the seat and any race in progress, and exit the room."""

    stay_member: bool = False
    """In a kept room, stay a member."""


class HostCommand(Command, frozen=True):
    """A command that only the host may send. A stand-in gets `not_host` for most."""


class Configure(HostCommand, frozen=True, tag="configure"):
    """Change the settings named, to values as in `Rules` and `RoomView`.

    The rules and `delay` apply from the next race, the rest at once. A `seconds` or `evened` that
    no longer fits is switched off, as is the clock on changing to `together`.
    """

    mode: Mode | None = None
    format: FormatName | None = None
    goal: Count | None = None
    """The finish line in sets, in place of `seconds`; 0 is the whole deal.

    It returns to its default when the format changes, or the mode does not allow it.
    """
    hints: bool | None = None
    deal: Text | None = None
    """A known deal code for the next race only, which sets the mode. Empty takes it back."""
    spectators: Visibility | None = None
    locked: bool | None = None
    hide_code: bool | None = None
    public: bool | None = None
    seconds: Count | None = None
    """Race against the clock, in place of `goal`: 60, 120, 180 or 300, or 0 for no clock."""
    evened: bool | None = None
    """Give each racer a target of their own."""
    cutoff: bool | None = None
    """Whether time runs out for those far behind the winner. False lets everyone finish."""
    delay: Count | None = None
    """How many seconds late spectators see a race: 0, 10 or 30."""
    rounds: Count | Text | None = None
    """The match format, as in `RoomView`. A change begins a new match."""
    teams: Count | None = None
    """2 to 10, or 0 for none or, at team tables, for fours. A change begins a new match."""
    names: Naming | None = None
    spectator_names: bool | None = None
    teamwork: Teamwork | None = None


class SetTerms(HostCommand, frozen=True, tag="set_terms"):
    """Change one seat's terms, from the next race on. Those left out stay as they are."""

    seat: Count
    target: Count | None = None
    """In an evened race. 0 leaves it to the racer's pace again."""
    hints: bool | None = None
    """Hints for this racer, even if the others have none."""
    team: Count | None = None
    """From 1. 0 leaves it to the balance again."""
    benched: bool | None = None


class Start(HostCommand, frozen=True, tag="start"):
    """Start the countdown of a race. After a match is over, this begins a new one."""


class NewMatch(HostCommand, frozen=True, tag="new_match"):
    """Between races, reset the score. The last match's report stays."""


class EndMatch(HostCommand, frozen=True, tag="end_match"):
    """Between races, name the champion on the rounds played so far."""


class EndRace(HostCommand, frozen=True, tag="end_race"):
    """End the race and rank the racers as they stand, or call it off in its countdown.

    A finisher may send it too, once all the people who are still racing have been away for 5 s.
    """


class AddBot(HostCommand, frozen=True, tag="add_bot"):
    """Seat a bot for the next race."""

    level: BotLevel = "medium"


class Remove(HostCommand, frozen=True, tag="remove"):
    """Take a seat and its typed name away. That player cannot sit here until readmitted."""

    seat: Count


class Readmit(HostCommand, frozen=True, tag="readmit"):
    """Undo a removal, so that the player can return to their seat."""

    seat: Count


class SetName(HostCommand, frozen=True, tag="set_name"):
    """Type a name for someone."""

    seat: Count
    name: Text


class ResetName(HostCommand, frozen=True, tag="reset_name"):
    """Put a seat back to its generated name. The old one cannot be typed again."""

    seat: Count


class HandOver(HostCommand, frozen=True, tag="hand_over"):
    """Pass one's role, as owner or stand-in, to someone who is here."""

    seat: Count


class ListRooms(Query, frozen=True, tag="list_rooms"):
    """Answered by `rooms`."""


class ReadCode(Query, frozen=True, tag="read_code"):
    """Answered by `destination`. It looks nothing up, and so is no way to guess codes."""

    text: Annotated[str, Meta(max_length=900)]
    """A code of any kind, a link, or a message with either."""


class FindRoom(Query, frozen=True, tag="find_room"):
    """Ask after a room from outside it. Answered by `found_room`.

    While someone else is there, asking twice a minute keeps a ready seat held.
    """

    code: Text | None = None
    """By default the latest, of 50 looked at, that this player has not left, on any device."""
    watching: bool = False
    """Ask as someone who watched it, and had no seat."""


class GetReplay(Query, frozen=True, tag="get_replay"):
    """Answered by `replay`. The deal then counts as seen by this player."""

    id: Text
    """A challenge's id gives its sender's run alone, to someone who has played it."""
    seats: Seats = ()
    """Whose tracks to include. By default the first two and the player's own."""
    no_spoilers: bool = False
    """Refuse instead, if it shows a daily puzzle that this player has not seen."""


class GetSetsTaken(Query, frozen=True, tag="get_sets_taken"):
    """Answered by `sets_taken`, which is empty unless this player is racing in their room."""


class MakeChallenge(Query, frozen=True, tag="make_challenge"):
    """Turn this player's run into a challenge. Answered by `challenge`; safe to repeat."""

    replay: Text
    name: Text | None = None
    """To show on the challenge in place of the name raced under. Empty takes it back."""


class GetChallenge(Query, frozen=True, tag="get_challenge"):
    """Answered by `challenge`, with 20 places from `offset`."""

    id: Text
    offset: Count = 0
    round: Nonce | None = None
    """An attempt that this client may return to."""


class GetStats(Query, frozen=True, tag="get_stats"):
    """Answered by `stats`."""


class GetHistory(Query, frozen=True, tag="get_history"):
    """Answered by `history`, with 20 rounds from `offset`, newest first."""

    offset: Count = 0
    company: bool = False
    """Also say who else was in each, which costs a read of every race."""


class GetData(Query, frozen=True, tag="get_data"):
    """Answered by `data`: one page of everything stored about this player."""

    offset: Count = 0


class EraseMe(Query, frozen=True, tag="erase_me"):
    """Delete this player's data. Others' replays stay, without the name. Answered by `done`."""


Entry: TypeAlias = Create | Join | Watch | Solo | Quick | TakeChallenge
ClientMessage: TypeAlias = (
    (Hello | Ping | Pick | Follow | React)
    | (Entry | Exit)
    | (Begin | Claim | Select | Hint | GiveUp | Rename | SetAvatar | Ready | TakePart | Leave)
    | (Configure | Start | EndRace | AddBot | Remove | ResetName | HandOver)
    | (SetTerms | NewMatch | EndMatch | Readmit | SetName)
    | (ListRooms | FindRoom | ReadCode | GetReplay | GetSetsTaken | MakeChallenge | GetChallenge)
    | (GetStats | GetHistory | GetData | EraseMe)
    | (ReportQuery | ProgressQuery | GroupQuery | ClassQuery | DeviceQuery)
    | (HomeworkQuery | SoloQuery)
)
