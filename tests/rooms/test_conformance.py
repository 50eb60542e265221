"""What must hold for every table format, with every finish rule and scoring, on any terms."""

from itertools import product
from math import inf
from typing import get_args

import pytest
from msgspec import json, msgpack
from msgspec.structs import asdict, replace

from attrmatch_shared.engine.finishes import EACH_FINISHES, FINISH_RULES, FIRST_ACROSS
from attrmatch_shared.engine.formats import FORMATS
from attrmatch_shared.engine.rules import Rules, longest_target, why_unplayable
from attrmatch_shared.engine.scorings import FASTEST, MOST_SETS, SCORINGS
from attrmatch_shared.engine.terms import Terms
from attrmatch_shared.engine.types import Teamwork
from attrmatch_shared.protocol.requests import AddBot, EndRace, GiveUp, Hint
from attrmatch_shared.records.record import Entrant, Record, can_challenge, summarize
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.records.validation import check_record, check_room
from attrmatch_shared.rooms.apply import apply_all
from attrmatch_shared.rooms.facts import Fact, Placed
from attrmatch_shared.rooms.match.formats import MATCH_FORMATS
from attrmatch_shared.rooms.state import Room
from tests.rooms.stage import FULL, PUZZLE, lobby, race, refused

ALONE = [name for name, each in FORMATS.items() if not each.partners]
TABLES = [(name, mode) for name in ALONE for mode in FORMATS[name].modes]
SIDES = [(name, mode) for name in FORMATS if name not in ALONE for mode in FORMATS[name].modes]
NEWER_RULES = [
    rules
    for (name, mode), seconds, evened in product(TABLES, (0, 60), (False, True))
    for rules in [Rules(mode, name, 0 if seconds else 5, False, seconds, evened)]
    if (seconds or evened) and why_unplayable(rules) is None
]
MIXED = {1: Terms(target=4, team=1), 2: Terms(target=2, hints=True), 3: Terms(start=2500, team=2)}


def assert_survives_storage(stage):
    room = stage.room
    log = msgpack.decode(msgpack.encode(stage.facts), type=list[Fact])
    assert apply_all(Room(room.code), log) == room == json.decode(json.encode(room), type=Room)
    check_room(room)


def play_out(stage):
    """The people take turns at taking a set, and seat 1 misses first."""
    stage.miss(1)
    assert_survives_storage(stage)
    while stage.room.live_race:
        for seat in (1, 2, 3):
            stage.wait(1500)
            in_time = stage.now + 2000 < (stage.race.ends_at or inf)
            if stage.race.is_racing(seat) and in_time:
                assert stage.claim(seat) == "set"
    assert_survives_storage(stage)


@pytest.mark.parametrize("terms", [{}, MIXED], ids=["even", "mixed"])
@pytest.mark.parametrize(("finish", "scoring"), list(product(FINISH_RULES, SCORINGS)))
@pytest.mark.parametrize(("name", "mode"), TABLES)
def test_a_race_ends_ranks_and_replays(monkeypatch, name, mode, finish, scoring, terms):
    monkeypatch.setattr(FORMATS[name], "finish", finish)
    monkeypatch.setattr(FORMATS[name], "scoring", scoring)
    # A seed for each, since replays are cached by record, and a record does not name its scoring.
    seed = f"{FINISH_RULES.index(finish)}/{SCORINGS.index(scoring)}"
    stage = lobby(3, seed=seed, format=name, mode=mode)
    stage.send(1, AddBot, "hard")
    stage.start()
    for seat, each in terms.items():
        stage.enter(seat, each)
    play_out(stage)
    assert_ranks_and_replays(stage, terms)


