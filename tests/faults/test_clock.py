"""A wall clock that steps must neither stall a room nor close it. A sleep is no step."""

import asyncio
import time
from contextlib import AsyncExitStack

import pytest

from attrmatch_server.cluster import heartbeat
from attrmatch_server.cluster.health import StoreHealth
from attrmatch_server.opening import open_store
from attrmatch_shared.engine.timing import DAY, HOUR, MINUTE, SECOND
from tests.support.service import Service, SkippingClock, eventually

STEPS = pytest.mark.parametrize("step", [-HOUR, 3 * DAY], ids=["back", "forward"])


@pytest.fixture(autouse=True)
def quick_heartbeat(monkeypatch):
    monkeypatch.setattr(heartbeat, "_BEAT_EVERY", 0.05)


def is_about(reading, expected):
    return abs(reading - expected) < MINUTE


async def step_wall_clock(service, step):
    service.clock.stepped += step
    await eventually(lambda: is_about(service.clock.skew, -service.clock.stepped))
    await service.nodes[0].heartbeat.beat()  # The skew is then saved too.


@STEPS
async def test_a_race_goes_on_through_a_step_and_a_restart(service, step):
    host, guest = await service.room()
    await service.start_race(host, guest)
    await service.claim(host)
    before, today = service.clock.now(), service.today()
    await step_wall_clock(service, step)
    assert is_about(service.clock.now(), before)
    assert (await service.claim(guest)).outcome == "set"
    assert step < 0 or (service.today() - today).days in (3, 4)  # The date does follow.

    await service.stop()
    service.clock = service.clock.twin()
    await service.start()
    assert is_about(service.clock.now(), before)
    assert (await service.claim(host)).outcome == "set"
    await host.end_race()
    assert host.state.race.ended_at - host.state.race.starts_at < 2 * MINUTE


async def sleep_machine(service, monkeypatch, length):
    """As on Linux: the wall clock and the time since boot move on, and the monotonic one stays."""
    read = time.clock_gettime

    def after_sleep(clock):
        return read(clock) + (length / SECOND if clock == time.CLOCK_BOOTTIME else 0)

    async with AsyncExitStack() as between_beats:
        for node in service.nodes:
            await between_beats.enter_async_context(node.heartbeat._one_at_a_time)
        monkeypatch.setattr(time, "clock_gettime", after_sleep)
        service.clock.stepped += length
    for node in service.nodes:
        await node.heartbeat.beat()


async def test_history_and_reports_have_the_time_of_day_after_a_sleep(service, monkeypatch, caplog):
    host, guest = await service.room(mode="starter")
    await sleep_machine(service, monkeypatch, 3 * HOUR)
    await service.start_race(host, guest)
    await service.claim(host)
    await host.end_race()
    time_of_day = time.time() * SECOND + 3 * HOUR
    (played,) = (await host.history()).rounds
    (round_,) = (await host.report(host.state.match.id)).rounds
    assert is_about(played.started_at, time_of_day)
    assert is_about(round_.started_at, time_of_day)
    assert "stepped" not in caplog.text


async def test_a_race_counts_a_sleep_as_it_does_an_outage_and_still_ignores_a_step(
    service, monkeypatch
):
    host, guest = await service.room()
    await service.start_race(host, guest)
    await sleep_machine(service, monkeypatch, 3 * MINUTE)
    service.clock.stepped += HOUR
    await eventually(lambda: is_about(service.clock.skew, -HOUR))
    assert (await service.claim(host)).outcome == "set"
    await host.end_race()
    assert is_about(host.state.race.ended_at - host.state.race.starts_at, 3 * MINUTE)


async def test_a_step_back_while_no_node_runs_stalls_no_race(service):
    (host,) = await service.room(1)
    await service.start_race(host)
    await service.claim(host)
    service.skip(10 * SECOND)
    await service.nodes[0].heartbeat.beat()
    before = service.clock.now()
    await service.stop()
    service.clock.stepped -= HOUR
    service.clock = service.clock.twin()
    await service.start()
    assert before <= service.clock.now() < before + MINUTE
    assert (await host.claim(host.state.sets()[0])).outcome == "set"


@STEPS
async def test_an_idle_server_returns_to_the_wall_clock(tmp_path, monkeypatch, step):
    monkeypatch.setattr(heartbeat, "_IDLE_AFTER", 0.2)
    async with Service(tmp_path) as service:
        client = await service.client()
        await step_wall_clock(service, step)
        before = service.clock.now()
        await client.close()
        await eventually(lambda: not is_about(service.clock.skew, -step) or step < 0)
        if step < 0:
            skew = service.clock.skew
            await eventually(lambda: service.clock.skew < skew - 100)  # It is standing still.
            service.skip(2 * HOUR)
        await eventually(lambda: service.clock.skew == 0)
        assert is_about(service.clock.now(), before + max(step, HOUR))


async def test_an_idle_node_stops_holding_the_clock_once_another_starts(
    tmp_path, redis_url, monkeypatch
):
    monkeypatch.setattr(heartbeat, "_IDLE_AFTER", 0)
    clock = SkippingClock()
    async with open_store(tmp_path, redis_url, access="serve") as store:
        idle = heartbeat.Heartbeat(store, clock, StoreHealth(print), lambda: False, lambda: None)
        await idle.beat()
        clock.stepped -= HOUR
        await idle.beat()
        clock.skipped += MINUTE
        await idle.beat()
        assert HOUR - 2 * MINUTE < clock.skew <= HOUR - MINUTE + SECOND

        monkeypatch.setattr(heartbeat, "_IDLE_AFTER", 1e9)
        monkeypatch.setattr(idle, "_used_at", -2e9)
        await store.heartbeat("another node")
        await idle.beat()
        skew = clock.skew
        clock.skipped += MINUTE
        await idle.beat()
        assert clock.skew == skew


async def test_rooms_that_ask_for_a_heartbeat_together_share_one(service, monkeypatch):
    beats, send = [], service.store.heartbeat

    async def counted(node):
        beats.append(node)
        await asyncio.sleep(0)
        return await send(node)

    monkeypatch.setattr(service.store, "heartbeat", counted)
    await asyncio.gather(*(service.nodes[0].heartbeat.beat() for _ in range(200)))
    assert 1 <= len(beats) < 10
