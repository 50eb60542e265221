"""A client's copy of its room's state, updated from the server's events."""

from dataclasses import dataclass, field

from attrmatch_shared.engine.cards import Cards, find_sets
from attrmatch_shared.protocol import events
from attrmatch_shared.protocol.shapes import (
    BoardView,
    MatchView,
    RaceView,
    RoomView,
    RunView,
    SeatView,
    TeamScore,
)


@dataclass
class RoomState:
    """A client's copy of its room, with only what it may see. Dictionaries are keyed by seat."""

    room: RoomView | None = None
    seat: int | None = None
    seats: dict[int, SeatView] = field(default_factory=dict)
    race: RaceView | None = None
    runs: dict[int, RunView] = field(default_factory=dict)
    boards: dict[int, BoardView] = field(default_factory=dict)
    showing: tuple[int, ...] = ()
    """The seats whose tables this client is watching."""
    withheld: bool = False
    """Tables are kept from this client, because its player is still racing on another socket."""
    match: MatchView | None = None
    teams: tuple[TeamScore, ...] = ()
    """What each team scores in the latest race, as that stands."""

    @property
    def board(self) -> BoardView | None:
        """This client's own table."""
        return None if self.seat is None else self.boards.get(self.seat)

    @property
    def racing(self) -> bool:
        """Whether this client has cards to claim."""
        run = None if self.seat is None else self.runs.get(self.seat)
        return (
            self.board is not None and not self.over and run is not None and run.status == "racing"
        )

    @property
    def over(self) -> bool:
        """Whether the room's latest race has ended."""
        return self.race is not None and self.race.phase == "over"

    def sets(self) -> list[Cards]:
        """The sets on this client's table that would score."""
        board = self.board
        return [each for each in find_sets(board.cards) if each not in board.found] if board else []


def advance(state: RoomState, event: events.ServerMessage) -> None:
    match event:
        case events.Snapshot():
            state.room, state.race, state.match = event.room, event.race, event.match
            state.boards, state.showing, state.withheld, state.teams = {}, (), False, event.teams
            state.seats = {seat.seat: seat for seat in event.seats}
            state.runs = {run.seat: run for run in event.runs}
        case events.Update():
            if event.race and (state.race is None or state.race.number != event.race.number):
                state.runs, state.boards, state.teams = {}, {}, ()
            state.room, state.race = event.room or state.room, event.race or state.race
            state.match, state.teams = event.match or state.match, event.teams or state.teams
            state.seats.update((seat.seat, seat) for seat in event.seats)
            state.runs.update((run.seat, run) for run in event.runs)
            for seat in event.hidden:
                state.runs.pop(seat, None)
            for seat in event.gone:
                state.seats.pop(seat, None)
        case events.Board(board=board):
            state.boards[board.seat] = board
        case events.Showing(seats=shown):
            for seat in set(state.showing).difference(shown):
                state.boards.pop(seat, None)
            state.showing, state.withheld = shown, event.withheld
        case events.Entered():
            state.seat = event.seat
        case events.Ejected():
            clear(state)


def clear(state: RoomState) -> None:
    state.room = state.seat = state.race = state.match = None
    state.seats, state.runs, state.boards, state.showing = {}, {}, {}, ()
    state.withheld, state.teams = False, ()
