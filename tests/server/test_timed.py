"""Rounds against the clock, paces, avatars and bot labels, as the records keep them."""

import json

import pytest

from attrmatch_server.records import history, paces
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Put
from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.engine.pace import per_set
from attrmatch_shared.engine.timing import MINUTE, SECOND
from tests.rooms.stage import refused
from tests.support.service import Service
from tests.support.stored import contents

FOX, OWL = Avatar("fox", "red"), Avatar("owl", "teal")


async def run_out_the_clock(service, player, sets):
    for _ in range(sets):
        await service.claim(player)
    service.skip(player.state.race.ends_at + SECOND - service.clock.now())
    await player.until(lambda s: s.over)
    return player.state.race.replay


async def timed_round(service, player, sets, *, hint=False, seconds=60, **options):
    await player.solo("starter", seconds=seconds, **options)
    await player.begin()
    if hint:
        await player.hint()
    return await run_out_the_clock(service, player, sets)


async def test_each_length_has_a_best_that_only_more_sets_on_a_fresh_deal_beat(service):
    player = await service.client()
    await timed_round(service, player, 1)
    best = await timed_round(service, player, 2)
    seen = player.state.race.deal
    await timed_round(service, player, 2)
    await timed_round(service, player, 3, deal=seen)
    await timed_round(service, player, 3, hint=True)
    longer = await timed_round(service, player, 1, seconds=120)
    await timed_round(service, player, 0, seconds=180)
    stats = await player.stats()
    assert [(b.mode, b.seconds, b.sets, b.replay) for b in stats.timed_bests] == [
        ("starter", 60, 2, best),
        ("starter", 120, 1, longer),
    ]
    assert (stats.rounds, stats.bests) == (7, ())
    await player.erase_data()
    assert player_id(player.token) not in repr(contents(service.folder, service.redis))


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"seconds": 61}, "60, 120, 180, 300"),
        ({"mode": "puzzle", "seconds": 60}, "Puzzle has only"),
        ({"day": "today", "seconds": 60}, "daily puzzle"),
    ],
)
async def test_a_clock_that_makes_no_sense_is_refused(tmp_path, options, why):
    async with Service(tmp_path) as service:
        with refused("bad_settings") as refusal:
            await (await service.client()).solo(**options)
    assert why in refusal.value.reason


async def test_a_latecomer_has_seen_the_deal_and_neither_they_nor_the_evened_set_a_best(service):
    (host,) = await service.room(1, mode="starter", seconds=60)
    await service.start_race(host)
    service.skip(10 * SECOND)
    late = await service.client()
    await late.join(host.state.room.code)
    await service.claim(late)
    best = await run_out_the_clock(service, host, 1)
    deal = host.state.race.deal
    await host.configure(evened=True)
    await service.start_race(host, late)
    await run_out_the_clock(service, host, 2)

    stats = await host.stats()
    assert [each.replay for each in stats.timed_bests] == [best]
    assert (stats.races, (await late.stats()).timed_bests) == (2, ())
    target = host.state.runs[1].terms.target
    evened = json.loads((await host.download_data()).splitlines()[1])
    assert stats.recent[0].target == evened["terms"]["target"] == target > 0
    assert deal in json.loads((await late.download_data()).splitlines()[-1])["deals"]


async def test_a_timed_challenge_ranks_by_sets_and_shows_avatars_and_bots(service):
    maker, slow = [await service.client(avatar=FOX) for _ in range(2)]
    fast = await service.client(avatar=OWL, bot=True)
    replay = await timed_round(service, maker, 2, seconds=300, name="Ann")
    challenge = await maker.make_challenge(replay)
    await fast.take_challenge(challenge.id, name="Fast")
    await fast.begin()
    await run_out_the_clock(service, fast, 3)
    await slow.take_challenge(challenge.id, name="Slow")
    ghosts = [(s.avatar, s.program) for s in slow.state.seats.values() if s.kind == "ghost"]
    assert ghosts == [(FOX, False), (OWL, True)]
    await slow.begin()
    await run_out_the_clock(service, slow, 1)
    ranking = (await slow.challenge(challenge.id)).ranking
    assert [(p.place, p.name, p.sets, p.avatar, p.program) for p in ranking] == [
        (1, "Fast", 3, OWL, True),
        (2, "Ann", 2, FOX, False),
        (3, "Slow", 1, FOX, False),
    ]
    line = json.loads((await fast.download_data()).splitlines()[1])
    assert (line["avatar"]["animal"], line["program"]) == ("owl", True)


async def test_a_replay_keeps_its_avatar_until_it_is_erased(service):
    host, guest = await service.room(mode="starter", goal=2)
    await guest.rename("Bo")
    await guest.set_avatar(FOX)
    await service.start_race(host, guest)
    await service.finish(host)
    await service.finish(guest)

    async def shown():
        return (await host.replay(guest_replay)).seats[1].avatar

    guest_replay = guest.state.race.replay
    assert await shown() == FOX
    await guest.set_avatar(OWL)
    assert await shown() == FOX
    await guest.erase_data()
    assert await shown() != FOX
    assert "fox" not in repr(
        contents(service.folder, service.redis)[f"map:race/{guest_replay}"]["2"]
    )


async def play_at(service, player, mode, seconds_a_set, sets=3):
    await player.solo(mode)
    await player.begin()
    for _ in range(sets):
        service.skip(seconds_a_set * SECOND)
        await service.claim(player)
    await player.give_up()
    await player.until(lambda s: s.over)


async def test_targets_follow_solo_pace(service, monkeypatch):
    monkeypatch.setattr(paces, "_ROUNDS", 2)
    parent, child = await service.client(), await service.client()
    await play_at(service, parent, "full", 10)
    await play_at(service, child, "full", 40)
    for _ in range(2):  # Neither another mode nor rounds that say nothing crowd that one out.
        service.skip(MINUTE)
        await play_at(service, child, "starter", 1, sets=2)
        await play_at(service, child, "full", 0, sets=0)
    store, id_ = service.store, player_id(child.token)
    found = await paces.of(store, id_)
    assert 35 * SECOND < per_set(found["full"]) < 50 * SECOND > 5 * per_set(found["starter"])

    await child.join(await parent.create(mode="full"))
    await parent.configure(goal=5, evened=True)
    assert parent.state.seats[1].terms.target > 2 * parent.state.seats[2].terms.target

    damaged = (await child.history()).rounds[1].replay
    await store.write([Put(history.SUMMARIES + id_, damaged, b"\xc1")])
    assert (await paces.of(store, id_))["full"] == found["full"]
