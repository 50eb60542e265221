"""Two releases on one Redis. The older leaves what it cannot read, and sends clients onward."""

import shutil

import msgpack
import pytest

from attrmatch_client import Client
from attrmatch_server.opening import open_store
from attrmatch_server.records import catalog, listings, races
from attrmatch_server.store.base import Change, Put
from attrmatch_shared.engine.timing import DAY
from tests.protocol.wire import wire
from tests.rooms.stage import refused
from tests.support.processes import ROOT, ServerProcess
from tests.support.proxy import Proxy
from tests.support.service import Service, eventually
from tests.support.stored import contents

# A feature as they will come: a new field in a room's state. Locking a room sets it.
NEW_FEATURE = """
_configure = hosting.configured
hosting.configured = lambda old, change: replace(
    _configure(old, change), novelty=old.novelty or bool(change.locked)
)
"""


@pytest.fixture
def newer_node(tmp_path, redis_url):
    source = tmp_path / "newer"
    rooms = shutil.copytree(ROOT / "shared", source) / "attrmatch_shared/rooms"
    state = (rooms / "state.py").read_text()
    (rooms / "state.py").write_text(
        state.replace("\n\n\nclass Figures", "\n    novelty: bool = False\n\n\nclass Figures")
    )
    with (rooms / "decide.py").open("a") as module:
        module.write(f"\nfrom msgspec.structs import replace\n{NEW_FEATURE}")
    with ServerProcess(tmp_path, "--redis", redis_url, variables={"PYTHONPATH": str(source)}) as it:
        yield it


async def test_a_room_that_uses_a_new_feature_moves_to_the_newer_node(
    tmp_path, redis_url, newer_node, command, caplog
):
    async with Service(tmp_path, redis_url) as old, Client(newer_node.url) as host:
        with Proxy(int(old.urls[0].rpartition(":")[2])) as balancer:
            async with Client(balancer.url) as guest:
                code = await host.create()
                await guest.join(code)
                await host.configure(mode="starter", public=True)
                await guest.ready()  # Until then, both releases serve the room.

                balancer.target = newer_node.port
                await host.configure(locked=True)
                await guest.until(lambda s: s.room.locked)
                await guest.ready(False)
                await host.until(lambda s: s.seats[2].presence == "here")
                await eventually(lambda: not old.is_loaded(code))

        await host.until(lambda s: s.seats[2].presence == "away")
        log = contents(tmp_path, redis_url)[f"log:{code}"]
        assert b"novelty" in b"".join(log)
        async with wire(old) as visitor:
            await visitor.send("watch", seq=1, code=code)
            assert await visitor.close_code() == 1012
            assert visitor.all_of("error") == []

        assert "needs a newer release" in (await command("rooms", "list", on=old)).output
        assert "newer release" in (await command("rooms", "close", code, on=old, status=1)).output
        said = await command("export", tmp_path / "backup.jsonl", on=old, status=1)
        assert f"room {code} needs a newer release" in said.stderr
        assert not (tmp_path / "backup.jsonl").exists()
        assert contents(tmp_path, redis_url)[f"log:{code}"] == log
    assert not [each for each in caplog.records if each.levelname == "ERROR"]


async def as_if_newer(store, key, field, change):
    (data,) = await store.get([(key, field)])
    value = msgpack.unpackb(data, strict_map_key=False)
    change(value)
    await store.write([Put(key, field, msgpack.packb(value))])


async def test_a_newer_listing_spoils_neither_the_list_nor_quick_races(service):
    (newer,), (plain,) = [await service.room(1, public=True) for _ in range(2)]
    await as_if_newer(
        service.store,
        listings.PUBLIC,
        newer.state.room.code,
        lambda listing: listing["rules"].update(format="relay"),
    )
    visitor = await service.client()
    assert [room.code for room in await visitor.list_rooms()] == [plain.state.room.code]
    assert await visitor.quick_race()


async def test_a_newer_race_outlasts_retention_and_holds_up_no_other(service):
    player = await service.client()
    newer, plain = [await service.play_solo(player) for _ in range(2)]
    await as_if_newer(service.store, races.RACE + newer, races.RECORD, lambda r: r.update(team=1))
    before = await service.store.fields(races.RACE + newer)
    now = service.clock.now()
    await catalog.expire(service.store, now, cutoff=now + DAY)
    assert await service.store.fields(races.RACE + newer) == before
    assert not await races.is_recorded(service.store, plain)


async def test_a_lone_server_says_why_and_the_operator_can_insist(tmp_path, command):
    async with open_store(tmp_path, None) as store:
        room = msgpack.packb({"code": "K5M2G", "phase": "open", "title": "Club"})
        await store.append(Change("K5M2G", 0, "checkpoint", room))
    async with Service(tmp_path) as service:
        with refused("newer_data"):
            await (await service.client()).join("K5M2G")
        await command("rooms", "close", "K5M2G", "--force", on=service)
        assert "log:K5M2G" not in contents(tmp_path, None)