@pytest.mark.parametrize("rules", NEWER_RULES, ids=str)
def test_so_does_one_that_is_evened_or_against_the_clock(rules):
    stage = lobby(3, **asdict(rules))
    stage.send(1, AddBot, "matched")
    stage.start()
    assert stage.race.config.rules == rules
    if rules.evened:
        stage.enter(1, Terms(target=min(longest_target(rules), 12)))
    terms = {seat: run.terms for seat, run in stage.race.runs.items()}
    play_out(stage)
    assert_ranks_and_replays(stage, terms)
    if rules.seconds:
        assert (stage.race.end_reason, stage.race.ended_at) == ("time", stage.race.ends_at)
        assert {run.status for run in stage.race.runs.values()} == {"racing"}
    else:
        assert stage.race.runs[1].status == "finished"


@pytest.mark.parametrize("teamwork", get_args(Teamwork))
@pytest.mark.parametrize("line", [{"goal": 0}, {"goal": 3}, {"seconds": 60}], ids=str)
@pytest.mark.parametrize(("name", "mode"), SIDES)
def test_so_does_one_with_partners_and_a_latecomer(name, mode, line, teamwork):
    line = {"goal": 5} if mode == "puzzle" and "seconds" in line else line
    stage = race(4, format=name, mode=mode, teamwork=teamwork, **line)
    stage.miss(1)
    stage.wait(1000)
    stage.join("late")
    while stage.room.live_race:
        for seat in stage.race.runs:
            stage.wait(1500)
            if stage.race.is_racing(seat) and stage.now + 2000 < (stage.race.ends_at or inf):
                assert stage.claim(seat) in ("set", "needs_partner", "not_your_turn")
    assert_survives_storage(stage)

    record = json.decode(json.encode(stage.records[0]), type=Record)
    entrants = {run.seat: Entrant("", "name") for run in record.runs}
    check_record(record, entrants)
    replay = replay_of(0, record, entrants, None, list(entrants))
    assert {view.seat: view for view in replay.runs} == stage.seen_by().runs
    places = {(view.side, view.sets, view.time, view.place) for view in replay.runs}
    assert sorted(place for *_, place in places) == ([1, 2] if FORMATS[name].ranks else [1])
    for view, track in zip(replay.runs, replay.tracks, strict=True):
        board = track.frames[-1].board
        assert (board.cards, board.step) == (stage.table(view.seat).cards, view.sets)
        assert board.side.credited == stage.seen_by(view.seat).board.side.credited
    assert stage.room.match.played == FORMATS[name].ranks


def assert_ranks_and_replays(stage, terms):
    record = json.decode(json.encode(stage.records[0]), type=Record)
    entrants = {run.seat: Entrant("", "name") for run in record.runs}
    check_record(record, entrants)
    replay = replay_of(0, record, entrants, None, list(entrants))
    assert {view.seat: view for view in replay.runs} == stage.seen_by().runs
    assert list(replay.runs) == sorted(replay.runs, key=lambda view: view.standing)
    assert (replay.runs[0].place, replay.runs[0].sets > 0) == (1, True)
    for run, view, track in zip(record.runs, replay.runs, replay.tracks, strict=True):
        assert run.terms == terms.get(run.seat, Terms())
        assert track.frames[-1].board.cards == stage.table(run.seat).cards
        assert (
            len(view.scores) == len(summarize(record, run, entrants[run.seat]).finds) == view.sets
        )
        assert all(time >= run.terms.start for time in run.times)
        if target := run.terms.target:
            stops_there = not record.config.rules.seconds
            assert (run.status == "finished") == (view.sets == target and stops_there)
            assert view.progress == 1000 * view.sets // target
    for fact in stage.facts:
        assert not isinstance(fact, Placed) or fact.place == stage.places()[fact.seat]


@pytest.mark.parametrize(("finish", "is_over"), [(EACH_FINISHES, False), (FIRST_ACROSS, True)])
@pytest.mark.parametrize("name", ALONE)
def test_the_finish_rule_says_whether_the_rest_play_on(monkeypatch, name, finish, is_over):
    monkeypatch.setattr(FORMATS[name], "finish", finish)
    stage = race(format=name)
    stage.enter(1, Terms(target=1))
    stage.claim(1)
    assert stage.seen_by().over == is_over


