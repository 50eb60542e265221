"""The checks of scripts/test-packages. Their names keep them out of scripts/test."""

import shutil
import subprocess

import pytest

from tests.support.desktop import Desktop
from tests.support.processes import ROOT


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([ROOT / "scripts/package", folder], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def desktop(tmp_path):
    with Desktop(tmp_path) as desktop:
        yield desktop
    shutil.rmtree(tmp_path)
