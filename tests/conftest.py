import asyncio
import logging

import pytest
import redis
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from attrmatch_server.cli import admin, main
from tests.support.processes import RedisProcess
from tests.support.service import Service

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=50_000
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def redis_process(tmp_path_factory):
    with RedisProcess(tmp_path_factory.mktemp("redis")) as process:
        yield process


@pytest.fixture
def redis_url(redis_process):
    with redis.Redis.from_url(redis_process.url) as connection:
        connection.flushall()
    return redis_process.url


@pytest.fixture(params=["sqlite", "redis"])
def store_url(request):
    """None for SQLite. A test that uses this runs on both stores."""
    return request.getfixturevalue("redis_url") if request.param == "redis" else None


@pytest.fixture
async def service(tmp_path, store_url, caplog):
    """A running service on each store, which must log no error."""
    async with Service(tmp_path, store_url) as running:
        yield running
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]


@pytest.fixture
def command(monkeypatch):
    """Runs `attribute-match` in a thread, beside whatever the test's own loop is serving."""
    for name in ("DATA", "REDIS"):
        monkeypatch.delenv(f"ATTRIBUTE_MATCH_{name}", raising=False)

    async def run(*words, on=None, status=0, **options):
        if on is not None:
            words += ("--redis", on.redis) if on.redis else ("--data", on.folder)
            monkeypatch.setattr(admin, "Clock", on.clock.twin)
        result = await asyncio.to_thread(
            CliRunner().invoke, main, list(map(str, words)), catch_exceptions=False, **options
        )
        assert result.exit_code == status, result.output
        return result

    return run
