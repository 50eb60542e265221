"""The choices that fix how a race is played."""

from msgspec import Struct

from .formats import FormatName
from .modes import Mode


class Rules(Struct, frozen=True, gc=False):
    """What a race is played by."""

    mode: Mode
    format: FormatName
    goal: int
    """The finish line in sets; 0 is the whole deal."""
    hints: bool
