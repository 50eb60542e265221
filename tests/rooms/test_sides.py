"""Partners share a table, a score and a place: Together, and team tables."""

from collections import Counter
from itertools import permutations, product

import pytest
from msgspec import msgpack

from attrmatch_shared.engine.cards import is_set
from attrmatch_shared.engine.partners import PAIR_WAIT, TURN_WAIT, USUAL_TEAMWORK
from attrmatch_shared.engine.timing import MINUTE
from attrmatch_shared.protocol import requests as r
from attrmatch_shared.records.record import Entrant, can_challenge, summarize
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.records.validation import check_record
from attrmatch_shared.rooms.inputs import Erase
from attrmatch_shared.views import visibility
from attrmatch_shared.views.rewind import race_as_of
from bench import teamwork
from tests.rooms.stage import FULL, PUZZLE, lobby, race, refused
from tests.rooms.test_conformance import assert_survives_storage

LAGS = list(product((0, 60, 300), repeat=2))


def together(people=2, **settings):
    return race(people, **{"format": "together"} | settings)


def a_set(stage, seat=1):
    return stage.table(seat).open_sets()[0]


def credit(stage):
    return [run.credited for run in stage.race.runs.values()]


def side(stage, seat):
    return stage.seen_by(seat).board.side


def picks(stage, seat=1):
    return [partner.picks for partner in side(stage, seat).partners]


def take_as_pair(stage, first=1, second=2):
    stage.wait(2000)
    cards = a_set(stage, first)
    stage.send(first, r.Select, cards[:2])
    assert stage.send(second, r.Select, cards[2:]) == "set"


