"""The sockets that have said hello: welcoming each, and telling all of the store and network."""

from attrmatch_shared.protocol.base import Event
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION
from attrmatch_shared.protocol.events import Health, Welcome

from ..cluster.clock import Clock
from ..config import Config
from ..peer import Peer, frame
from .calendar import Calendar
from .network import LocalNetwork


class Clients:
    def __init__(self, config: Config, clock: Clock, calendar: Calendar, build: str) -> None:
        self.build = build
        self.network: LocalNetwork | None = None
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
        url = self.network.state.public_url if self.network else config.public_url
        midnight = self._calendar.next_day_at()
        welcome = Welcome(
            PROTOCOL_VERSION, token, now, today, self.build, url, config.local_only, midnight
        )
        peer.send(frame(welcome))
        if self.network:
            self.network.note_client(peer.address)
            peer.send(frame(self.network.state))
        if not self._store_ok:
            peer.send(frame(Health(ok=False)))
        self._peers.add(peer)

    def discard(self, peer: Peer) -> None:
        self._peers.discard(peer)

    def announce_health(self, ok: bool) -> None:
        self._store_ok = ok
        self.announce(Health(ok))

    def announce(self, event: Event) -> None:
        message = frame(event)
        for peer in list(self._peers):
            peer.send(message)
