"""The contract of a store. It keeps bytes, and knows nothing of the game.

A store has three small parts: a versioned log for each room; indexes, which are maps and ranked
lists under string keys; and a bus for passing things between nodes.
"""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Sequence
from typing import Final, Literal, Protocol, TypeAlias

from msgspec import Struct

FORMAT_VERSION: Final = 3
MIGRATING: Final = "migrating"
"""A map that a store fills as it raises its format. It goes once the values are migrated too."""

Access: TypeAlias = Literal["serve", "admin", "read"]
"""What a store is opened for.

A server may only delete when Redis is out of memory, while an admin command may still write
anything, so that it can free some. A reader writes nothing at all.
"""


class StoreError(Exception):
    """The store cannot be reached or written. A write that raised this may still have happened."""


class UnusableStoreError(Exception):
    """The store cannot be opened, and was left as it is. The message is one line for a person."""


class NeedsMigrationError(UnusableStoreError):
    """The store was opened only for reading, and an older release wrote it."""


def newer_format(place: str, version: object) -> UnusableStoreError:
    return UnusableStoreError(
        f"{place} holds data in format {version}, and this release reads up to {FORMAT_VERSION}. "
        "Upgrade Attribute Match. Nothing was changed."
    )


def older_server(place: str) -> UnusableStoreError:
    return UnusableStoreError(
        f"A server of an older release is using {place}, which must now be migrated. "
        "Stop every older server, then try again. Nothing was changed."
    )


class Put(Struct, frozen=True, gc=False):
    key: str
    field: str
    value: bytes
    overwrite: bool = True


class Drop(Struct, frozen=True, gc=False):
    key: str
    field: str | None = None  # None drops the whole map.


class Rank(Struct, frozen=True, gc=False):
    key: str
    member: str
    score: int  # Below 2**53. Equal scores are ordered by member.


class Unrank(Struct, frozen=True, gc=False):
    key: str
    member: str


Write: TypeAlias = Put | Drop | Rank | Unrank


class Change(Struct, frozen=True, gc=False):
    """One step of a room's log, and the index writes that happen with it or not at all."""

    code: str
    version: int  # The version that the log must still have. 0 if there must be no log.
    # A log begins with a checkpoint, and each later one replaces all before it.
    kind: Literal["entry", "checkpoint", "close"]
    data: bytes
    writes: Sequence[Write] = ()
    message: bytes = b""  # Published to the room's subscribers.


class Log(Struct, frozen=True, gc=False):
    version: int
    checkpoint: bytes | None  # None if `entries` carry on from the version asked for.
    entries: list[bytes]
    fields: dict[str, bytes]  # The maps asked for, as one, as they stood at `version`.


class Subscriber(Protocol):
    def on_message(self, data: bytes) -> None:
        """Something was published to the room, perhaps by this very node."""

    def on_gap(self) -> None:
        """The room may have changed without a message about it."""


class Store(ABC):
    shared: bool
    """Whether several nodes can use it at once."""

    @abstractmethod
    def append(self, change: Change) -> Awaitable[bool]:
        """Make the change, or give False if the log has moved on and must be read first."""

    @abstractmethod
    async def read(self, code: str, after: int, *keys: str) -> Log | None:
        """What a reader at version `after` lacks, with these maps. None if there is no log."""

    @abstractmethod
    async def write(self, writes: Sequence[Write]) -> None:
        """Make all of the writes in one step."""

    @abstractmethod
    async def get(self, places: Sequence[tuple[str, str]]) -> list[bytes | None]:
        """The value at each key and field."""

    @abstractmethod
    async def fields(self, key: str) -> dict[str, bytes]:
        """A whole map."""

    @abstractmethod
    def keys(self, prefix: str) -> AsyncIterator[str]:
        """The keys of all maps that start so, each once."""

    @abstractmethod
    async def page(
        self, key: str, offset: int, limit: int, *, descending: bool = False
    ) -> list[tuple[str, int]]:
        """Members of a ranked list, with their scores."""

    @abstractmethod
    async def count(self, key: str, below: int | None = None) -> int:
        """How many members a ranked list has, or how many score less than `below`."""

    @abstractmethod
    async def score(self, key: str, member: str) -> int | None: ...

    @abstractmethod
    async def lease(self, key: str, due: int, until: int, limit: int) -> list[str]:
        """Members scoring up to `due`, each rescored to `until` so that nobody else gets them."""

    @abstractmethod
    async def heartbeat(self, node: str) -> frozenset[str]:
        """Say that this node is alive, and learn which nodes are. Raises if writes would fail."""

    @abstractmethod
    async def time(self) -> int:
        """The store's wall clock, in milliseconds since 1970. It can step either way."""

    @abstractmethod
    def subscribe(self, code: str, subscriber: Subscriber | None) -> None:
        """Set this node's subscriber for a room, or with None unsubscribe."""

    @abstractmethod
    def publish(self, code: str, message: bytes) -> None:
        """Pass something to the room's subscribers on other nodes, with no promise of arrival."""

    @abstractmethod
    async def check(self) -> list[str]:
        """What is wrong with the store itself, one line each. The values are not looked into."""

    @abstractmethod
    async def scrub(self) -> None:
        """Remove from the store's files the bytes of deleted index data and of closed logs.

        Raises if they are still there, except that a server on Redis only plans to remove them.
        """

    @abstractmethod
    def checkpoint_overdue_seconds(self) -> float:
        """How long SQLite's write-ahead log has been waiting to be copied into its main file."""

    @abstractmethod
    async def close(self) -> None: ...
