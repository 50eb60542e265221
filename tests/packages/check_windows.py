"""The Windows zip, under Wine. That is not Windows: it has no firewall and no Explorer."""

import asyncio
import os
import shutil
import socket
import subprocess
import zipfile
from io import BytesIO

import psutil
import pytest

from attrmatch_client import Client
from attrmatch_server import __version__
from tests.support.shipped import finish, serves_the_page_and_a_race

START = "Start Attribute Match.cmd"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wine")
    variables = os.environ | {"WINEPREFIX": str(folder), "WINEDEBUG": "-all"}
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=variables, check=True)
    subprocess.run(["wineserver", "--wait"], env=variables, check=True)
    yield folder
    subprocess.run(["wineserver", "--kill"], env=variables)  # Only this prefix's programs.
    subprocess.run(["wineserver", "--wait"], env=variables)
    shutil.rmtree(folder)


class Laptop:
    def __init__(self, desktop, prefix, archive):
        self.desktop, self._archive = desktop, archive
        (self.home,) = (each for each in prefix.glob("drive_c/users/*") if each.name != "Public")
        self.data = self.home / "AppData/Local/attribute-match"
        self._drive = prefix / "drive_c"
        shutil.rmtree(self.data, ignore_errors=True)
        # Wine links this to the real user's folder.
        documents = self.home / "Documents"
        documents.unlink() if documents.is_symlink() else shutil.rmtree(documents)
        documents.mkdir()
        del desktop.variables["BROWSER"]  # Wine hands an address to xdg-open.
        desktop.variables |= {
            "PATH": f"{desktop.folder}:{os.environ['PATH']}",
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "PYTHONHOME": r"C:\another Python",
        }
        desktop.callback(subprocess.run, ["wineserver", "--kill"], env=desktop.variables)

    def extract(self, name="Zoë's 游戏 (1)", only=None):
        shutil.rmtree(folder := self._drive / name, ignore_errors=True)
        with zipfile.ZipFile(self._archive) as archive:
            archive.extractall(folder, only)
        return folder

    def run(self, file, *words):
        path = "C:\\" + str(file.relative_to(self._drive)).replace("/", "\\")
        return self.desktop.open("wine", "cmd", "/c", "call", path, *words, cwd=self._drive)

    def output_of(self, file, *words):
        window = self.run(file, *words)
        assert window.ends() == 0, window.text
        return window.text

    def kill(self, window):
        """As closing its window does. Wine's programs leave the group that started them."""
        marks = {key: self.desktop.variables[key] for key in ("WINEPREFIX", "PYTHONHOME")}
        ours = [
            each
            for each in psutil.process_iter(["name", "environ"])
            if each.info["name"] == "python.exe"
            and (each.info["environ"] or {}).items() >= marks.items()
        ]
        min(ours, key=psutil.Process.create_time).kill()
        window.ends()


@pytest.fixture
def laptop(desktop, prefix, dist):
    return Laptop(desktop, prefix, *dist.glob("*.zip"))


def test_the_zip_has_one_thing_to_start_and_names_its_licences(laptop, dist):
    folder = laptop.extract()
    assert {each.name for each in folder.glob("*.*")} == {START, "Read me.txt"}
    licensed = {each.name.rpartition("-")[0] for each in folder.glob("Program/Licences/*")}
    assert licensed >= {"python", "openssl", "vc14_runtime", "apsw", "attribute_match", "browser"}
    assert not list(folder.glob("Program/packages/uvloop*"))
    assert next(dist.glob("*.zip")).stat().st_size < 20 * 2**20
    assert __version__ in laptop.output_of(folder / "Program/attribute-match.cmd", "--version")


def test_from_inside_the_zip_it_says_to_extract(laptop):
    window = laptop.run(laptop.extract(only=[START]) / START)
    window.says('choose "Extract All"')


async def test_a_race_outlasts_a_kill_and_is_backed_up_and_moved(laptop):
    folder = laptop.extract()
    window = laptop.run(folder / START)
    url = window.url()
    assert r"AppData\Local\attribute-match" in window.text
    second = laptop.run(folder / START)
    assert (second.url(), second.ends()) == (url, 0)
    assert laptop.desktop.browsed(2) == [url, url]

    async with Client(url, reconnect_for=90) as host, Client(url, reconnect_for=90) as guest:
        await guest.join(await host.create("王小明"))
        await host.configure(mode="puzzle")
        await host.start()
        await host.until(lambda s: s.racing)
        await host.claim(host.state.sets()[0])
        laptop.kill(window)
        window = laptop.run(folder / START)
        assert window.url() == url
        await asyncio.gather(finish(host), finish(guest))
        assert [run.sets for run in guest.state.runs.values()] == [6, 6]
        replay = host.state.race.replay
        workbook = await host.report_xlsx(host.state.match.id)
        assert zipfile.is_zipfile(BytesIO(workbook))
        await host.create_class("Year 4", ["Ann"], time_zone="Europe/Paris")

        command = folder / "Program/attribute-match.cmd"
        assert "王小明" in laptop.output_of(command, "rooms", "list", "--players")
        assert '"type":"race"' in laptop.output_of(command, "export")
        laptop.run(folder / "Backup/Back up the games.cmd").says("The backup is")
    laptop.kill(window)
    assert "Traceback" not in window.text

    shutil.rmtree(laptop.data)
    (backup,) = laptop.home.glob("Documents/Attribute Match *.jsonl")
    dragged = rf"C:\users\{laptop.home.name}\Documents\{backup.name}"
    laptop.run(folder / "Backup/Restore a backup.cmd", dragged).says("Imported .*races: 1")
    async with Client(laptop.run(folder / START).url()) as client:
        assert [run.sets for run in (await client.replay(replay)).runs] == [6, 6]


async def test_a_newer_zip_takes_over_the_games_of_an_older_one(laptop):
    old, new = laptop.extract("old"), laptop.extract()
    marked = old / "Program/packages/attrmatch_server/__init__.py"
    marked.write_text(marked.read_text().replace(__version__, "0.9.0"))
    first = laptop.run(old / START)
    replay = await serves_the_page_and_a_race(url := first.url())
    second = laptop.run(new / START)
    second.says("Close that window")
    laptop.kill(first)
    assert second.url() == url
    async with Client(url) as client:
        assert [run.sets for run in (await client.replay(replay)).runs] == [6, 6]


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_two_starts_at_once_pass_over_a_busy_port(laptop, host):
    folder = laptop.extract()
    with socket.create_server((host, 0)) as taken:
        busy = taken.getsockname()[1]
        laptop.desktop.variables["ATTRIBUTE_MATCH_PORT"] = str(busy)
        both = [laptop.run(folder / START) for _ in range(2)]
        (url,) = {window.url() for window in both}
    assert not url.endswith(f":{busy}")
    assert sorted("already running" in window.text for window in both) == [False, True]
