"""The README's one line for macOS and Linux, on a machine that has nothing but uv."""

import re
import signal

from tests.support.processes import ROOT
from tests.support.shipped import from_conda_forge, serves_the_page_and_a_race


async def test_the_readmes_line_starts_the_game(dist, desktop):
    (line,) = re.findall(r"^uvx .*", (ROOT / "README.md").read_text(), re.M)
    from_conda_forge(tools := desktop.folder / "tools", "uv")
    desktop.variables |= {
        "PATH": f"{tools}/bin:/usr/bin:/bin",
        "UV_CACHE_DIR": str(desktop.folder / "cache"),
    }
    window = desktop.open("sh", "-c", f"exec {line}", cwd=dist)
    assert desktop.browsed(1) == [window.url()]
    await serves_the_page_and_a_race(window.url())
    assert window.close(signal.SIGINT) == 0
