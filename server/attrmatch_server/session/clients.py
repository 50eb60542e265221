"""The sockets that have said hello: welcoming each, and telling all how the store is."""

from attrmatch_shared.protocol.codec import PROTOCOL_VERSION
from attrmatch_shared.protocol.events import Health, Welcome

from ..cluster.clock import Clock
from ..config import Config
from ..peer import Peer, frame
from .calendar import Calendar


class Clients:
    def __init__(self, config: Config, clock: Clock, calendar: Calendar, build: str) -> None:
        self.build = build
        self._config = config
        self._clock = clock
        self._calendar = calendar
        self._peers: set[Peer] = set()
        self._store_ok = True

    def __len__(self) -> int:
        return len(self._peers)

    def __contains__(self, peer: Peer) -> bool:
        return peer in self._peers

    def welcome(self, peer: Peer, token: str) -> None:
        config, now, today = self._config, self._clock.now(), self._calendar.today().isoformat()
        welcome = Welcome(
            *(PROTOCOL_VERSION, token, now, today, self.build, config.public_url),
            *(config.local_only, self._calendar.next_day_at()),
        )
        peer.send(frame(welcome))
        if not self._store_ok:
            peer.send(frame(Health(ok=False)))
        self._peers.add(peer)

    def discard(self, peer: Peer) -> None:
        self._peers.discard(peer)

    def announce_health(self, ok: bool) -> None:
        self._store_ok = ok
        message = frame(Health(ok))
        for peer in list(self._peers):
            peer.send(message)
