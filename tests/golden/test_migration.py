"""A migration needs the store to itself, and survives being cut off or started twice."""

import asyncio
import subprocess
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import apsw
import pytest

from attrmatch_client import Client
from attrmatch_server.migrations import rooms as old_rooms
from attrmatch_server.migrations import store as migration
from attrmatch_server.opening import open_store
from attrmatch_server.records import races
from attrmatch_server.store.base import (
    FORMAT_VERSION,
    MIGRATING,
    Put,
    StoreError,
    UnusableStoreError,
)
from attrmatch_server.store.redis import PREFIX
from attrmatch_server.store.redis import store as redis_store
from attrmatch_server.store.sqlite import FILE_NAME, SqliteStore
from tests.golden.test_golden import HERE, load_redis, load_sqlite
from tests.protocol.wire import wire
from tests.support.processes import ROOT, ServerProcess, wait_for
from tests.support.stored import contents

RELEASES = {1: "5a51bdb", 2: "7fad224"}
FORMAT_2 = HERE / "format-2"


@pytest.fixture(scope="module", params=RELEASES.values())
def release(request, tmp_path_factory):
    """Environment variables that make a server the released one."""
    folder = tmp_path_factory.mktemp("release")
    archive = ["git", "archive", request.param, "server", "shared", "client/attrmatch_client"]
    files = subprocess.check_output(archive, cwd=ROOT)
    subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
    (folder / "client/attrmatch_client/static").symlink_to(ROOT / "client/attrmatch_client/static")
    return {"PYTHONPATH": f"{folder}/server:{folder}/shared:{folder}/client"}


async def test_the_format_is_raised_only_once_the_released_server_has_stopped(
    tmp_path, store_url, redis_process, release
):
    def stored_format():
        if store_url:
            return int(redis_process.command("GET", PREFIX + "format"))
        with closing(apsw.Connection(str(old.data / FILE_NAME))) as database:
            return database.pragma("user_version")

    options = ("--redis", store_url) if store_url else ()
    with ServerProcess(tmp_path, *options, variables=release) as old:
        async with wire(SimpleNamespace(next_url=lambda: old.url)) as host:
            code = (await host.ask("create", name="Ada"))["code"]
            for access in ("serve", "read"):
                with pytest.raises(UnusableStoreError, match=r"^[^\n]*Stop every older[^\n]*$"):
                    async with open_store(old.data, store_url, access=access):
                        pass
            async with Client(old.url) as too_new:
                with pytest.raises(Exception, match="The server is older"):
                    await too_new.create()
            assert (await host.ask("rename", name="Still Ada"))["type"] == "done"
            assert stored_format() < FORMAT_VERSION
            assert old.stop() == 0

        with ServerProcess(tmp_path, *options) as new:
            async with Client(new.url, token=host.token) as back:
                await back.join(code)
                assert (back.state.seat, back.state.seats[1].name) == (1, "Still Ada")
        assert stored_format() == FORMAT_VERSION
        with pytest.raises(AssertionError, match=f"holds data in format {FORMAT_VERSION}"):
            old.start()


async def test_a_released_node_that_was_taken_for_dead_stays_out_of_service(
    tmp_path, redis_url, redis_process, release
):
    with ServerProcess(tmp_path, "--redis", redis_url, variables=release) as old:
        old.freeze()
        async with open_store(None, redis_url, access="admin"):
            pass
        old.thaw()
        wait_for(lambda: not old.is_ready(), "the old node to give up")
        async with open_store(None, redis_url, access="serve") as store:
            assert await store.heartbeat("new") == {"new"}


@pytest.fixture(autouse=True)
def same_invitation(monkeypatch):
    """So that two migrations of one store can be compared."""
    monkeypatch.setattr(old_rooms, "secrets", SimpleNamespace(token_hex=lambda size: "ab" * size))


async def migrated(folder, url):
    async with open_store(folder, url):
        return contents(folder, url)


@pytest.mark.parametrize("step", [1, 5, 25, 33])
async def test_a_migration_that_is_cut_off_starts_again(tmp_path, monkeypatch, step):
    monkeypatch.setattr(migration, "_STEPS_A_WRITE", 1)
    monkeypatch.setattr(migration, "_SILENT_FOR", 0)
    for name in ("whole", "cut"):
        (tmp_path / name).mkdir()
        await load_sqlite(FORMAT_2, tmp_path / name, None)
    steps, append = count(), SqliteStore.append

    def failing(store, change):
        if next(steps) == step:
            raise StoreError("the power is cut")
        return append(store, change)

    with monkeypatch.context() as patch:
        patch.setattr(SqliteStore, "append", failing)
        with pytest.raises(StoreError):
            await migrated(tmp_path / "cut", None)
    assert f"map:{MIGRATING}" in contents(tmp_path / "cut", None)
    assert await migrated(tmp_path / "cut", None) == await migrated(tmp_path / "whole", None)


async def test_nodes_that_start_together_migrate_once(tmp_path, redis_url, monkeypatch):
    monkeypatch.setattr(migration, "_STEPS_A_WRITE", 1)
    monkeypatch.setattr(migration, "_SILENT_FOR", 0.05)
    monkeypatch.setattr(redis_store, "_BEATS_WITHIN", 0)
    await load_redis(FORMAT_2, None, redis_url)
    await load_sqlite(FORMAT_2, tmp_path, None)
    await asyncio.gather(*(migrated(None, redis_url) for _ in range(3)))
    assert contents(None, redis_url) == await migrated(tmp_path, None)


async def test_a_command_that_only_reads_migrates_first_and_kept_rooms_are_groups(
    tmp_path, command
):
    await load_sqlite(FORMAT_2, tmp_path, None)
    assert "rooms: 6, kept rooms: 1," in (await command("check", "--data", tmp_path)).output
    async with open_store(tmp_path, None) as store:
        await store.write(
            [Put(races.RACE + "DAMAGED", races.RECORD, b"\xc1"), Put(MIGRATING, "", b"")]
        )
    said = await command("check", "--data", tmp_path, status=1)
    assert "race/DAMAGED is damaged" in said.output
