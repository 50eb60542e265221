"""Answers about a class's progress, worked out from its pupils' histories in short steps."""

import asyncio
from typing import Final

from attrmatch_shared.engine.timing import DAY, Millis
from attrmatch_shared.protocol.base import Answer
from attrmatch_shared.protocol.progress import GetProgress, ProgressQuery
from attrmatch_shared.records.progress import sheet
from attrmatch_shared.records.progress.diary import ROUNDS_COVERED, WEEKS_COVERED, Diary
from attrmatch_shared.records.progress.findings import Classmates, findings_of
from attrmatch_shared.records.progress.page import Calendar, progress_of, pupil_progress

from ..records import history
from ..records.workbook import spreadsheet
from ..store.base import Store
from .throttle import Throttle

_ROUNDS_A_STEP: Final = 100


class ProgressQueries:
    def __init__(self, store: Store, throttle: Throttle) -> None:
        self._store = store
        self._throttle = throttle

    async def answer(self, query: ProgressQuery, room: Room, now: Millis) -> Answer:
        group = room.group
        # Under a delay, a teacher who only watches learns of a round as late as anyone.
        unseen = as_of(room, now).live_race
        calendar, diaries = Calendar(), {}
        for number in pupils(group):
            diaries[number] = diary = Diary(zone)
            await self._fill(diary, room.people[number].player, now, unseen and unseen.config.id)
            calendar.add(diary)

        classmates, weeks, shown = Classmates(calendar.latest), calendar.weeks(), []
        for diary in diaries.values():
            classmates.add(diary)
            await asyncio.sleep(0)
        for number, diary in diaries.items():
            async with self._throttle:
                found = findings_of(diary, classmates)
                shown.append(pupil_progress(face_of(room, number), diary, found, weeks))
        if isinstance(query, GetProgress):
            return progress_of(query.seq, group.title, calendar, shown)
        rows = sheet.rows_of(calendar, zip(shown, diaries.values(), strict=True))
        return await spreadsheet(query, "Progress", rows)

    async def _fill(self, diary: Diary, player: str, now: Millis, left_out: str | None) -> None:
        since = now - 7 * WEEKS_COVERED * DAY
        async with self._throttle:
            key = history.HISTORY + player
            listed = await self._store.page(key, 0, ROUNDS_COVERED, descending=True)
        replays = [replay for replay, at in listed if at >= since and replay != left_out]
        for start in range(0, len(replays), _ROUNDS_A_STEP):
            async with self._throttle:
                some = replays[start : start + _ROUNDS_A_STEP]
                for summary in await history.readable(self._store, player, some):
                    diary.add_earlier(summary)
