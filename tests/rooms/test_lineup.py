"""Targets, matched bots and latecomers, and the settings that go with them."""

import pytest

from attrmatch_shared.engine.pace import beginner, of_bot, per_set
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.protocol.requests import AddBot, Configure, Hint, SetTerms, TakePart
from attrmatch_shared.rooms.inputs import Erase, NewRoom
from tests.rooms.stage import Stage, lobby, race, refused

FAST, SLOW = {"full": of_bot("hard", "full")}, {"full": of_bot("easy", "full")}


def parent_and_child(**settings):
    stage = Stage()
    stage.join("parent", opening=NewRoom(), paces=FAST)
    stage.join("child", paces=SLOW)
    stage.send(1, Configure, evened=True, **settings)
    return stage


def targets(stage):
    return [seat.terms.target for seat in stage.seen_by().seats.values()]


def test_everyone_sees_the_targets_that_the_race_then_has():
    stage = parent_and_child(goal=10)
    parent, child = shown = targets(stage)
    assert parent > 4 * child
    assert [run.terms.target for run in stage.start().seen_by().runs.values()] == shown
    stage.finish(2)
    stage.finish(1)
    assert stage.places() == {1: 2, 2: 1}


def test_strangers_start_level_and_the_targets_follow_their_races():
    stage = lobby(goal=5, evened=True)
    assert targets(stage) == [5, 5]
    stage.start().finish(1, pace=2000)
    stage.finish(2, pace=8000)
    fast, slow = targets(stage)
    assert fast > 2 * slow


def test_a_reload_changes_no_target():
    stage = parent_and_child(goal=10)
    before = targets(stage)
    stage.join("child", paces=FAST)
    assert targets(stage) == before


def test_erasure_forgets_a_pace():
    stage = parent_and_child(goal=1).play_round(2, 1)
    stage.bring(Erase("child"))
    assert 2 not in stage.room.seats


def test_a_target_set_by_hand_stands_until_the_race_is_another():
    stage = parent_and_child(goal=10)
    stage.send(1, SetTerms, 2, target=7)
    stage.send(1, Configure, hints=True, locked=True)
    assert (targets(stage)[1], stage.seen_by().seats[2].by_hand) == (7, ("target",))
    stage.send(1, Configure, goal=5)
    assert targets(stage)[1] < 3
    with refused("bad_settings"):
        stage.send(1, SetTerms, 2, target=10_000)
    with refused("not_host"):
        stage.send(2, SetTerms, 2, target=1)
    stage.send(1, Configure, evened=False)
    assert targets(stage) == [None, None]
    with refused("bad_settings"):
        stage.send(1, SetTerms, 2, target=2)


def test_one_racer_alone_can_have_hints():
    stage = lobby()
    stage.send(1, SetTerms, 2, hints=True)
    assert stage.start().hint(2) == "lit"
    with refused("hints_off"):
        stage.send(1, Hint)


def test_a_lopsided_race_says_so_once_it_is_over():
    stage = race(goal=3)
    stage.finish(1)
    assert not stage.seen_by().race.lopsided
    stage.finish(2, pace=9000)
    assert stage.seen_by().race.lopsided


def test_a_matched_bot_takes_the_hosts_pace_or_that_of_those_who_race():
    stage = parent_and_child()
    stage.send(1, AddBot, "matched")
    bot = stage.seen_by().seats[3]
    assert (bot.kind, bot.level, bot.terms.pace) == ("bot", "matched", per_set(FAST["full"]))
    assert targets(stage)[2] == targets(stage)[0]
    stage.send(1, TakePart, False)
    assert stage.seen_by().seats[3].terms.pace == per_set(SLOW["full"])


@pytest.mark.parametrize(("paces", "pace"), [({}, beginner("full")), (FAST, FAST["full"])])
def test_quick_race_bots_are_matched(paces, pace):
    stage = Stage()
    stage.join("p1", opening=NewRoom(quick=True), paces=paces)
    stage.wait(5000)
    assert [run.terms.pace for run in stage.race.runs.values()] == [None, *[per_set(pace)] * 3]


def test_a_latecomer_plays_on_the_time_left():
    stage = race(seconds=60)
    stage.wait(30_000)
    late = stage.join("late")
    assert stage.claim(late) == "set"
    stage.wait(25_000)
    assert stage.join("too late") not in stage.race.runs
    stage.wait(10_000)
    assert (stage.race.ended_at - stage.race.starts_at, stage.race.end_reason) == (60_000, "time")
    assert stage.seen_by().match.standings[0].seat == late


def test_a_latecomers_target_is_on_the_running_races_scale():
    stage = parent_and_child(seconds=300).start()
    stage.send(1, Configure, seconds=60)
    twin = stage.join("twin", paces=SLOW)
    assert stage.race.runs[twin].terms.target == stage.race.runs[2].terms.target


def test_a_latecomer_waits_for_a_race_to_a_finish_line():
    stage = race(goal=5)
    assert stage.join("late") not in stage.race.runs


def test_letting_everyone_finish_applies_at_once():
    stage = race(goal=1)
    stage.finish(1)
    stage.send(1, Configure, cutoff=False)
    stage.wait(600_000)
    assert stage.seen_by(2).race.cutoff_at is None
    assert stage.claim(2) == "set"


def test_a_room_opens_with_the_settings_that_were_asked_for():
    stage = Stage()
    stage.join("p1", opening=NewRoom(settings=Configure(0, "starter", seconds=120, cutoff=False)))
    view = stage.seen_by().room
    assert (view.rules, view.cutoff) == (Rules("starter", "own", 0, False, 120), False)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mode": "puzzle", "seconds": 60}, "Puzzle"),
        ({"seconds": 61}, "60"),
        ({"seconds": 60, "goal": 5}, "clock"),
        ({"format": "one", "evened": True}, "One table"),
        ({"format": "one", "teams": 2}, "One table"),
        ({"rounds": "knockout", "teams": 2}, "knockout"),
        ({"rounds": 4}, "3, 5, 10"),
        ({"teams": 1}, "2, 3, 4"),
        ({"delay": 5}, "10, 30"),
    ],
)
def test_senseless_settings_are_refused_with_the_reason(change, cause):
    with refused("bad_settings") as refusal:
        lobby(**change)
    assert cause in refusal.value.reason


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({"mode": "starter"}, Rules("starter", "own", 0, False, 60, True)),
        ({"mode": "puzzle"}, Rules("puzzle", "own", 0, False, 0, True)),
        ({"format": "same"}, Rules("full", "same", 0, False, 60, True)),
        ({"format": "same", "seconds": 0}, Rules("full", "same", 10, False, 0, True)),
        ({"format": "one"}, Rules("full", "one", 0, False, 60, False)),
        ({"goal": 5}, Rules("full", "own", 5, False, 0, True)),
    ],
)
def test_a_rule_that_was_not_asked_for_is_kept_if_it_fits(change, rules):
    stage = lobby(seconds=60, evened=True)
    stage.send(1, Configure, **change)
    assert stage.room.settings.rules == rules
