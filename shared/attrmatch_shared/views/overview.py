"""The `snapshot` or `update` in a diff: all of a room but its tables.

What has changed is worked out once, passed through each audience's lens once, and only then given
the few parts that are one viewer's own.
"""

from functools import cached_property
from typing import Final, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from ..engine.cards import Cards
from ..engine.race import Race, Run
from ..engine.timing import Millis
from ..engine.types import PersonId
from ..protocol.base import Event
from ..protocol.events import Reacted, Snapshot, Update
from ..protocol.shapes import MatchView, RaceView, RunView, SeatView, TeamScore
from ..rooms.state import Room, same_lobby
from . import lobby
from .race import final_run_views, race_view, run_view, team_scores
from .visibility import EVERYTHING, Audience, Lens, leaders_of_match, leaders_of_race


class RoomSnapshot(Struct, frozen=True, gc=False):
    """A room with its presence, which is all that is shown but stays out of the log."""

    room: Room
    picks: dict[PersonId, Cards] = field(default_factory=dict)
    round_trips: dict[PersonId, Millis] = field(default_factory=dict)
    watching: int = 0
    reactions: tuple[Reacted, ...] = ()  # The latest few of `reaction_count`.
    reaction_count: int = 0
    late_by: Millis = 0  # The race and the score are as they were this long ago.


class RaceViews:
    """What one diff has worked out about a race, to hand on to the next."""

    __slots__ = ("_leaders", "_runs")

    def __init__(self) -> None:
        self._runs: dict[PersonId, tuple[Run, RunView]] = {}
        self._leaders: dict[int, tuple[object, tuple[PersonId, ...]]] = {}  # By `id`, kept alive.

    def run(self, race: Race, run: Run) -> RunView:
        kept = self._runs.get(run.seat)
        if kept is None or kept[0] is not run:
            kept = self._runs[run.seat] = run, run_view(run, race.config.rules)
        return kept[1]

    def leaders(self, race: Race) -> tuple[PersonId, ...]:
        """A crowd is sent diffs from many moments, so the latest few are kept."""
        if (kept := self._leaders.get(id(race.runs))) is None:
            if len(self._leaders) >= _MOMENTS_KEPT:
                del self._leaders[next(iter(self._leaders))]
            leaders = leaders_of_race(race.runs.values(), race.config.rules)
            kept = self._leaders[id(race.runs)] = race.runs, leaders
        return kept[1]


_MOMENTS_KEPT: Final = 128
_NO_UPDATE: Final = Update()
_View = TypeVar("_View", bound=RunView | SeatView)


