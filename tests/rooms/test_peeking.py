"""Neither watching nor leaning on hints gives a racer the answers."""

from contextlib import suppress
from statistics import mean

import pytest

from attrmatch_shared.engine.bots import plan_move
from attrmatch_shared.engine.codes import new_deal_code
from attrmatch_shared.engine.race import RaceConfig, Run, new_race, play
from attrmatch_shared.protocol.requests import AddBot, Begin, GiveUp, Hint, Remove
from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms.facts import Picked
from attrmatch_shared.rooms.inputs import NewRoom
from tests.rooms.stage import FULL, PUZZLE, Stage, attempt_at, lobby, race, refused, solo
from tests.rooms.test_conformance import ALONE, TABLES


def against_a_bot(**settings):
    stage = lobby(1, deal=FULL, **settings)
    stage.send(1, AddBot, "easy")
    return stage.start()


@pytest.mark.parametrize("format_", ALONE)
def test_a_spectator_gets_each_card_of_a_bots_claim_only_as_it_is_picked(format_):
    stage = against_a_bot(format=format_)
    (claim,) = stage.race.runs[2].script
    for ahead, shown in ((901, 0), (900, 1), (451, 1), (450, 2), (1, 2), (0, 0)):
        stage.wait_until(claim.at - ahead)
        boards = stage.seen_by().boards.values()
        assert {card for board in boards for card in board.picks} == set(claim.cards[:shown])
        assert {board.plan for board in boards} == {None}
        assert stage.seen_by(1).board.picks == ()
    assert stage.race.runs[2].moves[0].cards == claim.cards


def test_a_bot_that_is_removed_in_mid_claim_drops_its_picks():
    stage = against_a_bot()
    stage.wait_until(stage.race.runs[2].script[0].at - 1)
    stage.send(1, Remove, 2)
    assert stage.seen_by().boards[2].picks == ()


def test_no_picks_are_logged_where_tables_are_not_shown():
    stage = against_a_bot(spectators="progress")
    stage.wait(120_000)
    assert stage.race.runs[2].moves
    assert not any(isinstance(fact, Picked) for fact in stage.facts)


def test_a_quick_race_shows_no_table_and_no_set_while_people_race():
    stage = Stage()
    stage.join("p1", opening=NewRoom(quick=True))
    stage.join("p2")
    stage.wait(9000)
    stage.send(1, GiveUp)
    watcher, quitter = stage.seen_by(), stage.seen_by(1)
    assert (watcher.room.spectators, watcher.boards, len(watcher.runs)) == ("progress", {}, 4)
    assert (set(quitter.boards), quitter.board.reveal) == ({1}, ())
    stage.send(2, GiveUp)
    assert stage.seen_by(1).board.reveal in stage.table(1).open_sets()


def test_against_rivals_a_hint_waits_after_the_start_a_press_and_a_set_but_not_a_miss():
    stage = race(deal=FULL, hints=True)
    for step in (lambda: None, lambda: stage.hint(1), lambda: stage.claim(1)):
        step()
        offered_at = stage.now + 12_000
        stage.wait(1000)
        stage.miss(1)
        assert stage.seen_by(1).board.hint_at == offered_at
        stage.wait_until(offered_at - 251)
        with refused("hint_not_ready"):
            stage.send(1, Hint)
    stage.wait(1)
    assert (stage.send(1, Hint), stage.now) == ("lit", offered_at)


def test_hints_wait_against_a_ghost_and_not_alone():
    alone = solo(PUZZLE)
    assert (alone.send(1, Hint), alone.seen_by(1).board.hint_at) == ("lit", None)
    alone.finish(1, pace=60_000)
    stage = attempt_at(alone.records[0])
    stage.send(1, Begin)
    with refused("hint_not_ready"):
        stage.send(1, Hint)
    assert stage.seen_by(1).board.hint_at == stage.race.starts_at + 12_000


def press(stage, picks=()):
    """Hammer on Hint until it answers, whatever the board says about waiting."""
    while True:
        with suppress(Refused):
            return stage.send(1, Hint, picks)
        stage.wait(250)


def light_two_cards(stage):
    while len(stage.seen_by(1).board.lit) < 2:
        press(stage)
    return [stage.race.runs[1].clue.target]


def probe_with_perfect_luck(stage):
    """Every pair tried is a right one, which no real way of probing can beat."""
    cards = stage.table(1).open_sets()[0]
    assert press(stage, cards[:2]) == "on_track"
    return [cards]


def probe_ahead_then_claim_in_a_burst(stage):
    table, sets = stage.table(1), []
    for cards in table.open_sets():
        stays = stage.race.config.rules.mode == "puzzle" or not {*cards} & {*sum(sets, ())}
        if not sets or (stays and not stage.race.format.sweeps):
            assert press(stage, cards[:2]) == "on_track"
            sets.append(cards)
    return sets


def medium_bots_pace(rules):
    paces = []
    for number in range(100):
        config = RaceConfig(f"race {number}", new_deal_code(rules.mode, 7919 * number), rules)
        game = new_race(config, [Run(1, "bot", "medium")], 0)
        while game.racing:
            game = play(game, 1, plan_move(game, game.runs[1], 0))
        paces.append(game.runs[1].times[-1] / len(game.runs[1].times))
    return mean(paces)


@pytest.mark.parametrize(("format_", "mode"), TABLES)
def test_leaning_on_hints_is_no_faster_than_a_medium_bot(format_, mode):
    paces = []
    for strategy in (light_two_cards, probe_with_perfect_luck, probe_ahead_then_claim_in_a_burst):
        stage = race(format=format_, mode=mode, hints=True)
        while stage.race.is_racing(1):
            for cards in strategy(stage):
                if stage.race.is_racing(1):
                    stage.claim(1, cards)
        times = stage.race.runs[1].times
        paces.append(times[-1] / len(times))
    assert min(paces) >= medium_bots_pace(stage.race.config.rules)
