"""How Redis keeps data: whether its settings could lose any, and rewriting its append-only file."""

import asyncio
import logging
import re
from contextlib import suppress
from typing import Final

from ..base import StoreError, UnusableStoreError
from .pipeline import Pipeline

log = logging.getLogger(__name__)

# Any player can ask for a rewrite, and each makes Redis write out all that it holds.
_REWRITE_DELAY: Final = 600.0
_POLL_EVERY: Final = 0.1
_LAST_REWRITE_WAIT: Final = 1.0
_OR_ACCEPT: Final = "or accept the risk with --accept-redis-data-loss. Nothing was changed."


class Persistence:
    def __init__(self, pipeline: Pipeline) -> None:
        self._ask = pipeline.ask
        self._is_owed = False
        self._rewriting: asyncio.Task[None] | None = None

    async def refuse_if_lossy(self, place: str) -> None:
        try:
            info = await self._info("memory") | await self._info("persistence")
        except StoreError as error:
            raise UnusableStoreError(
                f"{place} will not say whether it keeps its data ({str(error).rstrip('.')}). "
                f"Allow this user INFO, {_OR_ACCEPT}"
            ) from None
        risks = {}
        # No key of ours expires, so a volatile policy evicts none of them.
        if (policy := info.get("maxmemory_policy", "")).startswith("allkeys"):
            risks["maxmemory-policy noeviction"] = f"deletes games when it is full ({policy})"
        if info.get("aof_enabled") != "1":
            risks["appendonly yes"] = "loses all since its last snapshot when it crashes"
        if risks:
            settings = " and ".join(f'"{setting}"' for setting in risks)
            raise UnusableStoreError(
                f"{place} {', and '.join(risks.values())}. Set {settings} in Redis, {_OR_ACCEPT}"
            )

    async def rewrite(self) -> None:
        """Return once the append-only file, if any, holds only what Redis has now."""
        # One that is under way may have started before the deletion.
        before = await self._between_rewrites()
        if before.get("aof_enabled") != "1":
            return
        try:
            await self._ask("BGREWRITEAOF")
        except StoreError as error:
            if "already in progress" not in str(error):  # One that has just begun will do.
                raise StoreError(f"Redis would not rewrite its append-only file: {error}") from None
        after = await self._between_rewrites()
        if (after.get("aof_enabled"), after.get("aof_last_bgrewrite_status")) != ("1", "ok"):
            raise StoreError("Redis failed to rewrite its append-only file, and its log says why")

    def rewrite_later(self) -> None:
        """Callers share a rewrite, which is tried until it works."""
        self._is_owed = True
        if self._rewriting is None:
            self._rewriting = asyncio.create_task(self._rewrite_while_owed())

    async def close(self) -> None:
        if self._rewriting is not None:
            self._rewriting.cancel()
            with suppress(TimeoutError):  # Redis finishes a long one by itself.
                await asyncio.wait_for(self._try_rewrite(), _LAST_REWRITE_WAIT)

    async def _rewrite_while_owed(self) -> None:
        while self._is_owed:
            await asyncio.sleep(_REWRITE_DELAY)
            await self._try_rewrite()
        self._rewriting = None

    async def _try_rewrite(self) -> None:
        self._is_owed = False
        try:
            await self.rewrite()
        except StoreError as error:
            self._is_owed = True
            log.warning("erased data is still in Redis's files: %s", error)

    async def _between_rewrites(self) -> dict[str, str]:
        while True:
            info = await self._info("persistence")
            if "1" not in (info.get("aof_rewrite_in_progress"), info.get("aof_rewrite_scheduled")):
                return info
            await asyncio.sleep(_POLL_EVERY)

    async def _info(self, section: str) -> dict[str, str]:
        report = (await self._ask("INFO", section)).decode()
        return dict(re.findall(r"^(\w+):(\S+)", report, re.MULTILINE))
