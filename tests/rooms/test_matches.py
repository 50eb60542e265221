"""Matches: rounds, ties, knockouts, teams and awards."""

from itertools import product
from statistics import mean

import pytest

from attrmatch_shared.engine.pace import of_bot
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
    SetTerms,
    Start,
    TakePart,
)
from attrmatch_shared.rooms.race.teams import balanced
from attrmatch_shared.views.delayed import as_of
from tests.rooms.stage import lobby, refused


def match(people, **settings):
    return lobby(people, goal=1, **settings)


def table(stage):
    return [(each.seat, each.place, each.points) for each in stage.seen_by().match.standings]


def teams(stage):
    return {n: seat.assignment.terms.team for n, seat in stage.room.seats.items()}


def test_the_champion_is_the_leader_and_not_the_last_winner():
    stage = match(3, rounds=3).play_round(1, 2, 3).play_round(1, 2, 3)
    assert not stage.room.match.over
    stage.play_round(3, 1, 2)
    assert stage.room.match.over
    assert table(stage) == [(1, 1, 5), (3, 2, 2), (2, 3, 2)]  # A win breaks the tie.
    assert [(each.was, each.gained) for each in stage.seen_by().match.standings] == [
        (1, 1),
        (3, 2),
        (2, 0),
    ]
    assert [record.config.round for record in stage.records] == [1, 2, 3]
    assert {record.config.match for record in stage.records} == {stage.seen_by().match.id}


def test_level_on_points_and_wins_the_last_round_decides():
    stage = match(2).play_round(1, 2).play_round(2, 1)
    assert table(stage) == [(2, 1, 1), (1, 2, 1)]


def test_the_start_after_the_podium_begins_a_new_match():
    stage = match(2).play_round(1, 2)
    stage.send(1, EndMatch)
    first = stage.room.match
    stage.play_round(2, 1)
    assert first.over
    assert stage.room.match.id != first.id
    assert (table(stage), stage.seen_by().room.races) == ([(2, 1, 1), (1, 2, 0)], 1)


def test_a_warm_up_need_not_count():
    stage = match(2, rounds=3).play_round(1, 2)
    with refused("not_allowed"):
        stage.send(1, Configure, rounds=5)
    stage.send(1, NewMatch)
    view = stage.seen_by().match
    assert (view.id, view.played, view.standings, view.fresh) == (None, 0, (), True)
    assert [seat.points for seat in stage.seen_by().seats.values()] == [0, 0]
    with refused("not_allowed"):
        stage.send(1, EndMatch)
    stage.send(1, Configure, rounds=5)
    stage.start()
    assert (stage.race.config.round, stage.room.match.fresh) == (1, False)
    for command in (NewMatch, EndMatch):
        with refused("race_running"):
            stage.send(1, command)


def test_choosing_rounds_after_open_play_begins_a_match():
    stage = match(2).play_round(1, 2)
    stage.send(1, Configure, rounds=3)
    assert (stage.room.match.played, stage.seen_by().seats[1].wins) == (0, 0)


def test_a_round_counts_as_it_stood_unless_nobody_took_a_set():
    stage = match(3, rounds=3).play_round()
    stage.send(1, Start)
    stage.send(1, EndRace)
    assert stage.room.match.played == 0
    stage.play_round(3)
    assert (stage.race.config.round, table(stage)) == (1, [(3, 1, 2), (1, 2, 0), (2, 2, 0)])


def test_a_leaver_keeps_their_points_and_a_latecomer_starts_from_none():
    stage = match(2, rounds=3).play_round(2, 1)
    stage.send(2, Leave)
    stage.join("p3")
    stage.play_round(1, 3).play_round(3, 1)
    assert table(stage) == [(3, 1, 1), (1, 2, 1), (2, 3, 1)]
    assert stage.seen_by().seats[2].presence == "left"


def test_a_match_goes_on_under_a_new_host():
    stage = match(3, rounds=3).play_round(1, 2, 3)
    stage.send(1, HandOver, 3)
    stage.play_round(1, 2, 3).play_round(1, 2, 3)
    assert (stage.room.match.over, table(stage)[0]) == (True, (1, 1, 6))


