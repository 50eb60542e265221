"""What to send a viewer who was last told one scene, to bring them to a later one.

States are immutable, so a part that is the same object has not changed. Because news is a
difference of states and not a list of facts, a crowd can be told of many moves in one message.
"""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct, field

from ..engine.cards import Cards
from ..engine.race import Race, Run
from ..engine.ranking import standing
from ..engine.terms import SeatId
from ..engine.timing import Millis
from ..protocol.events import Board, Event, Reacted, Showing, Snapshot, Update
from ..protocol.requests import MAX_FOLLOWED, Follow
from ..protocol.shapes import RaceView, RunView, SeatView
from . import views
from .state import Room


class RoomSnapshot(Struct, frozen=True, gc=False):
    """A room, with the passing things that stay out of its log."""

    room: Room
    picks: dict[SeatId, Cards] = field(default_factory=dict)
    round_trips: dict[SeatId, Millis] = field(default_factory=dict)
    watching: int = 0
    reactions: tuple[Reacted, ...] = ()  # The latest few of `reaction_count`.
    reaction_count: int = 0


class Viewpoint(Struct, frozen=True, gc=False):
    """Who is looking. Spectators with equal viewpoints are sent the same bytes."""

    seat: SeatId | None = None
    follow: Follow = Follow()
    shown: tuple[SeatId, ...] = ()


RunViews: TypeAlias = dict[SeatId, tuple[Run, RunView]]
"""The last view made of each seat's run, for one `Diff` to hand on to the next."""


class Diff:
    """The way from `before` to `after`. Each event is built once, however many are told.

    Most news is of moves and nothing else. Of those still racing, `movers` then need their own
    board and `progress`, and `bystanders` need `progress` alone. `onlookers` had stopped before,
    and need what a spectator does, unless that shows their own table.
    """

    __slots__ = (
        "_boards",
        "_leaders",
        "_overviews",
        "_run_views",
        "after",
        "before",
        "bystanders",
        "movers",
        "onlookers",
        "progress",
    )

    def __init__(
        self, before: RoomSnapshot | None, after: RoomSnapshot, kept: RunViews | None = None
    ) -> None:
        self.before = before
        self.after = after
        self._run_views = {} if kept is None else kept
        self._overviews: dict[tuple[bool, bool], list[Event]] = {}
        self._boards: dict[SeatId, Board] = {}
        self._leaders: list[SeatId] | None = None
        self.movers: set[SeatId] = set()
        self.bystanders: set[SeatId] = set()
        self.onlookers: set[SeatId] = set()
        self.progress: list[Event] = []
        if before is None or before.reaction_count != after.reaction_count:
            return
        was, race = before.room.race, after.room.race
        if was and race and _same_counts(before, after) and _only_moves(before.room, after.room):
            self._sort_racers(was, race)

    def _sort_racers(self, was: Race, race: Race) -> None:
        changed = []
        stopped = set()
        for seat, run in race.runs.items():
            moved = run is not was.runs[seat]
            if moved:
                changed.append(self._run_view(race, run))
            if run.status == "racing":
                (self.movers if moved else self.bystanders).add(seat)
            elif not moved:
                stopped.add(seat)
        if stopped and views.spectator_sight(self.after.room) != "nothing":
            self.onlookers = stopped
        if changed:
            self.progress = [Update(runs=tuple(changed))]
        self._overviews[False, False] = self.progress

    def tell(self, viewpoint: Viewpoint) -> tuple[list[Event], Viewpoint]:
        before, room, seat = self.before, self.after.room, viewpoint.seat
        if seat in self.bystanders:
            return self.progress, viewpoint
        if seat in self.movers and room.race:
            return [*self.progress, Board(views.board_view(room.race, seat, own=True))], viewpoint
        sight = views.sight_of(room, seat)
        blind = sight == "nothing"
        afresh = before is None or blind != (views.sight_of(before.room, seat) == "nothing")
        events = self._overviews.get((afresh, blind))
        if events is None:
            events = self._overviews[afresh, blind] = self._overview(afresh, blind)

        race = room.race
        was_shown = () if afresh else viewpoint.shown
        shown: tuple[SeatId, ...] = ()
        boards: list[Event] = []
        if race is not None and race.dealt:
            if seat is not None and seat in race.runs and (afresh or self._moved(race, seat)):
                boards.append(Board(views.board_view(race, seat, own=True)))
            if sight == "tables":
                shown = self._followed(race, viewpoint)
                for other in shown:
                    if other not in was_shown or self._moved(race, other, watched=True):
                        boards.append(self._watched_board(race, other))
        if shown != was_shown:
            boards.append(Showing(shown))
        if shown != viewpoint.shown:
            viewpoint = Viewpoint(seat, viewpoint.follow, shown)
        return events + boards if boards else events, viewpoint

    def _overview(self, afresh: bool, blind: bool) -> list[Event]:
        before, after = self.before, self.after
        room = after.room
        if afresh or before is None:
            seats = self._seat_views(views.listed_seats(room))
            race = views.race_view(room, room.race, blind=blind) if room.race else None
            runs = () if blind else self._changed_runs(None, room.race)
            return [Snapshot(views.room_view(room, after.watching), seats, race, runs)]

        old = before.room
        race = _changed_race(old, room, blind)
        runs = () if blind else self._changed_runs(old.race, room.race)
        if _same_lobby(old, room) and _same_counts(before, after):
            update = Update(race=race, runs=runs)
        else:
            view = views.room_view(room, after.watching)
            changed = view != views.room_view(old, before.watching)
            update = Update(view if changed else None, *self._changed_seats(before), race, runs)
        missed = after.reaction_count - before.reaction_count
        reactions = after.reactions[-missed:] if missed else ()
        return [*reactions] if update == _NO_UPDATE else [update, *reactions]

    def _changed_runs(self, old: Race | None, race: Race | None) -> tuple[RunView, ...]:
        if race is None or (old is not None and old.runs is race.runs):
            return ()
        known = old.runs if old else {}
        runs = race.runs.items()
        return tuple([self._run_view(race, run) for n, run in runs if known.get(n) is not run])

    def _run_view(self, race: Race, run: Run) -> RunView:
        kept = self._run_views.get(run.seat)
        if kept is None or kept[0] is not run:
            kept = self._run_views[run.seat] = run, views.run_view(run, race.config.rules)
        return kept[1]

    def _changed_seats(
        self, before: RoomSnapshot
    ) -> tuple[tuple[SeatView, ...], tuple[SeatId, ...]]:
        old, new = before.room, self.after.room
        was_listed, listed = set(views.listed_seats(old)), views.listed_seats(new)
        renamed_all = old.settings.public != new.settings.public
        changed = (
            seat
            for seat in listed
            if renamed_all
            or seat not in was_listed
            or old.seats[seat] is not new.seats[seat]
            or old.people[seat] != new.people[seat]
            or before.round_trips.get(seat) != self.after.round_trips.get(seat)
        )
        return self._seat_views(changed), tuple(was_listed.difference(listed))

    def _seat_views(self, seats: Iterable[SeatId]) -> tuple[SeatView, ...]:
        room, round_trips = self.after.room, self.after.round_trips
        return tuple(views.seat_view(room, seat, round_trips.get(seat)) for seat in seats)

    def _followed(self, race: Race, viewpoint: Viewpoint) -> tuple[SeatId, ...]:
        """One seat for each table shown: those asked for, then the leaders who still race."""
        if self._leaders is None:
            leading = sorted(race.runs.values(), key=_interest)[: MAX_FOLLOWED + 1]
            self._leaders = [run.seat for run in leading]
        by_table: dict[int, SeatId] = {}
        table_of = race.format.table_of
        for seat in (*viewpoint.follow.seats, *self._leaders):
            if seat in race.runs and seat != viewpoint.seat:
                by_table.setdefault(table_of(seat), seat)
        # In seat order, so that tables do not swap sides when the lead changes.
        return tuple(sorted(list(by_table.values())[: viewpoint.follow.tables]))

    def _moved(self, race: Race, seat: SeatId, *, watched: bool = False) -> bool:
        before = self.before
        old = before.room.race if before else None
        if before is None or old is None or not old.dealt:
            return True
        if old.runs.get(seat) is not race.runs[seat]:
            return True
        if watched and _picks_on(before, old, seat) != _picks_on(self.after, race, seat):
            return True
        if not race.format.shared:
            return False
        if old.table_of(seat) is not race.table_of(seat):
            return True
        return watched and any(run is not old.runs.get(n) for n, run in race.runs.items())

    def _watched_board(self, race: Race, seat: SeatId) -> Board:
        if seat not in self._boards:
            picks = _picks_on(self.after, race, seat)
            self._boards[seat] = Board(views.board_view(race, seat, own=False, picks=picks))
        return self._boards[seat]


