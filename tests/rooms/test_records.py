"""Finished races: their replays, their ghosts, and the checks on imported ones."""

import pytest
from msgspec.structs import replace

from attrmatch_shared.engine.cards import find_sets
from attrmatch_shared.engine.race import Move
from attrmatch_shared.engine.timing import DAY, HOUR
from attrmatch_shared.protocol.requests import Begin, EndRace, Leave
from attrmatch_shared.records.record import Entrant, can_challenge, summarize
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.records.validation import check_record, check_room
from tests.rooms.stage import FULL, PUZZLE, STARTER, attempt_at, race, solo

ENTRANTS = {1: Entrant("p1", "Ada", True), 2: Entrant("p2", "Bo", True)}


def solo_record(pace):
    stage = solo(PUZZLE)
    stage.send(1, Begin)
    stage.miss(1)
    stage.finish(1, pace)
    return stage.records[0]


@pytest.mark.parametrize("format_", ["own", "same", "one"])
def test_a_replay_shows_each_table_as_it_was_with_its_sets(format_):
    stage = race(deal=FULL, format=format_)
    tables = [stage.table(1)]
    for pace in (2000, 9000, 3000):
        stage.wait(pace)
        stage.claim(1)
        tables.append(stage.table(1))
    stage.send(1, EndRace)
    track = replay_of(0, stage.records[0], ENTRANTS, None, ()).tracks[0]
    assert [frame.at - stage.race.starts_at for frame in track.frames] == [0, 2000, 11000, 14000]
    assert [frame.board.cards for frame in track.frames] == [table.cards for table in tables]
    assert [list(frame.sets) for frame in track.frames] == [t.open_sets() for t in tables]
    assert (track.slowest.took, track.slowest.cards) == (9000, tables[1].open_sets()[0])


def test_the_review_of_same_tables_says_who_took_what_and_what_nobody_saw():
    stage = race(deal=STARTER, format="same", goal=5)
    cards = stage.table(1).cards
    first, *others = find_sets(cards)
    for seat in (2, 1):
        stage.wait(1000)
        stage.claim(seat, first)
    stage.send(1, EndRace)
    met, unsolved = replay_of(0, stage.records[0], ENTRANTS, None, ()).tables
    assert met.cards == cards
    assert [(find.seat, find.cards, find.took) for find in met.finds] == [
        (2, first, 1000),
        (1, first, 2000),
    ]
    assert list(met.unseen) == others
    assert (unsolved.finds, list(unsolved.unseen)) == ((), find_sets(unsolved.cards))


@pytest.mark.parametrize(
    ("settings", "why_not", "challenges"),
    [
        ({"deal": PUZZLE}, None, True),
        ({"deal": STARTER}, "untimed", True),
        ({"goal": 2}, "partial", True),
        ({"format": "same"}, "partial", True),
        ({"format": "one", "deal": PUZZLE}, "partial", False),
    ],
)
def test_what_can_be_a_best_time_or_a_challenge(settings, why_not, challenges):
    stage = race(1, **settings)
    stage.finish(1)
    (record,) = stage.records
    assert summarize(record, record.runs[0], ENTRANTS[1]).round.no_best == why_not
    assert can_challenge(record, record.runs[0]) == challenges


def test_a_ghost_from_a_race_starts_after_a_countdown_and_repeats_its_run_live():
    original = race(1, deal=FULL, goal=3)
    original.miss(1)
    original.finish(1, pace=5000)
    stage = attempt_at(original.records[0])
    assert (stage.seen_by(1).race.phase, stage.seen_by(1).boards) == ("countdown", {})
    stage.wait(3000 + 9999)
    assert (stage.race.runs[2].times, stage.race.runs[2].misses) == ((5000,), 1)
    stage.wait(HOUR)
    assert stage.race.runs[2].time == 15_000
    stage.finish(1)
    assert stage.places() == {1: 2, 2: 1}


def test_a_ghost_from_a_solo_round_waits_for_the_first_tap_as_its_own_clock_did():
    stage = attempt_at(solo_record(pace=2000))
    stage.wait(HOUR)
    seen = stage.seen_by(1)
    assert (seen.race.phase, seen.race.deal, set(seen.boards)) == ("waiting", None, set())
    check_room(stage.room)
    stage.send(1, Begin)
    stage.wait_until(stage.race.starts_at)
    stage.finish(1, pace=1999)
    assert [run.time for run in stage.records[0].runs] == [11_994, 12_000]


@pytest.mark.parametrize("leaves", [True, False])
def test_an_attempt_that_was_only_looked_at_is_still_recorded(leaves):
    stage = attempt_at(solo_record(pace=2000))
    stage.send(1, Begin)
    if leaves:
        stage.send(1, Leave)
    stage.wait(2 * DAY)
    (record,) = stage.records
    assert record.run_of(1).times == ()
    check_record(record, ENTRANTS)


def test_a_ghost_that_took_days_does_not_close_the_room_on_its_challenger():
    stage = attempt_at(solo_record(pace=DAY))
    stage.send(1, Begin)
    stage.finish(1)
    assert (stage.room.phase, stage.race.end_reason) == ("open", "done")
    assert stage.race.runs[2].time == 6 * DAY


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [
        (lambda run: replace(run, times=(1,) * 6), "do not give its result"),
        (lambda run: replace(run, misses=0), "do not give its result"),
        (lambda run: replace(run, moves=run.moves + run.moves[-1:]), "not there"),
        (lambda run: replace(run, moves=(Move("miss", 5),)), "out of range"),
        (lambda run: replace(run, seat=9), "do not match"),
    ],
)
def test_a_record_whose_moves_do_not_give_its_results_is_unsound(forgery, cause):
    record, entrants = solo_record(pace=1000), {1: ENTRANTS[1]}
    check_record(record, entrants)
    with pytest.raises(ValueError, match=cause):
        check_record(replace(record, runs=(forgery(record.runs[0]),)), entrants)
