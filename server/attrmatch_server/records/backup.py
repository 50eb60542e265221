"""The export file: JSON Lines that hold everything, whichever store it came from."""

import codecs
import re
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import BinaryIO, Final, TypeAlias

from msgspec import DecodeError, Struct, json

from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.records import validation
from attrmatch_shared.records.record import ChallengeInfo, Entrant, Record
from attrmatch_shared.rooms.scheduler import next_deadline
from attrmatch_shared.rooms.state import Room

from ..store.base import FORMAT_VERSION, Store
from . import challenges, keys, races
from .journal import CorruptLogError, Journal, room_codes

_SIGHTINGS_A_LINE: Final = 500


class _Line(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Heading(Struct, frozen=True, tag="attribute-match"):
    version: int


class RoomLine(_Line, frozen=True, tag="room"):
    room: Room


class RaceLine(_Line, frozen=True, tag="race"):
    record: Record
    entrants: dict[SeatId, Entrant]


class ChallengeLine(_Line, frozen=True, tag="challenge"):
    info: ChallengeInfo


class SeenLine(_Line, frozen=True, tag="seen"):
    player: str
    deals: dict[str, str]


class Ending(_Line, frozen=True, tag="end"):
    """Shows that the file is whole."""

    items: int


Item: TypeAlias = RoomLine | RaceLine | ChallengeLine | SeenLine
_lines: Final[json.Decoder[Heading | Item | Ending]] = json.Decoder(Heading | Item | Ending)


class BadBackupError(Exception):
    """The message names the line and what is wrong with it."""


async def export(store: Store, output: BinaryIO, warn: Callable[[str], None]) -> Counter[str]:
    """Write everything. Rooms go first, so a race that ends meanwhile is there exactly once."""
    counts: Counter[str] = Counter()
    output.write(json.encode(Heading(FORMAT_VERSION)) + b"\n")
    async for item in _items(store, warn):
        output.write(json.encode(item) + b"\n")
        counts[str(item.__struct_config__.tag)] += 1
    output.write(json.encode(Ending(counts.total())) + b"\n")
    return counts


async def _items(store: Store, warn: Callable[[str], None]) -> AsyncIterator[Item]:
    running: set[str] = set()
    for code in await room_codes(store):
        journal = Journal(store, code)
        try:
            await journal.catch_up()
        except CorruptLogError as error:
            warn(f"Left out: {error}.")
        if journal.version:
            if live := journal.room.live_race:
                running.add(keys.RACE + live.config.id)
            yield RoomLine(journal.room)
    async for key in store.keys(keys.RACE):
        with _unless_damaged(key, warn):
            if key not in running and (race := await races.find(store, key[len(keys.RACE) :])):
                yield RaceLine(*race)
    async for key in store.keys(keys.CHALLENGE):
        with _unless_damaged(key, warn):
            if info := await challenges.find(store, key.removeprefix(keys.CHALLENGE)):
                yield ChallengeLine(info)
    async for key in store.keys(keys.SEEN):
        seen = [(deal, race.decode()) for deal, race in (await store.fields(key)).items()]
        for start in range(0, len(seen), _SIGHTINGS_A_LINE):
            yield SeenLine(
                key.removeprefix(keys.SEEN), dict(seen[start : start + _SIGHTINGS_A_LINE])
            )


@contextmanager
def _unless_damaged(key: str, warn: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except (DecodeError, ValueError):
        warn(f"Left out: {key} cannot be read.")


def check(path: Path) -> None:
    """Read the whole file and try everything in it, writing nothing."""
    seats: dict[str, tuple[SeatId, ...]] = {}
    for number, item in _read(path):
        try:
            _check_item(item, seats)
        except Exception as error:
            cause = error if isinstance(error, ValueError) else "its parts do not fit together"
            raise BadBackupError(f"Line {number} cannot be used: {cause}") from error


async def restore(store: Store, path: Path) -> tuple[Counter[str], int]:
    """Add a checked file's contents. Returns what was added, and how much was there already.

    Each item is one atomic step and nothing is overwritten, so it is safe to repeat.
    """
    added: Counter[str] = Counter()
    skipped = 0
    # A challenge ranks its maker's run, and a room would claim the first sighting of its deal.
    for late in (False, True):
        for _, item in _read(path):
            if isinstance(item, ChallengeLine | RoomLine) != late:
                continue
            if await _restore_item(store, item):
                added[str(item.__struct_config__.tag)] += 1
            else:
                skipped += 1
    return added, skipped


async def _restore_item(store: Store, item: Item) -> bool:
    match item:
        case RoomLine(room):
            # A race that has since ended must not be run again, over its own record.
            if room.live_race and await _is_recorded(store, room.live_race.config.id):
                return False
            return await Journal(store, room.code).restore(room, next_deadline(room) or 0)
        case RaceLine(record, entrants):
            if await _is_recorded(store, record.config.id):
                return False
            await store.write(races.filing(races.Finished(record, entrants)))
        case ChallengeLine(info):
            if await challenges.find(store, info.id):
                return False
            race = await races.find(store, info.replay)
            runs = (run for run in race.record.runs if run.seat == info.seat) if race else iter(())
            await store.write(challenges.filing(info, next(runs, None)))
        case SeenLine(player, deals):
            if all(await store.get([(keys.SEEN + player, deal) for deal in deals])):
                return False
            await store.write([races.sighting(player, deal, race) for deal, race in deals.items()])
    return True


async def _is_recorded(store: Store, replay: str) -> bool:
    return await store.score(keys.RACES, replay) is not None


def _check_item(item: Item, seats: dict[str, tuple[SeatId, ...]]) -> None:
    """`seats` gathers those of each race, for the challenges that follow."""
    players: list[str] = []
    match item:
        case RoomLine(room):
            validation.check_room(room)
            players = [person.player for person in room.people.values()]
        case RaceLine(record, entrants):
            validation.check_record(record, entrants)
            seats[record.config.id] = tuple(entrants)
            players = [entrant.player for entrant in entrants.values()]
        case ChallengeLine(info):
            validation.check_deal(info.replay, info.deal, info.rules)
            if info.seat not in seats.get(info.replay, range(2**32)):  # Its race may be deleted.
                raise ValueError(f"its race has no seat {info.seat}")
        case SeenLine(player, deals):
            players = [player or "missing"]
            for deal, race in deals.items():
                validation.check_deal(race, deal, None)
    for player in players:
        if not re.fullmatch("([0-9a-f]{32})?", player):
            raise ValueError(f"{player!r} is not a player id")


def _read(path: Path) -> Iterator[tuple[int, Item]]:
    """The items between a heading that this release understands and an ending that agrees."""
    started, items, ending, number = False, 0, None, 0
    with path.open("rb") as file:
        for number, text in enumerate(_as_text(file), 1):
            if not text.strip():
                continue
            line = _decode(number, text, started)
            if ending is not None or isinstance(line, Heading) == started:
                place = "comes after the end" if ending else "is not where it belongs"
                raise BadBackupError(f"Line {number} {place}. Import one export at a time.")
            if isinstance(line, Heading):
                started = True
                if line.version != FORMAT_VERSION:
                    raise BadBackupError(
                        f"Line {number} says format {line.version}, and this release reads "
                        f"format {FORMAT_VERSION}. Upgrade Attribute Match."
                    )
            elif isinstance(line, Ending):
                ending = line
            else:
                items += 1
                yield number, line
    if not started:
        raise BadBackupError("The file is empty.")
    if ending is None:
        raise BadBackupError(f"The file stops at line {number}, before its end. It was cut short.")
    if ending.items != items:
        raise BadBackupError(
            f"Line {number} counts {ending.items} items, but the file has {items}."
        )


def _as_text(file: BufferedReader) -> TextIOWrapper:
    """Windows tools add byte order marks, and PowerShell's `>` writes UTF-16."""
    is_utf16 = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    if is_utf16:
        return TextIOWrapper(file, "utf-16", errors="replace")
    return TextIOWrapper(file, "utf-8-sig", errors="surrogateescape")


def _decode(number: int, text: str, started: bool) -> Heading | Item | Ending:
    try:
        return _lines.decode(text.encode())
    except (DecodeError, UnicodeError, RecursionError) as error:
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else error
        what = "cannot be read" if started else "is not the heading of an Attribute Match export"
        raise BadBackupError(f"Line {number} {what}: {cause}") from None