class Overview:
    def __init__(self, before: RoomSnapshot | None, after: RoomSnapshot, views: RaceViews) -> None:
        self._before = before or after
        self._after = after
        self._views = views
        self._shared: dict[tuple[Audience, bool], Snapshot | Update] = {}
        # Every update needs these. The rest is worked out only when it is asked for.
        self.is_same_lobby = same_lobby(self._before.room, after.room)
        self._changed_runs = self._runs_since(self._before.room.race)
        self._changed_seats = self._seats_since(self._before)

    def events(self, audience: Audience, seat: PersonId | None, *, afresh: bool) -> list[Event]:
        event = self._shared.get((audience, afresh))
        if event is None:
            event = self._snapshot(audience) if afresh else self._update(audience)
            self._shared[audience, afresh] = event
        if seat is not None and audience != EVERYTHING:
            event = self._with_own(event, audience, seat)
        missed = 0 if afresh else self._after.reaction_count - self._before.reaction_count
        reactions = self._after.reactions[-missed:] if missed > 0 and audience.people else ()
        return [*reactions] if event == _NO_UPDATE else [event, *reactions]

    def lens(self, audience: Audience) -> Lens:
        room = self._after.room
        if not room.is_private:
            return Lens(audience, room.id)
        return Lens(audience, room.id, self.race_leaders, self._match_leaders)

    def touched(self) -> set[PersonId]:
        """Whose seat has changed, or who has joined or left the leaders."""
        return {*self._changed_seats, *{*self._earlier_leaders} ^ {*self.race_leaders}}

    def _snapshot(self, audience: Audience) -> Snapshot:
        after, lens, race = self._after, self.lens(audience), self._after.room.race
        return Snapshot(
            lens.room(lobby.room_view(after.room, after.watching)),
            lens.seats(map(self._seat_view, lobby.listed_seats(after.room))),
            _race_view(after, audience),
            lens.runs(self._all_runs.values()),
            lens.match(self._match),
            _team_scores(race, audience),
        )

    def _update(self, audience: Audience) -> Update:
        before, after, lens = self._before, self._after, self.lens(audience)
        was, race, runs = before.room.race, after.room.race, self._changed_runs
        race_changed = not same_race_view(before, after) or _racing(was) != _racing(race)
        view = _race_view(after, audience) if race_changed else None
        teams = _team_scores(race, audience) if runs else ()
        hidden: tuple[PersonId, ...] = ()
        if audience.runs == "leaders" and runs and race:
            hidden = tuple(n for n in self._earlier_leaders if n not in self.race_leaders)
            risen = (n for n in self.race_leaders if n not in (*self._earlier_leaders, *runs))
            runs = runs | {n: self._views.run(race, race.runs[n]) for n in risen}
        if view and audience.runs == "none" and view == _race_view(before, audience):
            view = None
        update = Update(race=view, runs=lens.runs(runs.values()), teams=teams, hidden=hidden)
        if self.is_same_lobby and before.watching == after.watching and not self._changed_seats:
            return update

        old_lens = lens._replace(match_leaders=leaders_of_match(before.room.match))
        rooms = [lens.room(lobby.room_view(each.room, each.watching)) for each in (before, after)]
        seats = (
            shown
            for old, new in self._changed_seats.values()
            if (shown := lens.seat(new)) != (old and old_lens.seat(old))
        )
        gone = set(lobby.listed_seats(before.room)).difference(lobby.listed_seats(after.room))
        return replace(
            update,
            room=None if rooms[0] == rooms[1] else rooms[1],
            seats=tuple(seats) if audience.people else (),
            gone=tuple(gone) if audience.people else (),
            match=lens.match(self._match) if self._has_match_changed else None,
        )

    def _with_own(
        self, event: Snapshot | Update, audience: Audience, you: PersonId
    ) -> Snapshot | Update:
        """The same object if nothing in it is about this viewer, so that it is encoded once."""
        lens, is_whole = self.lens(audience)._replace(you=(you,)), isinstance(event, Snapshot)
        own: dict[str, object] = {}
        if is_whole or you in self._changed_seats:
            own["seats"] = _replacing(event.seats, self._seat_view(you))
        runs = self._all_runs if is_whole else self._changed_runs
        race = self._after.room.race
        if race and (you in runs or any(run.seat == you for run in event.runs)):
            own["runs"] = _replacing(
                event.runs, runs.get(you) or self._views.run(race, race.runs[you])
            )
        if isinstance(event, Update) and you in event.hidden:
            own["hidden"] = tuple(n for n in event.hidden if n != you)
        if event.match:
            own["match"] = lens.match(self._match)
        return replace(event, **own) if own else event

    def _seat_view(self, number: PersonId) -> SeatView:
        return lobby.seat_view(self._after.room, number, self._after.round_trips.get(number))

    def _runs_since(self, old: Race | None) -> dict[PersonId, RunView]:
        race = self._after.room.race
        if race is None or (old is not None and old.runs is race.runs):
            return {}
        if race.ended_at is not None:
            return {
                each.seat: each for each in final_run_views(race.runs.values(), race.config.rules)
            }
        known = old.runs if old else {}
        return {
            n: self._views.run(race, run) for n, run in race.runs.items() if known.get(n) is not run
        }

    def _seats_since(
        self, before: RoomSnapshot
    ) -> dict[PersonId, tuple[SeatView | None, SeatView]]:
        """Those that may look different to someone, as they were and as they are."""
        after = self._after
        if self.is_same_lobby and before.round_trips is after.round_trips:
            return {}
        old, new, was_listed = before.room, after.room, set(lobby.listed_seats(before.room))
        affects_all = old.match is not new.match or old.settings is not new.settings
        return {
            n: (
                lobby.seat_view(old, n, before.round_trips.get(n)) if n in was_listed else None,
                self._seat_view(n),
            )
            for n in lobby.listed_seats(new)
            if affects_all
            or n not in was_listed
            or old.seats.get(n) != new.seats.get(n)
            or old.people[n] != new.people[n]
            or before.round_trips.get(n) != after.round_trips.get(n)
        }

    @cached_property
    def _all_runs(self) -> dict[PersonId, RunView]:
        return self._runs_since(None)

    @cached_property
    def race_leaders(self) -> tuple[PersonId, ...]:
        race = self._after.room.race
        return self._views.leaders(race) if race else ()

    @cached_property
    def _earlier_leaders(self) -> tuple[PersonId, ...]:
        was, race = self._before.room.race, self._after.room.race
        if was is None or race is None or was.config.id != race.config.id:
            return ()
        return self._views.leaders(was)

    @cached_property
    def _match_leaders(self) -> set[PersonId]:
        return leaders_of_match(self._after.room.match)

    @cached_property
    def _match(self) -> MatchView | None:
        return lobby.present_match(self._after.room)

    @cached_property
    def _has_match_changed(self) -> bool:
        old, new = self._before.room, self._after.room
        is_same = old.match is new.match and old.people is new.people
        if is_same and old.settings is new.settings and bool(old.live_race) == bool(new.live_race):
            return False
        return self._match != lobby.present_match(old)


def _replacing(views: tuple[_View, ...], own: _View) -> tuple[_View, ...]:
    others = [view for view in views if view.seat != own.seat]
    return tuple(sorted([own, *others], key=lambda view: view.seat))


def _racing(race: Race | None) -> int:
    return race.racing if race else 0


def _team_scores(race: Race | None, audience: Audience) -> tuple[TeamScore, ...]:
    shown = race.runs.values() if race and audience.runs != "none" else ()
    return team_scores(shown, race.config.rules) if race else ()


def _race_view(snapshot: RoomSnapshot, audience: Audience) -> RaceView | None:
    room = snapshot.room
    if room.race is None:
        return None
    view = race_view(room, room.race, late_by=snapshot.late_by)
    if audience.runs != "none":
        return view
    return replace(
        view, cutoff_at=None, deal=None, replay=None, lopsided=False, racers=(), racing=None
    )


def same_race_view(before: RoomSnapshot, after: RoomSnapshot) -> bool:
    """Apart from how many are still racing, which can wait for a batch."""
    was, race = before.room.race, after.room.race
    return race is None or (
        was is not None
        and was.config is race.config
        and before.late_by == after.late_by
        and before.room.settings.cutoff == after.room.settings.cutoff
        and len(was.runs) == len(race.runs)
        and was.dealt == race.dealt
        and was.starts_at == race.starts_at
        and was.ended_at == race.ended_at
        and was.winning_time == race.winning_time
    )
