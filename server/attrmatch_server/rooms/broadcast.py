"""Sending a room's members on this node what has changed, and answering their commands.

Each member remembers the snapshot that it was last sent, and gets the diff from that to the
present one. A few members get every change at once. A crowd is brought up to date in paced
batches, so that many moves share one message. Where a race has a delay, the present of those who
are not in it is a late snapshot, and the rest is the same.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from msgspec.structs import replace

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.protocol.events import Ejected, Ejection, Entered
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.diff import RoomSnapshot, RunViews, own_update
from attrmatch_shared.rooms.state import Receipt, Room

from ..peer import frame
from .answers import Answers
from .delay import Feeds
from .frames import FrameCache
from .member import Member

_FEW: Final = 8  # More seated members than this, or more spectators, are a crowd.
_BATCH_EVERY: Final = 0.15
_RACERS_BATCH_PER_RACER: Final = 0.02
_RACERS_BATCH_AT_MOST: Final = 1.0
# A batch pauses after each slice of work. The socket writes that follow take a few slices more.
_SLICE_SECONDS: Final = 0.0006
_SLICE_BYTES: Final = 512 * 1024
_PAUSE: Final = 0.001


class Broadcaster:
    __slots__ = (
        "_answers",
        "_awaiting",
        "_batches",
        "_feeds",
        "_frames",
        "_run_views",
        "_seated",
        "_spectators",
        "snapshot",
    )

    def __init__(self, room: Room, answers: Answers) -> None:
        self.snapshot = RoomSnapshot(room)
        self._feeds = Feeds(self.snapshot, self.snapshot, self.snapshot)
        self._answers = answers
        self._frames: dict[tuple[int, int], FrameCache] = {}  # By the `id`s of their snapshots.
        self._run_views: dict[Millis, RunViews] = defaultdict(dict)  # By how late they are.
        # Dictionaries serve as ordered sets.
        self._seated: dict[Member, None] = {}
        self._spectators: dict[Member, None] = {}
        self._awaiting: dict[Member, None] = {}
        self._batches: asyncio.Task[None] | None = None

    def owe_answer(self, member: Member, command: requests.Command) -> None:
        """Answer a stored command as soon as a snapshot holds its receipt.

        That is the next one, except for a claim on a shared table that waits for earlier taps.
        """
        if isinstance(command, requests.Leave):  # The seat is gone, and its receipts with it.
            self.remove(member)
            self._answers.send(member.peer, command.seq, Receipt(command.seq, "ok"))
        elif member in self._seated:
            member.awaited += (command.seq,)
            self._awaiting[member] = None

    def publish(self, feeds: Feeds) -> None:
        """Make this the present, and send it to those who should not wait for a batch."""
        before, room, was_public = self.snapshot.room, feeds.live.room, self._feeds.public.room
        self.snapshot, self._feeds = feeds.live, feeds
        self._frames.clear()
        if room.seats is not before.seats:
            self._run_views.clear()
            self._eject_the_unseated(room)
        few_seated, few_spectators = len(self._seated) <= _FEW, len(self._spectators) <= _FEW

        if few_seated or _shared_table_changed(before, room):
            self._send_diffs(self._seated)
        for member in list(self._awaiting):
            self._send_verdicts(member)
        if few_spectators and self._spectators:
            self._send_diffs(self._spectators)
        self._frames.clear()  # Thousands of idle rooms must not each keep their last frames.
        if not (few_seated and few_spectators):
            at_once = _phase_changed(before, room) or _phase_changed(was_public, feeds.public.room)
            self._schedule_batches(at_once=at_once)

    def _send_diffs(self, members: Iterable[Member]) -> int:
        """Bring these members up to the present. Returns how many bytes that took."""
        feeds, sent = self._feeds, 0
        for member in members:
            snapshot = feeds.public if member.seat is None else feeds.seen_by(member.seat)
            key = id(member.sent), id(snapshot)
            cache = self._frames.get(key)
            if cache is None:
                run_views = self._run_views[snapshot.late_by]
                cache = FrameCache(member.sent, snapshot, feeds.live.room, run_views)
                self._frames[key] = cache
            frames, member.viewpoint = cache.for_member(member)
            member.sent = snapshot
            if frames:
                member.peer.send(frames)
                sent += len(frames)
        return sent

    def _send_verdicts(self, member: Member) -> None:
        """Answer the commands whose receipts have come, each after what it changed."""
        room, still_awaited = self.snapshot.room, []
        for seq in member.awaited:
            receipt = room.receipt(member.seat or 0, seq)
            if receipt is None and _is_contested(room, member, seq):
                still_awaited.append(seq)
                continue
            if member.sent is not self._feeds.seen_by(member.seat):
                self._send_ahead_of_batch(member)
            self._answers.send(member.peer, seq, receipt or Refusal.OVERTAKEN())
        member.awaited = tuple(still_awaited)
        if not still_awaited:
            del self._awaiting[member]

    def refuse(self, member: Member, seq: int, refusal: Refused) -> None:
        member.awaited = tuple(each for each in member.awaited if each != seq)
        self._answers.send(member.peer, seq, refusal)

    # Crowds.

    def _send_ahead_of_batch(self, member: Member) -> None:
        """Send a racer only their own move if the rest can wait, so they share the next batch."""
        room, seat = self.snapshot.room, member.seat
        events = own_update(member.sent, self.snapshot, seat) if member.sent and seat else None
        if events and seat and room.race:
            member.run_sent = room.race.runs[seat]
            member.peer.send(b"".join(map(frame, events)))
        else:
            self._send_diffs([member])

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
            feeds = self._feeds
            behind = [each for each in self._seated if each.sent is not feeds.seen_by(each.seat)]
            behind += [each for each in self._spectators if each.sent is not feeds.public]
            race = self.snapshot.room.live_race
            if race is not None and time.monotonic() < racers_due:
                behind = [each for each in behind if not race.is_racing(each.seat)]
            elif not behind:
                return
            else:
                wait = _RACERS_BATCH_PER_RACER * len(self._seated)
                racers_due = time.monotonic() + min(wait, _RACERS_BATCH_AT_MOST)
            await self._send_in_slices(behind)

    async def _send_in_slices(self, members: list[Member]) -> None:
        until, sent = time.perf_counter() + _SLICE_SECONDS, 0
        for member in members:
            if not member.has_left:
                sent += self._send_diffs([member])
            if time.perf_counter() > until or sent > _SLICE_BYTES:
                await asyncio.sleep(_PAUSE)
                until, sent = time.perf_counter() + _SLICE_SECONDS, 0
        self._frames.clear()

    # Members coming and going.

    def __bool__(self) -> bool:
        return bool(self._seated or self._spectators)

    def members(self) -> list[Member]:
        return [*self._seated, *self._spectators]

    @property
    def spectator_count(self) -> int:
        return len(self._spectators)

    def add(self, member: Member) -> None:
        """Send a new member the whole room, and answer its request to enter."""
        room, seat, seq = self.snapshot.room, member.seat, member.entry_seq
        (self._spectators if seat is None else self._seated)[member] = None
        member.viewpoint = replace(member.viewpoint, seat=seat)
        self._send_diffs([member])
        last_seq = 0 if seat is None else room.last_seq(seat) or 0
        self._answers.send(member.peer, seq, Entered(seq, room.code, seat, last_seq))

    def follow(self, member: Member, follow: requests.Follow) -> None:
        member.viewpoint = replace(member.viewpoint, follow=follow)
        self._send_diffs([member])
        self._frames.clear()  # Or a client could fill it by asking for one view after another.

    def remove(self, member: Member) -> None:
        member.has_left = True
        for group in (self._seated, self._spectators, self._awaiting):
            group.pop(member, None)
        for seq in member.awaited:
            self.refuse(member, seq, Refusal.LEFT_BEFORE_VERDICT())

    def evict(self, member: Member, refusal: Refused) -> None:
        """Tell a member that this node cannot run its room."""
        if not self._answers.redirects(member.peer, refusal):
            member.peer.send(frame(Ejected.of("broken", refusal)))

    def close(self) -> None:
        if self._batches is not None:
            self._batches.cancel()

    def _eject_the_unseated(self, room: Room) -> None:
        if room.phase != "open":
            for member in self.members():
                self._eject(member, "closed", Refusal.ROOM_CLOSED())
        for member in list(self._seated):
            seat = room.seats.get(member.seat or 0)
            if seat is None or seat.gone:
                refusal = Refusal.REMOVED if seat and seat.gone == "removed" else Refusal.UNSEATED
                self._eject(member, "removed", refusal())
            elif seat.connection is not None and seat.connection.tab != member.connection.tab:
                self._eject(member, "replaced", Refusal.REPLACED())
            elif seat.connection != member.connection:
                # Either this socket is dead, or this node was wrongly taken for dead.
                member.peer.close(Close.RECONNECT, "Reconnect to take your seat back.")
                self.remove(member)

    def _eject(self, member: Member, why: Ejection, refusal: Refused) -> None:
        member.peer.send(frame(Ejected.of(why, refusal)))
        self.remove(member)


def _is_contested(room: Room, member: Member, seq: int) -> bool:
    bids = room.race.bids if room.race else ()
    return any(bid.seq == seq and bid.trio.seat == member.seat for bid in bids)


def _shared_table_changed(old: Room, new: Room) -> bool:
    """All racers must get such a change at the same time, however many they are."""
    was, race = old.race, new.live_race
    return bool(
        was and race and race.format.shared and race.dealt and was.tables is not race.tables
    )


def _phase_changed(old: Room, new: Room) -> bool:
    """A start, the deal or an end, which should not wait for the next batch."""
    was, race = old.race, new.race
    if was is None or race is None or was.config.id != race.config.id:
        return was is not race
    return was.dealt != race.dealt or was.ended_at != race.ended_at
