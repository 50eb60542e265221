"""Sending a room's viewers on this node what has changed, and answering their commands.

Each viewer remembers the snapshot that it was last sent, and gets the diff from that to the
present one. A few viewers get every change at once. A crowd is brought up to date in paced
batches, so that many moves share one message. Where a race has a delay, the present of those who
are not in it is a late snapshot, and the rest is the same.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable
from typing import Final, TypeAlias

from msgspec.structs import replace

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.protocol.events import Ejected, Ejection, Entered
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.lobby.admission import may_watch_class
from attrmatch_shared.rooms.state import Receipt, Room, same_lobby
from attrmatch_shared.views.diff import own_update
from attrmatch_shared.views.overview import RaceViews, RoomSnapshot

from ..peer import frame
from .answers import Answers
from .frames import FrameCache
from .spectator_delay import Feeds
from .viewer import Viewer

_FEW: Final = 8  # More seated viewers than this, or more spectators, are a crowd.
_BATCH_EVERY: Final = 0.15
_RACERS_BATCH_PER_RACER: Final = 0.02
_RACERS_BATCH_AT_MOST: Final = 1.0
# A batch pauses after each slice of work and its socket writes, which take a few slices more.
_SLICE_SECONDS: Final = 0.0006
_SLICE_BYTES: Final = 512 * 1024
_PAUSE: Final = 0.001
# A batch sends spectators one moment for this long. Each further moment costs a diff of its own.
_MOMENT_SECONDS: Final = 0.025

_Caches: TypeAlias = dict[tuple[int, int], FrameCache]  # By the `id`s of their snapshots.


class Broadcaster:
    __slots__ = (
        "_answers",
        "_awaiting",
        "_batches",
        "_feeds",
        "_frames",
        "_race_views",
        "_seated",
        "_spectators",
        "snapshot",
    )

    def __init__(self, room: Room, answers: Answers) -> None:
        self.snapshot = RoomSnapshot(room)
        self._feeds = Feeds(self.snapshot, self.snapshot, self.snapshot)
        self._answers = answers
        self._frames: _Caches = {}
        self._race_views: dict[Millis, RaceViews] = defaultdict(RaceViews)  # By how late they are.
        # Dictionaries serve as ordered sets.
        self._seated: dict[Viewer, None] = {}
        self._spectators: dict[Viewer, None] = {}
        self._awaiting: dict[Viewer, None] = {}
        self._batches: asyncio.Task[None] | None = None

    def owe_answer(self, viewer: Viewer, command: requests.Command) -> None:
        """Answer a stored command as soon as a snapshot holds its receipt.

        That is the next one, except for a claim on a shared table that waits for earlier taps.
        """
        if isinstance(command, requests.Leave):  # The seat is gone, so it leaves no receipt.
            self.remove(viewer)
            self._answers.send(viewer.peer, command.seq, Receipt(command.seq, "ok"))
        elif viewer in self._seated:
            viewer.awaited += (command.seq,)
            self._awaiting[viewer] = None

    def publish(self, feeds: Feeds) -> None:
        """Make this the present, and send it to those who should not wait for a batch."""
        before, room, was_public = self.snapshot.room, feeds.live.room, self._feeds.public.room
        self.snapshot, self._feeds = feeds.live, feeds
        self._frames.clear()
        if not same_lobby(before, room):
            self._race_views.clear()
            self._eject_the_unseated(before, room)
        few_seated, few_spectators = len(self._seated) <= _FEW, len(self._spectators) <= _FEW

        if few_seated or _shared_table_changed(before, room):
            self._send_diffs(self._seated)
        for viewer in list(self._awaiting):
            self._send_verdicts(viewer)
        if few_spectators and self._spectators:
            self._send_diffs(self._spectators)
        self._frames.clear()  # Thousands of idle rooms must not each keep their last frames.
        if not (few_seated and few_spectators):
            at_once = _phase_changed(before, room) or _phase_changed(was_public, feeds.public.room)
            self._schedule_batches(at_once=at_once)

    def _send_diffs(self, viewers: Iterable[Viewer]) -> None:
        """Bring these viewers up to the present."""
        feeds = self._feeds
        for viewer in viewers:
            snapshot = feeds.public if viewer.seat is None else feeds.seen_by(viewer.seat)
            self._send_diff(viewer, snapshot, self._frames)

    def _send_diff(self, viewer: Viewer, snapshot: RoomSnapshot, caches: _Caches) -> int:
        """Returns how many bytes it took."""
        key = id(viewer.sent), id(snapshot)
        if (cache := caches.get(key)) is None:
            views = self._race_views[snapshot.late_by]
            cache = caches[key] = FrameCache(viewer.sent, snapshot, self.snapshot.room, views)
        frames, viewer.viewpoint = cache.for_viewer(viewer)
        viewer.sent = snapshot
        if frames:
            viewer.peer.send(frames)
        return len(frames)

    def _send_verdicts(self, viewer: Viewer) -> None:
        """Answer the commands whose receipts have come, each after what it changed."""
        room, still_awaited = self.snapshot.room, []
        for seq in viewer.awaited:
            receipt = room.receipt(viewer.seat or 0, seq)
            if receipt is None and _is_contested(room, viewer, seq):
                still_awaited.append(seq)
                continue
            if viewer.sent is not self._feeds.seen_by(viewer.seat):
                self._send_ahead_of_batch(viewer)
            self._answers.send(viewer.peer, seq, receipt or Refusal.OVERTAKEN())
        viewer.awaited = tuple(still_awaited)
        if not still_awaited:
            del self._awaiting[viewer]

    def refuse(self, viewer: Viewer, seq: int, refusal: Refused) -> None:
        viewer.awaited = tuple(each for each in viewer.awaited if each != seq)
        self._answers.send(viewer.peer, seq, refusal)

    # Crowds.

    def _send_ahead_of_batch(self, viewer: Viewer) -> None:
        """Send a racer only their own move if the rest can wait, so they share the next batch."""
        room, seat = self.snapshot.room, viewer.seat
        events = own_update(viewer.sent, self.snapshot, seat) if viewer.sent and seat else None
        if events and seat and room.race:
            viewer.run_sent = room.race.runs[seat]
            viewer.peer.send(b"".join(map(frame, events)))
        else:
            self._send_diffs([viewer])

    def _schedule_batches(self, *, at_once: bool) -> None:
        if at_once and self._batches is not None:
            self._batches.cancel()
        if at_once or self._batches is None or self._batches.done():
            self._batches = asyncio.create_task(
                self._send_in_batches(0 if at_once else _BATCH_EVERY)
            )

    async def _send_in_batches(self, first_after: float) -> None:
        """Watchers get every batch. Racers only glance at the standings, so they get fewer."""
        racers_due, due = 0.0, time.monotonic() + first_after
        while True:
            await asyncio.sleep(max(due - time.monotonic(), _PAUSE))
            due = time.monotonic() + _BATCH_EVERY
            feeds, race = self._feeds, self.snapshot.room.live_race
            behind = [each for each in self._seated if each.sent is not feeds.seen_by(each.seat)]
            spectators = [each for each in self._spectators if each.sent is not feeds.public]
            if race is not None and time.monotonic() < racers_due:
                behind = [each for each in behind if not race.is_racing(each.seat)]
            elif not (behind or spectators):
                return
            else:
                wait = _RACERS_BATCH_PER_RACER * len(self._seated)
                racers_due = time.monotonic() + min(wait, _RACERS_BATCH_AT_MOST)
            await self._send_in_slices(behind + spectators)

    async def _send_in_slices(self, viewers: list[Viewer]) -> None:
        until, sent = time.perf_counter() + _SLICE_SECONDS, 0
        moment, moment_until, caches = self._feeds.public, until + _MOMENT_SECONDS, _Caches()
        for viewer, was_sent in zip(viewers, [each.sent for each in viewers], strict=True):
            if viewer.has_left:
                continue
            if viewer.seat is not None:
                sent += self._send_diff(viewer, self._feeds.seen_by(viewer.seat), self._frames)
            elif viewer.sent is was_sent:  # Otherwise it may be ahead of the moment.
                sent += self._send_diff(viewer, moment, caches)
            if time.perf_counter() > until or sent > _SLICE_BYTES:
                await asyncio.sleep(0)  # Write the slice first, or that uses up the pause.
                await asyncio.sleep(_PAUSE)
                until, sent = time.perf_counter() + _SLICE_SECONDS, 0
                if until > moment_until:
                    moment, moment_until, caches = self._feeds.public, until + _MOMENT_SECONDS, {}
        self._frames.clear()

    # Viewers coming and going.

    def __bool__(self) -> bool:
        return bool(self._seated or self._spectators)

    def viewers(self) -> list[Viewer]:
        return [*self._seated, *self._spectators]

    @property
    def spectator_count(self) -> int:
        return len(self._spectators)

    def add(self, viewer: Viewer) -> None:
        """Send a new viewer the whole room, and answer its request to enter."""
        room, seat, seq = self.snapshot.room, viewer.seat, viewer.entry_seq
        (self._spectators if seat is None else self._seated)[viewer] = None
        viewer.viewpoint = replace(viewer.viewpoint, seat=seat)
        self._send_diffs([viewer])
        last_seq = 0 if seat is None else room.last_seq(seat) or 0
        self._answers.send(viewer.peer, seq, Entered(seq, room.code, seat, last_seq))

    def follow(self, viewer: Viewer, follow: requests.Follow) -> None:
        viewer.viewpoint = replace(viewer.viewpoint, follow=follow)
        self._send_diffs([viewer])
        self._frames.clear()  # Or a client could fill it by asking for one view after another.

    def remove(self, viewer: Viewer) -> None:
        viewer.has_left = True
        for group in (self._seated, self._spectators, self._awaiting):
            group.pop(viewer, None)
        for seq in viewer.awaited:
            receipt = self.snapshot.room.receipt(viewer.seat or 0, seq)
            self._answers.send(viewer.peer, seq, receipt or Refusal.LEFT_BEFORE_VERDICT())
        viewer.awaited = ()

    def evict(self, viewer: Viewer, refusal: Refused) -> None:
        """Tell a viewer that this node cannot run its room."""
        if not self._answers.redirects(viewer.peer, refusal):
            viewer.peer.send(frame(Ejected.of("broken", refusal)))

    def close(self) -> None:
        if self._batches is not None:
            self._batches.cancel()

    def _eject_the_unseated(self, before: Room, room: Room) -> None:
        if room.phase != "open" or (room.code != before.code and before.phase == "open"):
            refusal = Refusal.CODE_CHANGED if room.phase == "open" else Refusal.ROOM_CLOSED
            for viewer in self.viewers():
                self.eject(viewer, "closed", refusal())
        if room.classroom and not room.lesson:
            for viewer in self.viewers():
                if (before.lesson or viewer.seat is None) and not may_watch_class(
                    room, viewer.player
                ):
                    self.eject(viewer, "closed", Refusal.LESSON_ENDED())
        for viewer in list(self._seated):
            number = viewer.seat or 0
            if (held := room.connection_of(number)) == viewer.connection:
                continue
            person = room.people.get(number)
            held = held or room.connection_of(room.id_of(viewer.player) or 0)  # A linked device's.
            if person and person.gone == "removed":
                self.eject(viewer, "removed", Refusal.REMOVED())
            elif held and held.tab != viewer.connection.tab:
                self.eject(viewer, "replaced", Refusal.REPLACED())
            elif room.is_pupil(number) and number not in room.seats:
                self.eject(viewer, "removed", Refusal.NAME_FREED())
            elif not room.belongs(number):
                self.eject(viewer, "removed", Refusal.UNSEATED())
            else:  # Either this socket is dead, or this node was wrongly taken for dead.
                viewer.peer.close(Close.RECONNECT, "Reconnect to take your seat back.")
                self.remove(viewer)

    def eject(self, viewer: Viewer, why: Ejection, refusal: Refused) -> None:
        self.remove(viewer)
        viewer.peer.send(frame(Ejected.of(why, refusal)))


def _is_contested(room: Room, viewer: Viewer, seq: int) -> bool:
    bids = room.race.bids if room.race else ()
    return any(bid.seq == seq and bid.trio.seat == viewer.seat for bid in bids)


def _shared_table_changed(old: Room, new: Room) -> bool:
    """All racers must get such a change at the same time, however many they are."""
    was, race = old.race, new.live_race
    if not (was and race and race.shares_tables and race.dealt):
        return False
    return was.tables is not race.tables or was.hands is not race.hands


def _phase_changed(old: Room, new: Room) -> bool:
    """A start, the deal or an end, which should not wait for the next batch."""
    was, race = old.race, new.race
    if was is None or race is None or was.config.id != race.config.id:
        return was is not race
    return was.dealt != race.dealt or was.ended_at != race.ended_at
