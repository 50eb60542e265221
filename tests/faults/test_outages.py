"""A store that goes away under real nodes."""

import asyncio

import pytest

from attrmatch_client import Client, Refused, events
from attrmatch_server.records import races
from bench.chaos import faults
from tests.support.cluster import Cluster
from tests.support.service import eventually


async def next_event(client, wanted):
    async for event in client.events():
        if wanted(event):
            return event
    raise AssertionError("the connection ended")


async def told_health(client, *, ok):
    await next_event(client, lambda event: event == events.Health(ok))


@pytest.mark.parametrize(
    ("store", "fault"),
    [
        ("sqlite", faults.disk_full),
        *(("redis", each) for each in faults.REDIS_OUTAGES),
    ],
)
async def test_an_outage_pauses_play_and_then_passes(tmp_path, store, fault):
    with Cluster(tmp_path, store) as cluster:
        node, other = cluster.nodes[0], cluster.nodes[-1]
        async with Client(node.url) as player, Client(node.url) as host, Client(other.url) as guest:
            await guest.join(await host.create())
            await player.solo("puzzle")
            first, second, *_ = player.state.sets()
            await player.claim(first)

            with fault(cluster, 0):
                claim = asyncio.create_task(player.claim(second))
                await told_health(player, ok=False)
                assert not node.is_ready()
                async with Client(node.url) as newcomer:
                    await told_health(newcomer, ok=False)
                    with pytest.raises(Refused, match="cannot reach its store"):
                        await newcomer.create()
                assert not claim.done()
                assert player.state.runs[1].sets == 1

            assert (await claim).outcome == "set"
            await told_health(player, ok=True)
            await eventually(node.is_ready)
            await guest.rename("Back again")
            await host.until(lambda s: s.seats[2].name == "Back again")
            await host.rename("Me too")
            await guest.until(lambda s: s.seats[1].name == "Me too")

            await player.give_up()
            await player.until(lambda s: s.over)
            async with cluster.store() as kept:
                (run,) = (await races.need(kept, player.state.race.replay)).record.runs
            assert [move.cards for move in run.moves if move.kind == "set"] == [first, second]
        assert "the store is unavailable" in node.log.read_text()
        assert not cluster.tracebacks()


async def test_a_redis_that_comes_back_empty_closes_its_rooms_and_takes_new_ones(tmp_path):
    with Cluster(tmp_path, "redis") as cluster:
        async with Client(cluster.url) as host:
            await host.create()
            with faults.redis_killed(cluster, 0):
                for file in tmp_path.glob("appendonlydir/*"):
                    file.unlink()
            ejected = await next_event(host, lambda event: isinstance(event, events.Ejected))
            assert ejected.why == "closed"
            await eventually(lambda: all(node.is_ready() for node in cluster.nodes))
            assert await host.create()
        assert not cluster.tracebacks()


async def test_nodes_agree_again_after_redis_has_lost_its_last_writes(tmp_path):
    """As after a power cut, on a Redis that syncs less often than ours, or a failover."""
    files = tmp_path / "appendonlydir"
    with Cluster(tmp_path, "redis") as cluster:
        async with Client(cluster.nodes[0].url) as host, Client(cluster.nodes[1].url) as guest:
            await guest.join(await host.create())
            earlier = {file: file.read_bytes() for file in files.iterdir()}
            await host.configure(mode="puzzle")
            await guest.until(lambda s: s.room.rules.mode == "puzzle")

            # The guest's node comes back to a log as long as the one it knew, but not the same.
            with faults.link_cut(cluster, 1):
                with faults.redis_killed(cluster, 0):
                    for file, data in earlier.items():
                        file.write_bytes(data)
                await host.configure(hints=True)
            await guest.ready()
            assert (guest.state.room.rules.mode, guest.state.room.rules.hints) == ("full", True)
            assert host.state.room.rules == guest.state.room.rules
        assert not cluster.tracebacks()
