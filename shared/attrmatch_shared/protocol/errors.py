"""The stable codes with which a socket is closed."""

from enum import IntEnum


class Close(IntEnum):
    """Close codes. Reconnect after any but those from 4100 up."""

    UNSUPPORTED_DATA = 1003
    """A text message."""
    TOO_BIG = 1009
    """A message over the size limit."""
    RESTARTING = 1012
    """The server is restarting."""
    RECONNECT = 4000
    """The same tab connected again, this node lost its hold on the seat, or `erased` was sent."""
    TIMED_OUT = 4001
    """No `hello` came in time, or pings went unanswered."""
    FLOODING = 4002
    """Far too many messages."""
    UNSUPPORTED_PROTOCOL = 4100
    """The server speaks another version."""
    SIGNED_OUT = 4101
    """The device was signed out. Connect with a new token."""
