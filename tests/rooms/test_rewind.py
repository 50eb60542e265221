"""A race played again up to some time must look as it did at that time."""

import random
from math import inf

import pytest
from msgspec.structs import replace

from attrmatch_shared.protocol import requests
from attrmatch_shared.views import race as views
from attrmatch_shared.views.rewind import race_as_of
from tests.rooms.stage import lobby

KINDS = {
    "own": {"goal": 5},
    "same": {"format": "same", "goal": 5},
    "one": {"format": "one", "mode": "starter"},
    "puzzle": {"mode": "puzzle"},
    "evened": {"goal": 5, "evened": True},
    "clock": {"mode": "starter", "seconds": 60},
    "one, clock": {"mode": "starter", "seconds": 60, "format": "one"},
}


def picture(room, race):
    """All that a spectator can be sent of a race, but for picks."""
    return (
        views.race_view(replace(room, race=race), race),
        {seat: views.run_view(run, race.config.rules) for seat, run in race.runs.items()},
        {seat: replace(views.board_view(race, seat, own=False), picks=()) for seat in race.runs},
    )


@pytest.mark.parametrize("kind", KINDS)
def test_the_past_is_as_it_was(kind):
    stage, luck = lobby(3, hints=True, **KINDS[kind]), random.Random(kind)
    stage.send(1, requests.AddBot, "hard")
    stage.send(1, requests.Start)
    seen = {}

    def wait(milliseconds):
        for _ in range(milliseconds // 170):
            stage.wait(170)
            if not stage.race.bids and not 0 <= stage.now - (stage.race.ends_at or 0) < 200:
                seen[stage.now] = picture(stage.room, stage.race)
        stage.wait(1)

    wait(3100)
    for turn in range(60):
        if turn == 5:
            stage.join("latecomer")
        wait(1500)
        racing = [seat for seat in (1, 1, 2, 3, 5) if stage.race.is_racing(seat)]
        if not racing or (stage.race.ends_at or inf) - stage.now < 3000:
            continue
        seat = luck.choice(racing)
        if turn == 9 and 3 in racing:
            stage.send(3, requests.GiveUp)
        elif stage.race.hint_at(seat) <= stage.now:
            stage.hint(seat)
        elif luck.random() < 0.3 and len(stage.table(seat).cards) > 3:
            stage.miss(seat)
        else:
            stage.claim(seat)
    if stage.room.live_race:
        stage.send(1, requests.EndRace)
    wait(200)

    shown = None
    for number, (at, expected) in enumerate(seen.items()):
        shown = race_as_of(stage.race, at, shown)
        assert picture(stage.room, shown) == expected
        assert race_as_of(stage.race, at, shown) is shown
        if number % 25 == 0:
            assert picture(stage.room, race_as_of(stage.race, at)) == expected
    assert shown is stage.race
    assert (5 in shown.runs) == ("clock" in kind)
