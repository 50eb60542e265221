"""The stable codes with which a socket is closed."""

from enum import IntEnum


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
