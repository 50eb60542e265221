"""The way round a room's worker for plain moves, which are nine steps in ten.

A plain move is judged, stored and only then told, like any other step. But it needs no task to
switch to, no look at the room's chores and no write to a shelf. Whatever turns out otherwise is
left to the worker, which decides it afresh, so refusals, waits and retries are handled only there.
"""

import asyncio
import time
from collections.abc import Callable

from attrmatch_shared.rooms.decide import plain_move
from attrmatch_shared.rooms.inputs import Act
from attrmatch_shared.rooms.state import Room

from ..archive.journal import Journal
from ..store.base import Appending
from .audience import Audience, Viewer
from .job import Job
from .passing import Passing
from .services import Services


class Shortcut:
    __slots__ = (
        "_audience",
        "_cleared",
        "_durations",
        "_hand_back",
        "_journal",
        "_max_bytes",
        "_move",
        "_passing",
        "is_open",
    )

    def __init__(
        self,
        services: Services,
        journal: Journal,
        audience: Audience,
        passing: Passing,
        hand_back: Callable[[Job, Exception | None], None],
    ) -> None:
        self._max_bytes = services.config.limits.max_room_bytes
        self._durations = services.metrics.command_seconds
        self._journal = journal
        self._audience = audience
        self._passing = passing
        self._hand_back = hand_back
        self.is_open = (
            False  # Only while the worker is idle, with its alarm set for the next chore.
        )
        self._move: tuple[Job, int, Viewer, Room, float] | None = None
        self._cleared: asyncio.Future[None] | None = None

    def take(self, job: Job, act: Act, viewer: Viewer) -> bool:
        """Set about a job, or return False if it is one for the worker."""
        if self._move or not self.is_open:
            return False
        started, journal = time.monotonic(), self._journal
        try:
            draft = plain_move(journal.room, act)
        except Exception:
            return False  # A bug, which the worker will meet too, and report.
        if draft is None or not journal.start_move(draft, self._max_bytes, self._stored):
            return False
        self._move = job, act.command.seq, viewer, draft.room, started
        return True

    async def clear(self) -> None:
        """Wait until no move is on its way."""
        if self._move:
            self._cleared = asyncio.get_running_loop().create_future()
            await self._cleared

    def _stored(self, result: Appending) -> None:
        assert self._move is not None
        (job, seq, viewer, room, started), self._move = self._move, None
        if self._cleared is not None and not self._cleared.done():
            self._cleared.set_result(None)
        if result is not True:
            self._hand_back(job, result or None)
            return
        self._journal.finish_move(room)
        try:
            self._audience.show_move(self._passing.scene_for(room), viewer, seq)
        except Exception as error:
            self._hand_back(job, error)
            return
        self._durations.observe(time.monotonic() - started)
        if job.finished:
            job.finished()
