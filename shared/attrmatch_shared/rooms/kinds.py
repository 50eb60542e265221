"""What differs between the kinds of room. Other code asks for a trait, never for the kind."""

from typing import Final, NamedTuple

from ..engine.types import RoomKind, Visibility

MAX_RACERS: Final = 200
A_FEW: Final = 8  # More seats than this make a room private.


class Traits(NamedTuple):
    max_racers: int = MAX_RACERS
    rematches: bool = False
    """People come, go and sit out between races. Other rooms hold one race, and lock for it."""
    personal: bool = False
    """It is one player's own: they can always come back, and erasing them closes it."""
    solo: bool = False
    """Nobody is waiting for the result. The round is stored only from its first tap, shows its
    deal code, and keeps for days."""
    has_cutoff: bool = True
    """Time runs out for those far behind the winner."""
    spectators: Visibility | None = None
    """What spectators see, whatever the settings."""
    withholds_sets: bool = False
    """A racer who gives up is shown no set until the race is over."""


TRAITS: Final[dict[RoomKind, Traits]] = {
    "hosted": Traits(rematches=True),
    # Strangers meet here, with no host to object to one who gets answers from a second tab.
    "quick": Traits(max_racers=8, spectators="progress", withholds_sets=True),
    "solo": Traits(personal=True, solo=True),
    # A slow attempt should still finish and rank.
    "challenge": Traits(personal=True, has_cutoff=False),
}
