"""Write the browser's message types, routes and rule constants from the Python ones."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec import inspect
from msgspec.structs import replace

ROOT = Path(__file__).resolve().parent.parent
# The wheel's build hook runs this before anything is installed.
sys.path.insert(0, str(ROOT / "shared"))

from attrmatch_shared.engine import timing  # noqa: E402
from attrmatch_shared.engine.avatars import ANIMALS, COLORS  # noqa: E402
from attrmatch_shared.engine.formats import FORMATS, Format  # noqa: E402
from attrmatch_shared.engine.modes import MODES, PUZZLE_SETS, Mode  # noqa: E402
from attrmatch_shared.engine.rules import LENGTHS, longest_target  # noqa: E402
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION  # noqa: E402
from attrmatch_shared.protocol.events import ServerMessage  # noqa: E402
from attrmatch_shared.protocol.requests import MAX_FOLLOWED, ClientMessage  # noqa: E402
from attrmatch_shared.protocol.routes import FIRST_DAY, ROUTES  # noqa: E402
from attrmatch_shared.rooms.names import MAX_NAME_LENGTH  # noqa: E402
from attrmatch_shared.rooms.state import DEFAULT_SETTINGS  # noqa: E402

SCALARS = {
    inspect.IntType: "number",
    inspect.StrType: "string",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
}


def type_name(kind: inspect.Type, structs: dict[str, inspect.StructType]) -> str:
    """The TypeScript for a type. Adds the structs that it mentions to `structs`."""
    match kind:
        case inspect.StructType():
            name = kind.cls.__name__
            if name not in structs:
                structs[name] = kind
                for field in kind.fields:
                    type_name(field.type, structs)
            return name
        case inspect.UnionType():
            return " | ".join(type_name(member, structs) for member in kind.types)
        case inspect.LiteralType():
            return " | ".join(map(json.dumps, kind.values))
        case inspect.VarTupleType():
            return f"readonly ({type_name(kind.item_type, structs)})[]"
        case _:
            return SCALARS[type(kind)]


def declarations() -> Iterator[str]:
    structs: dict[str, inspect.StructType] = {}
    for name, union in (("ClientMessage", ClientMessage), ("ServerMessage", ServerMessage)):
        yield f"export type {name} = {type_name(inspect.type_info(union), structs)};"
    for name, struct in structs.items():
        yield f"export interface {name} {{"
        if struct.tag:
            yield f"  type: {json.dumps(struct.tag)};"
        may_omit = struct.tag or struct.cls.__struct_config__.omit_defaults
        for field in struct.fields:
            optional = "?" if may_omit and not field.required else ""
            yield f"  {field.name}{optional}: {type_name(field.type, structs)};"
        yield "}"


def goals(format_: Format, mode: Mode) -> list[dict[str, object]]:
    return [
        {"goal": goal, "name": format_.finish_line(goal), "aim": format_.aim(mode, goal)}
        for goal in sorted(format_.goals(mode))
    ]


def length(seconds: int) -> dict[str, object]:
    """A finish line against the clock, which is the same in every format."""
    name = f"Most sets in {seconds // 60} minute{'s' if seconds > 60 else ''}"
    longest = longest_target(replace(DEFAULT_SETTINGS.rules, seconds=seconds))
    return {"seconds": seconds, "name": name, "aim": f"{name} wins.", "longestTarget": longest}


def mode_traits(mode: Mode) -> dict[str, object]:
    rules = MODES[mode]
    return {
        "title": rules.title,
        "tableSize": rules.table_size,
        "timed": rules.timed,
        "clock": rules.refills,
        "longestTarget": longest_target(replace(DEFAULT_SETTINGS.rules, mode=mode, evened=True)),
    }


def constants() -> Iterator[str]:
    waits = ("BEAT", "SCAN", "COOLDOWN", "COUNTDOWN", "DESERTED_AFTER")
    values = {
        "PROTOCOL_VERSION": PROTOCOL_VERSION,
        "DEFAULT_FORMAT": DEFAULT_SETTINGS.rules.format,
        "PUZZLE_SETS": PUZZLE_SETS,
        "MAX_FOLLOWED": MAX_FOLLOWED,
        "MAX_NAME_LENGTH": MAX_NAME_LENGTH,
        **{name: getattr(timing, name) for name in waits},
        "FIRST_DAY": FIRST_DAY,
        "ANIMALS": ANIMALS,
        "COLORS": COLORS,
        "ROUTES": {name: route.path for name, route in ROUTES.items()},
        "MODES": {mode: mode_traits(mode) for mode in MODES},
        "LENGTHS": [length(seconds) for seconds in LENGTHS],
        "FORMATS": {
            name: {
                "title": each.title,
                "summary": each.summary,
                "shared": each.shared,
                "sweeps": each.sweeps,
                "evens": each.evens,
                "goals": {mode: goals(each, mode) for mode in each.modes},
            }
            for name, each in FORMATS.items()
        },
    }
    for name, value in values.items():
        yield f"export const {name} = {json.dumps(value)} as const;"


if __name__ == "__main__":
    lines = ["// Written by scripts/protocol_types.py. Do not edit.", *declarations(), *constants()]
    target = ROOT / "client/web/src/protocol.gen.ts"
    target.write_text("\n".join(lines) + "\n", encoding="utf-8")
