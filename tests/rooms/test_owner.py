"""A room stays its owner's, whoever stands in as host."""

import pytest

from attrmatch_shared.engine.timing import MINUTE, SECOND
from attrmatch_shared.protocol.requests import (
    AddBot,
    Configure,
    EndMatch,
    EndRace,
    HandOver,
    Leave,
    NewMatch,
    Readmit,
    Remove,
    ResetName,
    SetName,
    SetTerms,
    Start,
    TakePart,
)
from attrmatch_shared.rooms.inputs import Erase
from tests.rooms.stage import lobby, refused


def roles(stage):
    room = stage.seen_by().room
    return room.host, room.owner


@pytest.fixture
def stood_in():
    stage = lobby(3)
    stage.drop(1)
    stage.wait(20 * SECOND)
    assert roles(stage) == (2, 1)
    return stage


def test_a_stand_in_runs_races_and_the_owner_is_host_again_on_returning(stood_in):
    stood_in.wait(45 * MINUTE)  # Longer than any other seat is kept.
    stood_in.start().send(2, EndRace)
    assert stood_in.join("p1") == 1
    assert roles(stood_in) == (1, 1)
    with refused("not_host"):
        stood_in.send(2, Remove, 1)


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        (Remove, {"seat": 1}),
        (Remove, {"seat": 3}),
        (ResetName, {"seat": 3}),
        (SetName, {"seat": 3, "name": "Slowcoach"}),
        (SetTerms, {"seat": 3, "benched": True}),
        (Readmit, {"seat": 3}),
        (NewMatch, {}),
        (EndMatch, {}),
        (Configure, {"rounds": 3}),
        (Configure, {"teams": 2}),
        (Configure, {"public": True}),
        (Configure, {"locked": True}),
        (Configure, {"spectator_names": True}),
        (Configure, {"names": "generated"}),
    ],
)
def test_a_stand_in_touches_no_score_and_no_person(stood_in, command, fields):
    stood_in.play_round(2, 3)
    before = stood_in.room
    with refused("not_host"):
        stood_in.send(2, command, **fields)
    assert stood_in.room == before


def test_a_stand_in_chooses_the_next_race_and_the_score_stays(stood_in):
    score = stood_in.play_round(2, 3).room.match
    assert stood_in.send(2, Configure, mode="starter") == "ok"
    assert stood_in.send(2, AddBot, "easy") == "ok"
    assert stood_in.send(2, Remove, 4) == "ok"
    assert stood_in.room.match == score


def test_nobody_stands_in_for_a_host_who_only_watches():
    stage = lobby(3)
    stage.send(1, TakePart, False)
    stage.drop(1)
    stage.wait(45 * MINUTE)
    assert roles(stage) == (1, 1)
    with refused("not_host"):
        stage.send(2, Start)


@pytest.mark.parametrize(
    "pass_on",
    [
        lambda stage: stage.send(2, HandOver, 3),
        lambda stage: stage.send(2, Leave),
        lambda stage: (stage.drop(2), stage.wait(20 * SECOND)),
    ],
)
def test_a_stand_in_cannot_give_the_room_away(stood_in, pass_on):
    pass_on(stood_in)
    assert roles(stood_in) == (3, 1)
    stood_in.join("p1")
    assert roles(stood_in) == (1, 1)


def test_an_owner_who_handed_over_does_not_get_the_room_back():
    stage = lobby()
    stage.send(1, HandOver, 2)
    stage.drop(1)
    stage.join("p1")
    assert roles(stage) == (2, 2)


def test_the_room_of_an_erased_owner_is_the_stand_ins(stood_in):
    stood_in.bring(Erase("p1"))
    assert roles(stood_in) == (2, 2)


def test_time_in_an_empty_room_is_not_absence():
    stage = lobby(1)
    stage.drop(1)
    stage.wait(5 * MINUTE)
    stage.join("friend")
    stage.wait(20 * SECOND - 1)
    assert roles(stage) == (1, 1)
    stage.wait(1)
    assert roles(stage) == (2, 1)
