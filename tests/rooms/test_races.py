"""How a race starts, is ranked and ends."""

import pytest

from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.timing import DAY, HOUR, MINUTE, SECOND
from attrmatch_shared.protocol.requests import (
    AddBot,
    Begin,
    EndRace,
    GiveUp,
    Leave,
    Start,
    TakePart,
)
from attrmatch_shared.rooms.inputs import CloseRoom, NewRoom
from tests.rooms.stage import FULL, PUZZLE, STARTER, Stage, lobby, race, refused, solo


def test_the_default_is_a_whole_full_deck_on_own_tables_without_hints():
    stage = race()
    assert stage.race.config.rules == Rules("full", "own", goal=0, hints=False)
    assert stage.table(1) == stage.table(2)


@pytest.mark.parametrize("deal", [STARTER, FULL, PUZZLE])
def test_a_race_ends_when_all_have_finished(deal):
    stage = race(deal=deal)
    stage.finish(2)
    assert stage.race.ended_at is None
    stage.finish(1)
    assert (stage.race.end_reason, stage.places()) == ("done", {1: 2, 2: 1})
    assert stage.table(1).exhausted
    with refused("not_racing"):
        stage.claim(1, (0, 1, 2))


def test_first_to_n_finishes_at_n_sets():
    stage = race(goal=3)
    stage.finish(1)
    assert len(stage.race.runs[1].times) == 3


def test_two_last_claims_at_once_end_it_once_and_share_the_place():
    stage = race(goal=1)
    stage.wait(1000)
    stage.claim(1)
    stage.claim(2)
    stage.wait(HOUR)
    assert (len(stage.records), stage.places()) == (1, {1: 1, 2: 1})


@pytest.mark.parametrize(("winning", "grace"), [(10 * SECOND, MINUTE), (90 * SECOND, 90 * SECOND)])
def test_the_rest_get_as_long_again_as_the_winner_and_at_least_a_minute(winning, grace):
    stage = race(3, goal=1)
    stage.finish(1, pace=winning)
    assert stage.seen_by(2).race.cutoff_at == stage.now + grace
    stage.wait(grace)
    assert stage.claim(2) == "set"
    stage.wait(1)
    with refused("not_racing"):
        stage.claim(3)
    stage.wait(200)
    assert (stage.race.end_reason, stage.places()) == ("time", {1: 1, 2: 2, 3: 3})


def test_whoever_gives_up_is_shown_a_set_that_was_there():
    stage = race()
    assert stage.seen_by(1).board.reveal == ()
    stage.send(1, GiveUp)
    assert stage.seen_by(1).board.reveal in stage.table(1).open_sets()
    assert stage.seen_by().boards[1].reveal == ()
    stage.send(2, Leave)
    assert stage.race.end_reason == "done"


def test_the_host_can_end_a_race_and_it_is_ranked_as_it_stands():
    stage = race()
    stage.claim(2)
    stage.send(1, EndRace)
    assert (stage.race.end_reason, stage.places()) == ("host", {1: 2, 2: 1})
    with refused("not_racing"):
        stage.send(1, EndRace)


def test_a_race_ends_after_ten_minutes_with_no_racer_connected():
    stage = race()
    stage.drop(1)
    stage.wait(HOUR)
    stage.drop(2)
    stage.wait(10 * MINUTE - 1)
    assert stage.race.ended_at is None
    stage.wait(1)
    assert (stage.race.end_reason, len(stage.records)) == ("abandoned", 1)


def test_a_late_arrival_watches_and_has_a_seat_in_the_next_race():
    stage = race()
    late = stage.join("late")
    assert set(stage.seen_by(late).boards) == {1, 2}
    with refused("not_racing"):
        stage.claim(late, stage.table(1).open_sets()[0])
    with refused("race_running"):
        stage.send(1, Start)
    stage.send(1, EndRace)
    assert late in stage.start().race.runs


