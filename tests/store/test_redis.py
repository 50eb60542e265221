import asyncio
import re
import subprocess
from contextlib import AsyncExitStack
from tempfile import TemporaryDirectory

import pytest
import redis

from attrmatch_server.opening import open_store
from attrmatch_server.store.base import (
    FORMAT_VERSION,
    Change,
    Drop,
    Put,
    Rank,
    StoreError,
    Unrank,
    UnusableStoreError,
)
from attrmatch_server.store.redis import PREFIX
from tests.support.processes import ROOT, RedisProcess, free_port
from tests.support.proxy import Proxy
from tests.support.service import Service, eventually

SECRET = "pa/ss#w@rd"
IN_A_URL = "pa%2Fss%23w%40rd"


class Subscriber:
    def __init__(self):
        self.messages, self.gaps = [], 0

    def on_message(self, data):
        self.messages.append(data)

    def on_gap(self):
        self.gaps += 1


def serving(url):
    return open_store(None, url, access="serve")


async def refusal(url):
    with pytest.raises(UnusableStoreError) as raised:
        async with serving(url):
            pass
    assert "\n" not in str(raised.value)
    return str(raised.value)


async def race_on(folder, url):
    async with Service(folder, url) as service:
        host, guest = await service.room(mode="starter")
        await service.start_race(host, guest)
        await service.finish(host)
        await service.finish(guest)
        await host.until(lambda s: s.over)
        assert len((await guest.replay(host.state.race.replay)).runs) == 2
        assert (await host.stats()).rounds == 1
        await host.erase_data()
        assert [key async for key in service.store.keys("race/")]


async def test_a_password(tmp_path):
    with RedisProcess(tmp_path, "--requirepass", SECRET) as server:
        await race_on(tmp_path, f"redis://:{IN_A_URL}@127.0.0.1:{server.port}/3")
        assert "uthentication" in await refusal(server.url)
        message = await refusal(f"redis://:guessed@127.0.0.1:{server.port}")
        assert "invalid username-password" in message
        assert "guessed" not in message


async def test_the_acl_user_from_the_docs(tmp_path):
    docs = (ROOT / "docs/operators/install.md").read_text()
    command = re.search("^ACL SETUSER game .*", docs, re.MULTILINE)[0].replace("PASSWORD", SECRET)
    with RedisProcess(tmp_path) as server, redis.Redis.from_url(server.url) as admin:
        admin.execute_command(*command.split())
        url = f"redis://game:{IN_A_URL}@127.0.0.1:{server.port}/1"
        await race_on(tmp_path, url)
        assert {entry["object"] for entry in admin.acl_log()} <= {"client|setinfo"}

        for lacking in ("resetchannels", "-subscribe", "-evalsha"):
            admin.execute_command(*command.split(), lacking)
            assert "permissions" in await refusal(url)


async def test_a_unix_socket(tmp_path):
    with TemporaryDirectory() as short, RedisProcess(tmp_path, "--unixsocket", f"{short}/redis"):
        await race_on(tmp_path, f"unix://{short}/redis")


async def test_tls(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    names = ("-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1")
    command = [*request.split(), *names, "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)  # noqa: ASYNC221
    files = ("--tls-key-file", str(key), "--tls-cert-file", str(certificate))
    with RedisProcess(tmp_path, "--tls-port", str(port), "--tls-auth-clients", "no", *files):
        await race_on(tmp_path, f"rediss://127.0.0.1:{port}?ssl_ca_certs={certificate}")
        assert "certificate verify failed" in await refusal(f"rediss://127.0.0.1:{port}")


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:1",
        "http://127.0.0.1:1",
        "redis://127.0.0.1:1/games",
        "redis://127.0.0.1:port",
        "redis://127.0.0.1:1/secret@127.0.0.1:1",
        "redis://127.0.0.1:1#secret@127.0.0.1:1",
        "redis://127.0.0.1:1?secret@127.0.0.1:1",
    ],
)
async def test_a_url_that_would_be_misread_is_refused_without_repeating_it(url):
    message = await refusal(url)
    assert message.startswith("--redis needs a URL")
    assert "secret" not in message


