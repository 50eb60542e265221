"""What an operator can set. Each limit becomes a flag and an environment variable."""

from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from ipaddress import IPv4Network, IPv6Network
from typing import Any


def _limit(default: int, help_: str, beyond: str) -> Any:
    return field(default=default, metadata={"help": f"{help_} Beyond it: {beyond}."})


@dataclass(frozen=True)
class Limits:
    """The defaults leave room for a full class of 200 behind one address."""

    max_message_bytes: int = _limit(32_768, "Largest message from a client.", "close code 1009")
    max_messages: int = _limit(
        40,
        "Messages a second on a socket, in bursts of three times that.",
        "rate_limited, then close code 4002",
    )
    max_sockets: int = _limit(20_000, "Open sockets on this node.", "HTTP 503")
    max_address_sockets: int = _limit(2000, "Open sockets from one address.", "HTTP 429")
    max_connects: int = _limit(
        10_000, "New websockets from one address in ten minutes.", "HTTP 429"
    )
    max_new_rooms: int = _limit(1000, "New rooms from one address in ten minutes.", "rate_limited")
    max_new_rounds: int = _limit(
        10_000, "Rounds, uploads or drills from one address in ten minutes, each.", "rate_limited"
    )
    max_kept_rooms: int = _limit(10, "Kept rooms that one player can own.", "storage_limit")
    max_newly_kept: int = _limit(100, "Rooms kept from one address in a day.", "rate_limited")
    max_wrong_codes: int = _limit(
        400, "Unknown room codes from one address in ten minutes.", "a wait, or rate_limited"
    )
    max_new_links: int = _limit(
        1000, "Device links made from one address in ten minutes.", "rate_limited"
    )
    max_wrong_links: int = _limit(
        100, "Wrong device codes from one address in ten minutes.", "rate_limited, for short codes"
    )
    max_room_bytes: int = _limit(
        4 * 2**20, "Stored bytes for one live room.", "storage_limit, until its race is ended"
    )
    max_unread_bytes: int = _limit(
        2**20, "Bytes queued for a client that does not read.", "the socket is dropped"
    )
    handshake_seconds: int = _limit(
        10, "Time to send a request, and then to say hello.", "HTTP 408, or close code 4001"
    )
    keepalive_seconds: int = _limit(
        10, "Time between pings. Two unanswered ones end a socket.", "close code 4001"
    )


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
