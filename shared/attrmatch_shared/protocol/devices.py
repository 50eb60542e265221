"""The messages that keep one player on several devices, in both directions.

A `label` names the asking device in the player's list, such as "Safari on iPhone". It is cut to 24
characters.
"""

from typing import TypeAlias

from ..engine.avatars import Avatar
from ..engine.timing import Millis
from .base import Answer, Query, Shape, Text


class MakeLink(Query, frozen=True, tag="make_link"):
    """Offer to link another device to this player. Answered by `link`."""

    label: Text = ""


class MakeRecovery(Query, frozen=True, tag="make_recovery"):
    """Make a recovery link, in place of any before it. Answered by `recovery`."""

    label: Text = ""


class CheckLink(Query, frozen=True, tag="check_link"):
    """Ask what `use_link` would do, and change nothing. Answered by `link_preview`."""

    code: Text
    """A short code as typed, a secret, or a whole link with the secret after its `#`."""


class UseLink(Query, frozen=True, tag="use_link"):
    """Merge this player into the one who made the link. Answered by `done`; safe to repeat.

    The answer comes once all records have moved.
    """

    code: Text
    label: Text = ""


class GetDevices(Query, frozen=True, tag="get_devices"):
    """Answered by `devices`."""


class SignOut(Query, frozen=True, tag="sign_out"):
    """End a device's token for good, this one's included. Answered by `done`; safe to repeat."""

    device: Text


class SetProfile(Query, frozen=True, tag="set_profile"):
    """Choose this player's own name or avatar, outside any room. Answered by `done`."""

    name: Text | None = None
    avatar: Avatar | None = None


class Link(Answer, frozen=True, tag="link"):
    """An offer for one device. To use either the code or the secret spends both."""

    code: str
    secret: str
    """Put it after the `#` of a link, which browsers send to no server."""
    expires_at: Millis


class Recovery(Answer, frozen=True, tag="recovery"):
    """A secret that links any number of devices, until it is replaced. It is told only once."""

    secret: str


class Profile(Shape, frozen=True):
    """Enough of a player to recognize them by."""

    name: str | None
    """The one that they chose last, whatever a room made of it."""
    avatar: Avatar
    rounds: int
    devices: tuple[str, ...]
    """Their labels."""


class LinkPreview(Answer, frozen=True, tag="link_preview"):
    """The two players that a link would make one."""

    theirs: Profile
    yours: Profile | None
    """Nil if this device is that player already."""
    recovery: bool
    class_title: str | None = None
    """If it is a pupil's card. That merges nothing, and so needs a device with no player yet."""


class Device(Shape, frozen=True):
    """A token that plays as this player."""

    id: str
    label: str
    linked_at: Millis
    used_at: Millis
    """When it last connected, to within an hour."""
    you: bool


class Devices(Answer, frozen=True, tag="devices"):
    """A player's devices: this one, then the latest used first."""

    devices: tuple[Device, ...]
    recoveries: tuple[Millis, ...]
    """When each working recovery link was made. Only a merge leaves more than one."""


DeviceQuery: TypeAlias = (
    MakeLink | MakeRecovery | CheckLink | UseLink | GetDevices | SignOut | SetProfile
)
DeviceAnswer: TypeAlias = Link | Recovery | LinkPreview | Devices
