"""What a room shows but does not store: picks, cheers, head counts and round trips."""

import asyncio
from collections.abc import Callable
from typing import Final, TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.cards import Cards
from attrmatch_shared.engine.terms import Reaction, SeatId
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol.events import Reacted
from attrmatch_shared.rooms.diff import RoomSnapshot
from attrmatch_shared.rooms.state import Room

from ..buckets import Bucket
from .audience import Audience

_REPORT_AFTER: Final = 0.1
_CHEERS_A_SECOND: Final = 6
_NOTICEABLE: Final = 8  # Smaller changes of a round trip are not worth telling a room.


class _News(Struct, frozen=True, gc=False, array_like=True):
    node: str


class Picked(_News, frozen=True, tag="picked"):
    seat: SeatId
    cards: Cards


class Cheered(_News, frozen=True, tag="cheered"):
    seat: SeatId | None
    reaction: Reaction


class Report(_News, frozen=True, tag="report"):
    """One node's share of a room's audience."""

    watching: int
    round_trips: dict[SeatId, Millis]
    wants_reply: bool


PassingNews: TypeAlias = Picked | Cheered | Report


class Passing:
    """Keeps these parts of the audience's scene, in step with the room's other nodes."""

    __slots__ = ("_audience", "_cheers", "_counts", "_node", "_publish", "_report", "_wants_reply")

    def __init__(
        self, audience: Audience, node: str, publish: Callable[[bytes], None] | None
    ) -> None:
        self._audience = audience
        self._node = node
        self._publish = publish
        self._counts: dict[str, int] = {}
        self._cheers = Bucket(_CHEERS_A_SECOND, _CHEERS_A_SECOND)
        self._report: asyncio.TimerHandle | None = None
        self._wants_reply = False

    def scene_for(self, room: Room) -> RoomSnapshot:
        """The scene once the room has moved on. A claim, a drop or a new race clears picks."""
        scene = self._audience.scene
        picks = scene.picks
        if picks:
            picks = {n: cards for n, cards in picks.items() if _picks_stand(scene.room, room, n)}
        return replace(scene, room=room, picks=picks)

    def pick(self, seat: SeatId, cards: Cards) -> None:
        self._spread(Picked(self._node, seat, cards))

    def cheer(self, seat: SeatId | None, reaction: Reaction) -> None:
        if self._cheers.take():
            self._spread(Cheered(self._node, seat, reaction))

    def measured(self, seat: SeatId, round_trip: Millis) -> None:
        known = self._audience.scene.round_trips.get(seat)
        if known is None or abs(round_trip - known) >= _NOTICEABLE:
            self._update({seat: round_trip})
            self.report()

    def recount(self, nodes: frozenset[str] | None = None) -> None:
        """Count the spectators again, leaving out those of any node that has died."""
        if nodes is not None:
            self._counts = {node: count for node, count in self._counts.items() if node in nodes}
        if self._update({}):
            self.report()

    def take_in(self, news: PassingNews) -> None:
        scene = self._audience.scene
        match news:
            case Picked(seat=seat, cards=cards):
                self._audience.show(replace(scene, picks={**scene.picks, seat: cards}))
            case Cheered():
                latest = (*scene.reactions, Reacted(news.seat, news.reaction))[-_CHEERS_A_SECOND:]
                count = scene.reaction_count + 1
                self._audience.show(replace(scene, reactions=latest, reaction_count=count))
            case Report():
                self._counts[news.node] = news.watching
                self._update(news.round_trips)
                if news.wants_reply:
                    self.report()

    def report(self, *, wants_reply: bool = False) -> None:
        """Tell the other nodes shortly, so that a burst of changes makes one report."""
        self._wants_reply |= wants_reply
        if self._publish and self._report is None:
            self._report = asyncio.get_running_loop().call_later(_REPORT_AFTER, self._send_report)

    def close(self) -> None:
        if self._report is not None:
            self._report.cancel()
            self._send_report()

    def _spread(self, news: PassingNews) -> None:
        self.take_in(news)
        if self._publish:
            self._publish(msgpack.encode(news))

    def _update(self, round_trips: dict[SeatId, Millis]) -> bool:
        scene = self._audience.scene
        watching = len(self._audience.spectators) + sum(self._counts.values())
        if watching == scene.watching and round_trips.items() <= scene.round_trips.items():
            return False
        known = scene.round_trips
        if round_trips:
            known = {n: ms for n, ms in (known | round_trips).items() if n in scene.room.seats}
        self._audience.show(replace(scene, watching=watching, round_trips=known))
        return True

    def _send_report(self) -> None:
        known = self._audience.scene.round_trips
        here = {seat: known[seat] for seat in self._audience.seated.values() if seat in known}
        report = Report(self._node, len(self._audience.spectators), here, self._wants_reply)
        self._report, self._wants_reply = None, False
        if self._publish:
            self._publish(msgpack.encode(report))


def _picks_stand(old: Room, new: Room, seat: SeatId) -> bool:
    was, race = old.race, new.race
    if was is None or race is None or was.config.id != race.config.id:
        return False
    if not race.is_racing(seat) or new.seats[seat].connection is None:
        return False
    before, after = was.runs[seat], race.runs[seat]
    return before.misses == after.misses and before.times == after.times
