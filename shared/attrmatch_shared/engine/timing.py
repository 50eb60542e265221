"""The fixed waits of the game. All times are whole milliseconds on the server's clock."""

from typing import Final, TypeAlias

Millis: TypeAlias = int

SECOND: Final = 1000
MINUTE: Final = 60 * SECOND
HOUR: Final = 60 * MINUTE
DAY: Final = 24 * HOUR

BEAT: Final = 300
"""From the third tap until fresh cards turn up. A round trip shorter than this costs nothing."""

SCAN: Final = 700
"""How long a table with no set is searched before three extra cards turn up."""

COOLDOWN: Final = 800
"""From a miss until that racer's next claim can count."""

COUNTDOWN: Final = 3 * SECOND

DEAL_LEAD: Final = 500
"""How long before the start the opening cards are sent, so that all can turn them up at once."""

MAX_CREDIT: Final = 150
"""The most network delay that is taken off a move's time."""

MAX_SHARED_CREDIT: Final = 75
"""The same on a table shared with rivals, where faking a slow line would win every duel."""

SETTLE: Final = MAX_CREDIT + 50
"""How long a finish waits for a slower connection's earlier one before it gets its place."""

DUEL: Final = 2 * SECOND
"""In a shared Puzzle, tapping a set that was found longer ago than this is a repeat."""

MIN_GRACE: Final = MINUTE
"""The least time that the others get after the winner has finished."""

DELAYS: Final = (0, 10 * SECOND, 30 * SECOND)
"""How late a host can have spectators see a race."""

DESERTED_AFTER: Final = 5 * SECOND
"""How long all who still race must be away before a finisher may end it. A reload takes less."""
