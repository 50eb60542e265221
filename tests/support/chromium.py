"""Starting the system's Chromium, able to reach this machine and nothing else."""

import os
import shutil

from playwright.async_api import Browser, Playwright

# A host name other than "localhost" gets none of the APIs of a secure context.
PLAIN_HOST = "classroom.test"


async def launch(playwright: Playwright) -> Browser:
    # The shell draws no window round each page, which is most of what a test costs.
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "Chromium was not found. Put it on PATH, or name it in CHROMIUM."
    rules = f"MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    flags = ["--disable-gpu", "--disable-quic", f"--host-resolver-rules={rules}"]
    return await playwright.chromium.launch(executable_path=program, args=flags)
