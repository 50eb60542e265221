"""The docs name everything that is on the wire, each in its own place."""

import re
from pathlib import Path
from typing import get_args

import pytest
from msgspec import inspect

from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.protocol.events import ServerMessage
from attrmatch_shared.protocol.requests import ClientMessage
from attrmatch_shared.refusals import ErrorCode

PAGE = (Path(__file__).parents[2] / "docs/protocol.md").read_text()
CHAPTERS = {chapter.partition("\n")[0]: f"{chapter}\n#\n" for chapter in PAGE.split("\n## ")}


def parts_of(info):
    yield info
    inner = [field.type for field in getattr(info, "fields", ())]
    inner += [*getattr(info, "types", ()), getattr(info, "item_type", None)]
    for each in filter(None, inner):
        yield from parts_of(each)


def entry(chapter, name):
    """The section that this name heads, or else the table row that it opens."""
    found = re.search(
        rf"^### `{name}`$(?s:.*?)^#|^\| `{name}` \|[^|]*", CHAPTERS[chapter], re.MULTILINE
    )
    assert found, f"{name} is missing from {chapter}"
    return found[0]


@pytest.mark.parametrize(
    ("chapter", "messages"),
    [("Client messages", ClientMessage), ("Server messages", ServerMessage)],
)
def test_every_message_shape_field_and_value_is_named(chapter, messages):
    for part in parts_of(inspect.type_info(messages)):
        if isinstance(part, inspect.LiteralType):
            assert [value for value in part.values if f"`{value}`" not in PAGE] == []
        elif isinstance(part, inspect.StructType) and part.tag:
            listed = re.findall(r"`(\w+)`(\??)", entry(chapter, part.tag))[1:]
            assert listed == [(field.name, "" if field.required else "?") for field in part.fields]
        elif isinstance(part, inspect.StructType):
            text = entry("Shapes", part.cls.__name__)
            assert [field.name for field in part.fields if f"`{field.name}`" not in text] == []


def test_exactly_the_error_and_close_codes_are_listed():
    first_cells = "".join(re.findall(r"^\| `[^|]*", CHAPTERS["Errors"], re.MULTILINE))
    codes = [*get_args(ErrorCode), *(str(code.value) for code in Close)]
    assert sorted(re.findall(r"`(\w+)`", first_cells)) == sorted(codes)
