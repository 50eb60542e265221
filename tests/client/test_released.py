"""The released Python client, taken from the repository's history, against today's server."""

import asyncio
import json
import subprocess
import sys

import pytest

from tests.support.processes import ROOT, ServerProcess, clean_environment
from tests.support.service import Service

RELEASE = "5a51bdb"
RACE = """
import asyncio, json, sys
import attrmatch_client, attrmatch_shared
from attrmatch_client import Client

async def race(client):
    await client.until(lambda state: state.racing)
    await client.resume()
    while client.state.racing:
        cards = client.state.sets()[0]
        await client.pick(cards[:2])
        await client.claim(cards)
    await client.until(lambda state: state.over)

async def main(url):
    async with Client(url) as host, Client(url) as guest, Client(url) as watcher:
        code = await host.create("Ada")
        await guest.join(code, "Bo")
        await watcher.watch(code)
        await host.configure(mode="puzzle")
        await host.start()
        await asyncio.gather(race(host), race(guest), watcher.until(lambda state: state.over))
        replay = host.state.race.replay
        print(json.dumps({
            "files": [attrmatch_client.__file__, attrmatch_shared.__file__],
            "watched": [run.sets for run in watcher.state.runs.values()],
            "reviewed": [run.sets for run in (await guest.replay(replay)).runs],
            "challenger": (await host.make_challenge(replay)).by,
            "races": (await guest.stats()).races,
        }))

asyncio.run(main(sys.argv[1]))
"""
GUEST = """
import asyncio, sys
from attrmatch_client import Client

async def main(url, code):
    async with Client(url) as guest, Client(url) as watcher:
        await watcher.watch(code)
        await guest.join(code, "Old")
        await guest.until(lambda state: state.racing)
        await guest.claim(guest.state.sets()[0])
        await watcher.until(lambda state: state.over)
        await guest.resume()
        replay = await guest.replay(watcher.state.race.replay)
        history, stats = await guest.history(), await guest.stats()
        sets = watcher.state.runs[guest.state.seat].sets
        print(sets, len(replay.runs), history.total, stats.races)

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def release(tmp_path):
    (release := tmp_path / "release").mkdir()
    archive = ["git", "archive", RELEASE, "client/attrmatch_client", "shared"]
    files = subprocess.check_output(archive, cwd=ROOT)
    subprocess.run(["tar", "-x"], input=files, cwd=release, check=True)
    return release


def environment(release):
    return clean_environment() | {
        "PYTHONPATH": f"{release}/client:{release}/shared",
        "no_proxy": "127.0.0.1",
    }


def test_the_released_client_races_watches_and_reviews(tmp_path, release):
    with ServerProcess(tmp_path) as server:
        command = [sys.executable, "-c", RACE, server.url]
        report = json.loads(subprocess.check_output(command, env=environment(release), timeout=60))
    assert [file.startswith(str(release)) for file in report.pop("files")] == [True, True]
    assert report == {"watched": [6, 6], "reviewed": [6, 6], "challenger": "Ada", "races": 1}


async def test_the_released_client_races_in_a_room_with_all_that_is_new(tmp_path, release):
    async with Service(tmp_path / "data") as service:
        (host,) = await service.room(
            1, seconds=60, evened=True, delay=10, rounds=3, teams=2, names="locked"
        )
        await host.add_bot("matched")
        command = (sys.executable, "-c", GUEST, service.urls[0], host.state.room.code)
        run = {"env": environment(release), "timeout": 60, "text": True}
        output = asyncio.create_task(asyncio.to_thread(subprocess.check_output, command, **run))
        await host.until(lambda s: 3 in s.seats)
        await service.start_race(host)
        await host.until(lambda s: s.runs[3].sets)
        service.skip(61_000)
        await host.until(lambda s: s.over)
        service.skip(10_000)
        assert (await output).split() == ["1", "3", "1", "1"]
