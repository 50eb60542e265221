"""The released Python client, taken from the repository's history, against today's server."""

import json
import subprocess
import sys

from tests.support.processes import ROOT, ServerProcess, clean_environment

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


def test_the_released_client_races_watches_and_reviews(tmp_path):
    (release := tmp_path / "release").mkdir()
    archive = ["git", "archive", RELEASE, "client/attrmatch_client", "shared"]
    files = subprocess.check_output(archive, cwd=ROOT)
    subprocess.run(["tar", "-x"], input=files, cwd=release, check=True)
    variables = clean_environment() | {
        "PYTHONPATH": f"{release}/client:{release}/shared",
        "no_proxy": "127.0.0.1",
    }
    with ServerProcess(tmp_path) as server:
        command = [sys.executable, "-c", RACE, server.url]
        report = json.loads(subprocess.check_output(command, env=variables, timeout=60))
    assert [file.startswith(str(release)) for file in report.pop("files")] == [True, True]
    assert report == {"watched": [6, 6], "reviewed": [6, 6], "challenger": "Ada", "races": 1}
