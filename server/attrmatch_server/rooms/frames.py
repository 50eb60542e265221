"""Diffs as websocket frames, each worked out and encoded once however many members get it."""

from attrmatch_shared.protocol.base import Event
from attrmatch_shared.rooms.diff import Diff, RoomSnapshot, RunViews, Viewpoint, racing_players
from attrmatch_shared.rooms.state import Room

from ..peer import frame
from .member import Member


class FrameCache:
    """The frames that bring members from one snapshot to another.

    `present` is the room as it is, which says who is racing even if `after` is shown late.
    """

    __slots__ = (
        "_before",
        "_bystanders",
        "_diff",
        "_for_bystanders",
        "_frames",
        "_present",
        "_racing",
        "_spectators",
    )

    def __init__(
        self, before: RoomSnapshot | None, after: RoomSnapshot, present: Room, run_views: RunViews
    ) -> None:
        self._before = before  # Callers find this cache by its `id`, which must not be reused.
        self._diff = Diff(before, after, run_views)
        self._present = present
        self._racing: set[str] | None = None
        self._bystanders = self._diff.bystanders()
        self._for_bystanders: bytes | None = None
        self._spectators: dict[tuple[Viewpoint, bool], tuple[bytes, Viewpoint]] = {}
        self._frames: dict[int, tuple[Event, bytes]] = {}  # By `id`, likewise kept alive.

    def for_member(self, member: Member) -> tuple[bytes, Viewpoint]:
        """What to send a member, and the viewpoint that it then has."""
        viewpoint = member.viewpoint
        if member.seat in self._bystanders:
            if self._for_bystanders is None:
                self._for_bystanders = self._encode(self._diff.events_for(viewpoint)[0])
            return self._for_bystanders, viewpoint
        if member.seat is not None:
            events, viewpoint = self._diff.events_for(viewpoint, run_sent=member.run_sent)
            return self._encode(events), viewpoint
        # Spectators come in thousands, and most of them look at the same tables.
        if self._racing is None:
            self._racing = racing_players(self._present)
        races = member.player in self._racing
        result = self._spectators.get((viewpoint, races))
        if result is None:
            events, afterwards = self._diff.events_for(viewpoint, races_elsewhere=races)
            result = self._spectators[viewpoint, races] = self._encode(events), afterwards
        return result

    def _encode(self, events: list[Event]) -> bytes:
        data = b""
        for event in events:
            encoded = self._frames.get(id(event))
            if encoded is None:
                encoded = self._frames[id(event)] = (event, frame(event))
            data += encoded[1]
        return data
