"""Write docs/programmers/reference.md from the code's types, docstrings and help texts."""

import ast
import dataclasses
import inspect as source
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from textwrap import dedent
from types import FunctionType, ModuleType
from typing import Any, get_args

import click
from msgspec import NODEFAULT, inspect

import attrmatch_client
from attrmatch_client import Client, RoomState
from attrmatch_server.cli import main
from attrmatch_server.metrics import Metrics
from attrmatch_shared import refusals
from attrmatch_shared.engine import types
from attrmatch_shared.protocol import base, routes
from attrmatch_shared.protocol.errors import Close
from attrmatch_shared.protocol.events import ServerMessage
from attrmatch_shared.protocol.requests import ClientMessage

PAGE = Path(__file__).resolve().parent.parent / "docs/programmers/reference.md"
OPENING = """# Reference

`scripts/reference.py` writes this page from the code, so change the docstrings and not the page.
[Writing a client](clients.md) explains how the parts fit together.

[Messages](#messages), [Shapes](#shapes), [Outcomes](#outcomes), [Errors](#errors),
[Close codes](#close-codes), [Python API](#python-api), [Addresses](#addresses),
[Commands](#commands), [Metrics](#metrics)"""
CHAPTERS = {
    "requests": "Requests about rooms and races",
    "events": "Events and answers about rooms and races",
    "solo": "Uploaded rounds",
    "reports": "Match reports",
    "kept": "Kept rooms",
    "classes": "Classes",
    "homework": "Homework and learning",
    "progress": "Class progress",
    "devices": "Linking devices",
}
SCALARS = {
    inspect.StrType: "text",
    inspect.BytesType: "binary",
    inspect.BoolType: "boolean",
    inspect.NoneType: "nil",
    inspect.DictType: "map",
    inspect.IntType: "integer",
}
MESSAGES = (*get_args(ClientMessage), *get_args(ServerMessage))
PRACTICALLY_UNLIMITED = 2**32

