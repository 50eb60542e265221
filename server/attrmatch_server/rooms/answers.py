"""The one place where requests are answered."""

from prometheus_client import Counter

from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.protocol.events import Done, Error
from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms.state import Receipt

from ..peer import Peer, frame
from ..records.base import NewerDataError


class Answers:
    def __init__(self, refusals: Counter, *, has_other_nodes: bool) -> None:
        self._refusals = refusals
        self._has_other_nodes = has_other_nodes

    def send(self, peer: Peer, seq: int | None, result: Receipt | Answer | Refused) -> None:
        if isinstance(result, Receipt):
            peer.send(frame(Done(result.seq, result.outcome, result.by)))
        elif isinstance(result, Answer):
            peer.send(frame(result))
        else:
            self._refusals.labels(result.code).inc()
            if not self.redirects(peer, result):
                peer.send(frame(Error.of(seq, result)))

    def redirects(self, peer: Peer, refusal: Refused) -> bool:
        """Close a socket that a newer node could serve. Its client reconnects and asks again."""
        if self._has_other_nodes and isinstance(refusal, NewerDataError):
            peer.close(Close.RESTARTING, "A newer server has this game. Reconnect.")
            return True
        return False
