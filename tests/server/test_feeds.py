"""Whatever happens in a delayed room, late viewers stay consistent and learn nothing early."""

import random
from contextlib import suppress

import pytest

from attrmatch_client.state import RoomState, advance
from attrmatch_server.rooms.spectator_delay import SpectatorDelay
from attrmatch_shared.protocol import requests
from attrmatch_shared.refusals import Refused
from attrmatch_shared.views.diff import Diff, Viewpoint
from attrmatch_shared.views.overview import RoomSnapshot
from tests.rooms.stage import lobby

SETTINGS = [
    *({"delay": delay} for delay in (0, 10, 30, 30)),
    *({"rounds": rounds} for rounds in (0, 3, "knockout")),
    *({"spectators": sight} for sight in ("tables", "nothing")),
    *({"goal": 1}, {"goal": 2, "cutoff": False}, {"seconds": 60}, {"cutoff": True}),
    *({"format": "one"}, {"format": "own", "evened": True}, {"names": "generated"}),
]


class StageClock:
    def __init__(self, stage):
        self._stage, self.tick = stage, None

    def now(self):
        return self._stage.now

    def call_at(self, _, callback):
        self.tick = callback
        return self


class Viewer:
    def __init__(self, seat):
        self.state, self.viewpoint, self._sent = RoomState(seat=seat), Viewpoint(seat), None

    def sent(self, snapshot):
        events, self.viewpoint = Diff(self._sent, snapshot).events_for(self.viewpoint)
        self._sent = snapshot
        for event in events:
            advance(self.state, event)
        return self.state


def something_happens(stage, luck):
    room = stage.room
    here = [number for number, seat in room.seats.items() if seat.connection]
    guest = luck.choice([seat for seat in here if seat != 1] or [0])
    racing = [seat for seat in here if room.race and room.race.is_racing(seat)]
    as_host = [
        (requests.Start,),
        (requests.Start,),
        (requests.EndRace,),
        luck.choice([(requests.NewMatch,), (requests.EndMatch,), (requests.AddBot,)]),
        luck.choice([(requests.Remove, guest), (requests.TakePart, luck.random() < 0.5)]),
    ]
    choices = [
        *[lambda: racing and stage.claim(luck.choice(racing))] * 5,
        *[lambda: stage.send(1, *luck.choice(as_host))] * 4,
        lambda: stage.send(1, requests.Configure, **luck.choice(SETTINGS)),
        lambda: stage.join(f"p{luck.randrange(2, 9)}"),
        lambda: guest and stage.send(guest, luck.choice([requests.Leave, requests.GiveUp])),
    ]
    with suppress(Refused, IndexError):  # A table can run out of sets before its race ends.
        luck.choice(choices)()


@pytest.mark.parametrize("seed", range(4))
def test_updates_add_up_and_hold_nothing_recent(seed):
    stage, luck = lobby(4, goal=2, delay=30), random.Random(seed)
    clock, viewers = StageClock(stage), {}
    delay = SpectatorDelay(clock, lambda: None)
    for _ in range(150):
        if luck.random() < 0.6:
            something_happens(stage, luck)
        else:
            stage.wait(luck.choice([1000, 4000, 9000]))
        delay.feeds(live := RoomSnapshot(stage.room))
        if tick := clock.tick:
            clock.tick = None
            tick()
        feeds = delay.feeds(live)

        here = [number for number, seat in stage.room.seats.items() if seat.connection]
        viewers = {seat: viewers.get(seat) or Viewer(seat) for seat in (None, *here)}
        for seat, viewer in viewers.items():
            state = viewer.sent(feeds.seen_by(seat))
            assert state == Viewer(seat).sent(feeds.seen_by(seat))
            standings = state.match.standings if state.match else ()
            assert {*state.runs, *(each.seat for each in standings)} <= state.seats.keys()
            if (race := state.race) and race.late_by and not race.called_off:
                times = [race.starts_at + at for run in state.runs.values() for at in run.times]
                assert max([*times, race.ended_at or 0]) <= stage.now - race.late_by
                assert seat not in state.runs
