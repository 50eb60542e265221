"""Who is asking."""

from typing import NamedTuple

from ..buckets import Bucket


class Caller(NamedTuple):
    player: str
    device: str  # Never changes, so the rooms of a device's own rounds are named after it.
    address: str
    guesses: Bucket


def new_guess_limit() -> Bucket:
    """One socket's wrong codes. It runs out long before its address does, so others get in."""
    return Bucket(20, per_second=0.1)
