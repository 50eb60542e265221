"""The generated reference is current, and names all that a program may rely on."""

import re
import runpy
from typing import get_args

import attrmatch_client
from attrmatch_client import Client, RoomState
from attrmatch_shared.protocol.events import ServerMessage
from attrmatch_shared.protocol.requests import ClientMessage
from tests.support.processes import ROOT

PAGE = (ROOT / "docs/programmers/reference.md").read_text()


def test_it_is_what_the_script_writes():
    script = runpy.run_path(ROOT / "scripts/reference.py")
    is_current = script["reference"]() == PAGE
    assert is_current, "Run python scripts/reference.py"


def test_every_message_has_a_heading_and_no_two_headings_share_an_anchor():
    headings = [each.lower() for each in re.findall(r"^#+ `?([^`\n]+)", PAGE, re.MULTILINE)]
    messages = (*get_args(ClientMessage), *get_args(ServerMessage))
    assert {cls.__struct_config__.tag for cls in messages} <= set(headings)
    assert [each for each in headings if headings.count(each) > 1] == []


def test_it_names_the_whole_python_api():
    chapter = PAGE.partition("\n## Python API")[2].partition("\n## ")[0]
    names = {*attrmatch_client.__all__, *dir(Client("http://127.0.0.1")), *dir(RoomState())}
    public = {name for name in names if not name.startswith("_")}
    assert public - set(re.findall(r"`(\w+)[`(]", chapter)) == set()
