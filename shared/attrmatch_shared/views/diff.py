"""What to send a viewer who was last sent one snapshot of a room, to bring them to a later one.

States are immutable, so a part that is the same object has not changed. A diff compares states
instead of listing facts, so a crowd can be sent many moves in one message.
"""

from collections.abc import Iterable
from heapq import nsmallest
from typing import Final, TypeAlias

from msgspec import Struct, field
from msgspec.structs import replace

from ..engine.cards import Cards
from ..engine.race import Race, Run
from ..engine.timing import Millis
from ..engine.types import PersonId
from ..protocol.base import Event
from ..protocol.events import Board, Reacted, Showing, Snapshot, Update
from ..protocol.requests import MAX_FOLLOWED, Follow
from ..protocol.shapes import MatchView, RaceView, RunView, SeatView, TeamScore
from ..rooms.state import Room, same_lobby
from . import lobby, visibility
from .race import board_view, final_run_views, race_view, run_view, team_scores


class RoomSnapshot(Struct, frozen=True, gc=False):
    """A room with its presence, which is all that is shown but stays out of the log."""

    room: Room
    picks: dict[PersonId, Cards] = field(default_factory=dict)
    round_trips: dict[PersonId, Millis] = field(default_factory=dict)
    watching: int = 0
    reactions: tuple[Reacted, ...] = ()  # The latest few of `reaction_count`.
    reaction_count: int = 0
    late_by: Millis = 0  # The race and the score are as they were this long ago.


class Viewpoint(Struct, frozen=True, gc=False):
    """Who is looking, which tables they asked for, and what `showing` last told them."""

    seat: PersonId | None = None
    follow: Follow = Follow()
    showing: Showing = Showing(())


RunViews: TypeAlias = dict[PersonId, tuple[Run, RunView]]
"""The last view made of each seat's run, for one `Diff` to hand on to the next."""

_NO_UPDATE: Final = Update()
_NO_TABLES: Final = Showing(())
_WITHHELD: Final = Showing((), withheld=True)