Shapes = dict[str, inspect.StructType]


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def table(headings: str, rows: Iterable[Iterable[object]]) -> str:
    head = headings.split(", ")
    lines = [head, ["---"] * len(head), *rows]
    cells = ([one_line(str(cell)).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def link(name: str) -> str:
    return f"[`{name}`](#{name.lower()})"


def syntax(thing: Any) -> Any:
    return ast.parse(dedent(source.getsource(thing))).body[0]


@cache
def member_docs(cls: type) -> dict[str, str]:
    """The strings that follow a class's fields, which Python does not keep."""
    docs = {}
    for ancestor in reversed(cls.__mro__):
        if ancestor.__module__.startswith("attrmatch"):
            for pair in pairwise(syntax(ancestor).body):
                match pair:
                    case (
                        ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                        ast.Expr(ast.Constant(str(text))),
                    ):
                        docs[name] = text
    return docs


def value_docs(module: ModuleType) -> dict[str, str]:
    """The comments that end lines which begin with a quoted value."""
    return dict(re.findall(r'^ +"(\w+)"[,:].*  # (.*)$', source.getsource(module), re.MULTILINE))


def type_text(kind: inspect.Type, shapes: Shapes) -> str:
    """A type in words. Adds the shapes that it mentions to `shapes`."""
    match kind:
        case inspect.StructType():
            if (name := kind.cls.__name__) not in shapes:
                shapes[name] = kind
                for field in kind.fields:
                    type_text(field.type, shapes)
            return link(name)
        case inspect.UnionType():
            return " or ".join(type_text(member, shapes) for member in kind.types)
        case inspect.LiteralType() if set(kind.values) == set(get_args(refusals.ErrorCode)):
            return "an [error code](#errors)"
        case inspect.LiteralType() if set(kind.values) == set(outcomes()):
            return "an [outcome](#outcomes)"
        case inspect.LiteralType():
            return ", ".join(f"`{value}`" for value in kind.values)
        case inspect.VarTupleType(min_length=least, max_length=most):
            size = "" if most is None else f"{most} " if least == most else f"up to {most} "
            return f"list of {size}({type_text(kind.item_type, shapes)})"
        case inspect.IntType(ge=least, le=int(most)) if most < PRACTICALLY_UNLIMITED:
            return f"{least} to {most}"
        case inspect.StrType(pattern=str(pattern)):
            return "text like `{}`".format(pattern.removeprefix(r"\A").removesuffix(r"\Z"))
        case inspect.StrType(max_length=int(most)):
            return f"text of up to {most}"
    return SCALARS[type(kind)]


def outcomes() -> list[str]:
    return [value for kind in get_args(types.Outcome) for value in get_args(kind)]


def fields_table(struct: inspect.StructType, shapes: Shapes) -> str:
    def rows() -> Iterator[tuple[str, str, str]]:
        config, docs = struct.cls.__struct_config__, member_docs(struct.cls)
        # A shape that only the server sends has every field, unless it omits defaults.
        may_omit = config.omit_defaults or struct.cls in sent_by_clients()
        for field in struct.fields:
            optional = may_omit and not field.required
            default = field.default
            said = optional and default is not NODEFAULT and default
            text = type_text(field.type, shapes)
            text += f", by default `{str(default).replace('True', 'true')}`" if said else ""
            yield f"`{field.name}`{'?' * optional}", text, docs.get(field.name, "")

    return table("Field, Type, Meaning", rows())


@cache
def sent_by_clients() -> set[type]:
    structs: Shapes = {}
    type_text(inspect.type_info(ClientMessage), structs)
    return {struct.cls for struct in structs.values()}


def message_entry(cls: Any, shapes: Shapes) -> Iterator[str]:
    struct = inspect.type_info(cls)
    assert isinstance(struct, inspect.StructType)
    parent = cls.__base__
    # What the plainest base classes say holds for every message, and is in the guide.
    says_more = parent is base.Query or parent.__module__ != base.__name__
    sender = "client" if issubclass(cls, base.Message) else "server"
    yield f"#### `{struct.tag}`"
    yield one_line(f"From the {sender}. {cls.__doc__ or ''}")
    if says_more and parent.__doc__:
        yield f"*{one_line(parent.__doc__)}*"
    yield fields_table(struct, shapes)


def messages_and_shapes() -> Iterator[str]:
    shapes: Shapes = {}
    yield "## Messages"
    yield "A field marked `?` may be left out, and is then its default, or nil, false, 0 or empty."
    chapters: dict[str, list[Any]] = {name: [] for name in CHAPTERS}
    for cls in MESSAGES:
        chapters[cls.__module__.rpartition(".")[2]].append(cls)
    for name, members in chapters.items():
        yield f"### {CHAPTERS[name]}"
        yield dedent(sys.modules[members[0].__module__].__doc__ or "").strip()
        yield ", ".join(link(cls.__struct_config__.tag) for cls in members)
        for cls in members:
            yield from message_entry(cls, shapes)
    yield "## Shapes"
    for name, struct in sorted(shapes.items()):
        yield f"### `{name}`"
        yield one_line(struct.cls.__doc__)
        yield fields_table(struct, shapes)


def codes() -> Iterator[str]:
    yield "## Outcomes"
    yield table("Outcome, Meaning", ((f"`{each}`", value_docs(types)[each]) for each in outcomes()))
    yield "## Errors"
    yield "Each `code` of an [`error`](#error) has these keys and reasons."
    notes = value_docs(refusals)
    for code in get_args(refusals.ErrorCode):
        cases = (each for each in refusals.Refusal if each.code == code)
        lines = (f"  - `{each.key}`: {each.english}" for each in cases)
        yield "\n".join([f"- **`{code}`** {notes.get(code, '')}".rstrip(), *lines])
    yield "## Close codes"
    yield one_line(Close.__doc__).removeprefix("Close codes. ")
    docs = member_docs(Close)
    yield table("Code, Cause", ((f"`{each.value}`", docs[each.name]) for each in Close))


def signature(name: str, function: Any) -> str:
    node = syntax(function)
    node.args.args = [each for each in node.args.args if each.arg != "self"]
    result = ast.unparse(node.returns)
    text = f"{name}({ast.unparse(node.args)})" + ("" if result == "None" else f" -> {result}")
    return "async " * (isinstance(node, ast.AsyncFunctionDef)) + text.replace("answers.", "events.")


def method_row(name: str, member: Any) -> tuple[str, str]:
    if isinstance(member, property):
        return f"`{name}`", member.__doc__ or ""
    requests = {cls.__name__: cls.__struct_config__.tag for cls in get_args(ClientMessage)}
    named = (each.attr for each in ast.walk(syntax(member)) if isinstance(each, ast.Attribute))
    sent = " or ".join(dict.fromkeys(link(requests[each]) for each in named if each in requests))
    return f"`{signature(name, member)}`", f"{member.__doc__ or ''} {sent and f'Sends {sent}.'}"


def methods(cls: type) -> list[tuple[str, str]]:
    members = (each for ancestor in cls.__mro__ for each in vars(ancestor).items())
    kinds = property | FunctionType
    return [
        method_row(name, each)
        for name, each in members
        if name[0] != "_" and isinstance(each, kinds)
    ]


def python_api() -> Iterator[str]:
    yield "## Python API"
    yield "An argument takes the values of the field of that name in the message that it sends."
    yield "### `Client`"
    yield f"`{signature('Client', Client.__init__)}`"
    yield source.cleandoc(Client.__doc__ or "")
    state = ("`state`", f"A {link('RoomState')}, kept up to date.")
    yield table("Name, Meaning", [state, *methods(Client)])
    yield "### `RoomState`"
    yield one_line(RoomState.__doc__)
    docs, body = member_docs(RoomState), syntax(RoomState).body
    kinds = (ast.unparse(each.annotation) for each in body if isinstance(each, ast.AnnAssign))
    fields = zip((each.name for each in dataclasses.fields(RoomState)), kinds, strict=True)
    rows = [(f"`{name}: {kind}`", docs.get(name, "")) for name, kind in fields]
    yield table("Name, Meaning", [*rows, *methods(RoomState)])
    yield "### Other names"
    others = [name for name in attrmatch_client.__all__ if name not in ("Client", "RoomState")]
    yield table("Name, Meaning", map(other_name, others))


def other_name(name: str) -> tuple[str, str]:
    thing = getattr(attrmatch_client, name)
    if source.ismodule(thing):
        return f"`{name}`", "A module with the types of messages and shapes."
    if source.isfunction(thing):
        return method_row(name, thing)
    if issubclass(thing, Exception):
        return f"`{name}`", thing.__doc__ or ""
    return f"`{name}`", f"The shape {link(name)}."


def addresses() -> Iterator[str]:
    yield "## Addresses"
    yield "`*` is a code, a date or an id. The websocket is at `/ws`."
    shows = value_docs(routes)
    rows = ((f"`{route.path}`", shows[name]) for name, route in routes.ROUTES.items())
    yield table("Path, Shows", rows)


def option_row(option: click.Option) -> tuple[str, str, str]:
    default = option.show_default if isinstance(option.show_default, str) else option.default
    is_shown = isinstance(default, str | int) and not option.is_flag
    choices = ", ".join(f"`{each}`" for each in getattr(option.type, "choices", ()))
    meaning = f"{option.help or ''} {choices} {'Repeats.' * option.multiple}"
    return f"`{option.opts[0]}`", str(default) if is_shown else "", meaning


def commands(command: click.Command, name: str) -> Iterator[str]:
    if isinstance(command, click.Group):
        for word, each in command.commands.items():
            yield from commands(each, f"{name} {word}")
        return
    yield f"### `{name}`"
    arguments = (each for each in command.params if isinstance(each, click.Argument))
    usage = " ".join([name, "[OPTIONS]", *(each.human_readable_name for each in arguments)])
    yield f"`{usage}`"
    yield one_line(command.help)
    options = (each for each in command.params if isinstance(each, click.Option))
    yield table("Option, Default, Meaning", map(option_row, options))


def metrics() -> Iterator[str]:
    prefix = "attribute_match_"
    yield "## Metrics"
    yield f"Besides the usual `process_` metrics there are these, each prefixed with `{prefix}`."
    rows = []
    for metric in vars(Metrics()).values():
        for family in getattr(metric, "describe", list)():
            name = family.name.removeprefix(prefix) + "_total" * (family.type == "counter")
            labels = "".join(f"{{{label}}}" for label in metric._labelnames)
            rows.append((f"`{name}{labels}`", family.type, family.documentation))
    yield table("Metric, Type, Meaning", rows)


def reference() -> str:
    about_options = one_line((main.help or "").partition("\n\n")[2])
    parts = (
        *(OPENING, *messages_and_shapes(), *codes(), *python_api(), *addresses()),
        *("## Commands", about_options, *commands(main, "attribute-match"), *metrics()),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
