"""One socket's membership of one room."""

from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.rooms.diff import RoomSnapshot, Viewpoint
from attrmatch_shared.rooms.state import ConnectionId

from ..peer import Peer


class Member:
    __slots__ = (
        "awaited",
        "connection",
        "entry_seq",
        "has_left",
        "peer",
        "player",
        "run_sent",
        "seat",
        "sent",
        "viewpoint",
    )

    def __init__(self, peer: Peer, player: str, connection: ConnectionId, entry_seq: int) -> None:
        self.peer = peer
        self.player = player
        self.connection = connection
        self.entry_seq = entry_seq  # Of the request to enter.
        self.seat: SeatId | None = None  # None for a spectator.
        self.has_left = False  # For good: entering again makes a new member.

        # The broadcaster's notes.
        self.viewpoint = Viewpoint()
        self.sent: RoomSnapshot | None = None  # What the client has been brought up to.
        self.run_sent: Run | None = None  # Its own run, if that was sent ahead of the rest.
        self.awaited: tuple[int, ...] = ()  # The `seq` of commands stored but not yet answered.
