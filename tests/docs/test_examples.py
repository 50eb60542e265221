"""The programs in the docs run as they are printed."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path

from tests.support.processes import ServerProcess
from tests.support.service import Service

PAGE = (Path(__file__).parents[2] / "docs/programmers/clients.md").read_text()
RACE, BOT = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_example_plays_a_race(tmp_path):
    assert len(RACE.splitlines()) <= 20
    with ServerProcess(tmp_path) as server:
        command = [sys.executable, "-c", RACE, server.url]
        *claims, last = subprocess.check_output(command, text=True, timeout=60).splitlines()
        assert re.fullmatch(rf"Replay: {server.url}/replay/\w{{20}}", last)
    assert [line.split()[0] for line in claims] == ["set"] * 3


async def test_the_bot_is_labelled_plays_rematches_and_stops_when_removed(tmp_path):
    async with Service(tmp_path) as service:
        (host,) = await service.room(1, mode="starter", goal=1)
        arguments = (service.urls[0], host.state.room.code, "0.01")
        bot = await asyncio.create_subprocess_exec(sys.executable, "-c", BOT, *arguments)
        try:
            await host.until(lambda s: 2 in s.seats)
            assert (host.state.seats[2].program, host.state.seats[2].avatar.animal) == (True, "owl")
            for _ in range(2):
                await service.start_race(host)
                await host.until(lambda s: s.runs[2].status == "finished")
                await host.end_race()
            await host.remove(2)
            assert await bot.wait() == 0
        finally:
            if bot.returncode is None:
                bot.kill()
                await bot.wait()
