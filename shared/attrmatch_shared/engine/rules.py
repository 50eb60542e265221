"""The choices that fix how a race is played."""

from .formats import FormatName
from .modes import Mode
from .stored import Stored


class Rules(Stored, frozen=True):
    """What a race is played by."""

    mode: Mode
    format: FormatName
    goal: int
    """The finish line in sets; 0 is the whole deal."""
    hints: bool
