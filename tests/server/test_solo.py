"""Solo rounds, daily puzzles and best times."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from attrmatch_server.config import Config
from attrmatch_server.records import rooms
from attrmatch_shared.engine.codes import daily_deal_code
from attrmatch_shared.engine.timing import DAY
from tests.rooms.stage import FULL, PUZZLE, refused
from tests.support.service import Service, eventually
from tests.support.stored import contents


def skip_to(service, moment):
    service.skip(round(moment.timestamp() * 1000) - service.clock.now())


async def why_no_best(client):
    return (await client.history()).rounds[0].no_best


async def test_nothing_is_stored_before_the_first_tap(service):
    player = await service.client()
    await player.solo()
    assert (player.state.race.phase, player.state.race.rules.mode) == ("waiting", "starter")
    assert contents(service.folder, service.redis) == {}
    board = player.state.board
    await service.stop()
    await service.start()
    await player.begin()
    assert (player.state.race.phase, player.state.board) == ("running", board)


async def test_a_round_waits_for_days_with_its_hint(service):
    player = await service.client()
    round_ = await player.solo("full")
    await service.claim(player)
    await player.hint()
    board = player.state.board
    await player.close()
    service.skip(6 * DAY)
    await eventually(lambda: not any(node.rooms for node in service.nodes))
    assert await rooms.lease_due(service.store, service.clock.now(), 1) == []

    reloaded = await service.client(token=player.token)
    await reloaded.solo(round=round_)
    assert (reloaded.state.board, reloaded.state.runs[1].hints) == (board, 1)
    someone_else = await service.client()
    await someone_else.solo(round=round_)
    assert someone_else.state.race.phase == "waiting"


async def test_a_game_link_deals_the_same_cards_and_a_wrong_one_says_why(service):
    first, second = await service.client(), await service.client()
    await first.solo("full")
    await second.solo(deal=first.state.race.deal.lower().replace("-", " "))
    assert second.state.board == first.state.board
    for options, code in (
        ({"deal": FULL[:-1] + "D"}, "bad_code"),
        ({"day": "2027-02-30"}, "bad_date"),
        ({"day": "1999-01-01"}, "bad_date"),
        ({"day": "9999-01-01"}, "future_date"),
    ):
        with refused(code):
            await second.solo(**options)


async def test_the_operators_time_zone_names_the_day(tmp_path):
    config = Config(time_zone=ZoneInfo("Pacific/Auckland"))
    async with Service(tmp_path, config=config) as service:
        skip_to(service, datetime(2099, 1, 30, 12, tzinfo=UTC))
        player = await service.client()
        await player.solo(day="today")
        assert player.state.race.day == "2099-01-31"
        with refused("future_date"):
            await player.solo(day="2099-02-01")


async def test_a_streak_counts_dailies_solved_day_after_day(service):
    first_day = date(2099, 1, 30)
    skip_to(service, datetime(2099, 1, 30, 12, tzinfo=UTC))
    player = await service.client()
    streaks = []
    for plays in (["today", "today"], ["today"], [], [], ["2099-02-01", "today"]):
        for day in plays:
            await service.play_solo(player, day=day)
        await player.leave()
        streaks.append((await player.stats()).streak)
        service.skip(DAY)
    assert streaks == [1, 2, 2, 0, 1]
    solved = [str(first_day + timedelta(days)) for days in (4, 2, 1, 0)]
    assert list((await player.stats()).days) == solved


async def test_a_daily_puzzle_counts_when_it_is_played_from_its_deal_code(service):
    today = service.today()
    days = [today + timedelta(ahead) for ahead in (1, 0, -400)]
    player = await service.client()
    for day in days:
        await service.play_solo(player, deal=daily_deal_code(day).lower())
    stats = await player.stats()
    assert (stats.streak, stats.days, stats.late) == (
        1,
        (str(today), str(days[2])),
        (str(days[2]),),
    )


async def test_a_best_time_needs_a_fresh_deal_and_no_hint(service):
    player = await service.client()
    await player.solo(deal=PUZZLE)
    await player.begin()
    service.skip(60_000)
    await service.finish(player)
    slow = (await player.stats()).bests
    assert [(best.mode, best.time) for best in slow] == [("puzzle", player.state.runs[1].time)]

    await service.play_solo(player, deal=PUZZLE)
    assert await why_no_best(player) == "seen"
    await player.solo("puzzle")
    await player.hint()
    await service.finish(player)
    assert await why_no_best(player) == "hinted"
    await service.play_solo(player, "starter")
    assert await why_no_best(player) == "untimed"
    assert (await player.stats()).bests == slow

    faster = await service.play_solo(player)
    assert [best.replay for best in (await player.stats()).bests] == [faster]


async def test_a_deal_that_was_begun_watched_or_replayed_sets_no_best(service):
    (racer,) = await service.room(1, deal=PUZZLE)
    early = await service.spectator(racer)
    await service.start_race(racer, early)
    late = await service.spectator(racer)
    await service.finish(racer)
    assert await why_no_best(racer) is None
    replayer, peeker = await service.client(), await service.client()
    await replayer.replay(racer.state.race.replay)
    await peeker.solo(deal=PUZZLE)
    await peeker.begin()
    for player in (early, late, replayer, peeker):
        await service.play_solo(player, deal=PUZZLE)
        assert await why_no_best(player) == "seen"
