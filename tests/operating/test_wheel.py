"""The wheel, built from just the files that the Dockerfile copies, and installed elsewhere."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.processes import ROOT, ServerProcess
from tests.support.shipped import serves_the_page_and_a_race

BUILT = shutil.ignore_patterns("node_modules", "static", "__pycache__", "*.gen.ts")

pytestmark = pytest.mark.timeout(600)


def python(*words):
    ended = subprocess.run([sys.executable, "-m", *words], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr


@pytest.fixture
def source(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for line in re.findall(r"^COPY (?!--)(.+) \S+$", (ROOT / "Dockerfile").read_text(), re.M):
        for name in line.split():
            if (ROOT / name).is_dir():
                shutil.copytree(ROOT / name, source / name, ignore=BUILT)
            else:
                shutil.copy(ROOT / name, source)
    return source


@pytest.fixture
def installed(source, tmp_path):
    home = tmp_path / "home"
    python("build", "--wheel", "--no-isolation", "--outdir", tmp_path, source)
    shutil.rmtree(source)
    (wheel,) = tmp_path.glob("*.whl")
    python("venv", "--without-pip", home)
    quickly = ("--no-compile", "--disable-pip-version-check", "-c", ROOT / "constraints.txt")
    python("pip", "--python", home / "bin/python", "install", *quickly, wheel)
    return wheel, home / "bin/attribute-match"


@pytest.mark.parametrize(
    "command",
    [["scripts/run"], [sys.executable, "-m", "build", "--wheel", "--no-isolation"]],
    ids=["run", "wheel"],
)
def test_an_old_node_is_named_as_the_cause(source, tmp_path, command):
    (node := tmp_path / "node").write_text("#!/bin/sh\necho v12.22.9\n")
    node.chmod(0o755)
    variables = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    ended = subprocess.run(command, cwd=source, env=variables, capture_output=True, text=True)
    said = ended.stdout + ended.stderr
    assert ended.returncode == 1
    assert re.search(r"needs Node.js 18 or newer.* This is v12.22.9\.", said)
    assert "Traceback" not in said


async def test_the_wheel_holds_the_client_and_runs_a_race(installed, tmp_path):
    wheel, program = installed
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"attrmatch_client", "attrmatch_server", "attrmatch_shared"}
    assert all(f"{package}/py.typed" in names for package in packages)

    with ServerProcess(tmp_path, program=[program], variables={"PYTHONPATH": ""}) as server:
        await serves_the_page_and_a_race(server.url)
        assert server.stop() == 0
