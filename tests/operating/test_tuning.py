"""The server tunes its own memory. That changes the process, so such a test starts its own."""

import subprocess
import sys
import textwrap

import pytest

from attrmatch_server import huge_pages

PROGRAM = """
import asyncio, gc, sys, types, weakref
from attrmatch_server.tuning import tune_process
from tests.support.service import eventually

class Knot:
    def __init__(self):
        self.itself = self

async def main():
    tune_process(types.SimpleNamespace(visits=()))
{}
asyncio.run(main())
"""


def run(steps, root):
    program = PROGRAM.format(textwrap.indent(textwrap.dedent(steps), "    "))
    done = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_burst_of_new_cycles_is_freed(pytestconfig):
    steps = """
        knots = [weakref.ref(Knot()) for _ in range(1000)]
        await eventually(lambda: not any(knot() for knot in knots))
    """
    run(steps, pytestconfig.rootpath)


def test_a_cycle_that_was_set_aside_is_freed_once_the_heap_is_bloated(pytestconfig):
    steps = """
        knot = weakref.ref(Knot())
        await eventually(lambda: not any(type(each) is Knot for each in gc.get_objects()))
        assert knot() is not None
        ballast = [object() for _ in range(2 * sys.getallocatedblocks())]
        await eventually(lambda: knot() is None)
    """
    run(steps, pytestconfig.rootpath)


def test_a_crowded_server_asks_for_huge_pages_and_its_heap_is_unharmed(pytestconfig):
    steps = """
        from attrmatch_server import huge_pages
        heap, asked, request = [str(n) for n in range(200_000)], [], huge_pages.request
        huge_pages.are_given_on_request = lambda: True
        huge_pages.request = lambda: asked.append(request())
        tune_process(types.SimpleNamespace(visits=range(1000)))
        await eventually(lambda: asked)
        assert heap == [str(n) for n in range(200_000)]
    """
    run(steps, pytestconfig.rootpath)


@pytest.mark.parametrize(
    "policy", ["[always] madvise never", "always [madvise] never", "always madvise [never]", None]
)
def test_huge_pages_are_asked_for_only_where_the_system_wants_that(tmp_path, monkeypatch, policy):
    monkeypatch.setattr(huge_pages, "_POLICY", tmp_path / "enabled")
    if policy:
        (tmp_path / "enabled").write_text(policy)
    assert huge_pages.are_given_on_request() == (policy == "always [madvise] never")


def test_only_the_heap_is_put_in_huge_pages():
    maps = """\
        1000-2000 rw-p 00000000 00:00 0      [heap]
        2000-3000 rw-p 00000000 00:00 0
        3000-4000 ---p 00000000 00:00 0
        4000-5000 rw-s 00000000 fe:00 12     /data/a game.sqlite3-shm
        5000-6000 rw-p 00004000 fe:00 13     /lib/libc.so.6
        6000-7000 rw-p 00000000 00:00 0      [stack]"""
    assert list(huge_pages.heap_spans(maps)) == [(0x1000, 0x2000), (0x2000, 0x3000)]
