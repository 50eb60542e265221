"""Races against the clock and evened races, from the first card to the record."""

import pytest
from msgspec.structs import replace

from attrmatch_shared.engine import race as engine
from attrmatch_shared.engine.bots import plan_move
from attrmatch_shared.engine.codes import long_id
from attrmatch_shared.engine.deals import deck_of
from attrmatch_shared.engine.handicap import is_lopsided
from attrmatch_shared.engine.pace import per_set
from attrmatch_shared.engine.race import RaceConfig, shifted
from attrmatch_shared.engine.rules import Rules, why_unplayable
from attrmatch_shared.engine.terms import Terms
from attrmatch_shared.engine.timing import BEAT, HOUR, MINUTE, SETTLE
from attrmatch_shared.protocol.requests import Begin, EndRace, GiveUp, Leave
from attrmatch_shared.records.record import Entrant, can_challenge, paces_of, summarize
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.records.validation import check_record, check_room
from attrmatch_shared.rooms.inputs import NewSolo
from tests.rooms.stage import FULL, STARTER, Stage, attempt_at, lobby, race, refused

ADA = Entrant("p1", "Ada", True)


def take(stage, seat, sets, pace=1000):
    for _ in range(sets):
        stage.wait(pace)
        assert stage.claim(seat) == "set"


def alone():
    stage, rules = Stage(), Rules("starter", "own", 0, True, seconds=60)
    stage.join("p1", opening=NewSolo(RaceConfig(long_id(1), STARTER, rules, from_first_tap=True)))
    return stage


def summary_of(stage, seat=1):
    record = stage.records[-1]
    return summarize(record, record.run_of(seat), ADA)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (Rules("puzzle", "same", 5, False), "cannot be played in Puzzle"),
        (Rules("puzzle", "own", 0, False, 60), "no race against the clock"),
        (Rules("full", "own", 5, False, 60), "not both"),
        (Rules("full", "own", 0, False, 61), "60, 120, 180, 300"),
        (Rules("full", "same", 0, False), "5, 10, 20"),
        (Rules("full", "one", 5, False, evened=True), "cannot be evened"),
    ],
)
def test_senseless_rules_are_told_why(rules, cause):
    assert cause in why_unplayable(rules).reason


@pytest.mark.parametrize("format_", ["own", "one"])
def test_the_first_deck_is_the_codes_own_and_then_the_table_is_swept_to_the_next(format_):
    timed, plain = race(1, deal=STARTER, format=format_, seconds=60), race(1, deal=STARTER)
    while plain.room.live_race:
        assert timed.table(1).cards == plain.table(1).cards
        take(timed, 1, 1)
        take(plain, 1, 1)
    board = timed.seen_by(1).board
    assert board.cards[:9] == deck_of(STARTER, 1)[:9] != deck_of(STARTER)[:9]
    assert [down.card for down in board.face_down] == list(board.cards)
    assert min(down.until for down in board.face_down) == timed.now + BEAT
    assert (board.step, board.deck) == (len(plain.race.runs[1].times), 27 - len(board.cards))


@pytest.mark.parametrize("settings", [{"seconds": 60}, {"goal": 5, "evened": True}], ids=str)
def test_same_tables_go_on_past_their_series_and_are_all_reviewed(settings):
    stage = race(deal=FULL, format="same", **settings)
    met = {1: [], 2: []}
    for seat, tables in met.items():
        stage.enter(seat, Terms(target=30 if stage.race.config.rules.evened else None))
        for _ in range(25):
            tables.append(stage.table(seat).cards)
            take(stage, seat, 1, pace=400)
    stage.send(1, EndRace)
    reviews = replay_of(0, stage.records[0], {1: ADA, 2: ADA}, None, ()).tables
    assert met[1] == met[2] == [review.cards for review in reviews[:-1]]
    assert len(set(met[1])) == 25


@pytest.mark.parametrize("format_", ["own", "same", "one"])
def test_the_last_claim_gets_its_lag_credit_and_the_end_is_dated_on_the_second(format_):
    stage = race(deal=FULL, format=format_, seconds=60)
    stage.round_trips = {1: 140, 2: 20}
    ends_at = stage.race.starts_at + MINUTE
    stage.wait_until(ends_at + 60)
    with refused("not_racing"):
        stage.claim(2)
    stage.claim(1)
    stage.send(2, Leave)
    stage.wait(SETTLE)
    assert (stage.race.ended_at, stage.race.end_reason) == (ends_at, "time")
    assert [(run.times, run.status) for run in stage.records[0].runs] == [
        ((MINUTE - 10,), "racing"),
        ((), "racing"),
    ]


def test_the_last_one_in_plays_to_the_end_and_nobody_waits_for_an_empty_race():
    stage = race(seconds=60)
    stage.send(2, GiveUp)
    take(stage, 1, 2, pace=29_000)
    stage.send(1, GiveUp)
    assert (stage.race.end_reason, stage.race.ended_at) == ("done", stage.now)


