"""What an operator can set. Each limit becomes a flag and an environment variable."""

from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from ipaddress import IPv4Network, IPv6Network
from typing import Any


def _limit(default: int, help_: str) -> Any:
    return field(default=default, metadata={"help": help_})


@dataclass(frozen=True)
class Limits:
    """The defaults leave room for a full class of 200 behind one address."""

    max_message_bytes: int = _limit(32_768, "Largest message from a client.")
    max_messages: int = _limit(40, "Messages a second on a socket, in bursts of three times that.")
    max_sockets: int = _limit(20_000, "Open sockets on this node.")
    max_address_sockets: int = _limit(2000, "Open sockets from one address.")
    max_connects: int = _limit(10_000, "New websockets from one address in ten minutes.")
    max_new_rooms: int = _limit(1000, "New rooms from one address in ten minutes.")
    max_new_rounds: int = _limit(10_000, "Solo rounds or uploads from one address in ten minutes.")
    max_kept_rooms: int = _limit(10, "Kept rooms that one player can own.")
    max_newly_kept: int = _limit(100, "Rooms kept from one address in a day.")
    max_wrong_codes: int = _limit(400, "Unknown room codes from one address in ten minutes.")
    max_new_links: int = _limit(1000, "Device links made from one address in ten minutes.")
    max_wrong_links: int = _limit(100, "Wrong device codes from one address in ten minutes.")
    max_room_bytes: int = _limit(4 * 2**20, "Stored bytes for one live room.")
    max_unread_bytes: int = _limit(2**20, "Bytes queued for a client that does not read.")
    handshake_seconds: int = _limit(10, "Time to send a request, and then to say hello.")
    keepalive_seconds: int = _limit(10, "Time between pings. Two unanswered ones end a socket.")


@dataclass(frozen=True)
class Config:
    public_url: str | None = None
    lan: bool = False  # Invites follow the machine's address on the local network.
    local_only: bool = True
    time_zone: tzinfo | None = UTC  # None is the machine's own.
    retention_days: int | None = None
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    metrics_token: str | None = None
    limits: Limits = Limits()
