"""A kept room's members, owner and lifetime."""

from attrmatch_shared.engine.timing import DAY, HOUR, MINUTE
from attrmatch_shared.protocol.requests import Configure, EndMatch, Leave, Readmit, Remove
from attrmatch_shared.rooms.inputs import Erase
from attrmatch_shared.rooms.scheduler import next_deadline
from tests.rooms.stage import lobby, refused


def kept(people=2, **settings):
    stage = lobby(people, goal=1, **settings)
    stage.keep(" Friday  club ")
    return stage


def members(stage):
    return sorted(stage.room.group.members)


def empty(stage):
    for number, seat in stage.room.seats.items():
        if seat.connection:
            stage.drop(number)
    return stage


def test_it_keeps_members_and_settings_for_a_year_after_the_last_visit():
    stage = empty(kept(evened=True).play_round(1, 2))
    stage.wait(3 * HOUR)
    assert (stage.room.seats, next_deadline(stage.room)) == ({}, stage.room.active_at + 365 * DAY)
    stage.wait(364 * DAY)
    stage.join("p1")
    stage.play_round(1)
    seen = stage.seen_by(1)
    assert (seen.room.title, seen.room.rules.evened, set(seen.seats)) == ("Friday club", True, {1})
    assert members(stage) == [1, 2]
    empty(stage).wait(365 * DAY)
    assert stage.room.phase == "closed"


def test_the_next_visit_opens_on_the_lobby_unless_a_match_is_unfinished():
    for rounds, fresh in ((0, True), (3, False)):
        stage = empty(kept(rounds=rounds).play_round(1, 2))
        stage.wait(DAY)
        assert (stage.room.match.fresh, stage.room.match.played) == (fresh, not fresh)


def test_the_score_from_before_it_was_kept_is_in_its_history():
    stage = lobby(3, goal=1).play_round(1, 2, 3).play_round(1, 2, 3)
    stage.send(1, EndMatch)
    stage.drop(3)
    history = stage.play_round(2, 1).keep().room.group.history
    assert history.ahead == {1: {2: 2, 3: 2}, 2: {3: 2, 1: 1}}
    assert [(each.rounds, tuple(each.leaders)) for each in history.matches] == [
        (1, (2,)),
        (2, (1,)),
    ]


def test_someone_who_was_away_is_no_member_until_they_have_been_told():
    stage = lobby(2)
    stage.drop(2)
    stage.wait(MINUTE)
    stage.keep("Club")
    assert members(stage) == [1]
    stage.join("p2")
    assert members(stage) == [1, 2]


def test_only_the_owner_keeps_a_room_and_never_a_listed_one():
    with refused("not_host"):
        lobby().keep("Mine", by="p2")
    with refused("not_allowed"):
        lobby(public=True).keep("Club")
    with refused("bad_settings"):
        kept().send(1, Configure, public=True)
    for title in (" \u200b", "x" * 41):
        with refused("bad_name"):
            lobby().keep(title)


def test_a_member_hosts_at_once_but_cannot_remove_those_who_are_away():
    stage = empty(kept(3))
    stage.wait(7 * DAY)
    stage.join("p2")
    assert (stage.room.host, stage.room.owner) == (2, 1)
    with refused("not_host"):
        stage.send(2, Remove, 3)
    stage.join("p1")
    stage.send(1, Remove, 3)
    assert members(stage) == [1, 2]


def test_a_member_inherits_it_and_with_none_left_it_goes():
    stage = kept()
    stage.drop(2)
    stage.send(1, Leave)
    assert stage.room.owner == 2
    stage.join("p2")
    stage.send(2, Leave)
    stage.wait(2 * HOUR)
    assert stage.room.phase == "closed"


def test_erasing_whoever_typed_the_title_erases_it_even_after_they_left():
    stage = kept()
    stage.send(1, Leave)
    stage.play_round(2)
    stage.bring(Erase("p1"))
    assert (stage.room.group.title, members(stage)) == ("", [2])


def test_nobody_waits_for_an_owner_who_has_stepped_out():
    stage = kept()
    stage.send(1, Leave, True)
    stage.wait(0)
    seen = stage.seen_by()
    assert (seen.room.host, seen.room.owner, seen.seats[1].presence) == (2, 1, "away")


def test_readmitting_someone_does_not_make_them_a_member_until_they_come_back():
    stage = lobby(3)
    stage.send(1, Remove, 3)
    stage.keep().send(1, Readmit, 3)
    assert members(stage) == [1, 2]
    stage.join("p3")
    assert members(stage) == [1, 2, 3]
