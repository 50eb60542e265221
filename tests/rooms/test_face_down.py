"""Cards that lie face down until the first tap: what is withheld, and how the round is timed."""

import pytest

from attrmatch_shared.engine.codes import long_id, mode_of
from attrmatch_shared.engine.pace import sample_of
from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.timing import BEAT, DAY, MAX_CREDIT, MINUTE, SCAN
from attrmatch_shared.protocol.requests import Begin, Claim, GiveUp, Hint, Leave
from attrmatch_shared.records.validation import check_room
from attrmatch_shared.rooms.inputs import NewSolo
from tests.rooms.stage import NO_OPENING_SET, PUZZLE, Stage, attempt_at, refused, solo


def daily(deal=PUZZLE):
    stage, rules = Stage(), Rules(mode_of(deal), "own", 0, hints=True)
    config = RaceConfig(
        long_id(deal), deal, rules, day="2027-01-15", from_first_tap=True, face_down=True
    )
    stage.join("p1", opening=NewSolo(config))
    return stage


def attempt():
    original = solo(PUZZLE)
    original.finish(1)
    return attempt_at(original.records[0])


BOTH = pytest.mark.parametrize("open_", [daily, attempt])


@BOTH
def test_nothing_tells_of_the_cards_until_they_are_turned_over(open_):
    stage = open_()
    stage.wait(20 * MINUTE)
    for seen in (stage.seen_by(1), stage.seen_by(None)):
        assert (seen.race.phase, seen.race.deal, seen.boards) == ("waiting", None, {})
    for command in ((Claim, stage.table(1).open_sets()[0]), (Claim, (0, 1, 2)), (Hint,), (GiveUp,)):
        with refused("not_started"):
            stage.send(1, *command)
    stage.send(1, Begin)
    assert stage.seen_by(1).board.cards == stage.table(1).cards


@BOTH
@pytest.mark.parametrize("one_way", [0, 40, MAX_CREDIT])
def test_a_slow_line_gets_the_cards_before_the_clock_starts_and_loses_no_time(open_, one_way):
    stage = open_()
    stage.round_trips[1] = 2 * one_way
    stage.send(1, Begin)
    starts_at = stage.race.starts_at
    assert starts_at == stage.now + BEAT
    stage.wait_until(starts_at + 2000 + one_way)
    stage.send(1, Begin)  # A second one changes nothing.
    stage.claim(1)
    assert stage.race.runs[1].times == (2000,)


def test_a_claim_before_the_cards_are_up_is_held_until_they_are():
    stage = daily()
    stage.send(1, Begin)
    assert (stage.claim(1), stage.race.runs[1].times) == ("set", (0,))
    assert stage.now == stage.race.starts_at


def test_an_opening_table_with_no_set_is_scanned_once_it_is_up():
    stage = daily(NO_OPENING_SET)
    stage.send(1, Begin)
    assert stage.table(1).face_down[0].until == stage.race.starts_at + SCAN


@BOTH
@pytest.mark.parametrize("leaves", [True, False])
def test_cards_that_were_never_turned_over_leave_no_record(open_, leaves):
    stage = open_()
    if leaves:
        stage.send(1, Leave)
    stage.wait(8 * DAY)
    assert (stage.room.phase, stage.records) == ("closed", [])


def test_an_attempt_that_was_left_face_down_can_be_exported_and_taken_up_again():
    stage = attempt()
    stage.send(1, Leave)
    check_room(stage.room)
    stage.join("taker")
    stage.send(1, Begin)
    stage.finish(1)
    assert stage.race.runs[1].status == "finished"


@BOTH
def test_giving_up_while_the_cards_turn_counts_as_a_round(open_):
    stage = open_()
    stage.send(1, Begin)
    stage.send(1, GiveUp)
    (record,) = stage.records
    assert record.run_of(1).place is not None
    assert record.ended_at >= record.started_at


def test_the_first_look_counts_towards_a_pace_only_if_it_was_timed():
    samples = []
    for stage in (daily(), solo(PUZZLE)):
        stage.send(1, Begin)
        stage.wait_until(stage.race.starts_at)
        stage.finish(1, pace=4000)
        (record,) = stage.records
        times = record.started_at, record.ended_at
        samples.append(sample_of(record.runs[0], record.config, *times, record.runs).time)
    assert samples == [24_000, 20_000]
