"""What every way of shipping the server must be able to do."""

import asyncio
import re
import subprocess

from attrmatch_client import Client
from tests.support.raw import fetch


def from_conda_forge(prefix, *packages):
    command = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--prefix"]
    subprocess.run([*command, prefix, "--channel", "conda-forge", *packages], check=True)


async def finish(client):
    await client.until(lambda s: s.racing)
    while client.state.racing:
        await client.claim(client.state.sets()[0])
    await client.until(lambda s: s.over)


async def serves_the_page_and_a_race(url):
    """Returns the id of the race's replay."""
    page = (await fetch(url, "/")).body.decode()
    linked = re.findall(r'(?:src|href)="(/assets/[^"]+|/icon.svg)"', page)
    assert any(path.startswith("/assets/main-") for path in linked)
    assert {(await fetch(url, path)).status for path in linked} == {200}

    async with Client(url) as host, Client(url) as guest:
        await guest.join(await host.create())
        await host.configure(mode="puzzle")
        await host.start()
        await asyncio.gather(finish(host), finish(guest))
        assert [run.sets for run in guest.state.runs.values()] == [6, 6]
        return guest.state.race.replay