class Diff:
    """The way from `before` to `after`. Each event is built once, however many are sent it."""

    __slots__ = ("_after", "_before", "_boards", "_leaders", "_overviews", "_run_views")

    def __init__(
        self, before: RoomSnapshot | None, after: RoomSnapshot, run_views: RunViews | None = None
    ) -> None:
        self._before = before
        self._after = after
        self._run_views = {} if run_views is None else run_views
        self._overviews: dict[tuple[bool, bool], list[Event]] = {}
        self._boards: dict[PersonId, Board] = {}
        self._leaders: list[PersonId] | None = None

    def events_for(
        self, viewpoint: Viewpoint, *, run_sent: Run | None = None, races_elsewhere: bool = False
    ) -> tuple[list[Event], Viewpoint]:
        """One viewer's events, and their viewpoint afterwards.

        `run_sent` is their own run, if they already have its board. With `races_elsewhere`, a
        spectator is one of those racing, and so gets no tables.
        """
        before, room, seat = self._before, self._after.room, viewpoint.seat
        may_see = visibility.of_others(room, seat)
        blind = may_see == "nothing"
        afresh = before is None or blind != (visibility.of_others(before.room, seat) == "nothing")
        events = self._overviews.get((afresh, blind))
        if events is None:
            events = self._overviews[afresh, blind] = self._overview(afresh, blind)

        race = room.race
        was_showing, showing = _NO_TABLES if afresh else viewpoint.showing, _NO_TABLES
        if race is not None and race.dealt:
            if seat is not None and self._needs_own_board(race, seat, afresh, run_sent):
                events = [*events, Board(board_view(race, seat, own=True))]
            if may_see == "tables":
                showing = _WITHHELD if races_elsewhere else self._followed(race, viewpoint)
                events = events + [
                    self._watched_board(race, other)
                    for other in showing.seats
                    if other not in was_showing.seats or self._moved(race, other, watched=True)
                ]
        if showing != was_showing:
            events = [*events, showing]
        if showing != viewpoint.showing:
            viewpoint = replace(viewpoint, showing=showing)
        return events, viewpoint

    def bystanders(self) -> set[PersonId]:
        """Racers who were racing before, and whose tables are as they were. All get the same."""
        was, race = self._before.room.race if self._before else None, self._after.room.race
        if was is None or race is None or race.ended_at is not None or race.shares_tables:
            return set()
        if was.dealt != race.dealt or len(was.runs) != len(race.runs):
            return set()
        before = was.runs
        return {
            n for n, run in race.runs.items() if run is before.get(n) and run.status == "racing"
        }

    def _needs_own_board(self, race: Race, seat: PersonId, afresh: bool, sent: Run | None) -> bool:
        run = race.runs.get(seat)
        return run is not None and (afresh or (run is not sent and self._moved(race, seat)))

    def _overview(self, afresh: bool, blind: bool) -> list[Event]:
        before, after = self._before, self._after
        room = after.room
        if afresh or before is None:
            teams = () if blind else _team_scores(room.race)
            seats = self._seat_views(lobby.listed_seats(room))
            race = _race_view(after, blind)
            runs = () if blind else self._changed_runs(None, room.race)
            view = lobby.room_view(room, after.watching)
            return [Snapshot(view, seats, race, runs, lobby.present_match(room), teams)]

        old = before.room
        race = None if _same_race_view(before, after, blind) else _race_view(after, blind)
        runs = () if blind else self._changed_runs(old.race, room.race)
        scores = _team_scores(room.race) if runs else ()
        if same_lobby(old, room) and _same_counts(before, after):
            update = Update(race=race, runs=runs, teams=scores)
        else:
            view = lobby.room_view(room, after.watching)
            changed = view != lobby.room_view(old, before.watching)
            seats, gone = self._changed_seats(before)
            match = _changed_match(old, room)
            update = Update(view if changed else None, seats, gone, race, runs, match, scores)
        missed = after.reaction_count - before.reaction_count
        reactions = after.reactions[-missed:] if missed else ()
        return [*reactions] if update == _NO_UPDATE else [update, *reactions]

    def _changed_runs(self, old: Race | None, race: Race | None) -> tuple[RunView, ...]:
        if race is None or (old is not None and old.runs is race.runs):
            return ()
        if race.ended_at is not None:
            return final_run_views(race.runs.values(), race.config.rules)
        known = old.runs if old else {}
        runs = race.runs.items()
        return tuple([self._run_view(race, run) for n, run in runs if known.get(n) is not run])

    def _run_view(self, race: Race, run: Run) -> RunView:
        kept = self._run_views.get(run.seat)
        if kept is None or kept[0] is not run:
            kept = self._run_views[run.seat] = run, run_view(run, race.config.rules)
        return kept[1]

    def _changed_seats(
        self, before: RoomSnapshot
    ) -> tuple[tuple[SeatView, ...], tuple[PersonId, ...]]:
        old, new = before.room, self._after.room
        was_listed, listed = set(lobby.listed_seats(old)), lobby.listed_seats(new)
        affects_all = old.match is not new.match or old.settings is not new.settings
        views = self._seat_views(
            n
            for n in listed
            if affects_all
            or n not in was_listed
            or old.seats.get(n) != new.seats.get(n)
            or old.people[n] != new.people[n]
            or before.round_trips.get(n) != self._after.round_trips.get(n)
        )
        changed = (
            view
            for view in views
            if view.seat not in was_listed
            or view != lobby.seat_view(old, view.seat, before.round_trips.get(view.seat))
        )
        return tuple(changed), tuple(was_listed.difference(listed))

    def _seat_views(self, seats: Iterable[PersonId]) -> tuple[SeatView, ...]:
        room, round_trips = self._after.room, self._after.round_trips
        return tuple(lobby.seat_view(room, seat, round_trips.get(seat)) for seat in seats)

    def _followed(self, race: Race, viewpoint: Viewpoint) -> Showing:
        """One seat for each table shown: those asked for, then the leaders who still race."""
        if self._leaders is None:
            runs = [self._run_view(race, run) for run in race.runs.values()]
            self._leaders = [run.seat for run in nsmallest(MAX_FOLLOWED + 1, runs, key=_interest)]
        by_table: dict[int, PersonId] = {}
        for seat in (*viewpoint.follow.seats, *self._leaders):
            if seat in race.runs and seat != viewpoint.seat:
                by_table.setdefault(race.table_number(seat), seat)
        # In seat order, so that tables do not swap sides when the lead changes.
        return Showing(tuple(sorted(list(by_table.values())[: viewpoint.follow.tables])))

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
        return watched and any(run is not old.runs.get(n) for n, run in race.runs.items())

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
    if not same_lobby(before.room, after.room) or not _same_race_view(before, after, blind=False):
        return None
    run = run_view(race.runs[seat], race.config.rules)
    return Update(runs=(run,)), Board(board_view(race, seat, own=True))


def _same_counts(before: RoomSnapshot, after: RoomSnapshot) -> bool:
    return before.round_trips is after.round_trips and before.watching == after.watching


def _changed_match(old: Room, new: Room) -> MatchView | None:
    if old.match is new.match and old.people is new.people and old.settings is new.settings:
        return None
    view = lobby.present_match(new)
    return None if view == lobby.present_match(old) else view


def _team_scores(race: Race | None) -> tuple[TeamScore, ...]:
    return team_scores(race.runs.values(), race.config.rules) if race else ()


def _race_view(snapshot: RoomSnapshot, blind: bool) -> RaceView | None:
    room = snapshot.room
    return race_view(room, room.race, blind=blind, late_by=snapshot.late_by) if room.race else None


def _same_race_view(before: RoomSnapshot, after: RoomSnapshot, blind: bool) -> bool:
    was, race = before.room.race, after.room.race
    return race is None or (
        was is not None
        and was.config is race.config
        and before.late_by == after.late_by
        and before.room.settings.cutoff == after.room.settings.cutoff
        and was.dealt == race.dealt
        and was.starts_at == race.starts_at
        and was.ended_at == race.ended_at
        and (blind or was.winning_time == race.winning_time)
    )


def _picks_on(snapshot: RoomSnapshot, race: Race, seat: PersonId) -> Cards:
    """What is picked on this seat's table, by anyone who plays on it."""
    if not snapshot.picks:
        return ()
    runs = race.runs_on_table_of(seat)
    return tuple(dict.fromkeys(card for run in runs for card in snapshot.picks.get(run.seat, ())))


def _interest(run: RunView) -> tuple[bool, int, int]:
    # Not misses or hints, or a table would be swapped out just as its racer misses.
    return run.status != "racing", run.standing[0], run.standing[1]
