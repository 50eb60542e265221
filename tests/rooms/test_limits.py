"""What one client can make grow is bounded, and runs stored beyond the bounds still work."""

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_server.config import Limits
from attrmatch_shared.engine import race as engine
from attrmatch_shared.engine.race import MAX_HINTS, MAX_MISSES, Move
from attrmatch_shared.protocol.requests import AddBot, Begin, GiveUp
from attrmatch_shared.records.record import Entrant
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.records.validation import check_record, check_room
from attrmatch_shared.rooms import facts
from attrmatch_shared.rooms.apply import apply_all
from attrmatch_shared.rooms.kinds import MAX_RACERS
from attrmatch_shared.rooms.race import bots
from attrmatch_shared.rooms.race.lifecycle import MAX_BIDS
from tests.rooms.stage import FULL, PUZZLE, a_miss, attempt_at, lobby, race, refused, solo

MANY = 24_000


def use_up_hints(stage):
    picks = a_miss(stage.table(1).cards)
    pairs = (picks[:2], picks[1:], picks[::2])
    useless = next(p for p in pairs if not any({*p} < {*s} for s in stage.table(1).open_sets()))
    for _ in range(MAX_HINTS):
        assert stage.hint(1, useless) == "wrong_picks"


def test_past_the_limit_on_hints_a_run_goes_on_without_them():
    stage = solo()
    use_up_hints(stage)
    with refused("not_allowed") as refusal:
        stage.hint(1)
    assert "150 hints" in refusal.value.reason
    stage.finish(1)
    assert stage.race.runs[1].status == "finished"


def test_past_the_limit_on_misses_a_run_can_only_be_given_up():
    stage = solo()
    for _ in range(MAX_MISSES):
        assert stage.miss(1) == "miss"
    for claim in (stage.miss, stage.claim):
        with refused("not_allowed"):
            claim(1)
    stage.send(1, GiveUp)
    assert stage.records[0].runs[0].misses == MAX_MISSES


def test_a_full_room_of_the_longest_runs_fits_with_a_log_as_big_as_its_checkpoint():
    stage = race(1, deal=FULL, hints=True)
    stage.join("p1", tab="t" * 64, node="n" * 32, takeover=True)
    use_up_hints(stage)
    for _ in range(MAX_MISSES - 1):
        stage.miss(1)
    stage.finish(1)
    room, seats = stage.room, range(1, MAX_RACERS + 1)
    run = room.race.runs[1]
    run = replace(run, moves=tuple(replace(move, cards=(1, 2, 3)) for move in run.moves))
    full = replace(
        room,
        seats=dict.fromkeys(seats, room.seats[1]),
        receipts=dict.fromkeys(seats, room.receipts[1]),
        race=replace(
            room.race,
            runs=dict.fromkeys(seats, run),
            tables=dict.fromkeys(seats, room.race.tables[1]),
        ),
    )
    assert 2 * len(msgpack.encode(full)) < Limits().max_room_bytes


@pytest.fixture
def copied(monkeypatch):
    """How many moves each step copies, which is what made long runs quadratic."""
    counts, with_moves = [], engine._with_moves

    def counting(run, *rest):
        counts.append(len(run.moves) + len(run.script))
        return with_moves(run, *rest)

    monkeypatch.setattr(engine, "_with_moves", counting)
    return counts


def with_many_hints():
    """A solo round with more hints than a run may have, logged as the first release did."""
    stage = solo(PUZZLE)
    stage.send(1, Begin)
    log = []
    for step in range(MANY):
        log += [facts.Moved(1, Move("hint", stage.now + 25 * step)), facts.Clued(1, None)]
    stage.room = apply_all(stage.room, log)
    stage.wait(25 * MANY)
    return stage


def test_a_run_beyond_the_limits_opens_imports_plays_on_and_replays_in_linear_time(copied):
    stage = with_many_hints()
    check_room(stage.room)
    stage.finish(1)
    (record,), entrants = stage.records, {1: Entrant("p1", "Ada")}
    check_record(record, entrants)
    replay = replay_of(0, record, entrants, None, ())
    assert (replay.runs[0].hints, len(record.runs[0].moves)) == (MANY, MANY + 6)
    assert len(replay.tracks[0].frames) == 307
    assert sum(copied) < 20 * MANY


def test_its_ghost_keeps_its_counts_and_its_time_but_not_its_bulk(copied):
    original = with_many_hints()
    original.finish(1)
    stage = attempt_at(original.records[0], ghosts=7)
    check_room(stage.room)
    stage.send(1, Begin)
    copied.clear()
    stage.send(1, GiveUp)
    assert len(copied) < 70
    (record,) = stage.records
    ghost = stage.seen_by(1).runs[2]
    assert (ghost.hints, ghost.time) == (MANY, original.race.runs[1].time)
    assert len(msgpack.encode(record)) < 32 * 1024
    check_record(record, {run.seat: Entrant("", "name") for run in record.runs})


def test_such_a_ghost_that_is_already_in_a_room_plays_out_in_linear_time(copied):
    original = with_many_hints()
    original.finish(1)
    stage = attempt_at(original.records[0])
    stage.send(1, Begin)
    whole = engine.shifted(original.race.runs[1].moves, stage.now - original.race.starts_at)
    stage.room = apply_all(stage.room, [facts.Scripted(2, whole), facts.TriesOmitted(2, 0, 0)])
    copied.clear()
    stage.send(1, GiveUp)
    assert (stage.race.runs[2].hints, stage.race.runs[2].status) == (MANY, "finished")
    assert sum(copied) < 20 * MANY


def test_a_crowd_that_taps_one_set_at_once_logs_few_bids():
    stage = race(40, format="one")
    stage.round_trips |= {1: 200, 2: 0}
    stage.wait(5000)
    cards = stage.table(1).open_sets()[0]
    for seat in stage.race.runs:
        stage.claim(seat, cards, seq=50)
    stage.wait(200)
    outcomes = [stage.room.receipt(seat, 50).outcome for seat in stage.race.runs]
    assert outcomes == ["set"] + ["beaten"] * 39
    assert max(len(f.bids) for f in stage.facts if isinstance(f, facts.Contested)) == MAX_BIDS


def test_a_field_of_bots_is_planned_in_one_pass(monkeypatch):
    stage, passes, timers = lobby(1), [], bots.timers
    for _ in range(50):
        stage.send(1, AddBot, "easy")
    monkeypatch.setattr(bots, "timers", lambda *args: passes.append(1) or timers(*args))
    stage.start()
    assert all(stage.race.runs[seat].script for seat in stage.race.scripted)
    assert len(passes) < 10
