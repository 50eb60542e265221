"""Viewers share a bulletin's bytes. Each must get just what they would have been told alone."""

import random

import pytest
from msgspec.structs import replace

from attrmatch_server.live.bulletin import Bulletin
from attrmatch_server.peer import frame
from attrmatch_shared.protocol import requests
from attrmatch_shared.rooms.diff import Diff, RoomSnapshot, Viewpoint
from attrmatch_shared.rooms.inputs import NewRoom
from tests.rooms.stage import Stage


@pytest.mark.parametrize("sight", ["tables", "progress", "nothing"])
def test_racers_who_have_stopped_share_with_spectators_only_what_fits_them(sight):
    stage, luck = Stage(), random.Random(0)
    seats = [stage.join(f"p{n}", opening=None if n else NewRoom()) for n in range(7)]
    stage.send(1, requests.Configure, goal=4, spectators=sight)
    stage.start()
    follows = [requests.Follow(), requests.Follow((2, 5)), requests.Follow(tables=4)]
    told, onlookers = RoomSnapshot(stage.room), set()
    viewpoints = [
        Diff(None, told).tell(Viewpoint(seat, follow))[1]
        for seat in (None, *seats)
        for follow in follows
    ]
    while racing := [seat for seat in seats if stage.race.is_racing(seat)]:
        stage.wait(150)
        stage.claim(luck.choice([racing[0], racing[0], *racing]))
        scene = replace(told, room=stage.room)
        news = Diff(told, scene)
        bulletin = Bulletin(news)
        for index, viewpoint in enumerate(viewpoints):
            events, viewpoints[index] = Diff(told, scene).tell(viewpoint)
            assert bulletin.tell(viewpoint) == (b"".join(map(frame, events)), viewpoints[index])
        told = scene
        onlookers |= news.onlookers
    assert bool(onlookers) == (sight != "nothing")
