"""Diffs as websocket frames, each worked out and encoded once however many members get it."""

from attrmatch_shared.protocol.events import Event
from attrmatch_shared.rooms.diff import Diff, RoomSnapshot, RunViews, Viewpoint

from ..peer import frame
from .member import Member


class FrameCache:
    """Holds the diffs to one snapshot, so it must be cleared before it is given another."""

    __slots__ = ("_diffs", "_frames", "_run_views", "_spectators")

    def __init__(self) -> None:
        # Keyed by `id`. Each value holds on to its key's object, so that the id is not reused.
        self._diffs: dict[int, Diff] = {}
        self._frames: dict[int, tuple[Event, bytes]] = {}
        self._spectators: dict[tuple[int, Viewpoint, bool], tuple[bytes, Viewpoint]] = {}
        self._run_views: RunViews = {}

    def for_member(self, member: Member, snapshot: RoomSnapshot) -> tuple[bytes, Viewpoint]:
        """What brings a member up to the snapshot, and the viewpoint that it then has."""
        diff = self._diffs.get(id(member.sent))
        if diff is None:
            diff = self._diffs[id(member.sent)] = Diff(member.sent, snapshot, self._run_views)
        if member.seat is not None:
            events, viewpoint = diff.events_for(member.viewpoint, run_sent=member.run_sent)
            return self._encode(events), viewpoint
        # Spectators come in thousands, and most of them look at the same tables.
        races = member.player in diff.racing_players()
        key = (id(diff), member.viewpoint, races)
        result = self._spectators.get(key)
        if result is None:
            events, viewpoint = diff.events_for(member.viewpoint, races_elsewhere=races)
            result = self._spectators[key] = self._encode(events), viewpoint
        return result

    def clear(self) -> None:
        self._diffs.clear()
        self._frames.clear()
        self._spectators.clear()

    def forget_runs(self) -> None:
        """Seats come and go, and the views of their runs must not pile up."""
        self._run_views.clear()

    def _encode(self, events: list[Event]) -> bytes:
        data = b""
        for event in events:
            encoded = self._frames.get(id(event))
            if encoded is None:
                encoded = self._frames[id(event)] = (event, frame(event))
            data += encoded[1]
        return data