def test_someone_removed_leaves_the_standings_until_readmitted():
    stage = match(3).play_round(3, 2, 1)
    stage.send(1, Remove, 3)
    assert table(stage) == [(2, 1, 1), (1, 2, 0)]
    stage.send(1, Readmit, 3)
    assert table(stage) == [(3, 1, 2), (2, 2, 1), (1, 3, 0)]


def test_final_standings_stay_whoever_goes():
    stage = match(3).play_round(3, 2, 1)
    stage.send(1, SetTerms, 2, benched=True)
    stage.play_round(3, 1)
    stage.send(1, EndMatch)
    final = table(stage)
    stage.send(1, Remove, 3)
    stage.send(2, Leave)
    assert (table(stage), set(stage.seen_by().seats)) == (final, {1, 2, 3})


def test_someone_benched_cannot_put_themselves_back():
    stage = match(3)
    stage.send(1, SetTerms, 3, benched=True)
    stage.send(3, TakePart, True)
    stage.send(3, Leave)
    assert stage.join("p3") == 3
    seat = stage.seen_by().seats[3]
    assert (seat.racing, seat.sits_out) == (False, "benched")
    assert set(stage.play_round(1, 2).race.runs) == {1, 2}
    stage.send(1, SetTerms, 3, benched=False)
    assert set(stage.start().race.runs) == {1, 2, 3}


@pytest.mark.parametrize(("people", "fields"), [(16, [16, 8, 4, 2]), (5, [5, 3, 2]), (2, [2])])
def test_a_knockout_halves_down_to_a_final_of_two(people, fields):
    stage = match(people, rounds="knockout")
    while not stage.room.match.over:
        stage.play_round(*reversed(stage.room.lineup()))
    assert [len(record.runs) for record in stage.records] == fields
    assert [each.seat for each in stage.seen_by(1).match.standings] == list(range(people, 0, -1))
    assert [each.place for each in stage.seen_by(1).match.standings] == list(range(1, people + 1))
    assert len(stage.room.lineup()) == people


def test_those_out_of_a_knockout_watch_the_tables():
    stage = match(4, rounds="knockout").play_round(4, 3, 2, 1)
    stage.join("late")
    stage.start()
    seen = stage.seen_by(1)
    assert [seat.sits_out for seat in seen.seats.values()] == [
        *("knocked_out", "knocked_out", None, None, "late")
    ]
    assert (set(stage.race.runs), seen.room.spectators) == ({3, 4}, "tables")


def test_a_tie_at_the_cut_goes_through_but_not_on_no_sets():
    stage = match(8, rounds="knockout").start()
    for seat in (1, 2, 3):
        stage.finish(seat)
    stage.claim(4)
    stage.claim(5)  # In the same millisecond as seats 3 and 4.
    stage.send(1, EndRace)
    assert stage.room.lineup() == [1, 2, 3, 4, 5]
    assert stage.play_round(5, 4).room.lineup() == [4, 5]


def test_a_lone_scorer_is_no_champion_before_the_final():
    stage = match(4, rounds="knockout").play_round(2)
    assert (stage.room.match.over, len(stage.room.lineup())) == (False, 4)


def test_a_leaver_is_out_of_a_knockout_and_frees_their_place():
    stage = match(4, rounds="knockout").start()
    for seat in (4, 3, 2):
        stage.finish(seat)
    stage.send(4, Leave)
    stage.finish(1)
    stage.join("p4")
    assert stage.room.lineup() == [2, 3]


def test_a_finalist_who_stays_away_forfeits():
    stage = match(3, rounds="knockout").play_round(3, 2, 1)
    stage.send(3, Leave)
    stage.play_round(2)
    assert stage.room.match.over
    assert [each.seat for each in stage.seen_by().match.standings] == [2, 3, 1]


