"""Which rooms are loaded on this node."""

from collections.abc import Callable, Iterator

from attrmatch_shared.rooms.inputs import Input
from attrmatch_shared.rooms.state import Room

from ..tasks import Tasks
from .actor import RoomActor


class RoomRegistry:
    def __init__(self, tasks: Tasks, new_actor: Callable[[str], RoomActor]) -> None:
        self._tasks = tasks
        self._new_actor = new_actor
        self._actors: dict[str, RoomActor] = {}

    def __len__(self) -> int:
        return len(self._actors)

    def __iter__(self) -> Iterator[str]:
        return iter(self._actors)

    def actor(self, id_: str) -> RoomActor:
        """The room's actor, started if need be. A new one stops again unless given work at once."""
        actor = self._actors.get(id_)
        if actor is None:
            actor = self._actors[id_] = self._new_actor(id_)
            self._tasks.spawn(self._run(id_, actor))
        return actor

    async def submit(self, id_: str, input_: Input) -> Room:
        """Give a room an input that no viewer sent. Returns the room as that leaves it."""
        actor = self.actor(id_)
        actor.on_gap()  # An input that changes nothing is never checked against the stored version.
        if refusal := await actor.submit(input_):
            raise refusal
        return actor.room

    async def _run(self, id_: str, actor: RoomActor) -> None:
        try:
            await actor.run()
        finally:
            del self._actors[id_]
