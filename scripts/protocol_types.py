"""Write the browser's message types, routes, constants and server texts from the Python ones."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec import inspect, to_builtins
from msgspec.structs import replace

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "client/web"
# The wheel's build hook runs this before anything is installed.
sys.path.insert(0, str(ROOT / "shared"))

from attrmatch_shared.engine import codes, race, timing  # noqa: E402
from attrmatch_shared.engine.avatars import ANIMALS, COLORS  # noqa: E402
from attrmatch_shared.engine.cards import FEATURES  # noqa: E402
from attrmatch_shared.engine.finds import LONGEST_LOOK  # noqa: E402
from attrmatch_shared.engine.formats import FORMATS, Format  # noqa: E402
from attrmatch_shared.engine.modes import MODES, PUZZLE_SETS, Mode  # noqa: E402
from attrmatch_shared.engine.partners import MAX_PARTNERS  # noqa: E402
from attrmatch_shared.engine.questions import LADDER, QUESTIONS_A_STEP  # noqa: E402
from attrmatch_shared.engine.rules import LENGTHS, longest_target  # noqa: E402
from attrmatch_shared.engine.tasks import Task, checked  # noqa: E402
from attrmatch_shared.groups.classroom import MAX_PUPILS  # noqa: E402
from attrmatch_shared.protocol.classes import MAX_LIST_LENGTH  # noqa: E402
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION  # noqa: E402
from attrmatch_shared.protocol.events import ServerMessage  # noqa: E402
from attrmatch_shared.protocol.requests import MAX_FOLLOWED, ClientMessage  # noqa: E402
from attrmatch_shared.protocol.routes import FIRST_DAY, ROUTES  # noqa: E402
from attrmatch_shared.records import work  # noqa: E402
from attrmatch_shared.refusals import TITLES, Refusal  # noqa: E402
from attrmatch_shared.rooms.lobby.names import ERASED_NAME, MAX_NAME_LENGTH, MAX_TITLE_LENGTH, MOODS  # noqa: E402
from attrmatch_shared.rooms.match.formats import MATCH_FORMATS, MatchFormat  # noqa: E402
from attrmatch_shared.rooms.race.teams import MAX_TEAMS  # noqa: E402
from attrmatch_shared.rooms.state import DEFAULT_SETTINGS  # noqa: E402

TRAITS = ("shared", "one_table", "partners", "ranks", "sweeps", "evens")
PATTERNS_A_QUESTION = 4
SCALARS = {
    inspect.IntType: "number",
    inspect.StrType: "string",
    inspect.BytesType: "Uint8Array<ArrayBuffer>",
    inspect.BoolType: "boolean",
    inspect.NoneType: "null",
}


class Message(str):
    """Text for players, which becomes a function that gives it in their language."""


def literal(value: object) -> str:
    """The TypeScript for a constant."""
    match value:
        case Message() if named := re.search("{(goal|rounds)", value):
            return f"({named[1]}: number) => t({json.dumps(value)}, {{ {named[1]} }})"
        case Message():
            return f"() => t({json.dumps(value)})"
        case list():
            return f"[{', '.join(map(literal, value))}]"
        case dict():
            return "{" + ", ".join(f"{key}: {literal(each)}" for key, each in value.items()) + "}"
    return json.dumps(value)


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
        case inspect.DictType():
            return f"Record<string, {type_name(kind.value_type, structs)}>"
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


def length(seconds: int) -> dict[str, object]:
    """A finish line against the clock, which is the same in every format."""
    longest = longest_target(replace(DEFAULT_SETTINGS.rules, seconds=seconds))
    return {"seconds": seconds, "longestTarget": longest}


def mode_traits(mode: Mode) -> dict[str, object]:
    rules = MODES[mode]
    return {
        "title": Message(rules.title),
        "letter": rules.letter,
        "deckSize": rules.deck_size,
        "tableSize": rules.table_size,
        "timed": rules.timed,
        "clock": rules.refills,
        "longestTarget": longest_target(replace(DEFAULT_SETTINGS.rules, mode=mode, evened=True)),
    }


def refusals(*names: str) -> dict[str, object]:
    """Those that the browser gives by itself."""
    chosen = (Refusal[name] for name in names)
    return {e.key: {"code": e.code, "key": e.key, "reason": e.english} for e in chosen}


def constants() -> Iterator[str]:
    waits = ("BEAT", "SCAN", "COOLDOWN", "COUNTDOWN", "DESERTED_AFTER")
    values = {
        "PROTOCOL_VERSION": PROTOCOL_VERSION,
        "DEFAULT_FORMAT": DEFAULT_SETTINGS.rules.format,
        "PUZZLE_SETS": PUZZLE_SETS,
        "MAX_FOLLOWED": MAX_FOLLOWED,
        "MAX_LIST_LENGTH": MAX_LIST_LENGTH,
        "MAX_PARTNERS": MAX_PARTNERS,
        "MAX_TEAMS": MAX_TEAMS,
        "MAX_PUPILS": MAX_PUPILS,
        "MAX_NAME_LENGTH": MAX_NAME_LENGTH,
        "MAX_TITLE_LENGTH": MAX_TITLE_LENGTH,
        **{name: getattr(timing, name) for name in waits},
        **{name: getattr(race, name) for name in ("MAX_MISSES", "MAX_HINTS", "MAX_SETS")},
        "ALPHABET": codes.ALPHABET,
        "DEAL_CODE_LENGTH": codes.DEAL_CODE_LENGTH,
        "RUN_REFUSALS": refusals("TOO_MANY_MISSES", "TOO_MANY_HINTS"),
        "FIRST_DAY": FIRST_DAY,
        "FEATURE_IDS": FEATURES,
        "LADDER": [{"features": len(s.features), "cards": s.cards, "mode": s.mode} for s in LADDER],
        "QUESTIONS_A_STEP": QUESTIONS_A_STEP,
        "STARTER_STEP": [step.mode for step in LADDER].count("starter"),
        "ANIMALS": ANIMALS,
        "COLORS": COLORS,
        "ROUTES": {name: route.path for name, route in ROUTES.items()},
        "MODES": {mode: mode_traits(mode) for mode in MODES},
        "TITLES": {
            name: {id_: Message(title) for id_, title in titles.items()}
            for name, titles in TITLES.items()
        },
        "FORMATS": {
            name: {trait: getattr(each, trait) for trait in TRAITS}
            for name, each in FORMATS.items()
        },
    }
    for name, value in values.items():
        yield f"export const {name} = {literal(value)} as const;"


def format_words(format_: Format) -> dict[str, object]:
    return {
        "title": Message(format_.title),
        "summary": Message(format_.summary),
        "finishLine": Message(format_.finish_line),
        "aim": {mode: Message(format_.aim(mode)) for mode in MODES},
        "goals": {mode: sorted(format_.goals(mode)) for mode in format_.modes},
    }


def match_traits(format_: MatchFormat) -> dict[str, object]:
    return {
        "rounds": format_.rounds,
        "title": Message(format_.title),
        "summary": Message(format_.summary) if format_.summary else None,
        "hasEnd": format_.has_end,
        "eliminates": format_.eliminates,
    }


def courses() -> dict[str, object]:
    """The ladder and each drill, with a few patterns of each question for the browser to vary."""
    modes: tuple[Mode, ...] = ("starter", "full")
    drills = [Task("drill", feature=each, mode=mode) for mode in modes for each in FEATURES]
    drills += [Task("drill", differences=n, mode=mode) for mode in modes for n in (1, 2, 3, 4)]
    tasks = {work.drill_field(task): task for task in map(checked, drills)}
    found: dict[str, object] = {}
    for field, task in {work.LADDER_FIELD: work.WHOLE_LADDER, **tasks}.items():
        course = work.Course("", field, task, work.Work())
        patterns = [
            [course.changed(at=at, turns=turn).question for turn in range(PATTERNS_A_QUESTION)]
            for at in range(course.length)
        ]
        drill = to_builtins(task) if field in tasks else None
        found[field] = {"drill": drill, "patterns": patterns}
    return found


def code_reading() -> Iterator[str]:
    """What the browser needs to read a typed deal code as the server does."""
    for name, table in (("LOOK_ALIKES", codes.LOOK_ALIKES), ("CYRILLIC", codes.CYRILLIC)):
        swaps = {chr(typed): chr(meant) for typed, meant in table.items()}
        yield f"export const {name} = {json.dumps(swaps)};"
    of_codes = [each for each in Refusal if each.name.startswith(("DEAL_CODE_", "SEVERAL_CODES"))]
    yield f"export const CODE_REFUSALS = {literal({each.key: each.english for each in of_codes})};"
    days = refusals("NOT_A_DATE", "FUTURE_DATE", "DATE_TOO_EARLY")
    clocks = refusals("DAILY_HAS_NO_CLOCK", "MODE_HAS_NO_CLOCK", "BAD_SECONDS")
    yield f"export const ADDRESS_REFUSALS = {literal(days | clocks)} as const;"


def said_in_english() -> dict[str, str]:
    """What the server says, by its message in the catalogs, with a note to translators."""
    return {
        f"name erased|{ERASED_NAME}": "",
        **{f"animal|{animal}": "As it stands alone, with a capital" for animal in ANIMALS},
        **{f"agrees|{mood} {{animal}}": "A generated name" for mood in MOODS},
        **{f"refusal {each.key}|{each.english}": "" for each in Refusal},
    }


def write_module(name: str, *lines: str) -> None:
    head = ["// Written by scripts/protocol_types.py. Do not edit."]
    if any(" t(" in line for line in lines):
        head.append('import { t } from "./platform/i18n/i18n";')
    (WEB / "src" / name).write_text("\n".join((*head, *lines, "")), encoding="utf-8")


if __name__ == "__main__":
    write_module("protocol.gen.ts", *declarations(), *constants())
    # Apart, since the first table does without them.
    words = literal({name: format_words(each) for name, each in FORMATS.items()})
    matches = literal([match_traits(each) for each in MATCH_FORMATS.values()])
    write_module(
        "formats.gen.ts",
        f"export const FORMAT_WORDS = {words} as const;",
        f"export const MATCH_FORMATS = {matches} as const;",
        f"export const LENGTHS = {literal([length(each) for each in LENGTHS])} as const;",
        *code_reading(),
    )
    write_module(
        "courses.gen.ts",
        'import type { QuestionView, Task } from "./protocol.gen";',
        'type Pattern = [given: number[], choices: number[], mode: QuestionView["mode"]];',
        "export type Course = { drill: Task | null; patterns: Pattern[][] };",
        f"export const COURSES: Record<string, Course> = {json.dumps(courses())};",
        f"export const LONGEST_LOOK = {LONGEST_LOOK};",
    )
    (WEB / "i18n/server.gen.json").write_text(json.dumps(said_in_english()), encoding="utf-8")
