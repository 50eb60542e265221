"""Telling a room's viewers on this node what has changed, at a cost that stays bounded.

Each viewer remembers the scene that it was last told. A few viewers are told of every change at
once. A crowd is brought up to date in paced rounds, so that many moves share one message, and
those who are equally far behind share the same bytes.
"""

import asyncio
import time
from collections.abc import Callable, Iterable
from typing import Final

from msgspec.structs import replace

from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.protocol.events import Done, Ejected, Event
from attrmatch_shared.protocol.requests import Follow
from attrmatch_shared.rooms.diff import Diff, RoomSnapshot, RunViews, Viewpoint, move_news, own_news
from attrmatch_shared.rooms.state import ConnectionId, Room

from ..peer import Peer, frame
from .bulletin import Bulletin

_FEW: Final = 8
# A round stops for a breath after each slice. The writes that follow take a few times the slice.
_SLICE: Final = 0.0006
_BREATH: Final = 0.001
_ROUND_EVERY: Final = 0.15
_REST_PER_RACER: Final = 0.02
_LONGEST_REST: Final = 1.0

_CLOSED: Final = Ejected("closed", "This room has closed.")
_REMOVED: Final = Ejected("removed", "The host removed you from this room.")
_REPLACED: Final = Ejected("replaced", "You carried on in another tab.")
_LEFT: Final = Ejected("removed", "You no longer have a seat in this room.")


class Viewer:
    __slots__ = (
        "awaited",
        "connection",
        "on_ejected",
        "peer",
        "player",
        "run_told",
        "told",
        "viewpoint",
    )

    def __init__(
        self, peer: Peer, player: str, connection: ConnectionId, on_ejected: Callable[[], None]
    ) -> None:
        self.peer = peer
        self.player = player
        self.connection = connection
        self.on_ejected = on_ejected
        self.viewpoint = Viewpoint()
        self.told: RoomSnapshot | None = None
        self.run_told: Run | None = None  # Their own run, if told of it ahead of a round.
        self.awaited: tuple[int, ...] = ()  # Commands that are stored but not yet answered.


