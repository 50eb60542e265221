"""No way to study a ranked deal first and rank on it afterwards."""

from datetime import date

import pytest

from attrmatch_shared.engine.codes import daily_deal_code
from attrmatch_shared.engine.timing import MINUTE
from tests.rooms.stage import FULL, PUZZLE

DAY = "2024-03-01"


async def challenge_from(service, **options):
    maker = await service.client()
    return maker, await maker.make_challenge(await service.play_solo(maker, **options))


async def why_no_best(client):
    return (await client.history()).rounds[0].no_best


@pytest.mark.parametrize("way", [{"day": DAY}, {"deal": daily_deal_code(date.fromisoformat(DAY))}])
async def test_a_daily_that_was_opened_and_left_showed_nothing_and_cost_nothing(service, way):
    player = await service.client()
    await player.solo(**way, turn_over=False)
    await player.resume()
    race = player.state.race
    assert (race.phase, race.day, race.deal, player.state.boards) == ("waiting", DAY, None, {})
    await player.leave()
    await service.play_solo(player, **way)
    assert ((await player.history()).total, await why_no_best(player)) == (1, None)


async def test_a_daily_turned_over_in_one_tab_does_not_rank_in_another(service):
    player = await service.client()
    tab = await service.client(token=player.token)
    await player.solo(day=DAY, turn_over=False)
    await tab.solo(day=DAY)
    service.skip(20 * MINUTE)
    assert player.state.board is None
    await player.begin()
    await service.finish(player)
    assert await why_no_best(player) == "seen"


async def test_the_python_client_turns_over_only_cards_that_lie_face_down(service):
    player = await service.client()
    round_ = await player.solo(day=DAY)
    starts_at = player.state.race.starts_at
    assert (await player.claim(player.state.sets()[0])).outcome == "set"
    service.skip(MINUTE)
    await player.solo(day=DAY, round=round_)
    assert (player.state.race.starts_at, player.state.runs[1].sets) == (starts_at, 1)
    await player.solo(deal=FULL)
    assert (player.state.race.phase, player.state.racing) == ("waiting", True)


async def test_an_attempt_is_used_up_by_turning_its_cards_over_and_not_by_opening_it(service):
    _, challenge = await challenge_from(service, deal=PUZZLE)
    friend = await service.client()
    await friend.take_challenge(challenge.id, turn_over=False)
    await friend.leave()
    round_ = await friend.take_challenge(challenge.id, turn_over=False)
    await service.stop()
    await service.start()
    page = await friend.challenge(challenge.id)
    assert (page.would_rank, page.deal, page.ranking[0].replay) == (True, None, None)
    assert (friend.state.race.deal, friend.state.boards) == (None, {})

    await friend.begin()
    assert not (await friend.challenge(challenge.id)).would_rank
    await friend.take_challenge(challenge.id)
    await service.finish(friend)
    assert (await friend.challenge(challenge.id)).yours is None
    await friend.take_challenge(challenge.id, round=round_)
    await service.finish(friend)
    assert (await friend.challenge(challenge.id)).yours.place == 2


async def test_a_game_link_is_no_preview_of_a_challenge_on_its_deal(service):
    maker, challenge = await challenge_from(service, deal=PUZZLE)
    friend = await service.client()
    await friend.solo(deal=PUZZLE, turn_over=False)
    assert (friend.state.race.deal, friend.state.boards) == (PUZZLE, {})
    await friend.begin()
    assert not (await friend.challenge(challenge.id)).would_rank
    await maker.erase_data()
    await friend.solo(deal=PUZZLE, turn_over=False)
    assert friend.state.racing


@pytest.mark.parametrize(
    ("way", "plays", "saw_first"),
    [({"deal": PUZZLE}, 1, True), ({"day": DAY}, 1, False), ({"day": DAY}, 2, True)],
)
async def test_a_ranking_tells_whether_the_sender_could_study(service, way, plays, saw_first):
    maker, friend = await service.client(), await service.client()
    replays = [await service.play_solo(maker, **way) for _ in range(plays)]
    challenge = await maker.make_challenge(replays[-1])
    await friend.take_challenge(challenge.id)
    await service.finish(friend)
    ranking = (await friend.challenge(challenge.id)).ranking
    assert {each.you: each.saw_cards_first for each in ranking} == {False: saw_first, True: False}
