"""Diffs as websocket frames, each worked out and encoded once however many viewers get it."""

from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.protocol.base import Event
from attrmatch_shared.rooms.state import Room
from attrmatch_shared.views.diff import Diff, Viewpoint
from attrmatch_shared.views.overview import RaceViews, RoomSnapshot
from attrmatch_shared.views.visibility import Audience, racing_players

from ..peer import frame
from .viewer import Viewer


class FrameCache:
    """The frames that bring viewers from one snapshot to another.

    `present` is the room as it is, which says who is racing even if `after` is shown late.
    """

    __slots__ = (
        "_before",
        "_bystanders",
        "_diff",
        "_for_bystanders",
        "_frames",
        "_known",
        "_present",
        "_spectators",
    )

    def __init__(
        self, before: RoomSnapshot | None, after: RoomSnapshot, present: Room, views: RaceViews
    ) -> None:
        self._before = before  # Callers find this cache by its `id`, which must not be reused.
        self._diff = Diff(before, after, views)
        self._present = present
        self._bystanders: set[PersonId] | None = None
        self._known: dict[str, PersonId] | None = None
        self._for_bystanders: dict[Audience, bytes] = {}
        self._spectators: dict[
            tuple[Viewpoint, PersonId | None, bool], tuple[bytes, Viewpoint]
        ] = {}
        self._frames: dict[int, tuple[Event, bytes]] = {}  # By `id`, likewise kept alive.

    def for_viewer(self, viewer: Viewer) -> tuple[bytes, Viewpoint]:
        """What to send a viewer, and the viewpoint that it then has."""
        viewpoint = viewer.viewpoint
        if viewer.seat is None:
            return self._for_spectator(viewer)
        if self._bystanders is None:
            self._bystanders = self._diff.bystanders()
        if viewer.seat in self._bystanders:
            if (frames := self._for_bystanders.get(viewpoint.audience)) is None:
                frames = self._encode(self._diff.events_for(viewpoint)[0])
                self._for_bystanders[viewpoint.audience] = frames
            return frames, viewpoint
        events, viewpoint = self._diff.events_for(viewpoint, run_sent=viewer.run_sent)
        return self._encode(events), viewpoint

    def _for_spectator(self, viewer: Viewer) -> tuple[bytes, Viewpoint]:
        """Spectators come in thousands, and most of them look at the same tables."""
        viewpoint = viewer.viewpoint
        if self._known is None:
            people = self._present.people.items()
            self._known = {each.player: number for number, each in people if not each.gone}
        known_as = self._known.get(viewer.player)
        races = known_as is not None and viewer.player in racing_players(self._present)
        key = viewpoint, known_as, races
        if (result := self._spectators.get(key)) is None:
            events, then = self._diff.events_for(
                viewpoint, known_as=known_as, races_elsewhere=races
            )
            result = self._spectators[key] = self._encode(events), then
        return result

    def _encode(self, events: list[Event]) -> bytes:
        data = b""
        for event in events:
            encoded = self._frames.get(id(event))
            if encoded is None:
                encoded = self._frames[id(event)] = (event, frame(event))
            data += encoded[1]
        return data