def tap(stage, round_trips, *taps):
    """Each of `(moment, seat, command, cards)` reaches the room as late as its line makes it."""
    stage.round_trips.update(enumerate(round_trips, 1))
    began = stage.now
    for at, seat, *command in sorted(
        ((at + stage.round_trips.get(seat, 0) // 2, seat, *rest) for at, seat, *rest in taps),
        key=lambda each: each[0],
    ):
        stage.wait_until(began + at)
        stage.send(seat, *command)
    stage.wait(2000)
    assert not any(run.misses for run in stage.race.runs.values())


@pytest.mark.parametrize("deal", [FULL, PUZZLE])
@pytest.mark.parametrize("way", ["pairs", "free"])
def test_a_tap_completes_a_partners_picks_and_clears_nobody_elses(way, deal):
    stage = together(3, teamwork=way, deal=deal)
    cards = a_set(stage)
    other = next(card for card in stage.table(1).cards if card not in cards)
    stage.send(3, r.Select, (other,))
    stage.send(1, r.Select, cards[:2])
    assert stage.send(2, r.Select, (other,)) == "ok"
    assert picks(stage, 3) == [cards[:2], (other,), (other,)]
    assert stage.send(2, r.Select, (other, cards[2])) == "set"
    assert (credit(stage), picks(stage)) == ([1, 1, 0], [(), (other,), (other,)])
    assert side(stage, 3).credited == (1, 2)
    assert {run.sets for run in stage.seen_by().runs.values()} == {1}
    assert_survives_storage(stage)


@pytest.mark.parametrize("order", [*permutations([(1, 0), (1, 1), (2, 2)])])
def test_three_picked_cards_are_taken_in_whatever_order_they_were_tapped(order):
    stage = together(deal=FULL)
    cards, outcomes = a_set(stage), []
    for seat, index in order:
        stage.wait(5000)
        outcomes.append(stage.send(seat, r.Select, (*picks(stage)[seat - 1], cards[index])))
    assert (outcomes, credit(stage)) == (["ok", "ok", "set"], [1, 1])


def test_picking_without_end_grows_neither_a_run_nor_the_race():
    stage = together(deal=FULL)
    gone = a_set(stage)
    take_as_pair(stage)
    stage.wait(2000)
    sizes_ = []
    for _ in range(3):
        for card in stage.table(1).cards:
            assert stage.send(1, r.Select, (gone[0],)) == "shared"
            stage.send(1, r.Select, (card,))
        sizes_.append(len(msgpack.encode(stage.race)))
    assert len(set(sizes_)) == 1


def test_a_miss_is_ones_own_and_leaves_a_partners_picks():
    stage = together()
    held = a_set(stage)[:2]
    stage.send(1, r.Select, held)
    wrong = next(c for c in stage.table(1).cards if c not in held and not is_set((*held, c)))
    assert stage.claim(2, (*held, wrong)) == "miss"
    assert [(run.misses, run.ready_at > stage.now) for run in stage.race.runs.values()] == [
        *((0, False), (1, True))
    ]
    assert picks(stage) == [held, ()]


@pytest.mark.parametrize("goal", [0, 1], ids=["midway", "last set"])
@pytest.mark.parametrize("lags", LAGS)
def test_all_who_complete_one_set_at_once_share_it_whatever_their_lag(lags, goal):
    stage = together(3, goal=goal, deal=FULL)
    cards = a_set(stage)
    stage.send(3, r.Select, cards[:2])
    tap(stage, lags, (1000, 1, r.Claim, cards), (1020, 2, r.Select, cards[2:]))
    assert (credit(stage), stage.table(1).taken) == ([1, 1, 1], 1)


@pytest.mark.parametrize("lags", [*LAGS, (0, 1600), (1600, 0)])
@pytest.mark.parametrize("change_of_mind", [False, True])
def test_picks_that_cross_on_their_way_give_the_same_credit(lags, change_of_mind):
    stage = together(deal=FULL)
    cards = a_set(stage)
    taps = [(1000, 1, r.Select, cards[:2]), (1010, 2, r.Select, cards[2:])]
    if change_of_mind:
        stage.send(1, r.Select, cards[:2])
        taps = [(1000, 2, r.Claim, cards), (1010, 1, r.Select, ())]
    tap(stage, lags, *taps)
    assert credit(stage) == [1, 1]


@pytest.mark.parametrize("lags", LAGS)
def test_of_two_overlapping_sets_the_earlier_tap_is_taken_and_nobody_misses(lags):
    stage = together(teamwork="free", deal=FULL)
    stage.wait(1000)
    while not (
        pairs := [
            (a, b) for a, b in product(stage.table(1).open_sets(), repeat=2) if len({*a, *b}) == 5
        ]
    ):
        stage.claim(1)
        stage.wait(2000)
    before, (first, second) = credit(stage), pairs[0]
    tap(stage, lags, (1000, 2, r.Claim, first), (1020, 1, r.Claim, second))
    assert credit(stage) == [before[0], 1]
    assert stage.room.receipts[1][-1].outcome == "beaten"


def test_a_set_needs_two_but_an_idle_partner_is_waited_for_only_once():
    stage = together(deal=FULL)
    assert stage.claim(1) == "needs_partner"
    assert side(stage, 1).alone_at == stage.now + PAIR_WAIT
    stage.wait(PAIR_WAIT - 1)
    assert stage.claim(1) == "needs_partner"
    stage.wait(1)
    assert [stage.claim(1), stage.claim(1)] == ["set", "set"]
    assert [partner.active for partner in side(stage, 1).partners] == [True, False]
    stage.send(2, r.Select, ())
    assert stage.claim(1) == "needs_partner"


def test_two_quick_ones_must_let_a_third_in():
    stage = together(3, deal=FULL, spectators="tables")
    take_as_pair(stage)
    take_as_pair(stage)
    assert [side(stage, seat).awaited for seat in (1, 2, 3)] == [(3,), (3,), (1, 2)]
    assert {board.side.awaited for board in stage.seen_by().boards.values()} == {()}
    cards = a_set(stage)
    assert stage.claim(1, cards) == "needs_partner"
    assert stage.send(2, r.Select, cards[2:]) == "ok"
    assert stage.send(3, r.Select, cards[:1]) == "set"  # All three are marked, so any will do.


def test_turns_go_round_and_the_others_point_at_one_card():
    stage = together(3, teamwork="turns", deal=FULL)
    cards = a_set(stage)
    assert stage.claim(2) == "not_your_turn"
    stage.send(1, r.Select, cards[:2])
    assert stage.send(3, r.Select, cards[1:]) == "ok"
    assert picks(stage) == [cards[:2], cards[:1], cards[2:]]
    assert stage.claim(1) == "set"
    assert credit(stage) == [1, 1, 1]
    for seat in (2, 3, 1):
        assert side(stage, 1).turn == seat
        assert stage.claim(seat) == "set"

    stage.wait(TURN_WAIT)
    assert stage.claim(1) == "set"
    for seat in (3, 1, 3):  # Seat 2 let its turn go by.
        assert side(stage, 1).turn == seat
        stage.claim(seat)


@pytest.mark.parametrize("way", ["pairs", "turns"])
def test_someone_who_keeps_tapping_cannot_hold_the_others_up(way):
    stage = together(teamwork=way, deal=FULL)
    cards = a_set(stage)
    stage.send(2, r.Select, cards[:2])
    others = [card for card in stage.table(1).cards if card not in cards]
    for step in range(12):
        stage.send(1, r.Select, (others[step % 2],))
        stage.wait(MINUTE // 12)
    assert stage.claim(2) == "set"


@pytest.mark.parametrize("how", ["drops", "leaves", "gives up", "is removed", "is erased"])
@pytest.mark.parametrize("way", ["pairs", "turns", "free"])
def test_the_last_one_left_clears_the_table_with_no_wait(way, how):
    stage = together(teamwork=way, mode="starter")
    {
        "drops": lambda: stage.drop(2),
        "leaves": lambda: stage.send(2, r.Leave),
        "gives up": lambda: stage.send(2, r.GiveUp),
        "is removed": lambda: stage.send(1, r.Remove, 2),
        "is erased": lambda: stage.bring(Erase("p2")),
    }[how]()
    while stage.race.is_racing(1):
        assert stage.claim(1) == "set"
    stage.wait(1000)
    assert stage.race.end_reason == "done"
    assert_survives_storage(stage)


def test_those_who_return_or_come_late_fit_in_up_to_six():
    stage = together(3, deal=FULL)
    take_as_pair(stage)
    stage.send(2, r.Leave)
    stage.send(3, r.GiveUp)
    stage.wait(1000)
    stage.join("p2")
    stage.send(3, r.TakePart, True)
    for number in range(4, 8):
        stage.join(f"p{number}")
    assert [partner.seat for partner in side(stage, 1).partners] == [1, 2, 3, 4, 5, 6]
    take_as_pair(stage, 2, 3)
    take_as_pair(stage, 6, 5)
    assert stage.seen_by(4).runs[4].sets == 3
    stage.send(5, r.Leave)
    take_as_pair(stage, 7, 1)
    late = None
    for moment in range(stage.race.starts_at, stage.now + 500, 500):  # As under a delay.
        late = race_as_of(stage.race, moment, late)
    assert (late.runs, late.racing) == (stage.race.runs, 6)
    assert_survives_storage(stage)


def test_what_does_not_fit_one_side_gets_a_clear_answer():
    stage = lobby(7, seconds=60)
    stage.send(1, r.AddBot)
    stage.send(1, r.Configure, format="together")
    assert stage.room.settings.rules.seconds == 0
    assert stage.seen_by().seats[8].sits_out == "people_only"
    with refused("not_allowed"):
        stage.send(1, r.AddBot)
    for change in ({"teams": 2}, {"rounds": "knockout"}, {"evened": True}):
        with refused("bad_settings"):
            stage.send(1, r.Configure, **change)
    with refused("bad_settings") as refusal:
        stage.send(1, r.Start)
    assert refusal.value.key == "too_many_together"
    stage.send(7, r.TakePart, False)
    assert len(stage.start().race.runs) == 6
    with refused("bad_settings"):
        race().send(1, r.Select, ())
    with refused("bad_settings"):
        lobby(teamwork="turns")


def test_playing_together_ranks_nobody_and_changes_no_score_or_pace():
    stage = lobby(goal=1).play_round(1, 2)
    before = stage.room
    stage.send(1, r.Configure, format="together", goal=2)
    stage.start()
    take_as_pair(stage)
    take_as_pair(stage)
    stage.wait(1000)
    after, record = stage.room, stage.records[-1]
    assert (after.match, after.history, after.seats) == (before.match, before.history, before.seats)
    assert (stage.places(), record.racers, record.config.match) == ({1: 1, 2: 1}, 1, None)
    assert stage.seen_by().race.round == 0
    for run in record.runs:
        summary = summarize(record, run, Entrant("p", "Ada", True))
        assert (summary.sample, summary.finds, summary.round.no_best) == (None, (), "partial")
        assert (summary.round.sets, summary.round.side_sets) == (2, 2)
        assert not can_challenge(record, run)


def test_a_replay_shows_whose_picks_made_a_set_but_not_to_an_outsider_of_a_private_room():
    stage = together(goal=1)
    cards = a_set(stage)
    take_as_pair(stage)
    stage.wait(1000)
    (record,), entrants = stage.records, dict.fromkeys((1, 2), Entrant("", "name"))
    inside, outside = (
        replay_of(
            *(0, record, entrants, None, []),
            visibility.of_record(is_private=True, is_open=False, was_there=was_there),
        )
        for was_there in (True, False)
    )
    partners = inside.tracks[0].frames[0].board.side.partners
    assert [each.picks for each in partners] == [cards[:2], ()]
    assert all(run.part for run in inside.runs)
    assert [(run.sets, run.part) for run in outside.runs] == [(1, None)] * 2
    assert not any(frame.board.side for frame in outside.tracks[0].frames)


def test_a_shared_best_needs_two_people_and_no_hint_and_must_be_beaten():
    stage = lobby(format="together", seconds=60, hints=True)

    def round_of(sets, before=lambda: None):
        stage.start()
        before()
        for _ in range(sets):
            take_as_pair(stage) if stage.race.is_racing(2) else stage.claim(1)
        stage.wait(MINUTE + 1000)
        return stage.seen_by().race.best, stage.seen_by().race.new_best

    assert [round_of(2), round_of(2), round_of(3)] == [(0, True), (2, False), (2, True)]
    assert round_of(4, lambda: stage.hint(1)) == (3, False)
    assert round_of(4, lambda: stage.send(2, r.GiveUp)) == (3, False)
    stage.send(1, r.Configure, seconds=120)
    assert stage.start().race.config.best == 0


def test_by_default_a_partner_four_times_as_slow_has_a_part_in_two_sets_of_five():
    for side_, (mode, deals) in product(teamwork.SIDES, (("starter", 10), ("full", 3))):
        assert teamwork.simulate(USUAL_TEAMWORK, side_, mode, deals).share >= 0.4
    assert teamwork.simulate("free", teamwork.SIDES[0], "full", deals=4).share < 0.4


def sizes(stage):
    return sorted(
        Counter(seat.assignment.terms.team for seat in stage.room.seats.values()).values()
    )


def test_team_tables_are_fours_as_people_arrive_and_stay_through_a_match():
    stage = lobby(1, format="teams", goal=1, teamwork="free")
    for number in range(2, 30):
        stage.join(f"p{number}")
        assert number < 6 or 3 <= sizes(stage)[0] <= sizes(stage)[-1] <= 5
        assert number != 28 or (sizes(stage), stage.seen_by().room.teams) == ([4] * 7, 7)
    stage.play_round(1)
    teams = {n: seat.assignment.terms.team for n, seat in stage.room.seats.items()}
    stage.join("p30")
    assert sizes(stage) == [4] * 5 + [5] * 2
    assert all(stage.room.seats[n].assignment.terms.team == team for n, team in teams.items())
    stage.send(1, r.Configure, teams=4)
    with refused("bad_settings") as refusal:
        stage.send(1, r.Start)
    assert refusal.value.key == "table_too_full"


def test_teams_race_on_one_deal_and_see_nothing_of_each_others_tables():
    stage = lobby(12, format="teams", goal=2, spectators="tables")
    stage.drop(12)
    stage.start()
    tables = [
        [n for n, run in stage.race.runs.items() if run.side == team and n != 12]
        for team in (1, 2, 3)
    ]
    first, second, third = sorted(tables, key=lambda table: (len(table), 1 in table))
    assert len({stage.table(n).cards for n in stage.race.runs}) == 1
    for table in (second, first, first):
        take_as_pair(stage, *table[:2])
    stage.send(second[0], r.Select, a_set(stage, second[0])[:2])
    stage.wait(1000)
    for seat in (first[1], third[1]):
        seen = stage.seen_by(seat)
        assert list(seen.boards) == [seat]
        assert not any(picks(stage, seat))
        assert [seen.runs[table[0]].sets for table in (first, second, third)] == [2, 1, 0]
        assert [n for n, run in seen.runs.items() if run.part] == [seat]
    assert stage.room.people[first[0]].player in visibility.racing_players(stage.room)
    assert len(stage.seen_by().boards) == 2

    stage.send(1, r.EndRace)
    standings = {each.seat: each.points for each in stage.seen_by(1).match.standings}
    assert [{standings[n] for n in table} for table in (first, second, third)] == [{2}, {1}, {0}]
    assert [each.points for each in stage.seen_by().match.teams] == [20, 10, 0]
    assert not any(seat.paces for seat in stage.room.seats.values())
    assert_survives_storage(stage)

    (record,), entrants = stage.records, dict.fromkeys(stage.race.runs, Entrant("", "name"))
    check_record(record, entrants)
    insider = visibility.of_record(is_private=True, is_open=False, was_there=True)
    replay = replay_of(0, record, entrants, record.run_of(second[2]), [], insider)
    takers = {track.seat: track.frames[-1].board.taken.seat for track in replay.tracks}
    assert (takers[first[0]], takers[second[2]]) == (0, second[1])
