"""Answers about a class's progress, worked out from its pupils' histories in short steps."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Final
from zoneinfo import ZoneInfo

from attrmatch_shared.engine.timing import DAY, Millis
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.protocol.progress import GetProgress, ProgressQuery
from attrmatch_shared.records.class_page import listed
from attrmatch_shared.records.progress import sheet
from attrmatch_shared.records.progress.diary import ROUNDS_COVERED, WEEKS_COVERED, Diary
from attrmatch_shared.records.progress.findings import Classmates, findings_of
from attrmatch_shared.records.progress.page import Calendar, progress_of, pupil_progress
from attrmatch_shared.records.record import Summary
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.views import visibility
from attrmatch_shared.views.delayed import as_of

from ..records import history
from ..records.workbook import spreadsheet
from ..store.base import Store
from .classes import ClassQueries
from .groups import membership
from .throttle import Throttle

_ROUNDS_A_STEP: Final = 100


class ProgressQueries:
    def __init__(
        self, store: Store, now: Callable[[], Millis], throttle: Throttle, classes: ClassQueries
    ) -> None:
        self._store = store
        self._now = now
        self._throttle = throttle
        self._classes = classes

    async def answer(self, player: str, query: ProgressQuery) -> Answer:
        room, group, you = membership(await self._classes.class_of(player, query.code), player)
        if group.classroom is None or not visibility.sees_progress(room, you):
            raise Refusal.NOT_TEACHER()
        pupils = listed(room, visibility.pupils_shown(room, you))
        # Under a delay, a teacher learns of a round as late as anyone who only watches.
        public = as_of(room, self._now()).match
        late_match = None if public is room.match else room.match.id

        calendar, diaries = Calendar(), [Diary(ZoneInfo(group.classroom.time_zone)) for _ in pupils]
        for pupil, diary in zip(pupils, diaries, strict=True):
            async for summary in self._rounds(room.people[pupil.face.seat].player):
                played = summary.round
                is_late = late_match and played.match == late_match
                if not (is_late and played.started_at > public.last_round_at):
                    diary.add_earlier(summary)
            calendar.add(diary)

        classmates, weeks, shown = Classmates(calendar.latest), calendar.weeks(), []
        for diary in diaries:
            classmates.add(diary)
            await asyncio.sleep(0)
        for pupil, diary in zip(pupils, diaries, strict=True):
            async with self._throttle:
                shown.append(pupil_progress(pupil, diary, findings_of(diary, classmates), weeks))
        if isinstance(query, GetProgress):
            return progress_of(query.seq, group.title, calendar, shown)
        rows = sheet.rows_of(calendar, zip(shown, diaries, strict=True))
        return await spreadsheet(query, "Progress", rows)

    async def _rounds(self, player: str) -> AsyncIterator[Summary]:
        """Newest first."""
        store, since = self._store, self._now() - 7 * WEEKS_COVERED * DAY
        async with self._throttle:
            latest = await store.page(history.HISTORY + player, 0, ROUNDS_COVERED, descending=True)
        replays = [replay for replay, started_at in latest if started_at >= since]
        for start in range(0, len(replays), _ROUNDS_A_STEP):
            async with self._throttle:
                step = await history.readable(
                    store, player, replays[start : start + _ROUNDS_A_STEP]
                )
            for summary in step:
                yield summary