def test_a_team_scores_the_mean_so_a_smaller_one_is_level():
    stage = match(3, teams=2)
    for seat, team in ((1, 1), (2, 2), (3, 1)):
        stage.send(1, SetTerms, seat, team=team)
    stage.play_round(1, 2, 3)
    assert [(each.place, each.points) for each in stage.seen_by().match.teams] == [(1, 10), (1, 10)]
    stage.play_round(2, 1, 3)
    assert [(t.team, t.points, t.gained) for t in stage.seen_by().match.teams] == [
        (2, 30, 20),
        (1, 15, 5),
    ]


def test_a_team_does_not_pay_for_a_phone_that_is_off():
    stage = match(4, teams=2)
    for seat, team in ((1, 1), (2, 2), (3, 2), (4, 1)):
        stage.send(1, SetTerms, seat, team=team)
    stage.drop(4)
    stage.play_round(1, 2, 3)
    assert [(each.team, each.points) for each in stage.seen_by().match.teams] == [(1, 20), (2, 5)]


def test_teams_are_balanced_by_pace_and_then_stay():
    stage = match(1, teams=2)
    stage.send(1, TakePart, False)
    for number, level in enumerate(("hard", "hard", "easy", "easy")):
        stage.join(f"pupil{number}", paces={"full": of_bot(level, "full")})
    before = teams(stage)
    assert before[1] is None
    assert {before[2], before[3]} == {before[4], before[5]} == {1, 2}
    stage.play_round(5, 4, 3, 2)
    stage.join("late1")
    stage.join("late2")
    after = teams(stage)
    assert ({n: after[n] for n in before}, {after[6], after[7]}) == (before, {1, 2})


def test_balanced_teams_are_near_in_size_and_in_mean_rank():
    for count, people in product((2, 3, 4), range(8, 41)):
        chosen = balanced(count, {seat: 1000 + seat for seat in range(people)}, {})
        members = [[n for n in chosen if chosen[n] == team] for team in range(1, count + 1)]
        sizes, means = list(map(len, members)), list(map(mean, members))
        assert (sum(sizes), max(sizes) - min(sizes) <= 1) == (people, True)
        assert max(means) - min(means) <= people / 5, (count, people)


def test_fewer_teams_forget_those_set_by_hand():
    stage = match(2, teams=4)
    stage.send(1, SetTerms, 2, team=4)
    stage.send(1, Configure, teams=2)
    assert set(teams(stage).values()) == {1, 2}
    with refused("bad_settings"):
        stage.send(1, SetTerms, 2, team=3)


def test_awards_are_true_and_go_to_different_people():
    stage = lobby(4, goal=3, rounds=3)
    stage.send(1, AddBot, "easy")
    paces = ({1: 500, 2: 900, 3: 1000, 4: 3000}, {1: 500, 2: 900, 3: 1000, 4: 1100})
    for round_ in (0, 1, 1):
        stage.start()
        start = stage.now
        for seat in (1, 3, 4):
            stage.miss(seat)
        due = sorted((1000 + n * pace, s) for s, pace in paces[round_].items() for n in (1, 2, 3))
        for time, seat in due:
            stage.wait_until(start + time)
            stage.claim(seat)
        stage.send(1, EndRace)
    assert {each.kind: (each.seat, each.figures) for each in stage.seen_by().match.awards} == {
        "most_improved": (4, (3333, 1433)),
        "fastest_find": (1, (500,)),
        "steadiest": (2, (9, 0)),
    }


def test_delayed_spectators_are_shown_the_score_from_before_the_round():
    stage = match(2, rounds="knockout", delay=10).play_round(2, 1)
    shown = as_of(stage.room, stage.now + 9999)
    assert (shown.match.over, shown.match.participants) == (False, {})
    assert as_of(stage.room, stage.now + 10_000) is stage.room
    assert stage.send(1, EndRace) == "ok"  # Their picture still shows it running.
    stage.wait(10_000)
    with refused("not_racing"):
        stage.send(1, EndRace)


def test_a_knockout_promises_no_seat_from_its_first_start():
    stage = match(4, rounds="knockout")
    assert stage.seen_by().match.takes_newcomers
    assert not stage.start().seen_by().match.takes_newcomers
