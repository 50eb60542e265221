import re
import subprocess
import sys
from pathlib import Path

import attrmatch_client
from attrmatch_client import Client, RoomState
from tests.support.processes import ServerProcess

PAGE = (Path(__file__).parents[2] / "docs/python-client.md").read_text()


def test_the_example_plays_a_race(tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert len(example.splitlines()) <= 20
    with ServerProcess(tmp_path) as server:
        command = [sys.executable, "-c", example, server.url]
        *claims, last = subprocess.check_output(command, text=True, timeout=60).splitlines()
        assert re.fullmatch(rf"Replay: {server.url}/replay/\w{{20}}", last)
    assert [line.split()[0] for line in claims] == ["set"] * 3


def test_the_page_names_the_whole_public_api():
    names = {*attrmatch_client.__all__, *dir(Client("http://127.0.0.1")), *dir(RoomState())}
    public = {name for name in names if not name.startswith("_")}
    assert public - set(re.findall(r"`(\w+)[`(]", PAGE)) == set()
