"""The server's clock. Nodes that share a store all take the store's."""

import time

from attrmatch_shared.engine.timing import Millis


class Clock:
    def __init__(self) -> None:
        self._offset = 0

    def now(self) -> Millis:
        return int(time.time() * 1000) + self._offset

    def set_by(self, reading: Millis, asked_at: Millis) -> None:
        """Take in another clock's reading, asked for at `asked_at` and received just now.

        It was read at some point in between, so move only as far as is needed to agree with that.
        """
        self._offset += max(0, reading - self.now()) + min(0, reading - asked_at)
