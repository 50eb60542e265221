"""Reading the frames that clients nearly always send, without the general parser.

A pick, a claim or a pong arrives whole in one masked frame of at most 125 bytes:

    first byte | 0x80 + length | mask (4 bytes) | payload

The parser of `websockets` takes about four times as long over such a frame, which is about a tenth
of what a claim costs the server. Anything else, valid or not, is left to that parser.
"""

from typing import Final

from websockets.speedups import apply_mask

# First bytes: the "final fragment" bit and an opcode.
MESSAGE: Final = 0x82
PONG: Final = 0x8A
MAX_PAYLOAD: Final = 125

_MASKED: Final = 0x80
_HEADER: Final = 6


def length_of(payload: int) -> int:
    """The fewest bytes that a client's frame with a payload of this size can take."""
    return _HEADER + payload + (0 if payload <= MAX_PAYLOAD else 2 if payload < 2**16 else 8)


def split_short_frame(data: bytes) -> tuple[int, bytes, bytes] | None:
    """The first byte, the payload and what follows, if the data starts with such a frame."""
    if len(data) < _HEADER or data[0] not in (MESSAGE, PONG):
        return None
    length = data[1] - _MASKED
    end = _HEADER + length
    if not 0 <= length <= MAX_PAYLOAD or len(data) < end:
        return None
    return data[0], apply_mask(data[_HEADER:end], data[2:_HEADER]), data[end:]
