"""Who is shown what."""

import pytest

from attrmatch_shared.protocol.requests import Configure, EndRace, GiveUp, Rename, Start, TakePart
from attrmatch_shared.views.lobby import listing
from tests.rooms.stage import FULL, lobby, race, solo


def test_the_countdown_hides_the_cards_until_half_a_second_before_the_start():
    stage = lobby()
    stage.send(1, Start)
    stage.wait(2499)
    assert stage.seen_by(1).race.phase == "countdown"
    assert stage.seen_by(1).boards == stage.seen_by().boards == {}
    stage.wait(1)
    assert stage.seen_by(1).board.cards == stage.seen_by(2).board.cards
    assert stage.seen_by(2).race.starts_at == stage.now + 500


def test_a_deal_code_is_secret_until_the_race_is_over_but_never_in_solo_play():
    stage = race(deal=FULL)
    stage.finish(1)
    for viewer in (None, 1, 2):
        assert (stage.seen_by(viewer).race.deal, stage.seen_by(viewer).race.replay) == (None, None)
    stage.send(1, EndRace)
    assert stage.seen_by().race.deal == solo().seen_by(1).race.deal == FULL


@pytest.mark.parametrize(
    ("mode", "host_races", "sight"),
    [("full", True, "tables"), ("puzzle", True, "progress"), ("full", False, "progress")],
)
def test_spectators_see_tables_unless_that_would_give_answers_away(mode, host_races, sight):
    stage = lobby(3, mode=mode)
    stage.send(1, TakePart, host_races)
    assert stage.seen_by().room.spectators == sight
    stage.start()
    stage.send(1, Configure, mode="starter")
    stage.send(1, TakePart, True)
    assert bool(stage.seen_by().boards) == (sight == "tables")
    stage.send(1, Configure, spectators="tables")
    assert len(stage.seen_by().boards) == 2


@pytest.mark.parametrize(
    ("sight", "runs", "boards"),
    [("tables", {1, 2}, {1, 2}), ("progress", {1, 2}, set()), ("nothing", set(), set())],
)
def test_the_host_chooses_what_spectators_see_and_racers_see_only_progress(sight, runs, boards):
    stage = race(spectators=sight)
    assert (set(stage.seen_by().runs), set(stage.seen_by().boards)) == (runs, boards)
    assert (set(stage.seen_by(1).runs), set(stage.seen_by(1).boards)) == ({1, 2}, {1})
    stage.send(1, GiveUp)
    assert (set(stage.seen_by(1).runs), set(stage.seen_by(1).boards)) == ({1, 2}, {1} | boards)


def test_watching_follows_the_leaders_who_still_race():
    stage = race(4, goal=2)
    stage.claim(4)
    stage.claim(3)
    assert stage.seen_by().showing == (3, 4)
    stage.finish(4)
    assert stage.seen_by().showing == (1, 3)


def test_a_public_room_is_listed_while_occupied_and_shows_only_generated_names():
    stage = lobby(1)
    stage.send(1, Rename, "Ada Lovelace")
    assert listing(stage.room) is None
    stage.send(1, Configure, public=True)
    alias = stage.room.people[1].identity.alias
    assert listing(stage.room).host == stage.seen_by().seats[1].name == alias
    assert (listing(stage.room).running, listing(stage.start().room).running) == (False, True)
    stage.drop(1)
    assert listing(stage.room) is None
