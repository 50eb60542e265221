"""A pupil's own devices. A card gives them one, and brings no history with it."""

from msgspec.structs import replace

from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol.devices import LinkPreview
from attrmatch_shared.records import devices as rules
from attrmatch_shared.records.devices import DeviceList
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.lobby.names import fit_to_show
from attrmatch_shared.rooms.state import Person

from ..store.base import Store
from . import catalog, device_lists, linking, pupils, rooms, tombstones
from .device_lists import Draft


async def preview(store: Store, seq: int, device: str, code: str, now: Millis) -> LinkPreview:
    _, own = await linking.devices_of(store, device, now)
    title, pupil = await _holder(store, code)
    _, linked = await _devices_of(store, pupil.player)
    theirs = await linking.profile_of(store, linked)
    theirs = replace(theirs, name=pupil.identity.name or None, avatar=pupil.identity.avatar)
    yours = None if own.player == pupil.player else await linking.profile_of(store, own)
    return LinkPreview(seq, theirs, yours, recovery=False, class_title=title)


async def use(store: Store, device: str, code: str, label: str, now: Millis) -> str:
    """Returns the pupil's player."""

    async def edit(draft: Draft) -> str:
        own_stored, own = await linking.devices_of(store, device, now)
        _, pupil = await _holder(store, code)
        if own.player != pupil.player:
            if own_stored or await catalog.holds(store, device):
                raise Refusal.CARD_NEEDS_NEW_PLAYER()
            stored, linked = await _devices_of(store, pupil.player)
            draft.replace(stored, rules.with_device(linked, device, fit_to_show(label), now))
        return pupil.player

    return await device_lists.change(store, edit)


async def sign_out_all(store: Store, player: str, now: Millis) -> None:
    async def edit(draft: Draft) -> None:
        if (linked := await device_lists.find(store, player)) and linked.devices:
            draft.replace(linked, rules.all_signed_out(linked))
            draft.writes += tombstones.writes("devices", player, now)

    await device_lists.change(store, edit)


async def begin_merge(store: Store, id_: str, source: str, target: str, now: Millis) -> None:
    """Of two pupils in the room with this id. `catalog.merge` does the rest."""

    async def edit(draft: Draft) -> None:
        (old_source, spare), (old, kept) = [await _devices_of(store, p) for p in (source, target)]
        if not all([await rooms.knows(store, player, id_) for player in (source, target)]):
            raise Refusal.UNKNOWN_PUPIL()
        draft.replace(old_source, None)
        draft.replace(old, rules.merged(kept, spare, "", now))
        draft.writes += tombstones.writes("merged", source, now)

    await device_lists.change(store, edit)


async def _holder(store: Store, code: str) -> tuple[str, Person]:
    """The title of a card's class, and its pupil."""
    if found := await pupils.find_card(store, code):
        id_, card = found
        if (room := await rooms.load(store, id_)) and room.group:
            for number, member in room.group.members.items():
                if member.card == card:
                    return room.group.title, room.people[number]
    raise Refusal.UNKNOWN_CARD()


async def _devices_of(store: Store, player: str) -> tuple[DeviceList | None, DeviceList]:
    """A pupil's list as it is stored, if it is, and as it stands either way."""
    (standing,) = await device_lists.standings(store, [player])
    stored = await device_lists.find(store, player)
    if standing.is_erasing or (stored is None and standing.owner is not None):  # Or merged away.
        raise Refusal.UNKNOWN_PUPIL()
    return stored, stored or rules.pupils_device_list(player)