class Audience:
    __slots__ = (
        "_awaiting",
        "_bulletins",
        "_rounds",
        "_run_views",
        "scene",
        "seated",
        "spectators",
    )

    def __init__(self, scene: RoomSnapshot) -> None:
        self.scene = scene
        self.seated: dict[Viewer, SeatId] = {}
        self.spectators: dict[Viewer, None] = {}
        self._awaiting: set[Viewer] = set()
        # By the id of the scene last told. A bulletin keeps that alive, so no id is reused.
        self._bulletins: dict[int, Bulletin] = {}
        self._run_views: RunViews = {}
        self._rounds: asyncio.Task[None] | None = None

    def __bool__(self) -> bool:
        return bool(self.seated or self.spectators)

    def everyone(self) -> list[Viewer]:
        return [*self.seated, *self.spectators]

    def admit(self, viewer: Viewer, seat: SeatId | None, answer: Event) -> None:
        viewer.viewpoint = replace(viewer.viewpoint, seat=seat)
        if seat is None:
            self.spectators[viewer] = None
        else:
            self.seated[viewer] = seat
        self._tell(viewer, frame(answer))

    def dismiss(self, viewer: Viewer) -> None:
        self.seated.pop(viewer, None)
        self.spectators.pop(viewer, None)
        self._awaiting.discard(viewer)

    def eject(self, viewer: Viewer, why: Ejected) -> None:
        self.dismiss(viewer)
        viewer.peer.send(frame(why))
        viewer.on_ejected()

    def refocus(self, viewer: Viewer, follow: Follow) -> None:
        viewer.viewpoint = replace(viewer.viewpoint, follow=follow)
        self._tell(viewer)

    def owe_answer(self, viewer: Viewer, seq: int) -> None:
        """Answer this command as soon as a scene holds its receipt."""
        if viewer in self.seated:
            viewer.awaited += (seq,)
            self._awaiting.add(viewer)

    def show(self, scene: RoomSnapshot) -> None:
        old, room = self.scene.room, scene.room
        self.scene = scene
        self._bulletins.clear()
        if room.seats is not old.seats:
            self._run_views.clear()
            self._eject_the_unseated(room)
        for viewer in list(self._awaiting):
            self._answer(viewer, room)

        few_seated, few_spectators = len(self.seated) <= _FEW, len(self.spectators) <= _FEW
        if few_seated or _cannot_wait(old, room):
            self._tell_all(self.seated)
        if few_spectators and self.spectators:
            self._tell_all(self.spectators)
        if few_seated and few_spectators:
            self._bulletins.clear()
        elif self._rounds is None:
            self._rounds = asyncio.create_task(self._make_rounds())

    def show_move(self, scene: RoomSnapshot, mover: Viewer, seq: int) -> None:
        """Answer a plain move and show it. A few racers who are in step need no comparing."""
        seated, race = self.seated, scene.room.race
        in_step = self._rounds is None and not self._awaiting
        few = len(seated) <= _FEW and len(self.spectators) <= _FEW
        if not (in_step and few and race and mover in seated):
            self.owe_answer(mover, seq)
            self.show(scene)
            return
        self.scene = scene
        self._bulletins.clear()
        update, board = move_news(race, seated[mover])
        progress, runs = frame(update), race.runs
        for viewer, seat in seated.items():
            if viewer is mover:
                answer = Done(seq, scene.room.receipts[seat][-1].outcome)
                viewer.peer.send(progress + frame(board) + frame(answer))
            elif seat in runs and runs[seat].status == "racing":
                viewer.peer.send(progress)
            else:
                self._tell(viewer)
            viewer.told = scene
        for viewer in self.spectators:
            self._tell(viewer)
        self._bulletins.clear()

    def close(self) -> None:
        if self._rounds is not None:
            self._rounds.cancel()

    def _eject_the_unseated(self, room: Room) -> None:
        if room.phase != "open":
            for viewer in self.everyone():
                self.eject(viewer, _CLOSED)
        for viewer, number in list(self.seated.items()):
            seat = room.seats.get(number)
            if seat is None or seat.gone:
                self.eject(viewer, _REMOVED if seat and seat.gone == "removed" else _LEFT)
            elif seat.connection is not None and seat.connection.tab != viewer.connection.tab:
                self.eject(viewer, _REPLACED)
            elif seat.connection != viewer.connection:
                # Either this socket is dead, or this node was wrongly taken for dead.
                self.dismiss(viewer)
                viewer.peer.close(Close.RECONNECT, "Reconnect to take your seat back.")

    def _answer(self, viewer: Viewer, room: Room) -> None:
        answers, still_awaited = b"", []
        for seq in viewer.awaited:
            if receipt := room.receipt(self.seated[viewer], seq):
                answers += frame(Done(seq, receipt.outcome, receipt.by))
            else:
                still_awaited.append(seq)
        viewer.awaited = tuple(still_awaited)
        if not still_awaited:
            self._awaiting.discard(viewer)
        if answers and (len(self.seated) <= _FEW or not self._tell_own(viewer, answers)):
            self._tell(viewer, answers)

    def _tell_own(self, viewer: Viewer, then: bytes) -> bool:
        """Tell a racer in a crowd only of their own move, so that they stay in step with it."""
        room, seat = self.scene.room, self.seated[viewer]
        events = own_news(viewer.told.room, room, seat) if viewer.told else None
        if events is None or room.race is None:
            return False
        viewer.run_told = room.race.runs[seat]
        viewer.peer.send(b"".join(map(frame, events)) + then)
        return True

    def _tell_all(self, viewers: Iterable[Viewer]) -> None:
        for viewer in list(viewers):
            if viewer.told is not self.scene:
                self._tell(viewer)

    def _tell(self, viewer: Viewer, then: bytes = b"") -> None:
        bulletin = self._bulletins.get(id(viewer.told))
        if bulletin is None:
            news = Diff(viewer.told, self.scene, self._run_views)
            bulletin = self._bulletins[id(viewer.told)] = Bulletin(news)
        seat, race = viewer.viewpoint.seat, self.scene.room.race
        if seat in bulletin.bystanders or (
            race and seat in bulletin.movers and race.runs[seat] is viewer.run_told
        ):
            data = bulletin.progress
        else:
            data, viewer.viewpoint = bulletin.tell(viewer.viewpoint)
        viewer.told = self.scene
        if data or then:
            viewer.peer.send(data + then)

    async def _make_rounds(self) -> None:
        """Watchers come round often. Racers, who only glance at the standings, less so."""
        racers_due, due = 0.0, time.monotonic() + _ROUND_EVERY
        try:
            while True:
                await asyncio.sleep(max(due - time.monotonic(), _BREATH))
                due = time.monotonic() + _ROUND_EVERY
                race = self.scene.room.live_race
                if race is not None and time.monotonic() < racers_due:
                    racing = {seat for seat, run in race.runs.items() if run.status == "racing"}
                    watchers = [each for each, seat in self.seated.items() if seat not in racing]
                    behind = self._behind([*watchers, *self.spectators])
                else:
                    behind = self._behind(self.everyone())
                    if not behind:
                        return
                    rest = min(_REST_PER_RACER * len(self.seated), _LONGEST_REST)
                    racers_due = time.monotonic() + rest
                await self._tell_in_slices(behind)
        finally:
            self._rounds = None

    def _behind(self, viewers: Iterable[Viewer]) -> list[Viewer]:
        scene = self.scene
        return [viewer for viewer in viewers if viewer.told is not scene]

    async def _tell_in_slices(self, viewers: list[Viewer]) -> None:
        until = time.perf_counter() + _SLICE
        for viewer in viewers:
            if viewer in self.spectators or viewer in self.seated:
                self._tell(viewer)
            if time.perf_counter() > until:
                await asyncio.sleep(_BREATH)
                until = time.perf_counter() + _SLICE


def _cannot_wait(old: Room, new: Room) -> bool:
    """A start, an end or a change to a shared table must reach every racer at the same time."""
    was, race = old.race, new.race
    if was is None or race is None or was.config.id != race.config.id:
        return was is not race
    if race.format.shared and was.tables is not race.tables:
        return True
    return was.dealt != race.dealt or was.ended_at != race.ended_at
