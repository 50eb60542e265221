"""News as websocket frames, each encoded once however many viewers are sent it."""

from msgspec.structs import replace

from attrmatch_shared.protocol.events import Event
from attrmatch_shared.rooms.diff import Diff, Viewpoint

from ..peer import frame


class Bulletin:
    __slots__ = ("_frames", "_news", "_tellings", "bystanders", "movers", "progress")

    def __init__(self, news: Diff) -> None:
        self._news = news
        self._frames: dict[int, tuple[Event, bytes]] = {}  # By id. Holding an event keeps it so.
        self._tellings: dict[Viewpoint, tuple[bytes, Viewpoint]] = {}
        self.bystanders, self.movers = news.bystanders, news.movers
        self.progress = self._encode(news.progress)

    def tell(self, viewpoint: Viewpoint) -> tuple[bytes, Viewpoint]:
        """What to send, and the viewpoint that it leaves the viewer with."""
        seat = viewpoint.seat
        if seat in self._news.onlookers:
            data, afterwards = self.tell(replace(viewpoint, seat=None))
            if seat not in afterwards.shown:
                return data, replace(afterwards, seat=seat)
        is_common = seat is None
        if is_common and (telling := self._tellings.get(viewpoint)):
            return telling
        events, afterwards = self._news.tell(viewpoint)
        telling = self._encode(events), afterwards
        if is_common:
            self._tellings[viewpoint] = telling
        return telling

    def _encode(self, events: list[Event]) -> bytes:
        data = b""
        for event in events:
            framed = self._frames.get(id(event))
            if framed is None:
                framed = self._frames[id(event)] = (event, frame(event))
            data += framed[1]
        return data
