"""Linking devices to a player, and signing them out."""

import secrets
from collections.abc import Callable
from contextlib import suppress

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.avatars import default_avatar
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.protocol import devices as messages
from attrmatch_shared.records import devices as rules
from attrmatch_shared.records.devices import DeviceList, Secret
from attrmatch_shared.refusals import Refusal, Refused
from attrmatch_shared.rooms.lobby.names import fit_to_show

from ..store.base import Store, StoreError
from . import device_lists, history, profiles, tombstones
from .base import DamagedDataError
from .device_lists import Draft
from .players import link_hash


async def make_link(store: Store, seq: int, device: str, label: str, now: Millis) -> messages.Link:
    code, secret = map(_new_code, (codes.LINK_CODE_LENGTH, codes.LINK_SECRET_LENGTH))
    await _add(store, device, label, Secret((link_hash(secret), link_hash(code)), now))
    return messages.Link(seq, codes.in_fives(code), secret, now + rules.LINK_LIFE)


async def make_recovery(
    store: Store, seq: int, device: str, label: str, now: Millis
) -> messages.Recovery:
    secret = _new_code(codes.LINK_SECRET_LENGTH)
    made = Secret((link_hash(secret),), now, recovery=True, made_by=device)
    await _add(store, device, label, made)
    return messages.Recovery(seq, secret)


async def preview(
    store: Store, seq: int, device: str, code: str, now: Millis
) -> messages.LinkPreview:
    _, own = await devices_of(store, device, now)
    target, secret = await _look_up(store, own, device, code, now)
    yours = None if own.player == target.player else await profile_of(store, own)
    return messages.LinkPreview(seq, await profile_of(store, target), yours, secret.recovery)


async def link(store: Store, device: str, code: str, label: str, now: Millis) -> str:
    """Spend the code, and move the devices. Returns their player, whose merge has then begun."""

    async def edit(draft: Draft) -> str:
        stored, own = await devices_of(store, device, now)
        target, secret = await _look_up(store, own, device, code, now)
        if own.player != target.player:
            source = rules.used(own, device, now, fit_to_show(label))
            draft.replace(stored, None)
            draft.replace(
                target, rules.merged(rules.spent(target, secret, device), source, device, now)
            )
            draft.writes += tombstones.writes("merged", own.player, now)
        return target.player

    return await device_lists.change(store, edit)


async def devices(store: Store, seq: int, device: str, now: Millis) -> messages.Devices:
    _, linked = await devices_of(store, device, now)
    listed = [
        messages.Device(id_, each.label, each.linked_at, each.used_at, you=id_ == device)
        for id_, each in linked.devices.items()
    ]
    listed.sort(key=lambda each: (not each.you, -each.used_at))
    return messages.Devices(seq, tuple(listed), linked.recoveries)


async def sign_out(store: Store, device: str, leaver: str, now: Millis) -> None:
    await _edit_own(store, device, now, lambda linked: rules.signed_out(linked, leaver))


async def note_use(store: Store, device: str, player: str, now: Millis) -> None:
    """Keep a linked device's `used_at` fresh. No request fails for the sake of it."""

    async def edit(draft: Draft) -> None:
        linked = await device_lists.find(store, player)
        known = linked.devices.get(device) if linked else None
        if linked and known and now - known.used_at >= device_lists.NOTE_USE_EVERY:
            draft.replace(linked, rules.used(linked, device, now))

    with suppress(StoreError, DamagedDataError, Refused):
        await device_lists.change(store, edit)


async def _add(store: Store, device: str, label: str, secret: Secret) -> None:
    def add(linked: DeviceList) -> DeviceList:
        if linked.is_pupil:  # Whoever used it would bring their history along.
            raise Refusal.PUPIL_USES_CARD()
        labelled = rules.used(linked, device, secret.made_at, fit_to_show(label))
        return rules.with_secret(labelled, secret)

    await _edit_own(store, device, secret.made_at, add)


async def _edit_own(
    store: Store, device: str, now: Millis, how: Callable[[DeviceList], DeviceList]
) -> None:
    async def edit(draft: Draft) -> None:
        stored, linked = await devices_of(store, device, now)
        draft.replace(stored, new := how(linked))
        if new.signed_out != linked.signed_out or {*linked.recovery_links} - {*new.recovery_links}:
            draft.writes += tombstones.writes("devices", linked.player, now)

    await device_lists.change(store, edit)


async def devices_of(
    store: Store, device: str, now: Millis
) -> tuple[DeviceList | None, DeviceList]:
    """A device's device list as it is stored, if it is, and as it stands either way."""
    ((player, is_erasing, _),) = await device_lists.standings(store, [device])
    if is_erasing:
        raise Refusal.DEVICES_CHANGED()
    if player is None:
        return None, rules.first_device_list(device, now)
    linked = await device_lists.find(store, player) if player else None
    if linked is not None and device in linked.devices:
        return linked, linked
    if not player:
        raise Refusal.SIGNED_OUT()
    raise Refusal.DEVICES_CHANGED()


async def _look_up(
    store: Store, own: DeviceList, device: str, code: str, now: Millis
) -> tuple[DeviceList, Secret]:
    if own.is_pupil:
        raise Refusal.PUPIL_USES_CARD()
    hash_ = link_hash(code)
    linked = await device_lists.holder_of(store, hash_)
    secret = linked.secret(hash_) if linked else None
    if linked is None or secret is None:
        raise Refusal.UNKNOWN_LINK()
    # The device that used it may ask again, in case it never got its answer.
    if secret.used_by != device or device not in linked.devices:
        secret.check(now)
    return linked, secret


async def profile_of(store: Store, linked: DeviceList) -> messages.Profile:
    profile = await profiles.find(store, linked.player)
    return messages.Profile(
        profile.name or None,
        profile.avatar or default_avatar(linked.player),
        await store.count(history.HISTORY + linked.player),
        tuple(device.label for device in linked.devices.values()),
    )


def _new_code(length: int) -> str:
    return codes.new_link_code(secrets.randbits(160), length)
