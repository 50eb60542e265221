"""Viewers share the frame cache's bytes. Each must get just what it would have been sent alone."""

import gc
import random
import tracemalloc

import pytest

from attrmatch_server.config import Config, Limits
from attrmatch_server.peer import frame
from attrmatch_server.rooms.frames import FrameCache
from attrmatch_server.rooms.viewer import Viewer
from attrmatch_shared.protocol import requests
from attrmatch_shared.rooms.inputs import NewRoom
from attrmatch_shared.views.diff import Diff, Viewpoint
from attrmatch_shared.views.overview import RoomSnapshot
from tests.rooms.stage import Stage
from tests.support.service import Service


def viewer(player, seat, follow):
    made = Viewer(None, player, player, None, 0, 0)
    made.seat, made.viewpoint = seat, Viewpoint(seat, follow)
    return made


@pytest.mark.parametrize(
    ("sight", "field"), [("tables", 7), ("progress", 7), ("nothing", 7), ("tables", 10)]
)
def test_viewers_share_only_what_fits_them(sight, field):
    stage, luck = Stage(), random.Random(0)
    seats = [stage.join(f"p{n}", opening=None if n else NewRoom()) for n in range(field)]
    stage.send(1, requests.Configure, goal=4, spectators=sight)
    stage.start()
    follows = [requests.Follow(), requests.Follow((2, 5)), requests.Follow(tables=4)]
    people = [("fan", None), ("p0", None), ("p3", None), *((f"p{n - 1}", n) for n in seats)]
    viewers = [viewer(player, seat, follow) for player, seat in people for follow in follows]
    while racing := [seat for seat in seats if stage.race.is_racing(seat)]:
        snapshot = RoomSnapshot(stage.room)
        caches = {
            id(each.sent): FrameCache(each.sent, snapshot, stage.room, {}) for each in viewers
        }
        for each in luck.sample(viewers, 20):  # The rest fall behind.
            known = stage.room.id_of(each.player)
            races = each.seat is None and known in racing
            diff = Diff(each.sent, snapshot)
            alone = diff.events_for(each.viewpoint, known_as=known, races_elsewhere=races)
            assert caches[id(each.sent)].for_viewer(each) == (
                b"".join(map(frame, alone[0])),
                alone[1],
            )
            each.sent, each.viewpoint = snapshot, alone[1]
        stage.wait(150)
        stage.claim(luck.choice([racing[0], racing[0], *racing]))


async def test_a_spectator_who_keeps_changing_view_leaves_nothing_behind(tmp_path):
    async with Service(tmp_path, config=Config(limits=Limits(max_messages=10_000))) as service:
        racers = await service.room(3)
        await service.start_race(*racers)
        watcher = await service.spectator(racers[0])

        async def blocks_after(views):
            for number in views:
                await watcher.follow([number % 3 + 1, number + 10], tables=1)
            await watcher.list_rooms()
            server = tracemalloc.Filter(True, "*/attrmatch_server/*", all_frames=True)
            gc.collect()
            return len(tracemalloc.take_snapshot().filter_traces([server]).traces)

        tracemalloc.start(4)
        try:
            before, after = await blocks_after(range(50)), await blocks_after(range(50, 1050))
        finally:
            tracemalloc.stop()
        assert after - before < 500