async def test_a_redis_that_is_not_there_is_named():
    port = free_port()
    assert f"Cannot use Redis at 127.0.0.1:{port}" in await refusal(f"redis://127.0.0.1:{port}")


async def test_a_newer_format_is_refused_untouched(redis_url):
    with redis.Redis.from_url(redis_url) as admin:
        admin.set(PREFIX + "format", FORMAT_VERSION + 1)
        changes = admin.info()["rdb_changes_since_last_save"]
        assert f"format {FORMAT_VERSION + 1}" in await refusal(redis_url)
        assert admin.info()["rdb_changes_since_last_save"] == changes


async def test_nodes_know_each_other(redis_url):
    async with serving(redis_url) as first:
        async with serving(redis_url) as second:
            await first.heartbeat("a")
            assert await second.heartbeat("b") == {"a", "b"}
        assert await first.heartbeat("a") == {"a"}


@pytest.mark.parametrize("step", [-3_600_000, -2000, 0, 4500, 3_600_000])
async def test_a_step_of_rediss_clock_neither_kills_a_node_nor_keeps_a_dead_one(
    redis_url, redis_process, step
):
    def move_clock(by):
        """A heartbeat is only ever compared with the time, so moving them all is the same."""
        for node, at in redis_process.command("HGETALL", PREFIX + "nodes").items():
            redis_process.command("HSET", PREFIX + "nodes", node, int(at) - by)

    async with serving(redis_url) as store:
        for node in ("a", "b", "dead"):
            await store.heartbeat(node)
        move_clock(step)
        assert await store.heartbeat("a") == {"a", "b", "dead"}
        for _ in range(5):
            await store.heartbeat("b")
            move_clock(1000)
        assert await store.heartbeat("a") == {"a", "b"}


async def test_a_message_stays_in_its_room_and_its_database(redis_url):
    async with AsyncExitStack() as stack:
        here, peer, stranger = [
            await stack.enter_async_context(serving(f"{redis_url}/{n}")) for n in (0, 0, 1)
        ]
        here.subscribe("R", subscriber := Subscriber())
        await eventually(lambda: subscriber.gaps)
        await stranger.append(Change("R", 0, "checkpoint", b"", message=b"another database"))
        await peer.append(Change("S", 0, "checkpoint", b"", message=b"another room"))
        await peer.append(Change("R", 5, "entry", b"", message=b"not stored"))
        await peer.append(Change("R", 0, "checkpoint", b"", message=b"stored"))
        peer.publish("R", b"passing")
        await eventually(lambda: b"passing" in subscriber.messages)
        assert subscriber.messages == [b"stored", b"passing"]


async def test_a_subscriber_is_told_of_a_gap_and_then_hears_again(redis_url, redis_process):
    with Proxy(redis_process.port) as link:
        async with (
            serving(f"redis://127.0.0.1:{link.port}") as here,
            serving(redis_url) as peer,
        ):
            here.subscribe("R", subscriber := Subscriber())
            await eventually(lambda: subscriber.gaps == 1)
            link.drop()
            await eventually(lambda: subscriber.gaps > 1)
            peer.publish("R", b"again")
            await eventually(lambda: subscriber.messages == [b"again"])


async def test_commands_of_one_turn_share_a_round_trip_and_fail_apart(redis_url, redis_process):
    def reads():
        return redis_process.command("INFO", "stats")["total_reads_processed"]

    redis_process.command("SET", PREFIX + "map:odd", "no hash")
    async with serving(redis_url) as store:
        redis_process.command("SCRIPT", "FLUSH")
        before = reads()
        bad = store.append(Change("BAD", 0, "checkpoint", b"", [Put("odd", "f", b"")]))
        good = [store.append(Change(f"R{n}", 0, "checkpoint", b"")) for n in range(200)]
        assert all(await asyncio.gather(*good))
        assert reads() - before < 50
        with pytest.raises(StoreError, match="WRONGTYPE"):
            await bad


