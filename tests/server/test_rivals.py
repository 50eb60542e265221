"""What a history says of other people, and when the next daily puzzle comes."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from attrmatch_server.config import Config
from attrmatch_shared.engine.timing import MINUTE
from tests.support.service import Service


async def take(service, challenge):
    friend = await service.client()
    await friend.take_challenge(challenge.id, name="Cy")
    await friend.begin()
    await service.finish(friend)
    service.skip(2 * MINUTE)
    await friend.until(lambda s: s.over)
    return friend


async def company_of(client):
    return (await client.history(company=True)).company


async def test_rivals_are_named_until_they_are_erased(service):
    ann, bob = await service.room(goal=1)
    await bob.rename("Bob")
    await service.start_race(ann, bob)
    for racer in (bob, ann):
        await service.finish(racer)
    await service.play_solo(ann)
    assert [each.rivals for each in await company_of(ann)] == [("Bob",)]
    assert (await ann.history()).company == ()
    await bob.erase_data()
    assert [each.rivals for each in await company_of(ann)] == [("Former player",)]


async def test_takers_are_new_until_the_maker_looks_on_any_device(service):
    ann, phone = await service.client(), await service.client()
    await phone.use_link((await ann.make_link()).code)
    challenge = await ann.make_challenge(await service.play_solo(ann, name="Ann"))
    friend = await take(service, challenge)
    await friend.challenge(challenge.id)
    assert [(each.challenge, each.new_takers) for each in await company_of(ann)] == [
        (challenge.id, 1)
    ]
    (theirs,) = await company_of(friend)
    assert (theirs.rivals, theirs.challenge, theirs.new_takers) == (("Ann",), challenge.id, 0)

    await phone.challenge(challenge.id)
    assert [each.new_takers for each in await company_of(ann)] == [0]
    await take(service, challenge)
    assert [each.new_takers for each in await company_of(ann)] == [1]


@pytest.mark.parametrize("zone", ["Asia/Kathmandu", "America/Los_Angeles"])
async def test_the_next_puzzle_comes_at_the_servers_midnight(tmp_path, zone):
    async with Service(tmp_path, config=Config(time_zone=ZoneInfo(zone))) as service:
        stats = await (await service.client()).stats()
    moment = datetime.fromtimestamp(stats.next_day_at / 1000, ZoneInfo(zone)) - timedelta(days=1)
    assert moment.isoformat().startswith(f"{stats.today}T00:00:00")
