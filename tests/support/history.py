"""A service with one of everything in it."""

from datetime import date
from types import SimpleNamespace

from attrmatch_server.records import linking
from attrmatch_server.records.players import player_id
from tests.support.classes import solve
from tests.support.uploads import played


async def live_a_little(service):
    """Past races, a daily, a challenge, a kept room, a class, a recovery link, and a live race."""
    ann, bob = await service.room(mode="starter")
    await ann.rename("Ann Ünal 🙂")
    await bob.rename('Bob "B", Jr')
    await service.start_race(ann, bob)
    await service.finish(ann)
    await service.finish(bob)
    await ann.until(lambda s: s.over)
    replay, deal = ann.state.race.replay, ann.state.race.deal
    challenge = (await ann.make_challenge(replay)).id

    cat = await service.client()
    await cat.take_challenge(challenge, name="Cathy")
    service.skip(3000)
    await cat.until(lambda s: s.racing)
    await service.finish(cat)
    service.skip(1000)
    await cat.until(lambda s: s.over)
    await cat.solo(day="today", name="Cathy")
    await service.finish(cat)
    service.skip(1000)
    await cat.until(lambda s: s.over)
    await cat.upload_round(played(service, day=date(2024, 3, 1), sets=2))
    await cat.create("Cathy")
    await cat.keep_room("Cathy's club")
    await cat.change_code()
    await solve(cat)
    recovery = await cat.make_recovery(label="Cathy's phone")
    school = await cat.create_class("Cathy's class", ["Dot"])
    [card] = await cat.cards(school.room.code)
    await (await service.client()).use_link(card.code)

    await ann.add_bot("easy")
    await ann.configure(deal=deal)
    await service.start_race(ann, bob)
    await ann.configure(public=True)
    await service.claim(ann)
    return SimpleNamespace(
        ann=ann, bob=bob, cat=cat, replay=replay, challenge=challenge, recovery=recovery
    )


async def short_round(service, player, mode="starter", **options):
    """A solo round that is given up after one set. Returns the id of its replay."""
    await player.solo(mode, **options)
    await player.begin()
    await service.claim(player)
    await player.give_up()
    await player.until(lambda s: s.over)
    return player.state.race.replay


async def begin_merge(service, device, to):
    """Link, as a server does that stops before it has moved any record."""
    secret, now = (await to.make_link()).secret, service.clock.now()
    return await linking.link(service.store, player_id(device.token), secret, "", now)


async def link(device, *, to):
    await device.use_link((await to.make_link()).secret)
