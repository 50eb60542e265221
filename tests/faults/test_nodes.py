"""Nodes that die, stop or freeze, as real processes."""

import asyncio
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from attrmatch_client import Client
from bench.chaos import faults
from bench.chaos.audit import audit
from bench.chaos.party import playing
from tests.support.cluster import Cluster


async def findings_in(cluster, party):
    assert not cluster.tracebacks()
    async with cluster.store() as store:
        return await audit(store, party.races)


@pytest.mark.parametrize("store", ["sqlite", "redis"])
async def test_kill_9_and_a_rolling_restart_lose_and_double_nothing(tmp_path, store):
    with Cluster(tmp_path, store) as cluster:
        async with playing([cluster.url]) as party:
            for fault in (faults.node_killed, faults.node_stopped):
                for node in range(len(cluster.nodes)):
                    await party.moves_on()
                    with fault(cluster, node):
                        if cluster.on_redis:
                            await party.moves_on()
            await party.moves_on()
        assert (await findings_in(cluster, party)).clean

        # The comparison notices each way of being wrong.
        told = next(race for race in party.races if len(race.verdicts[1]) > 1)
        told.verdicts[2].append(told.verdicts[1].pop())
        told.results[0][1] = replace(told.results[0][1], misses=99)
        findings = await findings_in(cluster, party)
        assert (findings.lost, findings.surplus, findings.disagreements) == (1, 1, 1)


async def test_a_frozen_node_is_taken_for_dead_and_thaws_into_the_present(tmp_path):
    with Cluster(tmp_path, "redis") as cluster:
        async with playing([node.url for node in cluster.nodes]) as party:
            host, stranded, _ = party.racers
            await party.moves_on()
            with faults.node_frozen(cluster, 1):
                await host.until(lambda s: s.seats[stranded.state.seat].presence == "away")
            await host.until(lambda s: s.seats[stranded.state.seat].presence == "here")
            await party.moves_on()
        assert (await findings_in(cluster, party)).clean


@pytest.mark.parametrize(
    ("store", "kinds"),
    [
        ("sqlite", (*faults.HARMLESS, faults.admin_commands)),
        ("redis", (faults.redis_failover, faults.out_of_files)),
    ],
)
async def test_races_go_on_through_faults_that_need_not_stop_them(tmp_path, store, kinds):
    with Cluster(tmp_path, store) as cluster:
        async with playing([node.url for node in cluster.nodes]) as party:
            await party.moves_on()
            for fault in kinds:
                with ExitStack() as held:
                    await asyncio.to_thread(held.enter_context, fault(cluster, 0))
                    await party.moves_on()
        assert (await findings_in(cluster, party)).clean


async def test_what_a_dead_node_leaves_behind_is_seen_to(tmp_path):
    with Cluster(tmp_path, "redis") as cluster:
        doomed, survivor = cluster.nodes
        async with (
            Client(doomed.url, reconnect_for=0) as host,
            Client(doomed.url, reconnect_for=0) as loner,
            Client(doomed.url, reconnect_for=0) as fan,
            Client(survivor.url) as guest,
        ):
            code = await host.create()
            await guest.join(code)
            await fan.watch(code)
            await host.configure(mode="starter")
            await host.add_bot("hard")
            await host.start()
            listed = await loner.create()
            await loner.configure(public=True)
            assert [room.code for room in await guest.list_rooms()] == [listed]
            await guest.until(lambda s: s.race and s.room.watching == 1)
            doomed.kill()

            await guest.until(lambda s: s.seats[1].presence == "away" and s.room.watching == 0)
            await guest.until(lambda s: s.runs[3].sets > 0)  # The bot.
            while await guest.list_rooms():  # noqa: ASYNC110
                await asyncio.sleep(0.1)

            async with Client(survivor.url, token=host.token) as back:
                await back.join(code)
                assert back.state.seat == 1
                assert (await back.claim(back.state.sets()[0])).outcome == "set"
        assert not cluster.tracebacks()
