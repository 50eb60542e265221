"""Seats, presence and the host's powers."""

import pytest

from attrmatch_shared.engine.timing import SECOND
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.requests import Configure, Leave, Ready, Remove, TakePart
from attrmatch_shared.rooms.inputs import Depart, Erase, Wake
from tests.rooms.stage import lobby, race, refused


def presence(stage):
    return {number: seat.presence for number, seat in stage.seen_by().seats.items()}


def test_a_racer_who_drops_is_away_and_comes_back_to_the_same_table():
    stage = race(hints=True)
    stage.claim(2)
    stage.hint(2)
    stage.miss(2)
    before = stage.seen_by(2)
    stage.drop(2)
    assert presence(stage) == {1: "here", 2: "away"}
    assert stage.join("p2", tab="new") == 2
    assert stage.seen_by(2) == before


def test_the_same_tab_takes_its_seat_back_and_a_late_goodbye_does_not_unseat_it():
    stage = lobby()
    old_connection, old_command = stage.room.seats[2].connection, stage.act(2, Ready)
    stage.join("p2")
    stage.bring(Depart(2, old_connection, stage.now))
    assert presence(stage)[2] == "here"
    with refused("not_seated"):
        stage.bring(old_command)


def test_another_tab_must_ask_to_take_over():
    stage = lobby()
    with refused("seat_in_use"):
        stage.join("p2", tab="other")
    assert stage.join("p2", tab="other", takeover=True) == 2


def test_seats_on_a_dead_node_are_free_to_take_back_and_are_marked_away():
    stage = lobby(3)
    stage.nodes = {"survivor"}
    stage.join("p2", tab="other", node="survivor")
    stage.bring(Wake())
    assert presence(stage) == {1: "away", 2: "here", 3: "away"}


def test_a_leaver_stays_listed_only_for_as_long_as_their_run():
    stage = race(3)
    stage.send(3, Leave)
    assert (presence(stage)[3], stage.race.runs[3].status) == ("left", "gave_up")
    stage.send(1, requests.EndRace)
    stage.send(2, Leave)
    assert set(presence(stage.start())) == set(stage.room.people) == {1}


def test_a_leave_resent_after_a_reconnect_still_leaves():
    stage = race()
    stage.send(2, Leave, seq=50)
    stage.join("p2")
    stage.send(2, Leave, seq=50)
    assert presence(stage)[2] == "left"


def test_a_room_holds_200_racers_and_frees_the_seat_of_someone_away():
    stage = lobby(200)
    with refused("room_full"):
        stage.join("one more")
    with refused("room_full"):
        stage.send(1, requests.AddBot)
    stage.send(1, TakePart, False)
    stage.join("one more")
    with refused("room_full"):
        stage.send(1, TakePart, True)
    stage.drop(2)
    stage.send(1, TakePart, True)
    assert len(stage.room.racers()) == 200


@pytest.mark.parametrize(
    "command",
    [
        (Configure, "starter"),
        (requests.Start,),
        (requests.EndRace,),
        (requests.AddBot,),
        (Remove, 1),
        (requests.ResetName, 1),
        (requests.HandOver, 2),
    ],
    ids=lambda command: command[0].__name__,
)
def test_only_the_host_can_host(command):
    with refused("not_host"):
        race().send(2, *command)


def test_ready_marks_inform_do_not_block_and_clear_at_the_start():
    stage = lobby(3)
    stage.send(2, Ready)
    assert [seat.ready for seat in stage.seen_by(1).seats.values()] == [False, True, False]
    assert not any(seat.ready for seat in stage.start().seen_by(1).seats.values())


def test_removal_holds_across_reloads_and_rematches():
    stage = race(3)
    stage.send(1, Remove, 2)
    assert stage.race.runs[2].status == "gave_up"
    stage.send(1, requests.EndRace)
    assert set(presence(stage.start())) == {1, 3}
    with refused("removed"):
        stage.join("p2")
    with refused("unknown_seat"):
        stage.send(1, Remove, 2)
    with refused("not_allowed"):
        stage.send(1, Remove, 1)


def test_a_locked_room_lets_only_its_own_people_back():
    stage = lobby(locked=True)
    stage.drop(2)
    assert stage.join("p2") == 2
    with refused("room_locked"):
        stage.join("stranger")
    stage.send(1, Configure, locked=False)
    assert stage.join("stranger") == 3


def test_the_role_passes_after_20_seconds_away_and_not_to_a_bot():
    stage = lobby(1)
    stage.send(1, requests.AddBot)
    guest = stage.join("guest")
    stage.drop(1)
    stage.wait(19 * SECOND)
    stage.join("p1")
    stage.drop(1)
    stage.wait(20 * SECOND - 1)
    assert stage.room.host == 1
    stage.wait(1)
    assert stage.room.host == guest


def test_the_role_passes_at_once_when_the_host_leaves_even_an_empty_room():
    stage = lobby()
    stage.send(1, Leave)
    assert stage.room.host == 2
    stage.send(2, Leave)
    assert stage.join("newcomer") == stage.room.host


def test_the_role_is_handed_only_to_someone_who_is_here():
    stage = lobby(3)
    stage.drop(3)
    with refused("not_allowed"):
        stage.send(1, requests.HandOver, 3)
    stage.send(1, requests.HandOver, 2)
    assert stage.room.host == 2


def test_equal_names_are_told_apart_and_the_host_can_reset_one():
    stage = lobby(1)
    for player, name in (("a", "Zoë"), ("b", "ZOË"), ("c", "Ｚoë\u200d")):
        stage.join(player, name)
    assert [stage.name_of(seat) for seat in (2, 3)] == ["Zoë", "ZOË (2)"]
    assert stage.name_of(4).endswith(" (3)")
    stage.send(1, requests.ResetName, 2)
    assert stage.seen_by().seats[2].name == stage.room.people[2].identity.alias


def test_forgetting_a_player_keeps_their_run_without_them():
    stage = race()
    stage.send(2, requests.Rename, "Ada")
    stage.claim(2)
    stage.bring(Erase("p2"))
    assert (stage.seen_by().seats[2].name, stage.seen_by().runs[2].sets) == ("Former player", 1)
    assert stage.room.id_of("p2") is None
