"""Format 2's rooms, in which one seat was a person, their presence, their score and a member."""

import secrets
from collections.abc import Iterable
from typing import Any, Final, TypeAlias, TypeVar

from msgspec import convert, to_builtins
from msgspec.structs import replace

from attrmatch_shared.engine.avatars import default_avatar
from attrmatch_shared.engine.codes import long_id
from attrmatch_shared.groups.head_to_head import History
from attrmatch_shared.groups.membership import Group, Member
from attrmatch_shared.rooms.apply import apply
from attrmatch_shared.rooms.facts import Fact
from attrmatch_shared.rooms.kinds import A_FEW
from attrmatch_shared.rooms.lobby.settings import match_format_for
from attrmatch_shared.rooms.state import Match, Person, Room, Seat

Old: TypeAlias = dict[Any, Any]
"""A stored value as plain data, without the fields that were at their defaults."""

_CHANGED: Final = {
    "code",
    "last_seat",
    "seats",
    "people",
    "match",
    "ledger",
    "kept",
    "public_score",
}
_T = TypeVar("_T")


def typed(value: object, kind: type[_T]) -> _T:
    """Ids are numbers in a store, and text where they are keys in an export."""
    return convert(value, kind, str_keys=True)


def by_id(mapping: Old) -> Old:
    return {int(key): value for key, value in mapping.items()}


def with_entries(old: Old, facts: Iterable[list[Any]]) -> Old:
    """A checkpoint after the facts that followed it. A race's end always made a new checkpoint."""
    room, old = _unchanged_part(old), old | {"seats": old.get("seats", {})}
    for fact in facts:
        if (kept := _apply_to_seats(old, fact)) is not None:
            room = apply(room, convert(kept, Fact))
        if fact == ["score_reset"]:
            old["match"] = to_builtins(room.match)
    changed = {name: old[name] for name in _CHANGED & old.keys()}
    return {**to_builtins(room), **changed}


def _apply_to_seats(old: Old, fact: list[Any]) -> list[Any] | None:  # noqa: C901 - one flat case for each fact
    """Returns what the fact does to the rest of the room, as a fact of today's."""
    seats = old["seats"]
    match fact:
        case ["opened", at, kind, settings, *rest]:
            return ["opened", at, kind, _settings(settings), *rest]
        case ["configured", settings]:
            return ["configured", _settings(settings)]
        case ["seated", n, kind, level]:
            seats[n] = {"kind": kind, "level": level}
            old["last_seat"] = n
            return ["seated", n]
        case ["connected", n, _, link]:
            seats[n] |= {"link": link, "gone": None}
            return fact
        case ["disconnected", n, at]:
            seats[n] |= {"link": None, "away_since": at}
            return fact
        case ["left", n, at, removed]:
            seats[n] |= {"link": None, "gone": "removed" if removed else "left", "away_since": at}
            return ["disconnected", n, at]
        case ["readmitted", n, at]:
            seats[n] |= {"gone": None, "away_since": at}
        case ["released", n]:
            del seats[n]
            return ["forgotten", [n]]
        case ["intended", n, racing, ready]:
            seats[n] |= {"racing": racing, "ready": ready}
        case ["set_by_hand", n, assignment]:
            seats[n]["by_hand"] = assignment
        case ["paced" | "assigned" as tag, values]:
            for n, value in values.items():
                seats[n]["paces" if tag == "paced" else "assignment"] = value
        case ["started", config, racers, starts_at]:
            runs = [
                _run(n, seats[n], seats[n].get("assignment", {}).get("terms", {})) for n in racers
            ]
            old["match"] = old.get("match", {}) | {"id": config.get("match"), "fresh": False}
            old["seats"] = {n: seat | {"ready": False} for n, seat in seats.items()}
            return ["started", config, runs, starts_at]
        case ["entered", n, terms]:
            return ["entered", _run(n, seats[n], terms)]
        case ["scored", match, ledger]:
            old |= {"match": match, "ledger": ledger}
        case ["score_reset"]:
            old["seats"] = {n: seat | {"wins": 0, "points": 0} for n, seat in seats.items()}
            return fact
        case ["named" | "titled", *_]:  # These were sent to other nodes, and never stored.
            pass
        case _:
            return fact
    return None


def _run(number: int, seat: Old, terms: Old) -> Old:
    return {
        "seat": number,
        "kind": seat.get("kind", "human"),
        "level": seat.get("level"),
        "terms": terms,
    }


def _settings(old: Old) -> Old:
    new = dict(old)
    if "delay" in new:
        new["spectator_delay"] = new.pop("delay")
    if "rounds" in new:
        new["match_format"] = match_format_for(new.pop("rounds"))
    return new


def _unchanged_part(old: Old) -> Room:
    rest = {name: value for name, value in old.items() if name not in _CHANGED}
    if "settings" in rest:
        rest["settings"] = _settings(rest["settings"])
    seats = {n: {"connection": seat.get("link")} for n, seat in old.get("seats", {}).items()}
    return typed(
        rest | {"id": old["code"], "seats": seats, "last_seat": old.get("last_seat", 0)}, Room
    )


def is_private(old: Old) -> bool:
    return bool(old.get("kept")) or len(old.get("seats", ())) > A_FEW


def upgraded(old: Old, match: Match, history: History) -> Room:
    room, seats, people = _unchanged_part(old), by_id(old["seats"]), by_id(old["people"])
    racing = room.live_race.runs if room.live_race else ()
    room = replace(
        room,
        seats={
            n: _seat(seat)
            for n, seat in seats.items()
            if not seat.get("gone")
            and (n in racing or not seat.get("assignment", {}).get("absent"))
        },
        people={n: _person(people[n], seat, n in match.participants) for n, seat in seats.items()},
        match=replace(match, private=match.private or is_private(old)),
        was_crowded=len(seats) > A_FEW,
    )
    if not (kept := old.get("kept")):
        return replace(room, early_history=history)
    members = {
        n: Member(kept["since"])
        for n, seat in seats.items()
        if room.people[n].kind == "human" and room.belongs(n)
        if seat.get("link") or seat.get("away_since", 0) >= kept["since"]
    }
    invitation = long_id(secrets.token_hex(16))
    group = Group(
        kept["id"], room.id, invitation, kept["title"], kept["titled_by"], members, history
    )
    return replace(room, group=group)


def _seat(old: Old) -> Seat:
    assignment = {k: v for k, v in old.get("assignment", {}).items() if k != "absent"}
    same = {name: old[name] for name in ("away_since", "ready", "paces") if name in old}
    return typed(same | {"connection": old.get("link"), "assignment": assignment}, Seat)


def _person(old: Old, seat: Old, has_played: bool) -> Person:
    by_hand = seat.get("by_hand", {})
    identity = {
        "alias": old["alias"],
        "name": old.get("name") or old.get("former_name", ""),
        "avatar": old.get("avatar") or to_builtins(default_avatar(old["alias"])),
    }
    fields = {
        **{name: old[name] for name in ("player", "program", "barred") if name in old},
        **{name: seat[name] for name in ("kind", "level", "gone") if name in seat},
        "identity": identity,
        "played_as": identity if has_played else None,
        "watches": not seat.get("racing", True),
        "benched": by_hand.get("sits_out") is not None,
        "host_terms": by_hand.get("terms", {}),
        "unseated_at": seat.get("away_since", 0),
    }
    return typed(fields, Person)
