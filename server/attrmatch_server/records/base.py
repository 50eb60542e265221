"""What every kind of record must provide, and how stored values are decoded."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Final, Generic, Literal, Protocol, TypeAlias, TypeVar

from msgspec import DecodeError, Struct, ValidationError, msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.inputs import Input
from attrmatch_shared.rooms.state import Room

from ..store.base import Drop, Put, Rank, Store, Unrank, Write

BATCH: Final = 20
BETWEEN_BATCHES: Final = 0.02  # Long jobs pause this long after each batch, so that play goes on.
PAGE: Final = 100  # Rows of a player's index that are handled in one turn of the event loop.

Ended: TypeAlias = Literal["player", "merged", "devices", "room", "name", "sharing"]
"""What a tombstone can be for: an erased player, one merged into another, a sign-out or a replaced
recovery link in a player's list, a closed room, the typed name of a run, and a match's sharing."""

SubmitToRoom: TypeAlias = Callable[[str, Input], Awaitable[Room]]
_T = TypeVar("_T")


class DamagedDataError(Exception):
    """A stored value cannot be read by any release."""


class OvertakenError(Exception):
    """An erasure or a merge has been finished by another node, or called off."""


class NewerDataError(Refused):
    """A stored value is well formed, but has fields or kinds that this release does not know.

    It must be left exactly as it is, for the newer release that wrote it.
    """

    def __init__(self) -> None:
        refusal = Refusal.NEWER_DATA()
        super().__init__(refusal.code, refusal.reason, refusal.key, refusal.values)


def decode(decoder: msgpack.Decoder[_T], data: bytes) -> _T:
    """Raises `NewerDataError` or `DamagedDataError`."""
    try:
        return decoder.decode(data)
    except ValidationError as error:
        if _is_well_formed(data):
            raise NewerDataError from error
        raise DamagedDataError(str(error)) from error
    except (DecodeError, UnicodeError) as error:
        raise DamagedDataError(str(error)) from error


def _is_well_formed(data: bytes) -> bool:
    try:
        return isinstance(msgpack.decode(data), dict | list)
    except (DecodeError, UnicodeError, TypeError):
        return False


class Line(Struct, frozen=True, forbid_unknown_fields=True):
    """One line of an export. Each kind that is exported has a subclass with a tag of its own."""

    @property
    def label(self) -> str:
        """What an operator would know it by."""
        return str(self.__struct_config__.tag)


class PlayerLine(Line, frozen=True):
    player: str

    @property
    def label(self) -> str:
        return f"{super().label}/{self.player}"


_Line = TypeVar("_Line", bound=Line)
_PlayerLine = TypeVar("_PlayerLine", bound=PlayerLine)


@dataclass
class Job:
    """An erasure or a merge. It reads from `store`, but writes only through `write`."""

    store: Store
    submit: SubmitToRoom
    write: Callable[[Sequence[Write]], Awaitable[None]]
    """One step, and so one sync. Raises `OvertakenError` instead if the job is over."""


@dataclass
class Erasure(Job):
    player: str


@dataclass
class Merger(Job):
    source: str  # The player whose records are to become the target's.
    target: str


class Hindsight(Protocol):
    """What a store knows, and a backup that is being imported does not."""

    known: dict[str, Millis]  # The backup's own tombstones.

    async def has_ended(self, what: Ended, id_: str) -> bool: ...

    async def heir(self, player: str) -> str:
        """Who that player is now. Empty if they have been erased."""


@dataclass
class Export:
    store: Store
    on_unreadable: Callable[[str, DamagedDataError | NewerDataError], None]
    running: set[str] = field(default_factory=set)  # Races that went out inside their rooms.
    with_groups: list[str] = field(default_factory=list)  # Rooms that go out with their groups.

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Report something that cannot be read, and go on to the next."""
        try:
            yield
        except (DamagedDataError, NewerDataError) as error:
            self.on_unreadable(what, error)


RaceSeats: TypeAlias = dict[str, tuple[PersonId, ...]]
"""The seats of each race that an export has held so far, for checking the lines after it."""


