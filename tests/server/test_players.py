"""Stats, replays, and a player's right to their data."""

import json

from attrmatch_server.records import catalog, races
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Put
from attrmatch_shared.engine.cards import differences
from attrmatch_shared.engine.timing import COUNTDOWN, DAY, MINUTE
from tests.rooms.stage import FULL, PUZZLE, refused
from tests.support.service import eventually
from tests.support.stored import contents


async def finished_race(service):
    host, guest = await service.room(deal=FULL, goal=2)
    await host.rename("Ada Lovelace")
    await guest.rename("Bo")
    await service.start_race(host, guest)
    await service.finish(host)
    await service.finish(guest)
    return host, guest, guest.state.race.replay


async def test_a_replay_outlives_its_room_and_a_restart(service):
    host, guest, replay = await finished_race(service)
    before = await guest.replay(replay)
    await host.close()
    await guest.close()
    await service.stop()
    await service.start()
    service.skip(2 * DAY)
    await eventually(lambda: "list:expired" in contents(service.folder, service.redis))

    after = await (await service.client()).replay(f"https://example.org/replay/{replay}?t=3")
    assert (after.seats, after.runs, after.tracks) == (before.seats, before.runs, before.tracks)
    assert (before.you, before.round.place, before.can_challenge) == (2, 2, True)
    assert (after.you, after.round, after.can_challenge) == (None, None, False)


async def test_stats_add_up_rounds_wins_and_the_kinds_of_set_that_take_longest(service):
    host, guest, _ = await finished_race(service)
    assert [(s.rounds, s.races, s.wins) for s in (await host.stats(), await guest.stats())] == [
        (1, 1, 1),
        (1, 1, 0),
    ]
    player = await service.client()
    await player.solo(deal=PUZZLE)
    await player.begin()
    kinds = [differences(cards) for cards in player.state.sets()]
    for kind in kinds:
        service.skip(100_000 * kind)
        await service.claim(player)
    stats = await player.stats()
    assert (stats.rounds, stats.races, stats.recent[0].deal) == (1, 0, PUZZLE)
    assert [(pace.differences, pace.sets, pace.mean // 100_000) for pace in stats.paces] == [
        (kind, kinds.count(kind), kind) for kind in sorted(set(kinds))
    ]


async def test_a_download_holds_my_rounds_and_nobody_elses(service):
    host, guest, replay = await finished_race(service)
    text = await guest.download_data()
    heading, round_, _, seen = map(json.loads, text.splitlines())
    assert (heading["type"], heading["version"]) == ("attribute-match-player", 1)
    assert (round_["name"], round_["round"]["replay"], len(round_["moves"])) == ("Bo", replay, 2)
    assert seen["deals"] == [FULL]
    assert "Lovelace" not in text
    assert player_id(host.token) not in text


async def downloaded(client, type_):
    lines = map(json.loads, (await client.download_data()).splitlines())
    return [line for line in lines if line["type"] == type_]


async def test_a_download_holds_my_groups_and_titles_but_no_code_that_is_kept_from_me(service):
    owner, member, removed = await service.room(3)
    await owner.rename("Ada Lovelace")
    await owner.keep_room("Typed by Ada")
    await owner.remove(removed.state.seat)
    await owner.hand_over(member.state.seat)
    await owner.leave()
    code = (await member.change_code()).room.code

    ((own,), (typed,)) = [await downloaded(each, "group") for each in (member, owner)]
    assert (own["title"], own["code"], "member_since" in own) == ("Typed by Ada", code, True)
    assert typed == {"type": "group", "title": "Typed by Ada", "titled_by_you": True}
    ((room,), (barred,)) = [await downloaded(each, "room") for each in (owner, removed)]
    assert (room["person"]["identity"]["name"], barred["person"]["gone"]) == (
        "Ada Lovelace",
        "removed",
    )
    text = await removed.download_data()
    assert [each for each in (code, "Typed by", "Lovelace") if each in text] == []


async def test_a_download_holds_challenges_ghosts_sharing_and_runs_that_no_history_lists(service):
    host, guest, replay = await finished_race(service)
    await guest.until(lambda s: s.over)
    await host.share_report(match := guest.state.match.id)
    challenge = (await host.make_challenge(replay)).id
    taker = await service.client()
    await taker.take_challenge(challenge)
    service.skip(COUNTDOWN)
    await taker.until(lambda s: s.racing)
    await taker.give_up()
    service.skip(MINUTE)
    await taker.until(lambda s: s.over)
    assert [each["challenge_made"] for each in await downloaded(host, "round")] == [challenge]
    assert [each["challenge_taken"] for each in await downloaded(taker, "round")] == [challenge]
    assert await downloaded(host, "ghosts") == [{"type": "ghosts", "races": 1}]
    assert [each["shared"] for each in await downloaded(host, "hosted")] == [[match]]
    await guest.use_link((await host.make_link()).secret)
    assert [(each["name"], each["replay"]) for each in await downloaded(host, "run")] == [
        ("Bo", replay)
    ]


async def test_erasing_leaves_no_trace_but_others_replays_stay_whole(service):
    host, guest, replay = await finished_race(service)
    before = await guest.replay(replay)
    challenge = await host.make_challenge(replay)
    taker = await service.client()
    await taker.take_challenge(challenge.id)
    alone = await service.client(token=host.token)
    own_replay = await service.play_solo(alone, day="today", name="Ada Lovelace")
    await alone.solo(name="Ada Lovelace")
    await alone.begin()

    await host.erase_data()
    stored = repr(contents(service.folder, service.redis))
    assert "Lovelace" not in stored
    assert player_id(host.token) not in stored
    after = await guest.replay(replay)
    assert [seat.name for seat in after.seats] == ["Former player", "Bo"]
    assert (after.runs, after.tracks) == (before.runs, before.tracks)
    await guest.until(lambda s: s.seats[1].name == "Former player" and s.room.host == 2)
    await taker.until(lambda s: s.seats[2].name == "Former player")
    with refused("not_found"):
        await guest.replay(own_replay)
    stats = await host.stats()
    assert (stats.rounds, stats.bests, stats.streak) == (0, (), 0)


async def test_a_damaged_race_holds_up_neither_erasure_nor_retention(service):
    player = await service.client()
    damaged, _ = [await service.play_solo(player) for _ in range(2)]
    await service.store.write([Put(races.RACE + damaged, races.RECORD, b"\xc1")])
    await player.erase_data()
    assert player_id(player.token) not in repr(contents(service.folder, service.redis))
    await service.play_solo(player)
    now = service.clock.now()
    await catalog.expire(service.store, now, cutoff=now + 1)
    assert not [key for key in contents(service.folder, service.redis) if ":race" in key]


async def test_stats_tell_a_daily_solved_late_from_one_solved_on_its_day(service):
    player = await service.client()
    await service.play_solo(player, day="2024-02-29")
    await service.play_solo(player, day="today")
    stats = await player.stats()
    assert (stats.days, stats.late) == ((stats.today, "2024-02-29"), ("2024-02-29",))
