"""One piece of work for a room, and whom to tell how it went."""

from collections.abc import Callable

from msgspec import Struct

from attrmatch_shared.protocol.errors import Refused
from attrmatch_shared.rooms.inputs import Input


class Job(Struct, frozen=True):
    input: Input | None  # None only makes sure that the room is loaded.
    # Called with None once the input is stored, just before the viewers are told.
    settled: Callable[[Refused | None], None] | None = None
    # Called after the viewers are told, or after the refusal.
    finished: Callable[[], None] | None = None
