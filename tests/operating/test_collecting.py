"""The server times garbage collection itself. That changes the process, so each test starts one."""

import subprocess
import sys
import textwrap

PROGRAM = """
import asyncio, gc, sys, types, weakref
from attrmatch_server.serving import tune_process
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
