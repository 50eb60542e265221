"""Damage stays in the room that has it, and rooms that are over leave nothing."""

import asyncio
import gc
import weakref

import pytest
import redis

from attrmatch_client import Client, Refused
from attrmatch_server.records import races, rooms
from attrmatch_server.store.redis import PREFIX
from attrmatch_shared.engine.timing import DAY, HOUR, MINUTE
from attrmatch_shared.rooms.race import claims
from tests.support.processes import ServerProcess
from tests.support.service import Service, eventually
from tests.support.stored import contents, damage_log


async def unloaded_room(service):
    client = await service.client()
    code = await client.create()
    await client.close()
    await eventually(lambda: all(code not in node.rooms for node in service.nodes))
    return code


async def only_that_room_is_broken(service, code):
    host, guest = await service.room(mode="starter")
    await service.start_race(host, guest)
    visitor = await service.client()
    for enter in (visitor.join, visitor.watch):
        with pytest.raises(Refused) as refusal:
            await enter(code)
        assert refusal.value.code == "room_broken"
    assert (await service.claim(host)).outcome == "set"
    assert all(node.health.ok for node in service.nodes)

    await rooms.discard(service.store, code)
    assert not [key for key in contents(service.folder, service.redis) if code in key]


async def test_a_corrupt_log_harms_no_other_room(tmp_path, store_url, caplog):
    async with Service(tmp_path, store_url) as service:
        code = await unloaded_room(service)
        damage_log(tmp_path, store_url, code)
        await only_that_room_is_broken(service, code)
    assert f"room {code} failed" in caplog.text


async def test_a_redis_key_that_is_no_log_at_all_is_not_an_outage(tmp_path, redis_url):
    async with Service(tmp_path, redis_url) as service:
        code = await unloaded_room(service)
        with redis.Redis.from_url(redis_url) as admin:
            admin.set(f"{PREFIX}log:{code}", "rubbish")
        await only_that_room_is_broken(service, code)


async def test_a_bug_in_one_room_harms_no_other_and_loses_nothing(tmp_path, store_url, monkeypatch):
    async with Service(tmp_path, store_url) as service:
        (unlucky,), (lucky,) = await service.room(1), await service.room(1)
        await service.start_race(unlucky)
        await service.start_race(lucky)
        await service.claim(unlucky)
        code, claim = unlucky.state.room.code, claims.claim

        def faulty(decision, act, command):
            if decision.room.code == code:
                raise ZeroDivisionError
            claim(decision, act, command)

        with monkeypatch.context() as patch:
            patch.setattr(claims, "claim", faulty)
            with pytest.raises(Refused) as refusal:
                await service.claim(unlucky)
            assert refusal.value.code == "internal"
            assert (await service.claim(lucky)).outcome == "set"
        await service.claim(unlucky)
        assert unlucky.state.runs[1].sets == 2


async def test_the_sweep_goes_on_after_an_unforeseen_error(tmp_path, caplog, monkeypatch):
    async with Service(tmp_path) as service:
        code = await unloaded_room(service)
        with monkeypatch.context() as patch:
            patch.setattr(service.store, "lease", None)
            await eventually(lambda: "a sweep failed" in caplog.text)
        service.skip(DAY)
        await eventually(lambda: f"log:{code}" not in contents(tmp_path, None))


async def test_after_a_crash_those_who_do_not_return_are_marked_away(tmp_path):
    with ServerProcess(tmp_path) as doomed:
        async with (
            Client(doomed.url, reconnect_for=0) as host,
            Client(doomed.url, reconnect_for=0) as guest,
        ):
            code = await host.create()
            await guest.join(code)
            doomed.kill()

    async with Service(doomed.data) as service:
        back = await service.client(token=host.token)
        await back.join(code, takeover=True)
        service.skip(MINUTE)
        await back.until(lambda state: state.seats[2].presence == "away")
        service.skip(25 * HOUR)
        await service.until_closed(code)


async def test_a_race_ends_though_its_node_died_and_nobody_came_back(tmp_path, store_url):
    with ServerProcess(tmp_path, *(("--redis", store_url) if store_url else ())) as doomed:
        async with Client(doomed.url, reconnect_for=0) as host:
            code = await host.create()
            await host.start()
            doomed.kill()

    async with Service(doomed.data, store_url) as service:
        alive = {node.heartbeat.node for node in service.nodes}
        await eventually(lambda: all(node.heartbeat.nodes == alive for node in service.nodes))
        service.skip(MINUTE)
        async with asyncio.timeout(20):
            while (await rooms.load(service.store, code)).is_occupied:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        service.skip(11 * MINUTE)
        await eventually(lambda: "list:races" in contents(service.folder, store_url))
        ((replay, _),) = await service.store.page(races.RACES, 0, 10)
        record = (await races.need(service.store, replay)).record
        assert record.end_reason == "abandoned"
        assert record.ended_at - record.started_at < HOUR  # Long before the room would expire.


async def churn(service):
    """Rooms of every kind, left in every way. Returns weak references to them."""
    host, guest, leaver = await service.room(3, mode="starter", public=True)
    watcher, soloist, idler, quick = [await service.client() for _ in range(4)]
    await watcher.watch(host.state.room.code)
    await host.add_bot()
    await service.start_race(host, guest, leaver)
    await service.finish(host)
    await leaver.leave()
    await host.end_race()
    await host.start()
    await soloist.solo()
    await service.claim(soloist)
    await idler.solo()
    await quick.quick_race()
    actors = [weakref.ref(node.rooms.actor(code)) for node in service.nodes for code in node.rooms]
    with pytest.raises(Refused):
        await idler.join("BBBBB")
    for client in (host, guest, leaver, watcher, soloist, idler, quick):
        await client.close()
    return actors


async def test_after_churn_everything_is_back_at_its_start(service):
    def channels():
        if not service.redis:
            return []
        with redis.Redis.from_url(service.redis) as admin:
            return admin.pubsub_channels()

    def leftovers():
        about_rooms = ("log:", "map:roster/", "map:rooms/", "map:public", "list:deadlines")
        stored = contents(service.folder, service.redis)
        return [key for key in stored if key.startswith(about_rooms)]

    await unloaded_room(service)
    await eventually(lambda: not any(node.tasks for node in service.nodes))
    tasks = len(asyncio.all_tasks())
    actors = [actor for _ in range(3) for actor in await churn(service)]
    await eventually(lambda: not any(node.rooms for node in service.nodes))
    while leftovers() or "list:expired" in contents(service.folder, service.redis):
        service.skip(8 * DAY)
        await asyncio.sleep(0.05)

    # The nodes keep two channels for good: their own, and that of sign-outs.
    await eventually(lambda: len(channels()) <= 2 and len(asyncio.all_tasks()) <= tasks)
    assert not any(node.listener or node.clients for node in service.nodes)
    gc.collect()
    assert actors
    assert not any(actor() for actor in actors)