class RecordKind(ABC):
    """One kind of thing in the store. `catalog.KINDS` lists them all."""

    @property
    @abstractmethod
    def keys(self) -> tuple[str, ...]:
        """Its keys. One that ends in `/` stands for all that start so. They are a stored format."""

    @abstractmethod
    async def erase(self, erasure: Erasure) -> int:
        """Remove a player's name and id. Returns how many rooms or races had them.

        It may be interrupted at any point, and must finish the job when it is called again.
        """

    @abstractmethod
    async def merge(self, merger: Merger) -> int:
        """Make the source's records the target's. Returns how many rooms or races were moved.

        What both have must count once. It may be interrupted at any point, or run on two nodes at
        once, and must finish the job when it is called again.
        """

    @abstractmethod
    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        """Delete what has been kept long enough. `cutoff` is the operator's retention, if any."""


class ExportedKind(RecordKind, Generic[_Line]):
    """A kind that an export holds."""

    line: type[_Line]
    plural: str  # For counting them to the operator.
    restored_late = False  # It needs the other kinds to be there already.

    @abstractmethod
    def export(self, export: Export) -> AsyncIterator[_Line]: ...

    @abstractmethod
    def validate(self, line: _Line, seats: RaceSeats) -> None:
        """Raises ValueError, with the cause, for a line that could not be served."""

    @abstractmethod
    async def amended(self, line: _Line, since: Hindsight) -> _Line | None:
        """The line without what has been erased or taken back since. None if that is all of it."""

    @abstractmethod
    async def restore(self, store: Store, line: _Line) -> bool:
        """Add a line in one step, overwriting nothing. False if it was there already."""


class PlayerKind(ExportedKind[_PlayerLine]):
    """A kind that is one map for each player."""

    prefix: str

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.prefix,)

    @abstractmethod
    def lines(self, store: Store, player: str) -> AsyncIterator[_PlayerLine]: ...

    async def stale(self, store: Store, player: str, cutoff: Millis) -> list[Drop]:
        """What a retention takes of a player's map."""
        return []

    async def erase(self, erasure: Erasure) -> int:
        await erasure.write([Drop(self.prefix + erasure.player)])
        return 0

    async def merge(self, merger: Merger) -> int:
        """Where both have a field, the target's stands."""
        old, new = self.prefix + merger.source, self.prefix + merger.target
        if rows := await merger.store.fields(old):
            moved = (Put(new, *row, overwrite=False) for row in rows.items())
            await merger.write([*moved, Drop(old)])
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        if cutoff is None:
            return
        async for key in store.keys(self.prefix):
            with suppress(DamagedDataError, NewerDataError):
                if drops := await self.stale(store, key.removeprefix(self.prefix), cutoff):
                    await store.write(drops)
            await asyncio.sleep(0)

    async def export(self, export: Export) -> AsyncIterator[_PlayerLine]:
        async for key in export.store.keys(self.prefix):
            with export.reading(key):
                async for line in self.lines(export.store, key.removeprefix(self.prefix)):
                    yield line

    def validate(self, line: _PlayerLine, seats: RaceSeats) -> None:
        validate_player(line.player or "missing")

    async def amended(self, line: _PlayerLine, since: Hindsight) -> _PlayerLine | None:
        heir = await since.heir(line.player)
        return replace(line, player=heir) if heir else None


class DerivedKind(RecordKind):
    """An index of another kind. It is written, expired and imported together with that."""

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        pass


async def pages(store: Store, key: str, size: int = PAGE) -> AsyncIterator[dict[str, bytes]]:
    """A map that grows with a player's rounds, in parts with other work between them."""
    async for page in store.scan(key, size):
        yield page
        await asyncio.sleep(0)


async def has_fields(store: Store, key: str) -> bool:
    return await anext(store.scan(key, 1), None) is not None


async def add_missing(store: Store, rows: Sequence[Put]) -> bool:
    """Write those whose fields are not there yet. Returns whether there were any."""
    known = await store.get([(row.key, row.field) for row in rows])
    if new := [row for row, old in zip(rows, known, strict=True) if old is None]:
        await store.write(new)
    return bool(new)


def undo(writes: Iterable[Write]) -> Iterator[Write]:
    for write in writes:
        if isinstance(write, Put):
            yield Drop(write.key, write.field)
        elif isinstance(write, Rank | Unrank):
            yield Unrank(write.key, write.member)


def validate_player(player: str) -> None:
    """An empty id stands for a bot or for someone erased."""
    if player and (len(player) != 32 or set(player) - set("0123456789abcdef")):
        raise ValueError(f"{player!r} is not a player id")
