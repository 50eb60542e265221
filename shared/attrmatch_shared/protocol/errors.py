"""The stable codes with which a request is refused or a socket is closed."""

from enum import IntEnum
from typing import Literal, TypeAlias

ErrorCode: TypeAlias = Literal[
    # The message itself
    "malformed",
    "hello_first",
    "unsupported_protocol",
    "stale_seq",
    # Getting into a room
    "bad_code",
    "unknown_room",
    "room_expired",
    "room_full",
    "room_locked",
    "removed",
    "seat_in_use",
    "bad_date",
    "future_date",
    "not_found",
    # Acting in one
    "not_in_room",
    "not_seated",
    "not_host",
    "not_allowed",
    "bad_name",
    "bad_settings",
    "unknown_seat",
    "no_racers",
    "race_running",
    "not_racing",
    "not_started",
    "bad_cards",
    "hints_off",
    "hint_not_ready",
    # Devices
    "unknown_link",
    "link_used",
    "link_expired",
    "link_revoked",
    # The server
    "rate_limited",
    "overloaded",
    "storage_limit",
    "store_unavailable",
    "room_broken",
    "newer_data",
    "internal",
]


class Close(IntEnum):
    """Close codes. Reconnect after any but those from 4100 up."""

    UNSUPPORTED_DATA = 1003
    TOO_BIG = 1009
    RESTARTING = 1012
    RECONNECT = 4000
    TIMED_OUT = 4001
    FLOODING = 4002
    UNSUPPORTED_PROTOCOL = 4100
    SIGNED_OUT = 4101


class Refused(Exception):  # noqa: N818 - reads as what happened: `except Refused`
    """A request was turned down, and changed nothing."""

    def __init__(self, code: ErrorCode, reason: str) -> None:
        super().__init__(reason)
        self.code: ErrorCode = code
        self.reason = reason
