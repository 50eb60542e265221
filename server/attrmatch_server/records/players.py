"""The ids that stand for a player, and for a secret that leads to one."""

import hashlib


def link_hash(code: str) -> str:
    """What stands for the code or the secret of a link or a card."""
    return hashlib.sha256(f"link/{code}".encode()).hexdigest()[:32]


def player_id(token: str) -> str:
    """What stands for a device in the store, and for its player unless it is linked to another.

    The token itself is never kept.
    """
    return hashlib.sha256(token.encode()).hexdigest()[:32]
