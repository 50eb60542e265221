"""Whether the store takes this node's writes."""

import logging
from collections.abc import Callable

from ..store.base import StoreError

log = logging.getLogger(__name__)


class StoreHealth:
    """The store counts as down from one failure until everyone who failed has succeeded again."""

    def __init__(self, on_change: Callable[[bool], None]) -> None:
        self.ok = True
        self._on_change = on_change
        self._failing: set[object] = set()

    def failed(self, who: object, error: StoreError) -> None:
        self._failing.add(who)
        if self.ok:
            log.error("the store is unavailable, so play is paused: %s", error)
            self.ok = False
            self._on_change(False)

    def succeeded(self, who: object) -> None:
        self._failing.discard(who)
        if not self.ok and not self._failing:
            log.warning("the store is back")
            self.ok = True
            self._on_change(True)
