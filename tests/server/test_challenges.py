import pytest

from attrmatch_shared.engine.timing import MINUTE
from tests.rooms.stage import PUZZLE, refused


async def challenge_from_solo(service, name="Ada"):
    maker = await service.client()
    replay = await service.play_solo(maker, deal=PUZZLE, name=name)
    return maker, await maker.make_challenge(replay)


async def attempt(service, client, challenge, name="", dawdle=0):
    await client.take_challenge(challenge.id, name=name)
    await client.begin()
    service.skip(dawdle)
    await service.finish(client)


async def test_everyone_who_takes_a_challenge_ranks_once_and_becomes_a_ghost(service):
    maker, challenge = await challenge_from_solo(service)
    assert (challenge.by, challenge.total, challenge.from_first_tap) == ("Ada", 1, True)
    assert (await maker.make_challenge(maker.state.race.replay)).id == challenge.id
    bo, cy = await service.client(), await service.client()
    assert (await bo.challenge(f"http://example.org/c/{challenge.id.lower()}/")).would_rank
    await attempt(service, bo, challenge, "Bo", dawdle=600_000)
    assert bo.state.runs[2].times == maker.state.runs[1].times
    first_time = bo.state.runs[1].time
    await attempt(service, bo, challenge, "Bo")

    await attempt(service, cy, challenge, "Cy", dawdle=300_000)
    assert [(seat.name, seat.kind) for seat in cy.state.seats.values()] == [
        ("Cy", "human"),
        ("Ada", "ghost"),
        ("Bo", "ghost"),
    ]
    seen = await bo.challenge(challenge.id)
    assert [(each.place, each.name) for each in seen.ranking] == [(1, "Ada"), (2, "Cy"), (3, "Bo")]
    assert (seen.yours.time, seen.would_rank) == (first_time, False)
    assert (await maker.history()).total == 1


@pytest.mark.parametrize(("format_", "goal"), [("own", 2), ("same", 5)])
async def test_a_challenge_from_a_race_has_its_rules_and_survives_a_restart(service, format_, goal):
    (maker,) = await service.room(1, format=format_, goal=goal)
    await service.start_race(maker)
    opening = maker.state.board.cards
    await service.finish(maker)
    challenge = await maker.make_challenge(maker.state.race.replay)

    friend = await service.client()
    await friend.take_challenge(challenge.id)
    assert (friend.state.race.rules, friend.state.board) == (maker.state.race.rules, None)
    await service.stop()
    await service.start()
    service.skip(60_000)
    await friend.until(lambda s: s.racing and s.runs[2].status == "finished")
    assert friend.state.board.cards == opening
    await service.finish(friend)
    assert (await friend.challenge(challenge.id)).yours.place == 2


async def test_only_ones_own_run_on_ones_own_table_makes_a_challenge(service):
    host, guest = await service.room(format="one", goal=1)
    await service.start_race(host, guest)
    await service.finish(host)
    stranger = await service.client()
    for client in (host, stranger):
        with refused("not_allowed"):
            await client.make_challenge(host.state.race.replay)
    for ask in (stranger.challenge, stranger.take_challenge, stranger.replay):
        with refused("not_found"):
            await ask("no such link")


async def test_a_challenge_outlives_its_maker_and_goes_with_its_last_run(service):
    maker, challenge = await challenge_from_solo(service)
    friend = await service.client()
    await attempt(service, friend, challenge, "Bo")
    await maker.erase_data()
    left = await friend.challenge(challenge.id)
    assert (left.by, [each.name for each in left.ranking]) == ("Former player", ["Bo"])
    replay = await friend.replay(left.yours.replay)
    assert {seat.name for seat in replay.seats} == {"Bo", "Former player"}
    await friend.erase_data()
    with refused("not_found"):
        await friend.challenge(challenge.id)


async def test_a_friend_who_was_away_for_the_race_can_still_rank(service):
    host, friend = await service.room(goal=1)
    await friend.close()
    await host.until(lambda s: 2 in s.seats and s.seats[2].presence == "away")
    service.skip(5 * MINUTE)
    await service.start_race(host)
    await service.finish(host)
    challenge = await host.make_challenge(host.state.race.replay)

    seen = await (await service.client(token=friend.token)).challenge(challenge.id)
    assert (seen.would_rank, seen.deal) == (True, None)


async def test_coming_back_to_an_attempt_that_was_left_shows_its_results(service):
    _, challenge = await challenge_from_solo(service)
    friend = await service.client()
    round_ = await friend.take_challenge(challenge.id)
    await friend.begin()
    await friend.leave()
    await friend.take_challenge(challenge.id, round=round_)
    assert (friend.state.over, friend.state.runs[1].status) == (True, "gave_up")


async def test_history_follows_the_ranking_and_a_race_for_fun_is_no_win(service):
    _, challenge = await challenge_from_solo(service)
    bo, cy = await service.client(), await service.client()
    await attempt(service, bo, challenge, dawdle=2 * MINUTE)
    await attempt(service, cy, challenge, dawdle=MINUTE)
    await bo.take_challenge(challenge.id)
    while bo.state.racing:  # With no pause, to beat every ghost.
        await bo.claim(bo.state.sets()[0])
    assert bo.state.runs[1].place == 1

    for_fun, ranked = (await bo.history()).rounds
    assert (for_fun.unranked, ranked.unranked) == (True, False)
    assert (ranked.place, ranked.racers) == (3, 3)  # It was 2nd of 2 when it was played.
    assert (await bo.replay(ranked.replay)).round == ranked
    stats = await bo.stats()
    assert (stats.rounds, stats.races, stats.wins, stats.recent) == (2, 1, 0, (for_fun, ranked))


async def test_a_first_attempt_goes_on_and_ranks_though_the_sender_is_erased(service):
    maker, challenge = await challenge_from_solo(service)
    friend = await service.client()
    round_ = await friend.take_challenge(challenge.id, name="Bo")
    await service.claim(friend)
    assert not (await friend.challenge(challenge.id)).would_rank
    await maker.erase_data()
    await friend.close()
    await service.stop()
    await service.start()

    friend = await service.client(token=friend.token)
    page = await friend.challenge(challenge.id, round=round_)
    assert (page.by, page.resumable, page.would_rank) == ("Former player", True, True)
    assert page.deal is None
    await friend.take_challenge(challenge.id, round=round_)
    assert (friend.state.runs[1].sets, friend.state.seats[2].name) == (1, "Former player")
    await service.finish(friend)
    page = await friend.challenge(challenge.id, round=round_)
    assert (page.yours.place, page.total, page.resumable, page.would_rank) == (1, 1, False, False)

    await attempt(service, third := await service.client(), challenge)
    assert (await third.challenge(challenge.id)).total == 2
    for player in (friend, third):
        await player.erase_data()
    with refused("not_found"):
        await friend.challenge(challenge.id)


async def test_the_sender_puts_a_name_on_the_challenge_and_can_take_it_back(service):
    maker, challenge = await challenge_from_solo(service, name="")
    replay, friend = maker.state.race.replay, await service.client()
    assert (await maker.make_challenge(replay, name=" Ada\x00 ")).sent_by_you
    await maker.make_challenge(replay)
    page = await friend.challenge(challenge.id)
    assert (page.by, page.ranking[0].name, page.sent_by_you) == ("Ada", "Ada", False)
    await friend.take_challenge(challenge.id)
    assert friend.state.seats[2].name == "Ada"
    assert '"challenge_name":"Ada"' in await maker.download_data()
    with refused("bad_name"):
        await maker.make_challenge(replay, name="x" * 25)
    assert (await maker.make_challenge(replay, name="")).by == challenge.by