async def test_a_failover_moves_commands_and_subscriptions_to_the_new_primary(tmp_path):
    with RedisProcess(tmp_path) as old, RedisProcess(tmp_path) as new, Proxy(old.port) as link:
        new.follow(old)
        async with serving(f"redis://127.0.0.1:{link.port}") as store:
            store.subscribe("R", subscriber := Subscriber())
            await eventually(lambda: subscriber.gaps)
            assert await store.append(Change("R", 0, "checkpoint", b"start"))
            old.fail_over()
            with pytest.raises(StoreError):  # The address is slow to follow.
                await store.heartbeat("a")
            with pytest.raises(StoreError):
                await store.heartbeat("a")
            await eventually(lambda: subscriber.gaps > 1)

            link.target = new.port
            assert await store.heartbeat("a") == {"a"}
            assert not await store.append(Change("R", 1, "entry", b"before reading"))
            assert (await store.read("R", 1, "")).checkpoint == b"start"
            await eventually(lambda: new.command("PUBSUB", "CHANNELS", "*:R"))
            await eventually(lambda: not old.command("PUBSUB", "CHANNELS"))


async def test_a_replica_can_be_read_and_nothing_else(tmp_path):
    with RedisProcess(tmp_path) as primary, RedisProcess(tmp_path) as replica:
        async with serving(primary.url) as store:
            await store.append(Change("R", 0, "checkpoint", b"start", [Put("m", "f", b"v")]))
        replica.follow(primary)
        async with open_store(None, replica.url, access="read") as store:
            assert (await store.read("R", 0, "m")).fields == {"f": b"v"}
            assert [key async for key in store.keys("")] == ["m"]
            assert await store.time()
            assert await store.check() == []
        assert "replica" in await refusal(replica.url)


async def test_a_full_redis_can_be_read_and_dug_out(tmp_path):
    with RedisProcess(tmp_path) as server:
        async with serving(server.url) as store:
            await store.append(Change("R", 0, "checkpoint", b"", [Put("m", "f", b"v")]))
            await store.write([Rank("l", "a", 1)])
        server.command("CONFIG", "SET", "maxmemory", 1)
        server.command("SCRIPT", "FLUSH")

        async with open_store(None, server.url, access="read") as store:
            assert (await store.read("R", 0, "m")).fields == {"f": b"v"}
        async with open_store(None, server.url, access="admin") as store:
            assert await store.heartbeat("tool") == {"tool"}
            assert await store.append(Change("R", 1, "entry", b"", [Put("m", "g", b"w")]))
        async with serving(server.url) as store:
            for growing in (
                lambda: store.heartbeat("a"),
                lambda: store.append(Change("R", 2, "entry", b"")),
                lambda: store.write([Drop("m"), Put("n", "f", b"")]),
            ):
                with pytest.raises(StoreError, match="memory"):
                    await growing()
            assert await store.time()
            assert await store.get([("m", "f"), ("m", "g")]) == [b"v", b"w"]
            assert await store.lease("l", 5, 9, 1) == ["a"]
            await store.write([Drop("m"), Unrank("l", "a")])
            assert await store.append(Change("R", 2, "close", b"", [Rank("expired", "R", 1)]))
            assert (await store.read("R", 0, ""), await store.fields("m")) == (None, {})


async def test_a_check_names_keys_of_the_wrong_shape(redis_url, redis_process):
    async with serving(redis_url) as store:
        await store.append(
            Change("R", 0, "checkpoint", b"", [Put("m", "f", b""), Rank("l", "", 1)])
        )
        redis_process.command("SET", "another-program", "x")
        assert await store.check() == []
        for key in ("list:a", "log:b", "map:c"):
            redis_process.command("SET", PREFIX + key, "x")
        redis_process.command("LPOP", PREFIX + "log:R")
        named = [problem.split()[2].removeprefix(PREFIX) for problem in await store.check()]
        assert named == ["list:a", "log:R", "log:b", "map:c"]
