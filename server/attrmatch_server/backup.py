"""The export file: JSON Lines that hold everything, whichever store it came from."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial, reduce
from io import BufferedReader, TextIOWrapper
from itertools import islice
from json import detect_encoding
from operator import or_
from pathlib import Path
from typing import BinaryIO, Final

from msgspec import DecodeError, Struct, json

from attrmatch_shared.engine.timing import Millis

from .migrations.records import OldChallengeLine, OldMatchLine, OldRoomLine, Upgrader
from .records import device_lists, leftovers, tombstones
from .records.base import DamagedDataError, Ended, Export, Line, NewerDataError, RaceSeats
from .records.catalog import EXPORTED
from .records.races import Finished, RaceLine
from .store.base import FORMAT_VERSION, Store

# The longest real line is a room of 200 who all reach the limits on a run: about 13 MiB.
MAX_LINE_BYTES: Final = 64 * 2**20


class Heading(Struct, frozen=True, tag="attribute-match"):
    version: int


class Ending(Line, frozen=True, tag="end"):
    """Shows that the file is whole."""

    items: int


_KIND_OF: Final = {kind.line: kind for kind in EXPORTED}
_lines: Final[json.Decoder[Heading | Line]] = json.Decoder(reduce(or_, _KIND_OF, Heading | Ending))
_UNCHANGED: Final = (
    line for line in _KIND_OF if line.__struct_config__.tag not in ("room", "match", "challenge")
)
_old_lines: Final[json.Decoder[Heading | Line]] = json.Decoder(
    reduce(or_, _UNCHANGED, Heading | Ending | OldRoomLine | OldMatchLine | OldChallengeLine)
)


class BadBackupError(Exception):
    """The message names the line and what is wrong with it."""


class _Hindsight:
    """A tombstone that the file lacks came after it, so no clocks need to agree."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.known: dict[str, Millis] = {}

    async def has_ended(self, what: Ended, id_: str) -> bool:
        _, digest = place = tombstones.place(what, id_)
        (data,) = await self._store.get([place])
        return tombstones.time_in(data) > self.known.get(digest, 0)

    async def heir(self, player: str) -> str:
        (standing,) = await device_lists.standings(self._store, [player])
        if standing.is_erasing or (standing.erased_at and await self.has_ended("player", player)):
            return ""
        return (standing.owner or "") if await self.has_ended("merged", player) else player


async def export(store: Store, output: BinaryIO, warn: Callable[[str], None]) -> Counter[str]:
    """Write everything, and return how much of each kind.

    What cannot be read is left out and named. If a newer release could have read some of it, this
    ends by raising `NewerDataError`, since the file is then no backup.
    """
    counts: Counter[str] = Counter()
    newer: list[NewerDataError] = []

    def leave_out(what: str, error: DamagedDataError | NewerDataError) -> None:
        warn(f"Left out: {_unreadable(what, error)}")
        if isinstance(error, NewerDataError):
            newer.append(error)

    output.write(json.encode(Heading(FORMAT_VERSION)) + b"\n")
    async for line in lines_of(Export(store, leave_out)):
        output.write(json.encode(line) + b"\n")
        counts[_KIND_OF[type(line)].plural] += 1
    output.write(json.encode(Ending(counts.total())) + b"\n")
    if newer:
        raise newer[0]
    return counts


async def lines_of(export: Export) -> AsyncIterator[Line]:
    for kind in EXPORTED:
        async for line in kind.export(export):
            yield line


async def verify(store: Store, report: Callable[[str], None]) -> Counter[str]:
    """Read every record and test it as an import would. Returns how many of each are sound."""
    counts: Counter[str] = Counter()
    seats: RaceSeats = {}
    async for line in lines_of(Export(store, lambda what, why: report(_unreadable(what, why)))):
        if cause := _flaw_in(line, seats):
            report(f"{line.label} cannot be used: {cause}.")
        else:
            counts[_KIND_OF[type(line)].plural] += 1
            async for problem in leftovers.around(store, line):
                report(problem)
    async for problem in leftovers.without_a_race(store):
        report(problem)
    return counts


def check(path: Path) -> None:
    """Read the whole file and try everything in it, writing nothing."""
    seats: RaceSeats = {}
    for number, line in _read(path):
        if cause := _flaw_in(line, seats):
            raise BadBackupError(f"Line {number} cannot be used: {cause}")


