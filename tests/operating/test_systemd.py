"""The units in deploy/: what systemd makes of them, and their commands run as plain processes."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from attrmatch_server.cli import serve
from tests.support.processes import ROOT, clean_environment
from tests.support.service import Service


def installed(folder):
    """The units, with this checkout's program in place of the one in /opt."""
    units = {}
    for unit in (ROOT / "deploy").glob("attribute-match*"):
        text = unit.read_text().replace("/opt/attribute-match", sys.prefix)
        (folder / unit.name).write_text(text)
        units[unit.name] = text
    return units


def command_of(unit, state):
    line = re.search("^ExecStart=(.*)", unit, re.M)[1]
    return shlex.split(line.replace("%S", str(state)).replace("%%", "%").replace("$$", "$"))


def test_systemd_finds_no_fault(tmp_path):
    units = installed(tmp_path)
    command = ["systemd-analyze", "verify", *(f"./{name}" for name in units)]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    # A misspelt setting is only a warning.
    assert (len(units), result.returncode, "attribute-match" in result.stderr) == (3, 0, False)


@pytest.mark.parametrize(
    ("file", "trusted"),
    [({}, ["127.0.0.1/32"]), ({"ATTRIBUTE_MATCH_TRUSTED_PROXY": "10.0.0.0/8"}, ["10.0.0.0/8"])],
)
def test_the_operators_file_wins_over_the_units_defaults(tmp_path, monkeypatch, file, trusted):
    unit = installed(tmp_path)["attribute-match.service"]
    defaults = dict(re.findall("^Environment=(.*?)=(.*)", unit, re.M))
    for name, value in (defaults | file).items():  # As systemd ranks `EnvironmentFile`.
        monkeypatch.setenv(name, value)
    options = serve.make_context("serve", command_of(unit, tmp_path)[2:]).params
    assert list(map(str, options["trusted_proxy"])) == trusted


def test_no_deployed_command_has_a_flag_that_would_override_a_variable():
    servers = (each for each in (ROOT / "deploy").iterdir() if each.name != "windows")
    files = [*servers, ROOT / "Dockerfile", ROOT / "docker-compose.yml"]
    settings = re.sub("#.*", "", "\n".join(file.read_text() for file in files))
    assert not {option.opts[0] for option in serve.params} & {*re.findall(r"--[\w-]+", settings)}


async def test_the_backup_unit_exports_a_running_server(tmp_path):
    unit = installed(tmp_path)["attribute-match-backup.service"]
    for folder in re.search("^StateDirectory=(.*)", unit, re.M)[1].split():
        (tmp_path / folder).mkdir()
    name, value = re.search("^Environment=(.*)", unit, re.M)[1].split("=")
    data = Path(value.replace("%S", str(tmp_path)))
    async with Service(data) as service:
        (host,) = await service.room(1)
        environment = clean_environment() | {name: str(data)}
        subprocess.run(command_of(unit, tmp_path), env=environment, check=True)  # noqa: ASYNC221
    (backup,) = (tmp_path / "attribute-match-backup").iterdir()
    assert host.state.room.code in backup.read_text()
