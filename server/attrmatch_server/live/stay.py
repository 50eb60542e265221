"""One socket's stay in one room, from the request to enter until it is out again."""

import asyncio
from collections.abc import Callable
from typing import Final

from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.errors import Refused
from attrmatch_shared.protocol.events import Done, Entered, Error
from attrmatch_shared.rooms.inputs import Act, Arrive, Depart
from attrmatch_shared.rooms.state import ConnectionId

from ..peer import Peer, frame
from .audience import Viewer
from .job import Job
from .node import Node
from .room import LiveRoom

Refuse = Callable[[int, Refused], None]

NOT_IN_ROOM: Final = ("not_in_room", "Join a room first.")


class Stay:
    __slots__ = ("_command", "_finished", "_live", "_node", "_over", "_refuse", "_seat", "viewer")

    _command: requests.Command  # The latest.

    def __init__(
        self,
        node: Node,
        peer: Peer,
        player: str,
        connection: ConnectionId,
        refuse: Refuse,
        finished: Callable[[], None],
    ) -> None:
        self._node = node
        self._refuse = refuse
        self._finished = finished
        self.viewer = Viewer(peer, player, connection, self.end)
        self._live: LiveRoom | None = None
        self._seat: SeatId | None = None
        self._over = False

    async def enter(self, seq: int, code: str, arrival: Arrive | None) -> None:
        live = self._node.room(code)
        entered: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        refusals: list[Refused | None] = []

        def finished() -> None:
            refusal = refusals[-1] or self._settle_in(seq, live, arrival)
            if entered.done():
                return
            if refusal is None:
                entered.set_result(None)
            else:
                entered.set_exception(refusal)

        live.submit(Job(arrival, refusals.append, finished))
        await entered

    def _settle_in(self, seq: int, live: LiveRoom, arrival: Arrive | None) -> Refused | None:
        room = live.room
        if room.phase != "open":
            return Refused("unknown_room", "There is no room with this code.")
        seat = room.seat_of(arrival.player) if arrival else None
        self._live, self._seat = live, seat
        if self._over:  # The socket closed while the store was being asked.
            self.end()
            return None
        last_seq = None if seat is None else room.last_seq(seat)
        live.audience.admit(self.viewer, seat, Entered(seq, room.code, seat, last_seq or 0))
        live.note_sightings([self.viewer])
        live.passing.recount()
        if seat is not None:
            self.viewer.peer.measure()
        return None

    def end(self) -> None:
        live, self._live, self._over = self._live, None, True
        self.viewer.on_ejected = lambda: None  # It referred back to this stay; free both now.
        if live is None:
            return
        live.audience.dismiss(self.viewer)
        for seq in self.viewer.awaited:
            reason = "You were out of the room before the verdict came."
            self.viewer.peer.send(frame(Error(seq, "not_in_room", reason)))
        departure = None if self._seat is None else Depart(self._seat, self.viewer.connection)
        live.submit(Job(departure, finished=live.passing.recount))

    def act(self, command: requests.Command, received: Millis, delay: Millis) -> None:
        """Bring a command to the room. The next must wait until this one has `finished`."""
        live, seat = self._live, self._seat
        if live is None:
            raise Refused(*NOT_IN_ROOM)
        if seat is None:
            raise Refused("not_seated", "A spectator cannot do that. Take a seat first.")
        self._command = command
        act = Act(seat, self.viewer.connection, command, received, delay)
        job = Job(act, self._settled, self._finished)
        if not live.shortcut.take(job, act, self.viewer):
            live.submit(job)

    def _settled(self, refusal: Refused | None) -> None:
        seq = self._command.seq
        if refusal is not None:
            self._refuse(seq, refusal)
        elif isinstance(self._command, requests.Leave):
            self.end()
            self.viewer.peer.send(frame(Done(seq, "ok")))
        elif self._live is not None:
            self._live.audience.owe_answer(self.viewer, seq)

    def pass_on(self, message: requests.Pick | requests.Follow | requests.React) -> None:
        live, seat = self._live, self._seat
        if live is None:
            raise Refused(*NOT_IN_ROOM)
        match message:
            case requests.Follow():
                live.audience.refocus(self.viewer, message)
            case requests.React():
                live.passing.cheer(seat, message.reaction)
            case requests.Pick():
                if seat is None:
                    raise Refused("not_seated", "A spectator cannot pick cards.")
                race = live.room.race
                if race is not None and race.is_racing(seat):
                    live.passing.pick(seat, message.cards)

    def measured(self, round_trip: Millis) -> None:
        if self._live is not None and self._seat is not None:
            self._live.passing.measured(self._seat, round_trip)
