"""A program as its user meets it: the words in its window, and the browser that it opens."""

import os
import re
import signal
import subprocess
from contextlib import ExitStack, suppress

from tests.support.processes import clean_environment, wait_for


class Window:
    def __init__(self, command, **options):
        self._printed = b""
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **options,
        )
        os.set_blocking(self.process.stdout.fileno(), False)

    @property
    def text(self):
        self._printed += self.process.stdout.read() or b""
        return self._printed.decode(errors="replace")

    def says(self, pattern):
        def look():
            has_ended = self.process.poll() is not None
            found = re.search(pattern, self.text)
            assert found or not has_ended, self.text
            return found

        return wait_for(look, pattern, 90)

    def url(self):
        """The address that it serves, or that it found running."""
        self.says("To stop|already running")
        return self.says(r"http://127\.0\.0\.1:\d+")[0]

    def ends(self):
        # Reading keeps it from blocking on a full pipe.
        wait_for(lambda: self.text is not None and self.process.poll() is not None, "its end", 90)
        return self.process.returncode

    def close(self, how=signal.SIGKILL):
        if self.process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, how)
        return self.ends()


class Desktop(ExitStack):
    """A user's home and browser. Its windows are closed at the end of the block."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self._opened = folder / "opened"
        self._opened.touch()
        (browser := folder / "xdg-open").write_text(f'#!/bin/sh\necho "$1" >>"{self._opened}"\n')
        browser.chmod(0o755)
        self.variables = clean_environment() | {
            "BROWSER": str(browser),
            "XDG_DATA_HOME": str(folder / "data"),
        }

    def open(self, *command, **options):
        window = Window(list(map(str, command)), env=self.variables, **options)
        self.callback(window.process.stdout.close)
        self.callback(window.close)
        return window

    def browsed(self, count):
        """The addresses that the browser was sent to, once there are this many."""
        wait_for(lambda: len(self._opened.read_text().split()) >= count, "the browser")
        return [url.rstrip("/") for url in self._opened.read_text().split()]
