"""What a room shows but never stores: picks, reactions, the spectator count and round trips.

Each node keeps its own copy, and sends its part to the room's other nodes over the bus. A method
that returns a bool says whether the viewers now have something new to see.
"""

import asyncio
from collections.abc import Callable, Set
from typing import Final

from msgspec import msgpack

from attrmatch_shared.engine.cards import Cards
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.events import Reacted
from attrmatch_shared.rooms.state import Room
from attrmatch_shared.views.overview import RoomSnapshot

from ..buckets import Bucket
from .bus import Cheered, NodeReport, Picked, PresenceMessage

_REPORT_AFTER: Final = 0.1
_REACTIONS_A_SECOND: Final = 6
_NOTICEABLE: Final = 8  # A smaller change of a round trip, in ms, is not worth a message.
_NO_PICKS: Final[dict[PersonId, Cards]] = {}


class Presence:
    __slots__ = (
        "_node",
        "_picks",
        "_publish",
        "_reaction_count",
        "_reaction_limit",
        "_reactions",
        "_report_timer",
        "_room",
        "_spectators_elsewhere",
        "_spectators_here",
        "_wants_reply",
        "_watching",
        "round_trips",
    )

    def __init__(self, room: Room, node: str, publish: Callable[[bytes], None] | None) -> None:
        self._room = room  # As of the last snapshot.
        self._node = node
        self._publish = publish  # None if there can be no other nodes.
        self._picks: dict[PersonId, Cards] = {}
        self._reactions: tuple[Reacted, ...] = ()
        self._reaction_count = 0
        self._reaction_limit = Bucket(_REACTIONS_A_SECOND, _REACTIONS_A_SECOND)
        self._spectators_here = self._watching = 0
        self._spectators_elsewhere: dict[str, int] = {}
        self.round_trips: dict[PersonId, Millis] = {}  # Replaced, never changed: snapshots hold it.
        self._report_timer: asyncio.TimerHandle | None = None
        self._wants_reply = False

    def snapshot(self, room: Room, spectators_here: int) -> RoomSnapshot:
        """The room with its presence. A claim, a dropped socket or a new race clears picks."""
        if self._picks and room is not self._room:
            picks = self._picks.items()
            self._picks = {n: cards for n, cards in picks if _picks_stand(self._room, room, n)}
        self._room = room
        if spectators_here != self._spectators_here:
            self._spectators_here = spectators_here
            self._recount()
            self.report()
        return RoomSnapshot(
            room,
            self._picks.copy() if self._picks and self._is_watched() else _NO_PICKS,
            self.round_trips,
            self._watching,
            self._reactions,
            self._reaction_count,
        )

    def take(
        self, room: Room, seat: PersonId | None, message: requests.Pick | requests.React
    ) -> bool:
        """Take in a message from a viewer on this node."""
        if isinstance(message, requests.React):
            cheered = Cheered(self._node, seat, message.reaction)
            return self._reaction_limit.take() and self._send(cheered)
        if seat is None or room.race is None or not room.race.is_racing(seat):
            return False
        self._picks[seat] = message.cards
        return self._is_watched() and self._send(Picked(self._node, seat, message.cards))

    def measured(self, seat: PersonId, round_trip: Millis) -> bool:
        known = self.round_trips.get(seat)
        if known is not None and abs(round_trip - known) < _NOTICEABLE:
            return False
        self.report()
        return self._merge_round_trips({seat: round_trip})

    def receive(self, message: PresenceMessage) -> bool:
        """Take in a message from the bus."""
        match message:
            case Picked(seat=seat, cards=cards):
                self._picks[seat] = cards
            case Cheered(seat=seat, reaction=reaction):
                self._reactions = (*self._reactions, Reacted(seat, reaction))[-_REACTIONS_A_SECOND:]
                self._reaction_count += 1
            case NodeReport():
                if message.watching > self._spectators_elsewhere.get(message.node, 0):
                    for seat in self._seats_here() & self._picks.keys():
                        self._send(Picked(self._node, seat, self._picks[seat]))
                self._spectators_elsewhere[message.node] = message.watching
                self._recount()
                self._merge_round_trips(message.round_trips)
                if message.wants_reply:
                    self.report()
        return True

    def forget_dead_nodes(self, alive: Set[str] | None) -> None:
        if alive is not None and not self._spectators_elsewhere.keys() <= alive:
            counts = self._spectators_elsewhere.items()
            self._spectators_elsewhere = {node: count for node, count in counts if node in alive}
            self._recount()

    def report(self, *, wants_reply: bool = False) -> None:
        """Report to the other nodes shortly, so that a burst of changes makes one message."""
        self._wants_reply |= wants_reply
        if self._publish and self._report_timer is None:
            loop = asyncio.get_running_loop()
            self._report_timer = loop.call_later(_REPORT_AFTER, self._send_report)

    def close(self) -> None:
        if self._report_timer is not None:
            self._report_timer.cancel()
            self._send_report()

    def _is_watched(self) -> bool:
        """Whether anyone could see picks: a spectator, or someone seated who is not racing."""
        race = self._room.race
        return self._watching > 0 or (race is not None and race.racing < len(self._room.seats))

    def _send(self, message: Picked | Cheered) -> bool:
        if self._publish:
            self._publish(msgpack.encode(message))
        return self.receive(message)

    def _recount(self) -> None:
        self._watching = self._spectators_here + sum(self._spectators_elsewhere.values())

    def _merge_round_trips(self, new: dict[PersonId, Millis]) -> bool:
        if new.items() <= self.round_trips.items():
            return False
        merged = (self.round_trips | new).items()
        self.round_trips = {seat: ms for seat, ms in merged if seat in self._room.seats}
        return True

    def _seats_here(self) -> set[PersonId]:
        seats = self._room.seats.items()
        return {n for n, seat in seats if seat.connection and seat.connection.node == self._node}

    def _send_report(self) -> None:
        here = {n: self.round_trips[n] for n in self._seats_here() & self.round_trips.keys()}
        report = NodeReport(self._node, self._spectators_here, here, self._wants_reply)
        self._report_timer, self._wants_reply = None, False
        if self._publish:
            self._publish(msgpack.encode(report))


def _picks_stand(old: Room, new: Room, seat: PersonId) -> bool:
    was, race = old.race, new.race
    if was is None or race is None or was.config.id != race.config.id:
        return False
    if not race.is_racing(seat) or new.connection_of(seat) is None:
        return False
    before, after = was.runs[seat], race.runs[seat]
    return before.misses == after.misses and before.times == after.times
