"""Refusing a Redis that could lose data, and getting erased data out of its files."""

import asyncio

import psutil
import pytest

from attrmatch_client import Client
from attrmatch_server.opening import open_store
from attrmatch_server.store.base import Drop, Put, StoreError, UnusableStoreError
from attrmatch_server.store.redis import persistence
from tests.support.processes import RedisProcess, ServerProcess
from tests.support.service import Service, eventually

FLAG = "--accept-redis-data-loss"
EVICTING = ("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
NO_FILE = ("CONFIG", "SET", "appendonly", "no")
NO_INFO = ("ACL", "SETUSER", "default", "-info")
NO_REWRITE = ("ACL", "SETUSER", "default", "-bgrewriteaof")


@pytest.fixture
def server(tmp_path):
    with RedisProcess(tmp_path, deployed=True) as process:
        yield process


def is_on_disk(folder):
    try:
        return any(b"Erased" in file.read_bytes() for file in folder.glob("appendonlydir/*"))
    except FileNotFoundError:  # A rewrite is replacing it.
        return True


async def erase_something(store):
    await store.write([Put("m", "f", b"Erased"), Put("m", "kept", b"")])
    await store.write([Drop("m", "f")])


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ([EVICTING], ["maxmemory-policy noeviction"]),
        ([NO_FILE], ["appendonly yes"]),
        ([EVICTING, NO_FILE], ["maxmemory-policy noeviction", "appendonly yes"]),
        ([NO_INFO], ["INFO"]),
    ],
)
async def test_a_node_refuses_a_redis_that_could_lose_data(server, changes, named):
    for change in changes:
        server.command(*change)
    with pytest.raises(UnusableStoreError) as raised:
        async with open_store(None, server.url, access="serve"):
            pass
    said, settings = str(raised.value), ["maxmemory-policy noeviction", "appendonly yes", "INFO"]
    assert [each for each in settings if each in said] == named
    assert (FLAG in said, "\n" in said, server.command("DBSIZE")) == (True, False, 0)
    for access in ("admin", "read"):  # So that the data can be moved out.
        async with open_store(None, server.url, access=access):
            pass


async def test_a_policy_that_evicts_only_keys_that_expire_is_no_risk(server):
    server.command("CONFIG", "SET", "maxmemory-policy", "volatile-lru")
    async with open_store(None, server.url, access="serve") as store:
        await store.heartbeat("node")
    assert server.command("INFO", "keyspace")["db0"]["expires"] == 0


@pytest.mark.parametrize(
    ("flags", "variables"), [([FLAG], {}), ([], {"ATTRIBUTE_MATCH_ACCEPT_REDIS_DATA_LOSS": "true"})]
)
async def test_an_operator_can_accept_the_risk(server, tmp_path, command, flags, variables):
    server.command(*NO_FILE)
    said = await command("serve", "--port", 0, "--redis", server.url, status=1)
    assert 'Set "appendonly yes"' in said.output
    with ServerProcess(tmp_path, "--redis", server.url, *flags, variables=variables) as node:
        async with Client(node.url) as host:
            assert await host.create()


@pytest.mark.parametrize("under_way", ["BGREWRITEAOF", "BGSAVE"])
async def test_a_commands_scrub_waits_for_a_rewrite_of_its_own(server, tmp_path, under_way):
    async with open_store(None, server.url) as store:
        await store.write([Put("m", "f", b"Erased")])
        server.command("CONFIG", "SET", "rdb-key-save-delay", 100_000)
        server.command(under_way)
        await erase_something(store)
        await store.scrub()
        assert not is_on_disk(tmp_path)


async def test_a_rewrite_that_dies_is_a_failure(server, tmp_path):
    async with open_store(None, server.url) as store:
        await erase_something(store)
        server.command("CONFIG", "SET", "rdb-key-save-delay", 10_000_000)
        scrub = asyncio.create_task(store.scrub())
        await eventually(children := psutil.Process(server.process.pid).children)
        children()[0].kill()
        with pytest.raises(StoreError, match="failed to rewrite"):
            await scrub
        assert is_on_disk(tmp_path)


@pytest.mark.parametrize("refusal", [NO_REWRITE, NO_INFO])
async def test_erase_player_fails_until_redis_has_rewritten(server, tmp_path, command, refusal):
    async with Service(tmp_path, server.url) as service:
        (host,) = await service.room(1)
        await host.rename("Erased")
        server.command(*refusal)
        erase = ("erase-player", f"--token={host.token}")
        said = (await command(*erase, on=service, status=1)).output
        assert all(each in said for each in ("still in the store's files", "permissions", "again"))
        assert is_on_disk(tmp_path)

        server.command("ACL", "SETUSER", "default", "+@all")
        assert "No room or race" in (await command(*erase, on=service, status=1)).output
        assert not is_on_disk(tmp_path)


async def test_a_server_logs_a_refused_rewrite_and_tries_again(
    server, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(persistence, "_REWRITE_DELAY", 0.05)
    async with open_store(None, server.url, access="serve") as store:
        await erase_something(store)
        server.command(*NO_REWRITE)
        await store.scrub()
        await eventually(lambda: "erased data is still in Redis's files" in caplog.text)
        server.command("ACL", "SETUSER", "default", "+@all")
        await eventually(lambda: not is_on_disk(tmp_path))


async def test_a_server_that_stops_asks_for_the_rewrite_that_it_had_put_off(server, tmp_path):
    async with open_store(None, server.url, access="serve") as store:
        await erase_something(store)
        await store.scrub()
        assert is_on_disk(tmp_path)
    await eventually(lambda: not is_on_disk(tmp_path))
