"""One socket in one room, seated or watching."""

from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.rooms.state import ConnectionId, Room
from attrmatch_shared.views.diff import Viewpoint
from attrmatch_shared.views.overview import RoomSnapshot

from ..peer import Peer


class Viewer:
    __slots__ = (
        "awaited",
        "connection",
        "device",
        "entry_seq",
        "has_left",
        "heard_at",
        "invitation",
        "peer",
        "player",
        "run_sent",
        "seat",
        "sent",
        "tap",
        "viewpoint",
    )

    def __init__(
        self,
        peer: Peer,
        player: str,
        device: str,
        connection: ConnectionId,
        entry_seq: int,
        now: Millis,
    ) -> None:
        self.peer = peer
        self.player = player
        self.device = device
        self.connection = connection
        self.entry_seq = entry_seq  # Of the request to enter.
        self.invitation = ""  # That came with its code.
        self.seat: PersonId | None = None  # None for a spectator.
        self.tap: tuple[str, str] | None = None  # In a pupil's homework: the class's id, and them.
        self.heard_at = now  # The last sign of life.
        self.has_left = False  # For good: entering again makes a new viewer.

        # The broadcaster's notes.
        self.viewpoint = Viewpoint()
        self.sent: RoomSnapshot | None = None  # What the client has been brought up to.
        self.run_sent: Run | None = None  # Its own run, if that was sent ahead of the rest.
        self.awaited: tuple[int, ...] = ()  # The `seq` of commands stored but not yet answered.

    def player_in(self, room: Room) -> str:
        """On a pupil's seat it is that pupil, whoever the device's own player is."""
        seat = self.seat
        return room.people[seat].player if seat and room.is_pupil(seat) else self.player
