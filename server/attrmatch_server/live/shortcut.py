"""The way round a room's worker for plain moves, which are most of what a room does.

A plain move is judged, stored and only then told, like any other step. But it needs no task to
switch to, no look at the room's chores and no write to a shelf. Whatever turns out otherwise is
left to the worker, which decides it afresh, so refusals, waits and retries are handled only there.
"""

import asyncio
import time
from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from attrmatch_shared.rooms.decide import plain_move
from attrmatch_shared.rooms.inputs import Act
from attrmatch_shared.rooms.state import Room

from ..records.journal import Journal
from ..store.base import Appending
from .audience import Audience, Viewer
from .job import Job
from .passing import Passing
from .services import Services

HandBack: TypeAlias = Callable[[Job, Exception | None], None]
"""Takes a job that was begun and went wrong. With no error, another node's step came first."""


class _Move(Struct):
    """A plain move on its way to the store."""

    job: Job
    seq: int
    mover: Viewer
    room: Room  # As the move leaves it.
    started: float
    hand_back: HandBack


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
    )

    def __init__(
        self, services: Services, journal: Journal, audience: Audience, passing: Passing
    ) -> None:
        self._max_bytes = services.config.limits.max_room_bytes
        self._durations = services.metrics.command_seconds
        self._journal = journal
        self._audience = audience
        self._passing = passing
        self._hand_back: HandBack | None = None
        self._move: _Move | None = None
        self._cleared: asyncio.Future[None] | None = None

    @property
    def is_open(self) -> bool:
        return self._hand_back is not None

    def open(self, hand_back: HandBack) -> None:
        """For an idle worker, with its room up to date and its alarm set for the next chore."""
        self._hand_back = hand_back

    def close(self) -> None:
        self._hand_back = None

    async def clear(self) -> None:
        """Wait until no move is on its way."""
        if self._move:
            self._cleared = asyncio.get_running_loop().create_future()
            await self._cleared

    def take(self, job: Job, act: Act, viewer: Viewer) -> bool:
        """Set about a job, or return False if it is one for the worker."""
        if self._move or self._hand_back is None:
            return False
        started, journal = time.monotonic(), self._journal
        try:
            decision = plain_move(journal.room, act)
        except Exception:
            return False  # A bug, which the worker will meet too, and report.
        if decision is None or not journal.start_move(decision, self._max_bytes, self._stored):
            return False
        self._move = _Move(job, act.command.seq, viewer, decision.room, started, self._hand_back)
        return True

    def _stored(self, result: Appending) -> None:
        move, self._move = self._move, None
        assert move is not None
        if self._cleared is not None and not self._cleared.done():
            self._cleared.set_result(None)
        if result is not True:
            move.hand_back(move.job, result or None)
            return
        self._journal.finish_move(move.room)
        try:
            self._audience.show_move(self._passing.scene_for(move.room), move.mover, move.seq)
        except Exception as error:
            move.hand_back(move.job, error)
            return
        self._durations.observe(time.monotonic() - move.started)
        if move.job.finished:
            move.job.finished()
