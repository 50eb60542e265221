"""The base class of everything that is stored: room state, facts and records.

Nodes of two releases can share a store during an upgrade. If the older one skipped a field that
it does not know, it would drop that field the next time it wrote the value. So decoding such a
value raises `msgspec.ValidationError`, and the node can leave it alone.

To add a field, put it last and give it a default. It is left out while it has that default, so
older nodes can still read whatever does not use the new feature. That does not work for types
with `array_like=True`, where msgspec writes every field: add a new type beside them instead.
"""

from typing import TypeVar

from msgspec import Struct, field

_T = TypeVar("_T")


class Stored(Struct, frozen=True, gc=False, forbid_unknown_fields=True, omit_defaults=True):
    """A value that is written to the store and read back."""


def always_written(default: _T) -> _T:
    """A default that is not left out, for a field that readers of an export expect to find."""
    return field(default_factory=lambda: default)
