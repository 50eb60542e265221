"""A player's devices, and the secrets that link more. These types are a stored format.

A device is a token, and its id is the token's hash. Unlinked, that is its player's id too.
"""

from collections.abc import Iterable
from typing import Final

from msgspec import field
from msgspec.structs import replace

from ..engine.stored import Stored
from ..engine.timing import MINUTE, Millis
from ..refusals import Refusal

LINK_LIFE: Final = 5 * MINUTE
MAX_DEVICES: Final = 20
MAX_SECRETS: Final = 5  # Offers, and as many recovery links. Spent ones stay to say that they are.
MAX_SIGNED_OUT: Final = 50
MAX_MERGING: Final = 20


class Device(Stored, frozen=True):
    label: str
    linked_at: Millis
    used_at: Millis


class Secret(Stored, frozen=True):
    hashes: tuple[str, ...]  # Of a link's secret, and of an offer's short code.
    made_at: Millis
    recovery: bool = False
    revoked: bool = False
    used_by: str = ""
    made_by: str = ""  # The device, for a recovery link. Format 2 did not store it.

    def check(self, now: Millis) -> None:
        """Raises `Refused` unless it can link a device."""
        if self.used_by:
            raise Refusal.LINK_USED()
        if self.recovery:
            if self.revoked:
                raise Refusal.RECOVERY_REPLACED()
        elif now >= self.made_at + LINK_LIFE:
            raise Refusal.LINK_EXPIRED()
        elif self.revoked:
            raise Refusal.LINK_CANCELLED()


class DeviceList(Stored, frozen=True):
    player: str
    devices: dict[str, Device]
    signed_out: tuple[str, ...] = ()  # Oldest first.
    secrets: tuple[Secret, ...] = ()
    # Players whose records are still being moved to this one, and since when.
    merging: dict[str, Millis] = field(default_factory=dict)
    is_pupil: bool = False  # The server made this player, and only a card gives it a device.

    @property
    def recovery_links(self) -> tuple[Secret, ...]:
        return tuple(each for each in self.secrets if each.recovery and not each.revoked)

    @property
    def recoveries(self) -> tuple[Millis, ...]:
        return tuple(each.made_at for each in self.recovery_links)

    def secret(self, hash_: str) -> Secret | None:
        return next((each for each in self.secrets if hash_ in each.hashes), None)


def first_device_list(device: str, now: Millis) -> DeviceList:
    """What a player amounts to who has never linked a device."""
    return DeviceList(device, {device: Device("", now, now)})


def pupils_device_list(player: str) -> DeviceList:
    """No token has a pupil's id, so it counts as a first device that was signed out."""
    return DeviceList(player, {}, (player,), is_pupil=True)


def with_device(linked: DeviceList, device: str, label: str, now: Millis) -> DeviceList:
    devices = linked.devices | {device: Device(label, now, now)}
    return _within_limit(replace(linked, devices=devices), device)


def all_signed_out(linked: DeviceList) -> DeviceList:
    return _without(linked, list(linked.devices))


def used(linked: DeviceList, device: str, now: Millis, label: str = "") -> DeviceList:
    old = linked.devices[device]
    new = Device(label or old.label, old.linked_at, now)
    return replace(linked, devices=linked.devices | {device: new})


def with_secret(linked: DeviceList, secret: Secret) -> DeviceList:
    others = _revoked(linked.secrets, recovery=True) if secret.recovery else linked.secrets
    return replace(linked, secrets=_latest((*others, secret)))


def spent(linked: DeviceList, secret: Secret, device: str) -> DeviceList:
    after = secret if secret.recovery else replace(secret, used_by=device)
    return replace(linked, secrets=tuple(after if s == secret else s for s in linked.secrets))


def merged(target: DeviceList, source: DeviceList, device: str, now: Millis) -> DeviceList:
    """The target with all of the source's devices. `device` is the one that asked, if any did."""
    merging = target.merging | source.merging | {source.player: now}
    if len(merging) > MAX_MERGING:
        raise Refusal.STILL_MERGING()
    arrivals = {id_: replace(each, linked_at=now) for id_, each in source.devices.items()}
    linked = DeviceList(
        target.player,
        target.devices | arrivals,
        target.signed_out + source.signed_out,
        _latest((*_revoked(source.secrets, recovery=False), *target.secrets)),
        merging,
        target.is_pupil,
    )
    return _within_limit(linked, device)


def _within_limit(linked: DeviceList, device: str) -> DeviceList:
    # A browser that lost its storage never signs out, and must not lock its owner out in the end.
    by_use = sorted(linked.devices, key=lambda id_: (id_ == device, linked.devices[id_].used_at))
    return _without(linked, by_use[:-MAX_DEVICES])


def signed_out(linked: DeviceList, device: str) -> DeviceList:
    """Open offers go too, and each recovery link that the device may have made.

    The last device signs itself out, so it is not lost, and its links are the only way back.
    """
    if device in linked.signed_out:
        return linked
    if device not in linked.devices:
        raise Refusal.UNKNOWN_DEVICE()
    if len(linked.devices) == 1 and not (linked.recoveries or linked.is_pupil):
        raise Refusal.LAST_DEVICE()
    suspects = (device, "") if len(linked.devices) > 1 else ()
    secrets = tuple(
        replace(each, revoked=True) if not each.recovery or each.made_by in suspects else each
        for each in linked.secrets
    )
    return _without(replace(linked, secrets=secrets), [device])


def _without(linked: DeviceList, devices: list[str]) -> DeviceList:
    """A token that is forgotten plays under its own id again, so that id must hold no records."""
    out = (*linked.signed_out, *devices)
    kept = {linked.player, *linked.merging, *out[-MAX_SIGNED_OUT:]}
    return replace(
        linked,
        devices={id_: each for id_, each in linked.devices.items() if id_ not in devices},
        signed_out=tuple(id_ for id_ in out if id_ in kept),
    )


def _revoked(secrets: Iterable[Secret], *, recovery: bool) -> tuple[Secret, ...]:
    return tuple(replace(s, revoked=True) if s.recovery == recovery else s for s in secrets)


def _latest(secrets: Iterable[Secret]) -> tuple[Secret, ...]:
    ordered = sorted(secrets, key=lambda each: (not each.revoked, each.made_at))
    offers = [each for each in ordered if not each.recovery]
    recoveries = [each for each in ordered if each.recovery]
    return (*offers[-MAX_SECRETS:], *recoveries[-MAX_SECRETS:])
