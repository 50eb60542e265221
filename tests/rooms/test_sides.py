"""Several people on one side share a table, a score and a place."""

from msgspec.structs import replace

from attrmatch_shared.protocol.requests import Claim
from attrmatch_shared.records.record import Entrant, can_challenge
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.records.validation import check_record, check_room
from attrmatch_shared.rooms.race import lifecycle
from tests.rooms.stage import race


def pair_against_one(monkeypatch, **settings):
    alone = lifecycle.new_run
    monkeypatch.setattr(
        lifecycle, "new_run", lambda room, n: replace(alone(room, n), side=1 if n < 3 else None)
    )
    return race(3, **settings)


def test_partners_take_sets_from_one_table_and_finish_together(monkeypatch):
    stage = pair_against_one(monkeypatch, goal=2)
    for seat in (3, 1, 1):
        stage.wait(1000)
        stage.claim(seat)
        assert stage.table(1) is stage.table(2)
        check_room(stage.room)
    stage.wait(1000)
    stage.claim(3)
    runs = stage.seen_by().runs.values()
    assert [(run.place, run.time) for run in runs] == [(1, 3000), (1, 3000), (2, 4000)]
    assert [(each.seat, each.points) for each in stage.seen_by().match.standings] == [
        *((1, 1), (2, 1), (3, 0))
    ]

    (record,), entrants = stage.records, {seat: Entrant("", "name") for seat in (1, 2, 3)}
    check_record(record, entrants)
    (track,) = replay_of(0, record, entrants, None, [2]).tracks
    assert track.frames[-1].board.cards == stage.table(2).cards
    assert [can_challenge(record, run) for run in record.runs] == [False, False, True]


def test_only_a_partner_can_beat_someone_to_a_set(monkeypatch):
    stage = pair_against_one(monkeypatch)
    cards = stage.table(1).open_sets()[0]
    assert [stage.send(seat, Claim, cards) for seat in (1, 2, 3)] == ["set", "beaten", "set"]
