"""The Python client: one player on one socket, in at most one room."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Final, Self

from msgspec.structs import replace

from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.engine.formats import FormatName
from attrmatch_shared.engine.modes import Mode
from attrmatch_shared.engine.types import BotLevel, Naming, Reaction, Teamwork, Visibility
from attrmatch_shared.protocol import events as answers
from attrmatch_shared.protocol import kept, requests
from attrmatch_shared.protocol.events import Done, ServerMessage
from attrmatch_shared.refusals import Refused

from .connection import Connection, ConnectionLost
from .homework import Homework
from .state import RoomState, advance, clear

_EVENTS_KEPT: Final = 10_000


class Client(Homework):
    """Use as `async with Client(url) as client`.

    A request that the server turns down raises `Refused`. After a dropped connection the client
    tries for `reconnect_for` seconds to get back into its seat and to send again what was
    unanswered, which counts once. If it cannot, calls raise `ConnectionLost`.

    Each new seat gets `avatar`, and with `bot` is labelled as a program's. A program that keeps a
    person's name passes `erased_at`, at first 0, and is then told by `Erased` when to drop it.
    After an erasure it is out of its room, calls that were waiting raise `ConnectionLost`, and
    later calls work as a new player. A client that is signed out raises `ConnectionLost`.

    `create`, `join`, `watch` and `quick_race` return the room's code.
    """

    def __init__(
        self,
        url: str,
        *,
        token: str | None = None,
        reconnect_for: float = 30,
        avatar: Avatar | None = None,
        bot: bool = False,
        erased_at: int | None = None,
    ) -> None:
        super().__init__(Connection(url, token, erased_at, reconnect_for, self._on_event))
        self.state = RoomState()
        self._avatar = avatar
        self._bot = bot
        self._inbox: asyncio.Queue[ServerMessage | None] = asyncio.Queue(_EVENTS_KEPT)
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        await self._connection.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def token(self) -> str | None:
        """The player's secret. Pass it to a later `Client` to be the same player."""
        return self._connection.token

    @property
    def erased_at(self) -> int | None:
        """The latest erasure that this client was told of. Keep it with the token."""
        return self._connection.erased_at

    def now(self) -> int:
        """An estimate of the server's clock, in milliseconds.

        A race that is shown late stands at `now() - state.race.late_by`.
        """
        return self._connection.now()

    async def resume(self) -> None:
        """Drop the socket if it is still open, connect again and return to the room."""
        await self._connection.open()

    async def close(self) -> None:
        """Disconnect. Any seat is kept."""
        await self._connection.close()

    async def events(self) -> AsyncIterator[ServerMessage]:
        """Each event once, in order, until the connection ends. The last 10,000 unread are kept."""
        while self._connection.is_open or not self._inbox.empty():
            if (event := await self._inbox.get()) is not None:
                yield event

    async def until(self, condition: Callable[[RoomState], object]) -> None:
        """Wait until the condition is true of `state`."""
        while not condition(self.state):
            if not self._connection.is_open:
                raise ConnectionLost("The connection ended first.")
            self._changed.clear()
            await self._changed.wait()

    async def create(
        self,
        name: str = "",
        *,
        mode: Mode | None = None,
        seconds: int | None = None,
        cutoff: bool | None = None,
    ) -> str:
        """Open a room as its host."""
        return await self._enter(
            requests.Create(0, name, self._avatar, self._bot, mode, seconds, cutoff)
        )

    async def join(self, code: str, name: str = "", *, takeover: bool = False) -> str:
        """Take a seat. `code` can be an invitation, `CODE#SECRET`."""
        return await self._enter(requests.Join(0, code, name, takeover, self._avatar, self._bot))

    async def watch(self, code: str) -> str:
        """Enter as a spectator."""
        return await self._enter(requests.Watch(0, code))

    async def quick_race(self) -> str:
        """Enter a quick race."""
        return await self._enter(requests.Quick(0, self._avatar, self._bot))

    async def solo(
        self,
        mode: Mode = "starter",
        *,
        deal: str | None = None,
        day: str | None = None,
        round: str | None = None,
        name: str = "",
        seconds: int = 0,
        turn_over: bool = True,
    ) -> str:
        """Lay out a solo round.

        Returns a value for `round` that comes back to it. Cards that lie face down are turned
        over, which starts the clock. Without `turn_over`, `state.board` is None until `begin`.
        """
        round = round or secrets.token_urlsafe(9)
        await self._enter(requests.Solo(0, round, mode, deal, day, name, self._avatar, seconds))
        if turn_over:
            await self._turn_over()
        return round

    async def play_homework(
        self, id: int, *, code: str | None = None, turn_over: bool = True
    ) -> None:
        """Enter a round or a daily that was set, or go on with it.

        `id` is the homework's, and `turn_over` is as for `solo`.
        """
        await self._enter(requests.Solo(0, "homework", avatar=self._avatar, homework=id, code=code))
        if turn_over:
            await self._turn_over()

    async def take_challenge(
        self, id: str, *, round: str | None = None, name: str = "", turn_over: bool = True
    ) -> str:
        """Race a challenge's ghosts.

        `round`, `turn_over` and the result are as for `solo`.
        """
        round = round or secrets.token_urlsafe(9)
        await self._enter(requests.TakeChallenge(0, id, round, name, self._avatar, self._bot))
        if turn_over:
            await self._turn_over()
        return round

    async def leave(self, *, stay_member: bool = False) -> None:
        """Give up the seat. With `stay_member`, stay a member of a kept room.

        A spectator stops watching.
        """
        if self.state.seat is None:
            await self._command(requests.Exit)
        else:
            await self._command(requests.Leave, stay_member)
        self._connection.reentry = None
        clear(self.state)

    async def claim(self, cards: Iterable[int]) -> Done:
        """Call three cards a set. A claim made too early is held until it can count."""
        return await self._command(requests.Claim, tuple(cards), self._race_number())

    async def select(self, cards: Iterable[int]) -> Done:
        """Among partners, set this seat's picks. One that completes a partner's two takes a set."""
        return await self._command(requests.Select, tuple(cards), self._race_number())

    async def hint(self, picks: Iterable[int] = ()) -> Done:
        return await self._command(requests.Hint, tuple(picks), self._race_number())

    async def begin(self) -> None:
        await self._command(requests.Begin)

    async def give_up(self) -> None:
        await self._command(requests.GiveUp, self._race_number())

    async def rename(self, name: str) -> None:
        await self._command(requests.Rename, name)

    async def set_avatar(self, avatar: Avatar) -> None:
        await self._command(requests.SetAvatar, avatar)
        self._avatar = avatar

    async def ready(self, ready: bool = True) -> None:
        await self._command(requests.Ready, ready)

    async def take_part(self, racing: bool) -> None:
        await self._command(requests.TakePart, racing)

    async def pick(self, cards: Iterable[int]) -> None:
        """Show picks to watchers.

        Like `react`, it waits for no answer.
        """
        await self._connection.send(requests.Pick(tuple(cards)))

    async def react(self, reaction: Reaction) -> None:
        await self._connection.send(requests.React(reaction))

    async def follow(self, seats: Iterable[int] = (), *, tables: int = 2) -> None:
        self._connection.follow = requests.Follow(tuple(seats), tables)
        await self._connection.send(self._connection.follow)

    async def configure(
        self,
        *,
        mode: Mode | None = None,
        format: FormatName | None = None,
        goal: int | None = None,
        hints: bool | None = None,
        deal: str | None = None,
        spectators: Visibility | None = None,
        locked: bool | None = None,
        hide_code: bool | None = None,
        public: bool | None = None,
        seconds: int | None = None,
        evened: bool | None = None,
        cutoff: bool | None = None,
        delay: int | None = None,
        rounds: int | str | None = None,
        teams: int | None = None,
        names: Naming | None = None,
        spectator_names: bool | None = None,
        teamwork: Teamwork | None = None,
    ) -> None:
        await self._command(
            requests.Configure,
            *(mode, format, goal, hints, deal, spectators, locked, hide_code, public),
            *(seconds, evened, cutoff, delay, rounds, teams, names, spectator_names, teamwork),
        )

    async def set_terms(
        self,
        seat: int,
        *,
        target: int | None = None,
        hints: bool | None = None,
        team: int | None = None,
        benched: bool | None = None,
    ) -> None:
        await self._command(requests.SetTerms, seat, target, hints, team, benched)

    async def start(self) -> None:
        await self._command(requests.Start)

    async def end_race(self) -> None:
        await self._command(requests.EndRace)

    async def new_match(self) -> None:
        await self._command(requests.NewMatch)

    async def end_match(self) -> None:
        await self._command(requests.EndMatch)

    async def add_bot(self, level: BotLevel = "medium") -> None:
        await self._command(requests.AddBot, level)

    async def remove(self, seat: int) -> None:
        await self._command(requests.Remove, seat)

    async def readmit(self, seat: int) -> None:
        await self._command(requests.Readmit, seat)

    async def set_name(self, seat: int, name: str) -> None:
        await self._command(requests.SetName, seat, name)

    async def reset_name(self, seat: int) -> None:
        await self._command(requests.ResetName, seat)

    async def hand_over(self, seat: int) -> None:
        await self._command(requests.HandOver, seat)

    async def keep_room(self, title: str, code: str | None = None) -> kept.RoomPage:
        """Keep a room for its members, or give a kept one another title.

        Here and in the other calls about kept rooms, `code` is by default the present room's.
        """
        return await self._ask(kept.RoomPage, kept.KeepRoom, self._code(code), title)

    async def room_page(self, code: str | None = None) -> kept.RoomPage:
        return await self._ask(kept.RoomPage, kept.GetRoomPage, self._code(code))

    async def change_code(self, code: str | None = None) -> kept.RoomPage:
        """Move a kept room to a new code, which puts everyone out of it.

        This client enters it again if it was there.
        """
        room, enter = self.state.room, self.watch if self.state.seat is None else self.join
        page = await self._ask(kept.RoomPage, kept.ChangeCode, self._code(code))
        if room is not None and room.kept == page.room.id:
            await enter(page.room.code)
        return page

    async def delete_room(self, code: str | None = None) -> None:
        await self._command(kept.DeleteRoom, self._code(code))

    async def remove_member(self, seat: int, code: str | None = None) -> kept.RoomPage:
        return await self._ask(kept.RoomPage, kept.RemoveMember, self._code(code), seat)

    async def ask_to_join(self, code: str, name: str = "") -> None:
        await self._command(kept.AskToJoin, code, name, self._avatar)

    async def answer_request(
        self, seat: int, approved: bool, code: str | None = None
    ) -> kept.RoomPage:
        return await self._ask(kept.RoomPage, kept.AnswerRequest, self._code(code), seat, approved)

    async def leave_kept_room(self, code: str | None = None) -> None:
        await self._command(kept.LeaveKeptRoom, self._code(code))

    async def _enter(self, entry: requests.Entry) -> str:
        connection = self._connection
        connection.reentry = connection.follow = None
        try:
            entered = await connection.ask(replace(entry, seq=connection.next_seq()))
        except Refused:
            clear(self.state)  # Asking to enter a room exits the present one.
            raise
        assert isinstance(entered, answers.Entered)
        if isinstance(entry, requests.Create | requests.Quick | requests.Join):
            entry = requests.Join(0, entered.code, avatar=self._avatar, bot=self._bot)
        elif isinstance(entry, requests.Solo) and self.state.race is not None:
            entry = replace(entry, deal=self.state.race.deal, day=self.state.race.day)
        connection.reentry = entry
        return entered.code

    async def _turn_over(self) -> None:
        if self.state.race and self.state.race.phase == "waiting" and self.state.board is None:
            await self.begin()

    def _code(self, given: str | None) -> str:
        if given is not None:
            return given
        if self.state.room is None:
            raise Refused(
                "not_in_room", "Enter a room first, or give its code.", "no_room_given", {}
            )
        return self.state.room.code

    def _race_number(self) -> int | None:
        return self.state.race.number if self.state.race else None

    def _on_event(self, event: ServerMessage | None) -> None:
        if event is not None:
            advance(self.state, event)
        if self._inbox.full():
            self._inbox.get_nowait()
        self._inbox.put_nowait(event)
        self._changed.set()