def test_a_rematch_deals_afresh_and_a_known_deal_is_marked_and_used_once():
    stage = race(deal=FULL.lower())
    configs = [stage.race.config]
    for _ in range(2):
        stage.send(1, EndRace)
        configs.append(stage.start().race.config)
    assert [config.known_deal for config in configs] == [True, False, False]
    assert configs[0].deal == FULL
    assert len({config.deal for config in configs}) == 3


def test_the_series_gives_a_point_for_each_rival_beaten():
    stage = lobby(3, goal=1)
    for order in ((1, 2, 3), (3, 1, 2)):
        stage.start()
        for seat in order:
            stage.finish(seat)
    scores = {n: (seat.wins, seat.points) for n, seat in stage.seen_by().seats.items()}
    assert scores == {1: (1, 3), 2: (0, 1), 3: (1, 2)}


def test_someone_long_away_is_not_dealt_in_and_a_race_needs_a_racer():
    stage = lobby(3)
    stage.drop(2)
    stage.wait(2 * MINUTE)
    stage.drop(3)
    assert set(stage.start().race.runs) == {1, 3}
    alone = lobby(1)
    alone.send(1, TakePart, False)
    with refused("no_racers"):
        alone.start()


@pytest.mark.parametrize("format_", ["own", "same", "one"])
def test_bots_play_a_race_out_by_themselves(format_):
    stage = lobby(1, mode="starter", format=format_)
    stage.send(1, TakePart, False)
    stage.send(1, AddBot, "hard")
    stage.send(1, AddBot, "hard")
    stage.start().wait(HOUR)
    assert stage.race.end_reason == "done"
    assert sum(len(run.times) for run in stage.race.runs.values()) >= 6
    assert [(seat.kind, seat.level) for seat in stage.seen_by().seats.values()] == [
        ("human", None),
        ("bot", "hard"),
        ("bot", "hard"),
    ]


@pytest.mark.parametrize(("people", "bots"), [(1, 3), (2, 2), (5, 0)])
def test_a_quick_race_fills_with_bots_and_runs_within_ten_seconds(people, bots):
    stage = Stage()
    opened_at = stage.now
    for number in range(people):
        stage.join(f"p{number}", opening=None if number else NewRoom(quick=True))
    stage.wait(10 * SECOND)
    assert stage.race.starts_at == opened_at + 8 * SECOND
    assert [run.kind for run in stage.race.runs.values()] == ["human"] * people + ["bot"] * bots
    with refused("room_locked"):
        stage.join("late")
    for seat in range(1, people + 1):
        stage.finish(seat)
    assert stage.race.ended_at is not None


def test_a_quick_race_that_everyone_left_is_not_run():
    stage = Stage()
    stage.drop(stage.join("p1", opening=NewRoom(quick=True)))
    stage.wait(5 * SECOND)
    assert (stage.room.phase, stage.records) == ("closed", [])


def emptied(stage):
    stage.drop(1)
    return stage


def begun(stage):
    stage.send(1, Begin)
    return stage


@pytest.mark.parametrize(
    ("make", "lifetime", "records"),
    [
        (lambda: emptied(lobby(1)), 2 * HOUR, 0),
        (lambda: lobby(1), DAY, 0),
        (lambda: emptied(begun(solo())), 7 * DAY, 1),
    ],
    ids=["empty", "idle", "unfinished solo round"],
)
def test_rooms_expire(make, lifetime, records):
    stage = make()
    stage.wait(lifetime - 1)
    assert stage.room.phase == "open"
    stage.wait(1)
    assert (stage.room.phase, stage.room.people, len(stage.records)) == ("closed", {}, records)
    with refused("unknown_room"):
        stage.join("p1")


def test_closing_a_room_records_its_race_but_not_a_round_never_begun():
    for stage, records in ((race(), 1), (solo(), 0)):
        stage.bring(CloseRoom())
        assert (stage.room.phase, len(stage.records)) == ("closed", records)
