"""What to send a viewer who was last sent one snapshot of a room, to bring them to a later one.

States are immutable, so a part that is the same object has not changed. A diff compares states
instead of listing facts, so a crowd can be sent many moves in one message.
"""

from heapq import nsmallest
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from ..engine.cards import Cards
from ..engine.race import Race, Run
from ..engine.types import PersonId
from ..protocol.base import Event
from ..protocol.events import Board, Showing, Update
from ..protocol.requests import MAX_FOLLOWED, Follow
from ..protocol.shapes import RunView
from ..rooms.state import same_lobby
from . import visibility
from .overview import Overview, RaceViews, RoomSnapshot, same_race_view
from .race import board_view, run_view
from .visibility import EVERYTHING, Audience

_NO_TABLES: Final = Showing(())
_WITHHELD: Final = Showing((), withheld=True)


class Viewpoint(Struct, frozen=True, gc=False):
    """Who is looking, which tables they asked for, and what they were last shown."""

    seat: PersonId | None = None
    follow: Follow = Follow()
    showing: Showing = _NO_TABLES
    audience: Audience = EVERYTHING


class Diff:
    """The way from `before` to `after`. Each event is built once, however many are sent it."""

    __slots__ = (
        "_after",
        "_before",
        "_boards",
        "_is_whole",
        "_overview",
        "_views",
        "_worth_watching",
    )

    def __init__(
        self, before: RoomSnapshot | None, after: RoomSnapshot, views: RaceViews | None = None
    ) -> None:
        self._before = before
        self._after = after
        # No update can say that a race has been cleared away.
        self._is_whole = before is None or (
            after.room.race is None and before.room.race is not None
        )
        self._views = views or RaceViews()
        self._overview = Overview(before, after, self._views)
        self._boards: dict[PersonId, Board] = {}
        self._worth_watching: list[PersonId] | None = None

    def events_for(
        self,
        viewpoint: Viewpoint,
        *,
        run_sent: Run | None = None,
        known_as: PersonId | None = None,
        races_elsewhere: bool = False,
    ) -> tuple[list[Event], Viewpoint]:
        """One viewer's events, and their viewpoint afterwards.

        `run_sent` is their own run, if they already have its board. A spectator may be `known_as`
        one of the room's people. If that one `races_elsewhere`, they get no tables.
        """
        room, seat = self._after.room, viewpoint.seat
        audience = visibility.in_room(room, seat or known_as, seat)
        afresh = self._is_whole or audience != viewpoint.audience
        events = self._overview.events(audience, seat, afresh=afresh)

        race = room.race
        was_showing, showing = _NO_TABLES if afresh else viewpoint.showing, _NO_TABLES
        if race is not None and race.dealt:
            if seat is not None and self._needs_own_board(race, seat, afresh, run_sent):
                events = [*events, Board(board_view(race, seat, own=True))]
            if visibility.of_race(room, seat) == "tables":
                showing = (
                    _WITHHELD if races_elsewhere else self._followed(race, viewpoint, audience)
                )
                events = events + [
                    self._watched_board(race, other)
                    for other in showing.seats
                    if other not in was_showing.seats or self._moved(race, other, watched=True)
                ]
        if showing != was_showing:
            events = [*events, showing]
        if afresh or showing != viewpoint.showing:
            viewpoint = replace(viewpoint, showing=showing, audience=audience)
        return events, viewpoint

    def bystanders(self) -> set[PersonId]:
        """Racers about whom nothing has changed. Those of one audience all get the same."""
        before, room = self._before, self._after.room
        was, race = before.room.race if before else None, room.live_race
        if before is None or was is None or race is None or race.shares_tables:
            return set()
        if was.dealt != race.dealt or not self._overview.is_same_lobby:
            return set()
        old, touched = was.runs, self._overview.touched() if room.is_private else ()
        runs = race.runs.items()
        return {
            n for n, run in runs if run is old[n] and run.status == "racing" and n not in touched
        }

    def _needs_own_board(self, race: Race, seat: PersonId, afresh: bool, sent: Run | None) -> bool:
        run = race.runs.get(seat)
        return run is not None and (afresh or (run is not sent and self._moved(race, seat)))

    def _followed(self, race: Race, viewpoint: Viewpoint, audience: Audience) -> Showing:
        """One seat for each table shown: those asked for, then the leaders who still race."""
        if self._worth_watching is None:
            self._worth_watching = self._by_interest(race)
        asked = filter(self._overview.lens(audience).shows_run, viewpoint.follow.seats)
        by_table: dict[int, PersonId] = {}
        for seat in (*asked, *self._worth_watching):
            if seat in race.runs and seat != viewpoint.seat:
                by_table.setdefault(race.table_number(seat), seat)
        # In seat order, so that tables do not swap sides when the lead changes.
        return Showing(tuple(sorted(list(by_table.values())[: viewpoint.follow.tables])))

    def _by_interest(self, race: Race) -> list[PersonId]:
        """Not even the host's screen, which may be a projector, picks out someone who is behind."""
        picks_leaders = self._after.room.is_private and not race.format.one_table
        seats = self._overview.race_leaders if picks_leaders else race.runs
        runs = [self._views.run(race, race.runs[seat]) for seat in seats]
        if race.has_sides:  # One who still plays stands for each.
            runs = list({run.side: run for run in sorted(runs, key=_interest)[::-1]}.values())
        return [run.seat for run in nsmallest(MAX_FOLLOWED + 1, runs, key=_interest)]

    def _moved(self, race: Race, seat: PersonId, *, watched: bool = False) -> bool:
        before = self._before
        old = before.room.race if before else None
        if before is None or old is None or not old.dealt:
            return True
        if old.runs.get(seat) is not race.runs[seat]:
            return True
        if old.has_rivals != race.has_rivals:  # With a rival, hints must be waited for.
            return True
        if watched and _picks_on(before, old, seat) != _picks_on(self._after, race, seat):
            return True
        if not race.shares_tables:
            return False
        if old.table_of(seat) is not race.table_of(seat):
            return True
        return (watched or race.has_sides) and any(
            run is not old.runs.get(run.seat)
            or race.hands.get(run.seat) is not old.hands.get(run.seat)
            for run in race.runs_on_table_of(seat)
        )

    def _watched_board(self, race: Race, seat: PersonId) -> Board:
        if seat not in self._boards:
            picks = _picks_on(self._after, race, seat)
            self._boards[seat] = Board(board_view(race, seat, own=False, picks=picks))
        return self._boards[seat]


def own_update(
    before: RoomSnapshot, after: RoomSnapshot, seat: PersonId
) -> tuple[Update, Board] | None:
    """A racer's own run and board, if all else that changed is rivals' progress, which can wait."""
    race = after.room.live_race
    if race is None or not race.dealt or race.shares_tables or not race.is_racing(seat):
        return None
    if not same_lobby(before.room, after.room) or not same_race_view(before, after):
        return None
    run = run_view(race.runs[seat], race.config.rules)
    return Update(runs=(run,)), Board(board_view(race, seat, own=True))


def _picks_on(snapshot: RoomSnapshot, race: Race, seat: PersonId) -> Cards:
    """What is picked on this seat's table, by anyone who plays on it."""
    if not snapshot.picks:
        return ()
    runs = race.runs_on_table_of(seat)
    return tuple(dict.fromkeys(card for run in runs for card in snapshot.picks.get(run.seat, ())))


def _interest(run: RunView) -> tuple[bool, int, int]:
    # Not misses or hints, or a table would be swapped out just as its racer misses.
    return run.status != "racing", run.standing[0], run.standing[1]