_NO_UPDATE = Update()


def own_news(old: Room, new: Room, seat: SeatId) -> tuple[Update, Board] | None:
    """A racer's own run and board, if the rest is only rivals' progress and so can wait."""
    was, race = old.race, new.race
    if not (was and race and race.is_racing(seat) and _only_moves(old, new)):
        return None
    return move_news(race, seat)


def move_news(race: Race, seat: SeatId) -> tuple[Update, Board]:
    """A racer's run, which their rivals may be told, and their board, which they may not."""
    run = views.run_view(race.runs[seat], race.config.rules)
    return Update(runs=(run,)), Board(views.board_view(race, seat, own=True))


def _only_moves(old: Room, new: Room) -> bool:
    """Whether nothing has changed but the runs of a race in which each has their own table."""
    race = new.race
    return (
        race is not None
        and race.dealt
        and race.ended_at is None
        and not race.format.shared
        and _same_lobby(old, new)
        and _changed_race(old, new, blind=False) is None
    )


def _same_lobby(old: Room, new: Room) -> bool:
    """Never across a start or an end, since each makes the seats anew."""
    return (
        old.seats is new.seats
        and old.people is new.people
        and old.settings is new.settings
        and old.host == new.host
    )


def _same_counts(before: RoomSnapshot, after: RoomSnapshot) -> bool:
    return before.round_trips is after.round_trips and before.watching == after.watching


def _changed_race(old: Room, new: Room, blind: bool) -> RaceView | None:
    was, race = old.race, new.race
    if race is None:
        return None
    if (
        was is not None
        and was.config is race.config
        and was.dealt == race.dealt
        and was.starts_at == race.starts_at
        and was.ended_at == race.ended_at
        and (blind or was.winning_time == race.winning_time)
    ):
        return None
    return views.race_view(new, race, blind=blind)


def _picks_on(scene: RoomSnapshot, race: Race, seat: SeatId) -> Cards:
    """What is picked on this seat's table, by anyone who plays on it."""
    if not scene.picks:
        return ()
    runs = race.runs_on_table_of(seat)
    return tuple(dict.fromkeys(card for run in runs for card in scene.picks.get(run.seat, ())))


def _interest(run: Run) -> tuple[bool, tuple[int, ...]]:
    # Not misses or hints, or a table would be swapped out just as its racer misses.
    return run.status != "racing", standing(run)[:3]
