"""Each player's own name and animal: the last that they chose, whatever a room made of it."""

from collections.abc import AsyncIterator, Iterator
from typing import Final

from msgspec import msgpack
from msgspec.structs import asdict, replace

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.rooms.lobby.names import fit_to_show
from attrmatch_shared.rooms.state import Choice, Room

from ..store.base import Drop, Put, Store
from . import device_lists
from .base import Hindsight, PlayerKind, PlayerLine, decode

PROFILE: Final = "profile/"  # + player. Map: a field of Choice -> a Choice with only that field

_choices: Final = msgpack.Decoder(Choice)


class ProfileLine(PlayerLine, frozen=True, tag="profile"):
    profile: Choice


class Profiles(PlayerKind[ProfileLine]):
    prefix = PROFILE
    line = ProfileLine
    plural = "profiles"

    async def lines(self, store: Store, player: str) -> AsyncIterator[ProfileLine]:
        yield ProfileLine(player, await find(store, player))

    async def stale(self, store: Store, player: str, cutoff: Millis) -> list[Drop]:
        """A profile goes with the last of its player's records."""
        return [] if await device_lists.is_in_use(store, player) else [Drop(PROFILE + player)]

    async def amended(self, line: ProfileLine, since: Hindsight) -> ProfileLine | None:
        return line if await since.heir(line.player) == line.player else None

    async def restore(self, store: Store, line: ProfileLine) -> bool:
        if await store.fields(PROFILE + line.player):
            return False
        name = line.profile.name and fit_to_show(line.profile.name)
        await store.write(list(writes(line.player, replace(line.profile, name=name))))
        return True


async def find(store: Store, player: str) -> Choice:
    rows = (await store.fields(PROFILE + player)).items()
    return Choice(**{field: getattr(decode(_choices, data), field) for field, data in rows})


def writes(player: str, choice: Choice, known: Choice | None = None) -> Iterator[Put]:
    """A row for each field, so that choosing an animal needs no read of the name."""
    for field, value in asdict(choice).items():
        if value is not None and value != getattr(known, field, None):
            yield Put(PROFILE + player, field, msgpack.encode(Choice(**{field: value})))


def choice_writes(before: Room, room: Room) -> Iterator[Put]:
    for number, person in () if room.people is before.people else room.people.items():
        old = before.people.get(number)
        if person is not old and person.player:
            yield from writes(person.player, person.chosen, old.chosen if old else None)
