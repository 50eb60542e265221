"""`attribute-match start` and `backup`, as someone who only double-clicks meets them."""

import re
import signal
import socket
import subprocess
import sys

import pytest

from attrmatch_client import Client
from attrmatch_server import __version__
from attrmatch_server.cli.instance import Instance
from tests.support.desktop import Desktop
from tests.support.processes import PROGRAM, ROOT, clean_environment, free_port
from tests.support.service import Service


@pytest.fixture
def desktop(tmp_path):
    with Desktop(tmp_path) as desktop:
        yield desktop


def release(version):
    renumber = f"import attrmatch_server; attrmatch_server.__version__ = {version!r}"
    return sys.executable, "-c", f"{renumber}; import attrmatch_server.__main__"


def port_of(url):
    return int(url.rpartition(":")[2])


async def test_two_starts_at_once_make_one_server_and_closing_it_loses_nothing(desktop):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    both = [desktop.open(*PROGRAM, "start", "--port", port) for _ in range(2)]
    assert [window.url() for window in both] == desktop.browsed(2) == [url, url]
    first, second = sorted(both, key=lambda window: "already running" in window.text)
    assert (second.ends(), first.process.poll()) == (0, None)
    assert f"The games are kept in {desktop.folder}/data/attribute-match\n" in first.text
    assert "--" not in first.text

    async with Client(url) as client:
        await client.solo("puzzle")
        await client.claim(client.state.sets()[0])
        first.close()
        again = desktop.open(*PROGRAM, "start")
        assert again.url() == url
        await client.claim(client.state.sets()[0])
        assert [run.sets for run in client.state.runs.values()] == [2]
    assert again.close(signal.SIGINT) == 0
    assert "usual address" not in again.text


def test_a_busy_port_is_passed_over_and_explained(desktop):
    first = desktop.open(*PROGRAM, "start", "--port", free_port())
    (usual,) = desktop.browsed(1)
    first.close()
    with socket.create_server(("127.0.0.1", port_of(usual))):
        window = desktop.open(*PROGRAM, "start")
        assert desktop.browsed(2)[1] == window.url() != usual
    assert "Another program has the game's usual address" in window.text


def port_taken(folder, wanted=None):
    with Instance(folder) as instance:
        assert instance.claim()
        with instance.bind(wanted) as listener:
            instance.announce(port := listener.getsockname()[1])
    return port


def test_the_port_that_was_used_most_is_taken_whenever_it_is_free(tmp_path):
    first, second = free_port(), free_port()
    assert [port_taken(tmp_path, port) for port in (first, second, None)] == [first, second, first]
    with socket.create_server(("127.0.0.1", first)):
        assert [port_taken(tmp_path) for _ in range(2)] == [second, second]
    assert port_taken(tmp_path) == second


@pytest.mark.parametrize("text", ["", "[]", '{"starts": {"99999": 1}}'])
def test_a_damaged_record_is_no_obstacle(tmp_path, text):
    (tmp_path / "start.json").write_text(text)
    port = port_taken(tmp_path)
    assert f'"port":{port}' in (tmp_path / "start.json").read_text()


def test_a_newer_release_takes_over_once_the_older_is_closed(desktop):
    old = desktop.open(*release("0.9.0"), "start", "--port", free_port())
    url = old.url()
    new = desktop.open(*PROGRAM, "start")
    new.says(r"An older Attribute Match \(0\.9\.0\) is running")
    assert old.process.poll() is None
    old.close(signal.SIGHUP)
    assert new.url() == url
    assert desktop.open(*release("0.9.0"), "start").says("already running, at (.*)")[1] == url


async def test_a_folder_that_cannot_be_written_gets_one_line(tmp_path, command):
    (tmp_path / "file").touch()
    said = (await command("start", "--data", tmp_path / "file/data", status=1)).output
    assert said.startswith(f"Error: Cannot keep data in {tmp_path}/file/data: Not a directory.")


async def test_a_backup_goes_to_the_documents_and_restores(tmp_path, command, monkeypatch):
    monkeypatch.setenv("XDG_DOCUMENTS_DIR", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    data = tmp_path / "data"
    assert "no games to back up" in (await command("backup", "--data", data, status=1)).output
    async with Service(data) as service:
        await service.room()
        said = (await command("backup", on=service)).output
    (file,) = tmp_path.glob("Attribute Match 2*.jsonl")
    assert said.startswith(f"The backup is {file}\n")
    restored = (await command("import", file, "--data", tmp_path / "other")).output
    assert restored.startswith("Imported rooms: 1")


async def test_a_name_in_any_script_can_be_piped(tmp_path):
    async with Service(tmp_path) as service:
        await (await service.client()).create("王小明")
    command = [*PROGRAM, "rooms", "list", "--players", "--data", tmp_path]
    variables = clean_environment() | {"PYTHONIOENCODING": "cp1252"}  # As on Windows.
    assert "王小明" in subprocess.check_output(command, env=variables).decode()  # noqa: ASYNC221


async def test_the_command_the_changelog_and_the_docs_agree_on_the_version(command):
    assert (await command("--version")).output.split()[-1] == __version__
    assert re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.M)[0] == __version__
    docs = "".join(page.read_text() for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")))
    assert set(re.findall(r"(?i)attribute[_-]match-(\d[\d.]+)-", docs)) == {__version__}
