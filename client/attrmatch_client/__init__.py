"""A typed asyncio client for Attribute Match. The names listed here are the public Python API."""

from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.engine.cards import card_name, find_sets, is_set
from attrmatch_shared.engine.tasks import Task
from attrmatch_shared.protocol import (
    classes,
    devices,
    events,
    kept,
    progress,
    reports,
    shapes,
    solo,
)
from attrmatch_shared.refusals import Refused

from .client import Client
from .connection import ConnectionLost
from .state import RoomState

__all__ = [
    "Avatar",
    "Client",
    "ConnectionLost",
    "Refused",
    "RoomState",
    "Task",
    "card_name",
    "classes",
    "devices",
    "events",
    "find_sets",
    "is_set",
    "kept",
    "progress",
    "reports",
    "shapes",
    "solo",
]
