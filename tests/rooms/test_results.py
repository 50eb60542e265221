"""Races that do not run their course still come out right."""

from attrmatch_shared.engine.timing import DAY, DESERTED_AFTER, SECOND
from attrmatch_shared.protocol.requests import EndRace, GiveUp, Leave, Remove, Start
from attrmatch_shared.records.record import Entrant
from attrmatch_shared.records.replay import replay_of
from tests.rooms.stage import PUZZLE, lobby, race, refused, solo


def series(stage):
    return {number: (seat.wins, seat.points) for number, seat in stage.seen_by().seats.items()}


def last_replay(stage):
    record = stage.records[-1]
    return replay_of(0, record, {run.seat: Entrant("", "name") for run in record.runs}, None, ())


def test_a_leader_who_is_removed_ranks_last():
    stage = race(3)
    for seat in (3, 3, 2):
        stage.claim(seat)
    stage.send(1, Remove, 3)
    stage.send(1, EndRace)
    assert stage.places() == {2: 1, 1: 2, 3: 3}
    assert series(stage) == {1: (0, 0), 2: (1, 2), 3: (0, 0)}
    assert [run.removed for run in last_replay(stage).runs] == [False, False, True]


def test_a_finisher_who_is_removed_gives_up_their_place():
    stage = race(3, goal=1)
    stage.finish(3)
    stage.finish(2)
    stage.wait(SECOND)
    stage.send(1, Remove, 3)
    assert stage.places() == {1: None, 2: 1, 3: None}
    stage.finish(1)
    assert stage.places() == {2: 1, 1: 2, 3: 3}


def test_a_race_ended_in_its_countdown_has_no_places_and_is_not_in_the_series():
    stage = lobby(goal=1)
    stage.send(1, Start)
    stage.wait(2900)
    stage.send(1, EndRace)
    seen = stage.seen_by()
    assert (seen.race.called_off, seen.room.races) == (True, 0)
    assert stage.places() == {1: None, 2: None}
    assert last_replay(stage).race.called_off
    stage.start().send(1, EndRace)
    seen = stage.seen_by()
    assert (seen.race.called_off, seen.room.races) == (False, 1)


def test_a_friend_who_left_finds_their_series_score_after_races_without_them():
    stage = race(goal=1)
    stage.finish(2)
    stage.finish(1)
    stage.send(2, Leave)
    stage.start().finish(1)
    assert (stage.seen_by().seats[2].presence, set(stage.race.runs)) == ("left", {1})
    stage.join("p2")
    stage.send(2, Leave)
    assert series(stage)[stage.join("p2")] == (1, 1)


def test_a_finisher_may_end_a_race_once_all_who_still_race_have_been_away_a_moment():
    stage = race(4, goal=1)
    stage.finish(2)
    stage.send(4, GiveUp)
    stage.drop(1)
    stage.wait(DESERTED_AFTER)
    with refused("not_host"):  # Seat 3 is still playing.
        stage.send(2, EndRace)
    stage.drop(3)
    stage.wait(DESERTED_AFTER - 1)
    with refused("not_host"):  # It may be a reload.
        stage.send(2, EndRace)
    stage.wait(1)
    with refused("not_host"):  # Giving up earns no say.
        stage.send(4, EndRace)
    stage.send(2, EndRace)
    assert (stage.race.end_reason, stage.places()[2]) == ("abandoned", 1)


def test_a_replay_of_one_table_has_everyones_misses_and_when_each_gave_up():
    stage = race(4, format="one")
    for seat in (4, 3, 1, 4):
        stage.wait(SECOND)
        stage.miss(seat)
    stage.send(3, GiveUp)
    stage.send(1, EndRace)
    replay = last_replay(stage)
    assert [miss.seat for miss in replay.misses] == [4, 3, 1, 4]
    assert {run.seat: run.gave_up_at for run in replay.runs if run.gave_up_at} == {3: stage.now}


def test_a_break_of_days_is_not_the_slowest_find():
    stage = solo(PUZZLE)
    stage.claim(1)
    for pause in (5 * DAY, 9 * SECOND):
        stage.wait(pause)
        stage.claim(1)
    stage.finish(1)
    assert last_replay(stage).tracks[0].slowest.took == 9 * SECOND
