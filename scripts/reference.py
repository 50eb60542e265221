"""Write docs/programmers/reference.md from the code's types, docstrings and help texts."""

import ast
import dataclasses
import inspect as source
import re
import sys
from collections import Counter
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
NOTATION = r"""- A field with no type is an integer, and `X[]` is a list of `X`.
- One marked `?` may be left out, and is then its default, or nil, false, 0 or empty.
- A `card` is 0 to 80, and a `nonce` is text like `[\w-]{1,64}` that the client makes up.
- Text from a client has at most 500 characters, unless another limit is given.
- Every request and every answer also has an integer [`seq`](clients.md#requests-and-resuming).

Each entry begins with the kind of message:"""
CHAPTERS = {
    "requests": "Requests about rooms and races",
    "events": "Events and answers about rooms and races",
    "solo": "Rounds that a client deals, judges and times itself",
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
ALIASES = {"card": base.CardId, "nonce": base.Nonce, "text": base.Text}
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
    for name, alias in ALIASES.items():
        if kind == inspect.type_info(alias):
            return name
    match kind:
        case inspect.StructType():
            if (name := kind.cls.__name__) not in shapes:
                shapes[name] = kind
                for field in kind.fields:
                    type_text(field.type, shapes)
            return link(name)
        case inspect.UnionType() if values_of(kind) == set(outcomes()):
            return "[outcome](#outcomes)"
        case inspect.UnionType():
            return " or ".join(type_text(member, shapes) for member in kind.types)
        case inspect.LiteralType() if values_of(kind) == set(get_args(refusals.ErrorCode)):
            return "[error code](#errors)"
        case inspect.LiteralType():
            return "`{}`".format("|".join(map(str, kind.values)))
        case inspect.VarTupleType(min_length=least, max_length=most):
            item = type_text(kind.item_type, shapes)
            size = "" if most is None else f" of {most}" if least == most else f" of up to {most}"
            return (f"({item})" if " " in item else item) + f"[]{size}"
        case inspect.IntType(ge=least, le=int(most)) if most < PRACTICALLY_UNLIMITED:
            return f"{least} to {most}"
        case inspect.StrType(pattern=str(pattern)):
            return "text like `{}`".format(pattern.removeprefix(r"\A").removesuffix(r"\Z"))
        case inspect.StrType(max_length=int(most)):
            return f"text of up to {most}"
    return SCALARS[type(kind)]


def values_of(kind: inspect.Type) -> set[object]:
    members = getattr(kind, "types", [kind])
    return {value for each in members for value in getattr(each, "values", ())}


def outcomes() -> list[str]:
    return [value for kind in get_args(types.Outcome) for value in get_args(kind)]


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {one_line(each)}" for each in items if each)


def described(docs: dict[str, str]) -> str:
    """A list with a line for each name that has a meaning, after one line for all the others."""
    bare = ", ".join(name for name, doc in docs.items() if not doc)
    return bullets([bare, *(f"{name}: {doc}" for name, doc in docs.items() if doc)])


def fields(struct: inspect.StructType, shapes: Shapes) -> str:
    cls, docs = struct.cls, member_docs(struct.cls)
    # A shape that only the server sends has every field, unless it omits defaults.
    may_omit = cls.__struct_config__.omit_defaults or cls in sent_by_clients()

    def label(field: inspect.Field) -> str:
        optional = may_omit and not field.required
        text = type_text(field.type, shapes)
        if optional and field.default is not NODEFAULT and field.default:
            text += f", default `{str(field.default).replace('True', 'true')}`"
        return f"`{field.name}{'?' * optional}`" + ("" if text == "integer" else f" ({text})")

    has_seq = issubclass(cls, base.Request | base.Answer)
    shown = (each for each in struct.fields if not (has_seq and each.name == "seq"))
    return described({label(each): docs.get(each.name, "") for each in shown})


@cache
def sent_by_clients() -> set[type]:
    structs: Shapes = {}
    type_text(inspect.type_info(ClientMessage), structs)
    return {struct.cls for struct in structs.values()}


def kind_name(cls: type) -> str:
    return re.sub(r"\B([A-Z])", r" \1", cls.__name__).capitalize()


def kind_of(cls: type) -> type:
    """The nearest base class that says what its messages have in common."""
    return next(each for each in cls.__mro__[1:] if each.__doc__)


def kind_row(kind: type) -> tuple[str, str, str]:
    parent = kind_of(kind)
    is_root = kind in (base.Message, base.Event)
    return f"*{kind_name(kind)}*", "" if is_root else kind_name(parent), kind.__doc__ or ""


def messages_and_shapes() -> Iterator[str]:
    shapes: Shapes = {}
    yield "## Messages"
    yield NOTATION
    yield table("Kind, Is also a, Meaning", map(kind_row, dict.fromkeys(map(kind_of, MESSAGES))))
    chapters: dict[str, list[Any]] = {name: [] for name in CHAPTERS}
    for cls in MESSAGES:
        chapters[cls.__module__.rpartition(".")[2]].append(cls)
    for name, members in chapters.items():
        yield f"### {CHAPTERS[name]}"
        # A module's first sentence says what the heading does.
        yield (sys.modules[members[0].__module__].__doc__ or "").partition(".")[2].strip()
        yield ", ".join(link(cls.__struct_config__.tag) for cls in members)
        for cls in members:
            struct = inspect.type_info(cls)
            assert isinstance(struct, inspect.StructType)
            yield f"#### `{struct.tag}`"
            yield one_line(f"*{kind_name(kind_of(cls))}.* {cls.__doc__ or ''}")
            yield fields(struct, shapes)
    yield "## Shapes"
    for name, struct in sorted(shapes.items()):
        yield f"### `{name}`"
        yield one_line(struct.cls.__doc__)
        yield fields(struct, shapes)


def error_entry(code: str) -> str:
    reasons = {each.key: each.english for each in refusals.Refusal if each.code == code}
    own, note = reasons.pop(code, None), value_docs(refusals).get(code)
    head = one_line(f"- **`{code}`** {own or ''} {f'*{note}*' if note else ''}")
    return "\n".join([head, *(f"  - `{key}`: {reason}" for key, reason in reasons.items())])


def codes() -> Iterator[str]:
    yield "## Outcomes"
    yield table("Outcome, Meaning", ((f"`{each}`", value_docs(types)[each]) for each in outcomes()))
    yield "## Errors"
    yield (
        "Each `code` of an [`error`](#error) is in bold, with each `key` and `reason` under it. "
        "A reason beside the code has that code as its key. Notes are in italics."
    )
    yield "\n".join(map(error_entry, get_args(refusals.ErrorCode)))
    yield "## Close codes"
    yield one_line(Close.__doc__).removeprefix("Close codes. ")
    docs = member_docs(Close)
    yield table("Code, Cause", ((f"`{each.value}`", docs[each.name]) for each in Close))


def signature(function: Any) -> str:
    """What follows the name. The arguments' types are left to the messages that they go into."""
    node = syntax(function)
    node.args.args = [each for each in node.args.args if each.arg != "self"]
    for each in (*node.args.args, *node.args.kwonlyargs):
        each.annotation = None
    result = re.sub(r"\w+\.(?=[A-Z])", "", ast.unparse(node.returns))
    return f"({ast.unparse(node.args)})" + ("" if result == "None" else f" -> {result}")


def method_entry(name: str, member: Any) -> str:
    doc = source.cleandoc(member.__doc__ or "")
    if isinstance(member, property):
        return f"`{name}`: {doc}"
    requests = {cls.__name__: cls.__struct_config__.tag for cls in get_args(ClientMessage)}
    named = (each.attr for each in ast.walk(syntax(member)) if isinstance(each, ast.Attribute))
    sent = [requests[each] for each in named if each in requests]
    call = f"`{name}{signature(member)}`"
    if sent:
        # The docstring's first paragraph says what the message's entry does.
        call, doc = f"[{call}](#{name if name in sent else sent[0]})", doc.partition("\n\n")[2]
    return f"{call}: {doc}" if doc else call


def methods(cls: type) -> list[str]:
    members = (each for ancestor in cls.__mro__ for each in vars(ancestor).items())
    kinds = property | FunctionType
    return [
        method_entry(name, each)
        for name, each in members
        if name[0] != "_" and isinstance(each, kinds)
    ]


def python_api() -> Iterator[str]:
    yield "## Python API"
    yield "### `Client`"
    yield f"`Client{signature(Client.__init__)}`"
    yield source.cleandoc(Client.__doc__ or "")
    yield (
        "Await every method but `now` and `events`. Each links to the message that it sends, and "
        "an argument takes the values of the field of that name."
    )
    yield bullets([f"`state`: A {link('RoomState')}, kept up to date.", *methods(Client)])
    yield "### `RoomState`"
    yield one_line(RoomState.__doc__)
    docs, body = member_docs(RoomState), syntax(RoomState).body
    kinds = (ast.unparse(each.annotation) for each in body if isinstance(each, ast.AnnAssign))
    names = zip((each.name for each in dataclasses.fields(RoomState)), kinds, strict=True)
    attributes = described({f"`{name}` (`{kind}`)": docs.get(name, "") for name, kind in names})
    yield f"{attributes}\n{bullets(methods(RoomState))}"
    yield "### Other names"
    public = {name: getattr(attrmatch_client, name) for name in attrmatch_client.__all__}
    yield bullets(other_name(name, thing) for name, thing in public.items())
    modules = ", ".join(f"`{name}`" for name, thing in public.items() if source.ismodule(thing))
    yield f"These modules hold the types of messages and shapes: {modules}."


def other_name(name: str, thing: Any) -> str:
    if source.ismodule(thing) or thing in (Client, RoomState):
        return ""
    if source.isfunction(thing):
        return method_entry(name, thing)
    if issubclass(thing, Exception):
        return f"`{name}`: {thing.__doc__}"
    return f"[`{name}({', '.join(thing.__struct_fields__)})`](#{name.lower()})"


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


def subcommands(command: click.Command, name: str) -> Iterator[tuple[str, click.Command]]:
    if isinstance(command, click.Group):
        for word, each in command.commands.items():
            yield from subcommands(each, f"{name} {word}")
    else:
        yield name, command


def option_rows(command: click.Command) -> list[tuple[str, str, str]]:
    return [option_row(each) for each in command.params if isinstance(each, click.Option)]


def commands() -> Iterator[str]:
    headings, named = "Option, Default, Meaning", dict(subcommands(main, "attribute-match"))
    uses = Counter(row for each in named.values() for row in option_rows(each))
    yield "## Commands"
    yield one_line((main.help or "").partition("\n\n")[2]) + " Several commands take these:"
    yield table(headings, (row for row in uses if uses[row] > 1))
    for name, command in named.items():
        rows = option_rows(command)
        words = [each.human_readable_name for each in command.params if each.opts[0][0] != "-"]
        takes = [f"`{word}`" for word in words] + [row[0] for row in rows if uses[row] > 1]
        yield f"### `{name}`"
        own = [row for row in rows if uses[row] == 1]
        yield f"{one_line(command.help)} It takes {', '.join(takes)}{' and these:' if own else '.'}"
        if own:
            yield table(headings, own)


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
    parts = (
        *(OPENING, *messages_and_shapes(), *codes(), *python_api()),
        *(*addresses(), *commands(), *metrics()),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
