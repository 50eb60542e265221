"""Opening whichever store the operator named."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from .base import Access, Store
from .sqlite import SqliteStore


@asynccontextmanager
async def open_store(
    data: Path,
    redis: str | None,
    *,
    access: Access = "admin",
    create: bool = True,
    accept_loss: bool = False,
) -> AsyncIterator[Store]:
    create = create and access != "read"
    store: Store
    if redis:
        from .redis import RedisStore  # Slow to import, and most servers never need it.

        store = await RedisStore.open(redis, access, create=create, accept_loss=accept_loss)
    else:
        store = await SqliteStore.open(data, access, create=create)
    try:
        yield store
    finally:
        await store.close()
