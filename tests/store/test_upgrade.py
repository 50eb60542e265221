"""The fence between formats, against the released server from the repository's history."""

import subprocess
from contextlib import closing

import apsw
import pytest

from attrmatch_client import Client
from attrmatch_server.opening import open_store
from attrmatch_server.store.base import FORMAT_VERSION, UnusableStoreError
from attrmatch_server.store.redis import PREFIX
from attrmatch_server.store.sqlite import FILE_NAME
from tests.support.processes import ROOT, ServerProcess, wait_for

RELEASE = "5a51bdb"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Environment variables that make a server the released one."""
    folder = tmp_path_factory.mktemp("release")
    archive = ["git", "archive", RELEASE, "server", "shared", "client/attrmatch_client"]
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
        async with Client(old.url, reconnect_for=0) as host:
            code = await host.create("Ada")
            for access in ("serve", "admin"):
                with pytest.raises(UnusableStoreError, match=r"^[^\n]*Stop every older[^\n]*$"):
                    async with open_store(old.data, store_url, access=access):
                        pass
            async with open_store(old.data, store_url, access="read") as reader:
                assert await reader.read(code, 0)
            await host.rename("Still Ada")
            assert stored_format() == 1
            assert old.stop() == 0

        with ServerProcess(tmp_path, *options) as new:
            async with Client(new.url, token=host.token) as back:
                await back.join(code)
                assert (back.state.seat, list(back.state.seats)) == (1, [1])
        assert stored_format() == FORMAT_VERSION
        with pytest.raises(AssertionError, match=f"holds data in format {FORMAT_VERSION}"):
            old.start()


async def test_a_released_node_that_was_taken_for_dead_stays_out_of_service(
    tmp_path, redis_url, redis_process, release
):
    with ServerProcess(tmp_path, "--redis", redis_url, variables=release) as old:
        old.freeze()
        (node,) = redis_process.command("ZRANGE", PREFIX + "nodes", 0, -1)
        redis_process.command("ZINCRBY", PREFIX + "nodes", -60_000, node)  # A minute passes.
        async with open_store(None, redis_url, access="admin"):
            pass
        old.thaw()
        wait_for(lambda: not old.is_ready(), "the old node to give up")
        async with open_store(None, redis_url, access="serve") as store:
            assert await store.heartbeat("new") == {"new"}
