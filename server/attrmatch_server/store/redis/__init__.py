"""The shared store: one Redis, for any number of nodes."""

from .store import PREFIX, RedisStore

__all__ = ["PREFIX", "RedisStore"]
