"""Find the sentences with which the server refuses things, so that the browser can translate them.

Any sentence in the code that rooms and sessions run counts, so that a new one cannot be forgotten.
What is said only to an operator or a programmer, in a log or another exception, is left out.
"""

import ast
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ("shared/**/*.py", *(f"server/*/{each}/*.py" for each in ("records", "rooms", "session")))
SOURCES += ("server/*/transport/websocket.py",)
NO_REFUSALS = ("formats.py", "backup.py")
NOT_FOR_PLAYERS = re.compile(r"(_?log|logger)\.\w+|(?!BadCodeError)\w*Error|.*\.close")
SENTENCE = re.compile(r"[A-Z{].* .*\.")


def sentences(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each with `{0}`, `{1}` and so on for its values, and a note of what those are."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Assert():
            pass
        case ast.Call(function) if NOT_FOR_PLAYERS.fullmatch(ast.unparse(function)):
            pass
        case ast.Constant(str(text)):
            yield text, ""
        case ast.JoinedStr(parts):
            numbers = count()
            texts = (
                str(part.value) if isinstance(part, ast.Constant) else f"{{{next(numbers)}}}"
                for part in parts
            )
            values = (part.value for part in parts if isinstance(part, ast.FormattedValue))
            notes = (f"{{{n}}} is {ast.unparse(value)}" for n, value in enumerate(values))
            yield "".join(texts), "; ".join(notes)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from sentences(child)


def refusals() -> dict[str, str]:
    return {
        text: note
        for pattern in SOURCES
        for path in sorted(ROOT.glob(pattern))
        if path.name not in NO_REFUSALS
        for text, note in sentences(ast.parse(path.read_text(encoding="utf-8")))
        if SENTENCE.fullmatch(text)
    }
