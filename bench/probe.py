"""`python -m bench.probe PORT` pings a server without pause, to see how long its loop is held.

It is a process of its own, so that the generator's work is not counted. It prints a line once it
is pinging. When its input ends, it prints each ping's start and end as a JSON list.
"""

import asyncio
import json
import sys
import time
from typing import Final

from attrmatch_shared.protocol import requests

from .crowd import generate
from .our_clients import framed, greet, kind_of
from .wire import Socket

_PAUSE: Final = 0.001
_PING: Final = framed(requests.Ping(0))


class _Probe(Socket):
    def __init__(self) -> None:
        super().__init__()
        self.pings: list[tuple[float, float]] = []
        self._sent_at = 0.0

    def message_received(self, message: bytes) -> None:
        match kind_of(message):
            case b"welcome":
                self._ping()
                print("pinging", flush=True)
            case b"pong":
                self.pings.append((self._sent_at, time.time()))
                asyncio.get_running_loop().call_later(_PAUSE, self._ping)
            case b"error":
                self.transport.abort()

    def _ping(self) -> None:
        self._sent_at = time.time()
        self.write(_PING)


async def _main(port: int) -> None:
    probe = _Probe()
    await greet(probe, port)
    await asyncio.to_thread(sys.stdin.read)
    if probe.lost:
        sys.exit("The server refused a ping or hung up, so stalls may have gone unseen.")
    print(json.dumps(probe.pings))


if __name__ == "__main__":
    generate(_main(int(sys.argv[1])))
