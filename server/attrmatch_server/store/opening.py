"""Opening whichever store the operator named."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from .base import Store
from .sqlite import SqliteStore


@asynccontextmanager
async def open_store(
    data: Path, redis: str | None, *, serving: bool = False, create: bool = True
) -> AsyncIterator[Store]:
    store: Store
    if redis:
        from .redis import RedisStore  # Slow to import, and most servers never need it.

        store = await RedisStore.open(redis, create=create)
    else:
        store = SqliteStore(data, serving=serving, create=create)
    try:
        yield store
    finally:
        await store.close()
