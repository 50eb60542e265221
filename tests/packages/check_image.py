"""The Dockerfile as it stands, built and run by buildah on a stand-in for its base image.

The stand-in is Debian's smallest system, with conda-forge's build of the same Python. No registry
is asked. With chroot isolation the container shares this machine's network.
"""

import json
import re
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from attrmatch_client import Client
from tests.support.processes import ROOT, free_port
from tests.support.shipped import from_conda_forge, serves_the_page_and_a_race

(BASE,) = set(re.findall(r"^FROM (\S+)", (ROOT / "Dockerfile").read_text(), re.M))
PYTHON = re.search(r"3\.\d+", BASE)[0]
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
TRUSTED = "/etc/stand-in.crt"


class Buildah:
    def __init__(self, folder):
        places = ("--root", folder / "storage", "--runroot", folder / "run")
        self.command = ("buildah", *places, "--storage-driver", "vfs")

    def __call__(self, *words):
        return subprocess.check_output([*self.command, *words], text=True).strip()


@pytest.fixture
def buildah(desktop):
    buildah = Buildah(desktop.folder)
    base = buildah("from", "scratch")
    root = Path(buildah("mount", base))
    subprocess.run(["mmdebstrap", "--quiet", "--variant=minbase", "trixie", root], check=True)
    # Made for the path that it has in the image, since conda writes that into its files.
    prefix = desktop.folder / "python"
    from_conda_forge(prefix, "--relocate-prefix", "/usr/local", f"python={PYTHON}", "pip")
    shutil.copytree(prefix, root / "usr/local", symlinks=True, dirs_exist_ok=True)
    # It trusts what this machine does, which may reach the registries through a proxy.
    shutil.copy(CERTIFICATES, root / TRUSTED.lstrip("/"))
    variables = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"]
    variables += (f"{name}={TRUSTED}" for name in ("PIP_CERT", "NODE_EXTRA_CA_CERTS"))
    buildah("config", *(f"--env={each}" for each in variables), base)
    buildah("commit", "--quiet", "--rm", base, BASE)
    return buildah


async def test_the_image_serves_as_its_own_user_and_keeps_games_in_its_volume(buildah, desktop):
    buildah("build", "--isolation=chroot", "--pull-never", "--format=docker", "-t", "game", ROOT)
    config = json.loads(buildah("inspect", "--type=image", "game"))["Docker"]["config"]
    container, port = buildah("from", "--pull-never", "game"), free_port()
    url, volume = f"http://127.0.0.1:{port}", desktop.folder / "volume"
    # Docker gives a new volume the owner and the mode of the folder that it covers.
    covered = Path(buildah("mount", container), "data")
    shutil.copytree(covered, volume)
    shutil.chown(volume, covered.stat().st_uid)  # noqa: ASYNC240

    def run(*command):
        options = ("--isolation=chroot", f"--env=ATTRIBUTE_MATCH_PORT={port}")
        return desktop.open(
            *buildah.command, "run", *options, f"--volume={volume}:/data", container, "--", *command
        )

    def serve():
        window = run(*config["Cmd"])
        window.says("Games are kept in /data")
        server = psutil.Process(window.process.pid).children(recursive=True)[-1]
        desktop.callback(lambda: server.is_running() and server.kill())
        return window, server

    health_check = config["Healthcheck"]["Test"][1:]
    window, server = serve()
    assert server.uids().real == 10001
    assert run(*health_check).ends() == 0
    replay = await serves_the_page_and_a_race(url)
    run("python", "--version").says(f"Python {PYTHON}")
    run("attribute-match", "check").says("Sound: .*races: 1")
    server.send_signal(signal.SIGTERM)
    assert window.ends() == 0
    assert run(*health_check).ends() == 1

    serve()
    async with Client(url) as client:
        assert [run.sets for run in (await client.replay(replay)).runs] == [6, 6]
