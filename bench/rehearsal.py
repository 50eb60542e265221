"""The decisions of one room's Full deck race, with no server and no waiting."""

from collections.abc import Iterator, Sequence
from itertools import count

from attrmatch_shared.engine.timing import SECOND, Millis
from attrmatch_shared.protocol import requests
from attrmatch_shared.rooms.decide import decide
from attrmatch_shared.rooms.decision import Decision
from attrmatch_shared.rooms.inputs import Act, Arrive, Context, Input, NewRoom, Wake
from attrmatch_shared.rooms.state import ConnectionId, Room


class Rehearsal:
    def __init__(self, code: str, now: Millis) -> None:
        self.room, self.now = Room(code), now
        self._seqs = count(1)

    def bring(self, input_: Input) -> Decision:
        decision = decide(self.room, input_, Context(self.now, self.room.code, {}))
        self.room = decision.room
        return decision

    def seat(self, players: Sequence[str]) -> Iterator[Decision]:
        for number, player in enumerate(players):
            opening = None if number else NewRoom()
            connection = ConnectionId("node", number, "tab")
            yield self.bring(Arrive(player, connection, f"Racer {number}", opening=opening))

    def race(self) -> Iterator[Decision]:
        """Everyone clears the whole deal, at a set every 5 s."""
        yield self._send(1, requests.Start(next(self._seqs)))
        while self.room.live_race:
            self.now += 5 * SECOND
            yield self.bring(Wake())
            for seat in self.room.seats:
                if (race := self.room.live_race) and race.is_racing(seat):
                    a, b, c = race.table_of(seat).open_sets()[0]
                    yield self._send(seat, requests.Claim(next(self._seqs), (a, b, c)))

    def _send(self, seat: int, command: requests.Command) -> Decision:
        connection = self.room.seats[seat].connection
        assert connection is not None
        return self.bring(Act(seat, connection, command, self.now))