def test_evened_the_highest_share_wins_and_reaching_a_target_stops_nobody():
    stage = race(seconds=60, evened=True)
    for seat, target, sets in ((1, 6, 8), (2, 2, 3)):
        stage.enter(seat, Terms(target))
        take(stage, seat, sets)
    stage.wait(MINUTE)
    assert stage.places() == {1: 2, 2: 1}
    assert [run.progress for run in stage.seen_by().runs.values()] == [1333, 1500]
    round_ = summary_of(stage).round
    assert (round_.target, round_.no_best, round_.match) == (6, "evened", stage.room.match.id)


def test_a_run_stops_at_the_limit_on_sets(monkeypatch):
    monkeypatch.setattr(engine, "MAX_SETS", 12)
    stage = race(deal=STARTER, seconds=300)
    stage.finish(1)
    stage.wait(4 * MINUTE)
    assert len(stage.race.runs[1].times) == 12
    assert stage.race.is_racing(2)
    check_room(stage.room)


def test_a_latecomers_first_find_is_timed_from_their_own_start():
    stage = race(1, seconds=60)
    stage.wait(30_000)
    late = stage.join("late")
    stage.wait_until(stage.race.start_of(late))
    take(stage, late, 1, pace=7000)
    stage.wait(MINUTE)
    summary = summary_of(stage, late)
    assert (summary.finds[0][1], summary.round.no_best) == (7000, "partial")


@pytest.mark.parametrize(("gives_up", "why_not"), [(False, None), (True, "partial")])
def test_alone_the_clock_waits_for_the_first_tap_and_only_a_whole_run_is_a_best(gives_up, why_not):
    stage = alone()
    stage.wait(HOUR)
    assert stage.race.ends_at is None
    take(stage, 1, 12)
    if gives_up:
        stage.send(1, GiveUp)
    stage.wait(MINUTE)
    assert summary_of(stage).round.no_best == why_not
    assert stage.race.ended_at - stage.race.starts_at == (11_000 if gives_up else MINUTE)


@pytest.mark.parametrize("gives_up", [False, True])
def test_a_ghost_races_on_after_its_last_set(gives_up):
    original = alone()
    take(original, 1, 12)
    original.wait(MINUTE)
    assert can_challenge(original.records[0], original.race.runs[1])
    stage = attempt_at(original.records[0])
    stage.send(1, Begin)
    take(stage, 1, 13, pace=2000)
    check_room(stage.room)
    if gives_up:
        stage.send(1, GiveUp)
    stage.wait(MINUTE)
    assert stage.places() == {1: 1, 2: 2}
    ghost = stage.race.runs[2]
    assert (ghost.times, ghost.status) == (original.race.runs[1].times, "racing")


def test_an_import_refuses_a_set_after_the_end_and_terms_that_cannot_be_played():
    stage = race(1, seconds=60)
    take(stage, 1, 1)
    stage.wait(MINUTE)
    (record,), (run,) = stage.records, stage.records[0].runs
    late = replace(run, moves=shifted(run.moves, MINUTE), times=(MINUTE + 1000,))
    with pytest.raises(ValueError, match="after time is up"):
        check_record(replace(record, runs=(late,)), {1: ADA})
    person = replace(stage.room.people[1], host_terms=Terms(target=121))
    with pytest.raises(ValueError, match="impossible terms"):
        check_room(replace(stage.room, people={1: person}))


@pytest.mark.parametrize(
    ("settings", "sets", "lopsided"),
    [
        ({"goal": 5}, 1, True),
        ({"seconds": 60}, 0, True),
        ({"seconds": 60}, 4, False),
        ({"seconds": 60, "evened": True}, 1, False),
        ({"seconds": 60, "format": "one"}, 1, False),
    ],
    ids=str,
)
def test_which_races_are_lopsided(settings, sets, lopsided):
    stage = race(**settings)
    take(stage, 2, sets)
    take(stage, 1, 5)
    assert not is_lopsided(stage.race)
    stage.wait(2 * MINUTE)
    assert is_lopsided(stage.race) == lopsided


def test_history_gives_the_pace_that_the_room_learnt():
    stage = race(1, goal=4)
    take(stage, 1, 4, pace=7000)
    summary = summary_of(stage)
    assert paces_of([summary]) == stage.room.seats[1].paces
    assert per_set(paces_of([summary])["full"]) == 7000


def play_like(stage, levels):
    """People who look for sets as bots of these levels do. Gives the winner."""
    stage.start()
    plans = {}
    while live := stage.room.live_race:
        for seat in filter(live.is_racing, levels.keys() - plans.keys()):
            plans[seat] = plan_move(live, replace(live.runs[seat], level=levels[seat]), stage.now)
        seat = min(plans, key=lambda each: plans[each].at)
        move = plans.pop(seat)
        stage.wait_until(move.at)
        if stage.now > (stage.seen_by().race.cutoff_at or stage.now):
            stage.wait(SETTLE)
        elif stage.room.live_race:
            stage.claim(seat, move.cards)
    return stage.records[-1].runs[0].seat


def test_a_room_learns_who_is_slower_and_then_they_win_about_half():
    stage = lobby(goal=5, evened=True)
    first, *later = (play_like(stage, {1: "hard", 2: "easy"}) for _ in range(101))
    assert [run.terms.target for run in stage.records[0].runs] == [5, 5]
    assert first == 1
    assert 38 <= later.count(2) <= 62
