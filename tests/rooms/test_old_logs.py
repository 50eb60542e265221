"""The rules that the reducer applies to a stored move are part of the stored format.

A log holds moves, and not the refills and waits that follow from them. If a test here
fails, every stored log and replay has changed its meaning: keep the old rule for old races.
"""

import pytest

from attrmatch_shared.engine.race import Move, RaceConfig, Run
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.rooms import facts
from attrmatch_shared.rooms.apply import apply, apply_all
from attrmatch_shared.rooms.state import Room, Settings
from tests.rooms.stage import FULL, NO_OPENING_SET


def started(deal, format_="own", goal=0):
    rules = Rules("full", format_, goal, False)
    log = [facts.Opened(0, "hosted", Settings(rules)), *map(facts.Seated, (1, 2, 3, 4))]
    log.append(facts.Started(RaceConfig("race", deal, rules), tuple(map(Run, (1, 2, 3, 4))), 0))
    return apply_all(Room("K5M2G"), log)


def take(room, seat, at, pause=0):
    cards = room.race.table_of(seat).open_sets()[0]
    return apply(room, facts.Moved(seat, Move("set", at, cards, pause)))


def turn_up_times(room):
    return {down.until for down in room.race.table_of(1).face_down}


def test_the_cooldown_is_800_ms():
    room = apply(started(FULL), facts.Moved(1, Move("miss", 1000, (11, 12, 75))))
    assert room.race.runs[1].ready_at == 1800


@pytest.mark.parametrize(("format_", "goal"), [("own", 0), ("same", 5), ("one", 0)])
def test_the_beat_is_300_ms_and_the_moves_pause(format_, goal):
    assert turn_up_times(take(started(FULL, format_, goal), 1, 1000, pause=50)) == {1350}


def test_the_scan_is_700_ms():
    assert turn_up_times(started(NO_OPENING_SET)) == {700}


def test_new_cards_fill_the_gaps_and_on_a_grown_table_the_last_cards_do():
    refilled = take(started(FULL), 1, 1000).race.table_of(1)
    assert refilled.cards == (
        12,
        75,
        11,
        42,
        36,
        55,
        56,
        71,
        21,
        20,
        44,
        62,
    )
    closed_up = take(started(NO_OPENING_SET), 1, 1000).race.table_of(1)
    assert closed_up.cards == (
        59,
        0,
        10,
        52,
        32,
        70,
        38,
        79,
        60,
        46,
        8,
        26,
    )


def test_a_whole_deck_ends_on_the_same_cards():
    room = started(FULL)
    while room.race.is_racing(1):
        room = take(room, 1, 1000)
    assert (len(room.race.runs[1].times), room.race.table_of(1).cards) == (
        24,
        (27, 6, 61, 30, 39, 78, 22, 15, 58),
    )
