"""What a host can do about names and removals, and everyone's avatars."""

import pytest
from msgspec.structs import replace

from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.protocol.requests import (
    Configure,
    Leave,
    Readmit,
    Remove,
    Rename,
    ResetName,
    SetAvatar,
    SetName,
)
from tests.rooms.stage import lobby, refused

FOX = Avatar("fox", "amber")


def name(stage, seat):
    return stage.seen_by().seats[seat].name


def test_a_class_gets_animals_of_its_own_and_names_to_match():
    seats = lobby(32).seen_by().seats.values()
    assert len({seat.avatar.animal for seat in seats}) == 32
    assert all(seat.name.endswith(f" {seat.avatar.animal.title()}") for seat in seats)


def test_a_chosen_avatar_is_kept_and_a_generated_name_follows_it():
    stage = lobby(1)
    stage.join("p2", avatar=FOX, program=True)
    seat = stage.seen_by().seats[2]
    assert (seat.avatar, seat.program, seat.name.split()[1]) == (FOX, True, "Fox")
    stage.send(2, SetAvatar, Avatar("owl", "teal"))
    assert name(stage, 2).endswith(" Owl")


def test_generated_names_can_be_switched_on_and_off():
    stage = lobby(1, names="generated")
    stage.join("p2", "Ada", avatar=FOX)
    assert name(stage, 2).endswith(" Fox")
    with refused("not_allowed"):
        stage.send(1, SetName, 2, "Grace")
    stage.send(1, Configure, names="typed")
    assert name(stage, 2) == "Ada"


def test_locked_names_are_the_hosts_to_type():
    stage = lobby(1)
    stage.join("p2", "Ada")
    stage.send(1, Configure, names="locked")
    with refused("not_allowed"):
        stage.send(2, Rename, "Bea")
    stage.join("p3", "Cat", avatar=FOX)
    stage.send(3, SetAvatar, Avatar("owl", "teal"))
    assert (name(stage, 2), name(stage, 3).split()[1]) == ("Ada", "Fox")
    stage.send(1, SetName, 3, " Cy ")
    assert name(stage, 3) == "Cy"
    with refused("not_host"):
        stage.send(2, SetName, 3, "Dee")


@pytest.mark.parametrize("again", ["Rude word", "RUDE  WORD!", "r.u.d.e word 2", "Rúde wörd"])
def test_a_reset_name_cannot_be_typed_back_by_anyone(again):
    stage = lobby(2)
    stage.send(2, Rename, "Rude word")
    stage.send(1, ResetName, 2)
    with refused("bad_name"):
        stage.send(2, Rename, again)
    stage.send(2, Leave)
    for player in ("p2", "p3"):
        seat = stage.join(player, again)
        assert stage.room.people[seat].identity.name == ""
    stage.send(2, Rename, "Kind word")
    assert name(stage, 2) == "Kind word"


def test_a_reset_bars_no_name_that_its_vowels_make_another():
    stage = lobby(2)
    for reset in ("मोना", "มน"):
        stage.send(2, Rename, reset)
        stage.send(1, ResetName, 2)
    for other in ("मीना", "มีน"):
        stage.send(2, Rename, other)
        assert name(stage, 2) == other
    with refused("bad_name"):
        stage.send(2, Rename, "मो ना २")


@pytest.mark.parametrize(("typed", "stored"), [("मोना", 2989322226), ("Rúde word", 563961677)])
def test_a_name_stays_barred_by_the_digest_that_an_earlier_release_stored(typed, stored):
    stage = lobby(2)
    stage.room.people[2] = replace(stage.room.people[2], barred=(stored,))
    with refused("bad_name"):
        stage.send(2, Rename, typed)


def test_a_removal_can_be_undone_with_name_and_score_even_in_a_locked_room():
    stage = lobby(2, goal=1, locked=True)
    stage.send(2, Rename, "Ada")
    stage.play_round(2, 1)
    stage.send(1, Remove, 2)
    (removed,) = stage.seen_by().room.removed
    assert (removed.seat, "Ada" in (removed.name, name(stage, 2))) == (2, False)
    stage.send(1, Readmit, 2)
    assert stage.join("p2") == 2
    seen = stage.seen_by()
    assert (seen.seats[2].name, seen.seats[2].points, seen.room.removed) == ("Ada", 1, ())
    with refused("unknown_seat"):
        stage.send(1, Readmit, 2)
