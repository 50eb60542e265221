"""Real programs for the tests to talk to, each on a free loopback port and ended by its id."""

import os
import re
import select
import socket
import subprocess
import sys
import time


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=30):
    """Poll for something in another process, which offers no event to wait on."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def clean_environment():
    return {k: v for k, v in os.environ.items() if not k.startswith("ATTRIBUTE_MATCH_")}


class Process:
    process = None

    def kill(self):
        if self.process is not None:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


class RedisProcess(Process):
    def __init__(self, folder, *options):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._command = [
            *("redis-server", "--bind", "127.0.0.1", "--port", str(self.port)),
            *("--dir", str(folder), "--save", "", *options),
        ]

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_for(self._answers, "redis-server")

    def _answers(self):
        try:
            with socket.create_connection(("127.0.0.1", self.port)) as connection:
                connection.sendall(b"PING\r\n")
                return not connection.recv(100).startswith(b"-LOADING")
        except OSError:
            return False


class ServerProcess(Process):
    """`attribute-match serve`. It keeps its port across restarts, and logs to `self.log`."""

    def __init__(self, folder, *options, program=(sys.executable, "-m", "attrmatch_server")):
        self.port = 0
        self.log = folder / f"server-{id(self)}.log"
        self._command = [*program, "serve", "--data", str(folder / "data"), *map(str, options)]

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                env=clean_environment(),
            )
        assert select.select([self.process.stdout], [], [], 60)[0], "the server did not start"
        address = re.search(r":(\d+)$", self.process.stdout.readline().strip())
        assert address, self.log.read_text()
        self.port = int(address[1])

    def stop(self):
        """Stop it as an operator would. Returns its exit code."""
        self.process.terminate()
        self.process.communicate(timeout=30)
        code, self.process = self.process.returncode, None
        return code
