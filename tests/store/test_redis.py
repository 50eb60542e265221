import re
import subprocess
import time
from contextlib import AsyncExitStack
from tempfile import TemporaryDirectory

import pytest
import redis

from attrmatch_server.store.base import FORMAT_VERSION, Change, UnusableStoreError
from attrmatch_server.store.opening import open_store
from attrmatch_server.store.redis import PREFIX
from tests.support.processes import ROOT, RedisProcess, free_port
from tests.support.proxy import Proxy
from tests.support.service import Service, eventually

SECRET = "pa/ss#w@rd"
IN_A_URL = "pa%2Fss%23w%40rd"


class Listener:
    def __init__(self):
        self.news, self.gaps = [], 0

    def heard(self, news):
        self.news.append(news)

    def missed(self):
        self.gaps += 1


async def refusal(url):
    with pytest.raises(UnusableStoreError) as raised:
        async with open_store(None, url):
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
    docs = (ROOT / "docs/deployment.md").read_text()
    command = re.search("^ACL SETUSER game .*", docs, re.MULTILINE)[0].replace("PASSWORD", SECRET)
    with RedisProcess(tmp_path) as server, redis.Redis.from_url(server.url) as admin:
        admin.execute_command(*command.split())
        url = f"redis://game:{IN_A_URL}@127.0.0.1:{server.port}/1"
        await race_on(tmp_path, url)
        assert [entry["object"] for entry in admin.acl_log()] in ([], ["client|setinfo"])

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


async def test_nodes_know_each_other_and_share_one_clock(redis_url):
    async with open_store(None, redis_url) as first:
        async with open_store(None, redis_url) as second:
            await first.pulse("a")
            pulse = await second.pulse("b")
        assert pulse.nodes == {"a", "b"}
        assert pulse.clock == pytest.approx(time.time() * 1000, abs=60_000)
        assert (await first.pulse("a")).nodes == {"a"}


async def test_news_stays_in_its_room_and_its_database(redis_url):
    async with AsyncExitStack() as stack:
        here, peer, stranger = [
            await stack.enter_async_context(open_store(None, f"{redis_url}/{n}")) for n in (0, 0, 1)
        ]
        here.listen("R", listener := Listener())
        await eventually(lambda: listener.gaps)
        await stranger.append(Change("R", 0, "checkpoint", b"", news=b"another database"))
        await peer.append(Change("S", 0, "checkpoint", b"", news=b"another room"))
        await peer.append(Change("R", 5, "entry", b"", news=b"not stored"))
        await peer.append(Change("R", 0, "checkpoint", b"", news=b"stored"))
        peer.publish("R", b"passing")
        await eventually(lambda: b"passing" in listener.news)
        assert listener.news == [b"stored", b"passing"]


async def test_a_listener_is_told_of_a_gap_and_then_hears_again(redis_url, redis_process):
    with Proxy(redis_process.port) as link:
        async with (
            open_store(None, f"redis://127.0.0.1:{link.port}") as here,
            open_store(None, redis_url) as peer,
        ):
            here.listen("R", listener := Listener())
            await eventually(lambda: listener.gaps == 1)
            link.drop()
            await eventually(lambda: listener.gaps > 1)
            peer.publish("R", b"again")
            await eventually(lambda: listener.news == [b"again"])
