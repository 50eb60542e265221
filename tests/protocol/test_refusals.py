"""The catalog of refusals agrees with the code that raises them."""

import ast
from pathlib import Path
from string import Formatter
from typing import get_args

from attrmatch_shared.engine.formats import FORMATS
from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.protocol.codec import decode_event, encode
from attrmatch_shared.protocol.events import Error
from attrmatch_shared.refusals import TITLES, ErrorCode, Refusal

ROOT = Path(__file__).parents[2]
NODES = [
    node
    for folder in ("shared", "server")
    for path in (ROOT / folder).rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]


def member(node):
    match node:
        case ast.Attribute(ast.Name("Refusal"), name):
            return Refusal[name]


def test_every_refusal_is_used():
    assert set(Refusal) - set(map(member, NODES)) == set()


def test_every_error_code_has_a_refusal_and_the_reverse():
    assert {refusal.code for refusal in Refusal} == set(get_args(ErrorCode))


def test_every_call_gives_exactly_the_values_in_its_sentence():
    for call in NODES:
        if isinstance(call, ast.Call) and (refusal := member(call.func)):
            named = {name for _, name, _, _ in Formatter().parse(refusal.english) if name}
            assert {keyword.arg for keyword in call.keywords} == named, refusal


def test_modes_and_formats_have_the_titles_that_the_lobby_shows():
    assert TITLES["mode"] == {name: each.title for name, each in MODES.items()}
    assert TITLES["format"] == {name: each.title for name, each in FORMATS.items()}


def test_values_travel_as_ids_and_lists_beside_the_english():
    for refusal, reason, values in [
        (
            Refusal.FORMAT_LACKS_MODE,
            "One table cannot be played in Puzzle.",
            {"format": "one", "mode": "puzzle"},
        ),
        (Refusal.BAD_TEAMS, "The number of teams must be one of 0, 2.", {"allowed": (0, 2)}),
    ]:
        error = decode_event(encode(Error.of(7, refusal(**values))))
        assert error == Error(7, "bad_settings", reason, refusal.name.lower(), values)
