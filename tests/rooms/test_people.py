"""A person is not a seat: what they keep when they go, and what their absence counts for."""

import pytest

from attrmatch_shared.engine.timing import COUNTDOWN, DAY, MINUTE, SECOND
from attrmatch_shared.protocol.requests import (
    Configure,
    EndRace,
    Leave,
    Readmit,
    Remove,
    Rename,
    SetTerms,
    Start,
    TakePart,
)
from attrmatch_shared.rooms.inputs import Depart, Merge
from attrmatch_shared.rooms.lobby import roster
from attrmatch_shared.rooms.match import standings
from tests.rooms.stage import lobby, refused


def match(people, **settings):
    return lobby(people, goal=1, **settings)


def table(stage):
    return [(each.seat, each.place, each.points) for each in stage.seen_by().match.standings]


def test_a_leader_who_is_away_for_31_minutes_keeps_their_points():
    stage = match(4).play_round(4, 1, 2, 3)
    stage.drop(4)
    stage.wait(31 * MINUTE)
    seen = stage.play_round(3, 2, 1).seen_by()
    assert (4 in stage.room.seats, seen.seats[4].presence, table(stage)[0]) == (
        False,
        "away",
        (4, 1, 3),
    )
    assert (stage.join("p4"), stage.seen_by().seats[4].points) == (4, 3)


def test_someone_whose_seat_was_freed_comes_back_to_all_that_was_theirs():
    stage = match(3, teams=2, locked=True)
    stage.send(2, Rename, "Mia")
    stage.send(3, TakePart, False)
    stage.send(1, SetTerms, 2, hints=True)
    before = stage.play_round(1, 2).seen_by().seats
    for seat in (2, 3):
        stage.drop(seat)
    stage.wait(5 * MINUTE)
    assert list(stage.room.seats) == [1]
    assert (stage.join("p3"), stage.join("p2"), stage.seen_by().seats) == (3, 2, before)


def test_a_racer_on_no_points_who_leaves_and_rejoins_is_one_participant():
    stage = match(3).play_round(1, 2, 3)
    stage.send(3, Leave)
    stage.play_round(1, 2)
    assert stage.join("p3") == 3
    assert stage.play_round(3, 1, 2).room.match.participants[3].figures.rounds == 2


def test_head_to_head_outlasts_leaving():
    stage = match(2).play_round(1, 2).play_round(1, 2)
    stage.send(2, Leave)
    stage.send(1, Configure, rounds=3)
    stage.play_round(1).keep()
    assert stage.room.group.history.times_ahead(1, stage.join("p2")) == 2


@pytest.mark.parametrize("rounds", [0, "knockout"])
def test_a_member_who_links_a_second_device_is_one_person(rounds):
    stage = match(4, rounds=rounds).keep()
    stage.send(2, Rename, "Mia")
    stage.play_round(2, 1, 3, 4).drop(2)
    phone = stage.join("phone", "Mia", tab="phone")
    stage.bring(Merge("phone", "p2"))
    stage.play_round(phone, 1).drop(phone)
    assert stage.join("p2", tab="phone") == phone
    seen = stage.seen_by(1)
    assert [each.name for each in seen.seats.values()].count("Mia") == 1
    assert (len(seen.seats), sorted(stage.room.group.members)) == (4, [1, 3, 4, phone])
    first = seen.match.standings[0]
    assert (first.seat, first.wins, first.points) == (phone, 2, 4 if rounds else 6)
    assert stage.room.history.times_ahead(phone, 1) == 2


def test_a_round_raced_on_two_devices_counts_once_even_if_it_ends_the_match():
    stage = match(3, rounds=3).play_round(2, 3, 1).play_round(3, 2, 1).start()
    stage.bring(Merge("p3", "p2"))
    for seat in (2, 3, 1):
        stage.finish(seat)
    assert (stage.room.match.over, table(stage)) == (True, [(3, 1, 6), (1, 2, 0)])
    assert stage.room.match.participants[3].figures.rounds == 3


def test_a_group_is_not_full_of_those_who_once_came_or_were_removed(monkeypatch):
    monkeypatch.setattr(roster, "MAX_PEOPLE", 210)
    stage = match(1).keep()
    for number in range(220):
        stage.wait(1)
        stage.drop(stage.join(f"visitor{number}"))
    assert (len(stage.room.people), stage.room.id_of("visitor10")) == (210, None)
    stage.wait(DAY - MINUTE)
    for number in range(20):
        stage.wait(1)
        stage.send(1, Remove, stage.join(f"pest{number}"))
    # A removal pushes out an older one, and no further member.
    assert (len(stage.room.group.members), stage.room.owner) == (209, 1)
    with refused("removed"):
        stage.join("pest19")


def test_a_match_is_over_once_it_has_as_many_participants_as_it_can(monkeypatch):
    monkeypatch.setattr(standings, "MAX_PARTICIPANTS", 3)
    stage = match(2).play_round(1, 2)
    assert not stage.room.match.over
    assert stage.play_round(stage.join("p3")).room.match.over