@pytest.mark.parametrize(("scoring", "winner"), [(FASTEST, 1), (MOST_SETS, 2)])
def test_the_scoring_says_whether_time_or_sets_win(monkeypatch, scoring, winner):
    monkeypatch.setattr(FORMATS["own"], "scoring", scoring)
    stage = race(deal=FULL)
    stage.finish(1, pace=500)
    stage.enter(2, Terms(target=21))  # The whole of it, where seat 1 left cards over.
    stage.finish(2, pace=500)
    assert stage.places()[winner] == 1


def test_those_short_of_the_line_rank_by_the_share_of_their_own_target():
    stage = race(goal=6)
    stage.enter(2, Terms(target=2))
    for seat in (1, 1, 2):
        stage.claim(seat)
    stage.send(1, EndRace)
    assert stage.places() == {1: 2, 2: 1}


@pytest.mark.parametrize("for_all", [False, True])
def test_one_racer_can_have_hints_or_go_without(for_all):
    stage = race(hints=for_all)
    stage.enter(2, Terms(hints=not for_all))
    assert stage.hint(1 if for_all else 2) == "lit"
    with refused("hints_off"):
        stage.send(2 if for_all else 1, Hint)


def test_a_late_starter_has_cards_face_down_and_cannot_claim_until_their_start():
    stage = race(deal=FULL)
    stage.enter(2, Terms(start=5000))
    board = stage.seen_by(2).board
    assert {down.card: down.until - stage.now for down in board.face_down} == dict.fromkeys(
        board.cards, 5000
    )
    with refused("not_started"):
        stage.claim(2)
    stage.wait(4600)
    stage.claim(2)
    assert stage.race.runs[2].times == (5000,)


@pytest.mark.parametrize("name", ALONE)
def test_a_latecomer_can_enter_a_running_race(name):
    stage = race(1, format=name)
    stage.claim(1)
    stage.wait(9000)
    stage.enter(stage.join("late"), Terms(start=9000))
    stage.claim(2)
    stage.send(1, GiveUp)
    assert stage.room.live_race.runs[2].times == (9000,)
    assert_survives_storage(stage)


@pytest.mark.parametrize("terms", [Terms(target=0), Terms(target=7), Terms(start=-1)])
def test_terms_that_cannot_be_played_are_refused_on_import(terms):
    stage = race(1, deal=PUZZLE)
    stage.send(1, GiveUp)
    (record,) = stage.records
    with pytest.raises(ValueError, match="terms cannot be played"):
        check_record(replace(record, runs=(replace(record.runs[0], terms=terms),)), {1: None})


def test_a_run_with_a_handicap_is_no_best_time_and_no_challenge():
    stage = race(1, deal=PUZZLE)
    stage.enter(1, Terms(target=2))
    stage.finish(1)
    (record,) = stage.records
    assert summarize(record, record.runs[0], Entrant("p", "Ada", True)).round.no_best == "partial"
    assert not can_challenge(record, record.runs[0])


@pytest.mark.parametrize("name", MATCH_FORMATS)
def test_every_match_format_ranks_everyone_and_ends_if_it_says_so(name):
    format_ = MATCH_FORMATS[name]
    stage = lobby(6, goal=1, rounds=format_.rounds)
    while not stage.room.match.over and stage.room.match.played < 12:
        stage.play_round(*sorted(stage.room.lineup(), reverse=True))
        assert_survives_storage(stage)
    seen = stage.seen_by()
    assert (seen.room.rounds, seen.match.over) == (format_.rounds, format_.has_end)
    assert [each.seat for each in seen.match.standings] == [6, 5, 4, 3, 2, 1]
    assert any(each.out_in for each in seen.match.standings) == format_.eliminates
