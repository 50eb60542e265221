"""What an overloaded node sheds, and in what order."""

import asyncio
import time
from contextlib import suppress

from attrmatch_server.cluster.load import LoadMeter
from attrmatch_server.metrics import Metrics
from tests.rooms.stage import refused
from tests.support.service import Service, eventually


async def test_presence_goes_first_then_new_rooms_and_play_never(tmp_path):
    async with Service(tmp_path) as service:
        (node,) = service.nodes
        host, guest = await service.room()
        watcher, newcomer, soloist = (
            await service.spectator(host),
            *[await service.client() for _ in range(2)],
        )
        round_ = await soloist.solo()
        await soloist.begin()
        await service.start_race(host, guest)

        def shed(what):
            name = "attribute_match_shed_total"
            return node.metrics.registry.get_sample_value(name, {"what": what})

        node.load.level = 0.95
        await host.pick(host.state.board.cards[:1])
        await host.react("clap")
        await host.ready()
        await watcher.until(lambda s: s.seats[1].ready)
        assert (watcher.state.boards[1].picks, shed("presence")) == ((), 2)
        await newcomer.create()

        node.load.level = 1
        for enter in (newcomer.create, newcomer.quick_race, newcomer.solo):
            with refused("overloaded"):
                await enter()
        assert shed("room") == 3
        await newcomer.join(host.state.room.code)
        await soloist.solo(round=round_)
        assert (
            (await service.claim(host)).outcome == (await service.claim(soloist)).outcome == "set"
        )

        node.load.level = 0
        await guest.pick(picks := guest.state.board.cards[:1])
        await watcher.until(lambda s: s.boards[2].picks == picks)


async def test_the_meter_fills_while_the_loop_is_kept_busy():
    meter = LoadMeter(Metrics().shed)
    metering = asyncio.create_task(meter.run())
    async with asyncio.timeout(30):
        while meter.admits_room():
            until = time.monotonic() + 0.05
            while time.monotonic() < until:
                pass
            await asyncio.sleep(0)
    assert not meter.admits_presence()
    await eventually(meter.admits_presence, 60)
    metering.cancel()
    with suppress(asyncio.CancelledError):
        await metering