def in_teams(stage, *teams):
    for team, seats in enumerate(teams, 1):
        for seat in seats:
            stage.send(1, SetTerms, seat, team=team)
    return stage


def test_teams_are_ranked_by_exact_scores():
    stage = in_teams(match(7, teams=2, rounds=3), (1, 2, 3), (4, 5, 6, 7))
    stage.play_round(1, 4, 2, 5, 6, 3, 7)
    for _ in range(2):
        stage.play_round(4, 1, 5, 2, 6, 7, 3)
    teams = stage.seen_by().match.teams
    assert [(t.team, t.points, t.tiebreak) for t in teams] == [(2, 90, "last_round"), (1, 90, None)]


def test_the_track_shows_the_team_scores_that_the_round_then_gives():
    stage = in_teams(lobby(6, seconds=60, teams=3), (1, 2), (3, 4), (5, 6))
    stage.drop(2)
    stage.start().wait(10 * SECOND)
    late = stage.join("late")
    for seat in (late, late, late, 1, 1, 3, 5, 4):
        stage.wait(SECOND)
        stage.claim(seat)
    live = [(each.team, each.place, each.points) for each in stage.seen_by().teams]
    stage.wait(MINUTE)
    assert live == [(1, 1, 40), (2, 2, 20), (3, 3, 10)]
    assert live == [(each.team, each.place, each.points) for each in stage.seen_by().match.teams]


def test_a_finished_podium_keeps_its_names_and_teams():
    stage = in_teams(match(2, teams=2, rounds=3), (1,), (2,))
    stage.send(2, Rename, "Mia")
    for _ in range(3):
        stage.play_round(2, 1)
    podium = stage.seen_by().match
    in_teams(stage, (2,), (1,)).send(2, Rename, "Next user")
    stage.send(1, Remove, 2)
    assert stage.seen_by().match == podium
    assert (podium.standings[0].face.name, podium.standings[0].team) == ("Mia", 2)


@pytest.mark.parametrize(
    ("rounds", "orders", "reason"),
    [
        (0, [(1, 2, 3), (3, 2, 1)], "last_round"),
        (0, [(3, 2, 1), (3, 2, 1), (1, 2, 3), (2, 3, 1)], "wins"),
        ("knockout", [(1, 3, 2), (3, 1)], "lasted"),
    ],
)
def test_a_leader_on_level_points_has_a_reason(rounds, orders, reason):
    stage = match(3, rounds=rounds)
    for order in orders:
        stage.play_round(*order)
    first, second, _ = stage.seen_by().match.standings
    assert (first.seat, first.points, first.tiebreak) == (3, second.points, reason)


def test_with_one_scorer_those_who_tried_go_through_and_the_idle_and_absent_do_not():
    stage = match(5, rounds="knockout")
    stage.drop(5)
    stage.start()
    for seat in (2, 3):
        stage.miss(seat)
    stage.finish(1)
    stage.send(1, EndRace)
    assert stage.join("p5") == 5
    assert stage.room.lineup() == [1, 2, 3]


def test_a_leaver_is_not_listed_as_through_unless_they_are_back_in_time():
    stage = match(4, rounds="knockout").play_round(4, 3, 2, 1)
    stage.send(4, Leave)
    seen = stage.seen_by().match
    assert [(each.seat, each.out_in) for each in seen.standings[:2]] == [(3, None), (4, 1)]
    assert not seen.takes_newcomers
    stage.join("p4")
    assert sorted(stage.room.lineup()) == [3, 4]


def test_a_race_that_a_rival_never_saw_counts_for_neither():
    stage = match(2, rounds=3).play_round(1, 2).play_round(2, 1)
    before = table(stage)
    stage.drop(2)
    runs = stage.play_round(1).seen_by().runs
    assert [(run.absent, run.place) for run in runs.values()] == [(False, 1), (True, None)]
    assert (table(stage), stage.room.match.played, stage.records[-1].racers) == (before, 2, 1)
    assert stage.room.history.times_ahead(1, 2) == 1


def test_whoever_saw_the_cards_is_in_the_race_however_briefly():
    stage = match(3)
    stage.drop(2)
    stage.start().drop(3)
    stage.drop(stage.join("p2"))
    stage.finish(1)
    stage.send(1, EndRace)
    assert table(stage) == [(1, 1, 2), (2, 2, 0), (3, 2, 0)]


def test_a_phone_that_was_silent_from_before_the_countdown_never_saw_the_race():
    stage = match(3).start()
    stage.wait(30 * SECOND)
    for seat, heard_at in ((2, stage.race.starts_at - COUNTDOWN - 1), (3, stage.race.starts_at)):
        stage.bring(Depart(seat, stage.room.seats[seat].connection, heard_at))
    assert [run.absent for run in stage.race.runs.values()] == [False, True, False]


def test_someone_readmitted_is_a_member_only_once_they_are_back():
    stage = match(2)
    stage.send(1, Remove, 2)
    stage.keep().send(1, Readmit, 2)
    assert list(stage.room.group.members) == [1]
    stage.send(1, Start)
    assert list(stage.race.runs) == [1]
