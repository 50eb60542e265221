"""Whatever anyone has heard of is on the disk."""

import asyncio
import threading

import apsw
import pytest

from attrmatch_server.opening import open_store
from attrmatch_server.store.base import Change, Drop, Log, Put, Rank, StoreError
from attrmatch_server.store.sqlite import file
from tests.support.disk import Disk
from tests.support.service import Service, eventually


@pytest.fixture
def disk():
    with Disk() as layer:
        yield layer


@pytest.fixture
async def store(disk, tmp_path):
    async with open_store(tmp_path / "live", None, access="serve") as opened:
        yield opened


async def test_a_power_cut_after_any_verdict_keeps_that_move(disk, tmp_path):
    async with Service(tmp_path / "live") as service:
        host, guest = await service.room(mode="puzzle")
        await service.start_race(host, guest)
        cuts = []
        for sets in (1, 2, 3):
            assert (await service.claim(host)).outcome == "set"
            cuts.append(disk.after_power_cut(tmp_path / f"cut-{sets}"))
        code = host.state.room.code
    for sets, folder in enumerate(cuts, 1):
        async with Service(folder) as restarted:
            back = await restarted.client(token=host.token)
            await back.join(code, takeover=True)
            assert back.state.runs[1].sets == sets
            assert await restarted.store.check() == []


@pytest.mark.parametrize("access", ["serve", "admin"])
async def test_every_kind_of_write_outlasts_a_power_cut(disk, tmp_path, monkeypatch, access):
    short_wal = file._FOR_WRITING.replace(str(file.CHECKPOINT_PAGES), "8")
    monkeypatch.setattr(file, "_FOR_WRITING", short_wal)

    async def state(store):
        return await store.read("R", 0, "m"), await store.page("l", 0, 9)

    cuts = []
    async with open_store(tmp_path / "live", None, access=access) as store:
        for step in (
            lambda: store.append(Change("R", 0, "checkpoint", b"", [Put("m", "f", bytes(9000))])),
            lambda: store.append(Change("R", 1, "entry", b"second")),
            lambda: store.write([Rank("l", "a", 1)]),
            lambda: store.lease("l", 5, 9, 1),
            lambda: store.write([Drop("m")]),
            store.scrub,
            lambda: store.append(Change("R", 2, "checkpoint", b"third")),
            lambda: store.append(Change("R", 3, "close", b"")),
        ):
            await step()
            cuts.append((disk.after_power_cut(tmp_path / str(len(cuts))), await state(store)))
    for folder, answered in cuts:
        async with open_store(folder, None, access="serve") as restarted:
            assert (await state(restarted), await restarted.check()) == (answered, [])


async def test_the_file_layer_drops_a_write_that_was_not_synced(store, disk, tmp_path):
    await store.write([Put("m", "synced", b"")])
    careless = apsw.Connection(str(tmp_path / "live" / file.FILE_NAME))
    careless.execute("PRAGMA synchronous = NORMAL; INSERT INTO maps VALUES ('m', 'not', x'')")
    careless.close()
    assert len(await store.fields("m")) == 2
    async with open_store(disk.after_power_cut(tmp_path / "cut"), None) as restarted:
        assert await restarted.fields("m") == {"synced": b""}


async def test_nobody_hears_of_a_move_until_its_sync_and_the_server_goes_on(disk, tmp_path):
    async with Service(tmp_path) as service:
        host, guest = await service.room(mode="puzzle")
        await service.start_race(host, guest)
        await service.nodes[0].heartbeat.beat()  # The clock's own write is now out of the way.
        with disk.holding_syncs():
            claim = asyncio.create_task(host.claim(host.state.sets()[0]))
            await eventually(lambda: disk.held)
            assert (await guest.stats()).rounds == 0  # Anything sent earlier has now arrived.
            assert not claim.done()
            assert [each.state.runs[1].sets for each in (host, guest)] == [0, 0]
        assert (await claim).outcome == "set"
        await guest.until(lambda s: s.runs[1].sets == 1)


async def test_a_write_cannot_be_read_until_its_sync(store, disk):
    await store.append(Change("R", 0, "checkpoint", b"start"))
    with disk.holding_syncs():
        made = store.append(Change("R", 1, "entry", b"", [Put("m", "f", b"v"), Rank("l", "a", 1)]))
        await eventually(lambda: disk.held)
        assert await store.read("R", 0, "m") == Log(1, b"start", [], {})
        assert (await store.get([("m", "f")]), await store.count("l")) == ([None], 0)
    assert await made
    assert await store.read("R", 0, "m") == Log(2, b"start", [b""], {"f": b"v"})


async def test_the_writes_that_wait_share_one_full_sync_off_the_event_loop(store, disk):
    disk.syncs.clear()
    with disk.holding_syncs():
        made = [store.append(Change("FIRST", 0, "checkpoint", b""))]
        await eventually(lambda: disk.held)
        for number in range(100):
            made.append(store.append(Change(f"R{number}", 0, "checkpoint", b"")))
            await asyncio.sleep(0)
    assert all(await asyncio.gather(*made))
    assert len(disk.syncs) == 2
    for thread, flags in disk.syncs:
        assert thread is not threading.current_thread()
        assert flags & 0xF == apsw.SQLITE_SYNC_FULL  # On macOS, this is F_FULLFSYNC.


async def test_a_write_whose_sync_fails_is_not_answered_as_made(store, disk):
    disk.is_broken = True
    for attempt in (lambda: store.write([Put("m", "lost", b"")]), lambda: store.heartbeat("node")):
        with pytest.raises(StoreError):
            await attempt()
    assert await store.fields("m") == {}
    disk.is_broken = False
    await store.heartbeat("node")
    await store.write([Put("m", "kept", b"")])
    assert await store.fields("m") == {"kept": b""}


async def test_closing_waits_for_the_writes_in_hand(disk, tmp_path):
    async with open_store(tmp_path / "live", None, access="serve") as store:
        made = store.append(Change("R", 0, "checkpoint", b"last"))
    assert made.result()
    async with open_store(disk.after_power_cut(tmp_path / "cut"), None) as restarted:
        assert (await restarted.read("R", 0)).checkpoint == b"last"
