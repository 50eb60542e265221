"""The id that stands for a player."""

import hashlib


def player_id(token: str) -> str:
    """What stands for a device in the store, and for its player unless it is linked to another.

    The token itself is never kept.
    """
    return hashlib.sha256(token.encode()).hexdigest()[:32]