async def restore(store: Store, path: Path) -> tuple[Counter[str], int]:
    """Add a checked file's contents. Returns what was added, and how much was not.

    Each line is one atomic step and nothing is overwritten, so it is safe to repeat. Nothing
    comes back that has been erased, closed or taken back since the file was made.
    """
    added: Counter[str] = Counter()
    skipped, since = 0, _Hindsight(store)
    for late in (False, True):
        for _, line in _read(path):
            kind = _KIND_OF[type(line)]
            if kind.restored_late != late:
                continue
            amended = await kind.amended(line, since)
            if amended is not None and await kind.restore(store, amended):
                added[kind.plural] += 1
            else:
                skipped += 1
    return added, skipped


def _unreadable(what: str, error: DamagedDataError | NewerDataError) -> str:
    if isinstance(error, NewerDataError):
        return f"{what} needs a newer release ({error.__cause__})."
    return f"{what} is damaged ({error})."


def _flaw_in(line: Line, seats: RaceSeats) -> str | None:
    try:
        _KIND_OF[type(line)].validate(line, seats)
    except Exception as error:
        return _cause_of(error)
    return None


def _cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, ValueError) else "its parts do not fit together"


def _read(path: Path) -> Iterator[tuple[int, Line]]:
    """The file's items in today's format. An older one is read twice, for its races first."""
    if all(version == FORMAT_VERSION for version, _, _ in islice(_items(path), 1)):
        yield from ((number, line) for _, number, line in _items(path))
        return
    upgrader, number = Upgrader(), 0
    try:
        for _, number, line in _items(path):  # noqa: B007 - an error names the line
            if isinstance(line, OldRoomLine):
                upgrader.note_room(line.room)
            elif isinstance(line, RaceLine):
                upgrader.note(upgrader.race(Finished(line.record, line.entrants)))
        for _, number, line in _items(path):
            yield number, upgrader.line(line)
    except (BadBackupError, OSError):
        raise
    except Exception as error:
        raise BadBackupError(f"Line {number} cannot be used: {_cause_of(error)}") from None
    yield from ((number, line) for line in upgrader.profiles())


def _items(path: Path) -> Iterator[tuple[int, int, Line]]:
    """What is between a heading and an ending that agrees, with its format and its line number."""
    version, items, ending, number = 0, 0, None, 0
    with path.open("rb") as file:
        for number, text in enumerate(read_lines(file), 1):
            if not text.strip():
                continue
            line = _decode(number, text, version)
            if ending is not None or isinstance(line, Heading) == bool(version):
                place = "comes after the end" if ending else "is not where it belongs"
                raise BadBackupError(f"Line {number} {place}. Import one export at a time.")
            if isinstance(line, Heading):
                version = line.version
                if not 1 <= line.version <= FORMAT_VERSION:
                    raise BadBackupError(
                        f"Line {number} says format {line.version}, and this release reads "
                        f"up to format {FORMAT_VERSION}. Upgrade Attribute Match."
                    )
            elif isinstance(line, Ending):
                ending = line
            else:
                items += 1
                yield version, number, line
    if not version:
        raise BadBackupError("The file is empty.")
    if ending is None:
        raise BadBackupError(f"The file stops at line {number}, before its end. It was cut short.")
    if ending.items != items:
        raise BadBackupError(
            f"Line {number} counts {ending.items} items, but the file has {items}."
        )


def read_lines(file: BufferedReader) -> Iterator[bytes]:
    """In UTF-8, though PowerShell's `>` writes UTF-16. A line that is too long is not read on."""
    text, number = TextIOWrapper(file, detect_encoding(file.peek(4)[:4]), "surrogateescape"), 0
    try:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE_BYTES + 1), ""), 1):
            if len(line) > MAX_LINE_BYTES:
                limit = f"{MAX_LINE_BYTES // 2**20} MiB"
                raise BadBackupError(
                    f"Line {number} is over {limit}, which no line of an export is."
                )
            yield line.encode(errors="surrogateescape")
    except UnicodeError:
        raise BadBackupError(f"The file is not text after line {number}.") from None


def _decode(number: int, text: bytes, version: int) -> Heading | Line:
    decoder = _old_lines if 0 < version < FORMAT_VERSION else _lines
    try:
        return decoder.decode(text.decode())
    except (DecodeError, UnicodeError, RecursionError) as error:
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else error
        what = "cannot be read" if version else "is not the heading of an Attribute Match export"
        raise BadBackupError(f"Line {number} {what}: {cause}") from None
