"""Who is asking."""

from typing import NamedTuple

from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.rooms.state import Room

from ..buckets import Allowance, Bucket


class Caller(NamedTuple):
    player: str
    device: str  # Never changes, so the rooms of a device's own rounds are named after it.
    address: str
    guesses: Bucket
    room: Room | None  # The one that the socket is in.
    seat: PersonId | None = None  # There. On a school device it is not the player's own.

    def note_wrong_guess(self, of_addresses: Allowance) -> None:
        """Once its address has used up its guesses, a socket gets one at a time."""
        self.guesses.spend(self.guesses.spend(0) if of_addresses.is_spent(self.address) else 1)


def new_guess_limit() -> Bucket:
    """One socket's wrong codes. It runs out long before its address does, so others get in."""
    return Bucket(20, per_second=0.1)
