"""Opening whichever store the operator named, and migrating it if an older release wrote it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from .migrations.store import migrate
from .store.base import Access, NeedsMigrationError, Store
from .store.sqlite import SqliteStore


@asynccontextmanager
async def open_store(
    data: Path,
    redis: str | None,
    *,
    access: Access = "admin",
    create: bool = True,
    accept_loss: bool = False,
) -> AsyncIterator[Store]:
    try:
        store = await _open(
            data, redis, access, create=create and access != "read", accept_loss=accept_loss
        )
    except NeedsMigrationError:  # A reader cannot do that itself.
        async with open_store(data, redis, create=False):
            store = await _open(data, redis, access, create=False, accept_loss=accept_loss)
    try:
        await migrate(store)
        yield store
    finally:
        await store.close()


async def _open(
    data: Path, redis: str | None, access: Access, *, create: bool, accept_loss: bool
) -> Store:
    if redis:
        from .store.redis import RedisStore  # Slow to import, and most servers never need it.

        return await RedisStore.open(redis, access, create=create, accept_loss=accept_loss)
    return await SqliteStore.open(data, access, create=create)
