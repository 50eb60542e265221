"""The race formats. A new one is a module here and a line in `FORMATS`."""

from typing import Final

from .base import Contest, Format, FormatName
from .one_table import OneTable
from .own_table import OwnTable
from .same_tables import SameTables

__all__ = ["FORMATS", "Contest", "Format", "FormatName"]

FORMATS: Final[dict[FormatName, Format]] = {
    "own": OwnTable(),
    "same": SameTables(),
    "one": OneTable(),
}
