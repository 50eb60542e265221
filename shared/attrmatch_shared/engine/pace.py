"""A player's pace: how long they have lately taken over a set."""

from .stored import Stored


class Pace(Stored, frozen=True):
    pass
