"""What those who are not racing are shown of a race with a delay, as time passes.

The late race is worked out from the live one. Only what the room does not keep is remembered:
picks, racers' reactions, and a race that was followed by the next before its end had been shown. A
node that has just loaded the room does without those.
"""

import asyncio
from collections.abc import Callable
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from attrmatch_shared.engine.race import Race, called_off
from attrmatch_shared.engine.timing import SECOND, Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.protocol.events import Reacted
from attrmatch_shared.rooms.match.standings import public_score
from attrmatch_shared.rooms.state import Room, same_lobby
from attrmatch_shared.views.delayed import NOTHING_HELD, DelayedView, Held
from attrmatch_shared.views.overview import RoomSnapshot

from ..cluster.clock import Clock

_TICK: Final = 100  # Well under a beat, so that fresh cards come before they turn up.
_RESULTS_FOR: Final = 10 * SECOND
_MAX_ENDINGS: Final = 8
_REACTIONS: Final = 6  # The most that one message catches up on.


class Feeds(Struct, frozen=True, gc=False):
    """The snapshots that a room's viewers are sent. With no delay, all three are one."""

    live: RoomSnapshot
    public: RoomSnapshot
    for_former_racers: RoomSnapshot  # They have raced what `public` has yet to show.
    former_racers: frozenset[PersonId] = frozenset()

    def seen_by(self, seat: PersonId | None) -> RoomSnapshot:
        race = self.live.room.race
        if race is not None and seat in race.runs:
            return self.live
        return self.for_former_racers if seat in self.former_racers else self.public


class _Ending(Struct, frozen=True):
    """The room as it was before a rematch or a new score, and until when that is shown."""

    room: Room
    race: Race
    until: Millis


class _LateReactions:
    """A racer reacts to the race as it is, so others hear of it when they see that moment."""

    def __init__(self, live: RoomSnapshot) -> None:
        self.held: list[tuple[Millis, Reacted]] = []
        self._heard = live.reaction_count
        self._shown: tuple[Reacted, ...] = ()

    def of(self, live: RoomSnapshot, race: Race, now: Millis) -> RoomSnapshot:
        new, self._heard = live.reaction_count - self._heard, live.reaction_count
        for each in live.reactions[-new:] if new else ():
            self.held.append((now + race.config.spectator_delay * (each.seat in race.runs), each))
        self._shown = (*self._shown, *(each for at, each in self.held if at <= now))[-_REACTIONS:]
        self.held = [(at, each) for at, each in self.held if at > now]
        return replace(live, reactions=self._shown, reaction_count=self._heard - len(self.held))


class SpectatorDelay:
    __slots__ = (
        "_clock",
        "_endings",
        "_feeds",
        "_now",
        "_on_change",
        "_picks",
        "_reactions",
        "_timer",
        "_views",
    )

    def __init__(self, clock: Clock, on_change: Callable[[], None]) -> None:
        self._clock = clock
        self._on_change: Callable[[], None] | None = on_change
        self._feeds: Feeds | None = None
        self._now: Millis = 0  # Stands still between ticks, so that a move costs no rewinding.
        self._timer: asyncio.TimerHandle | None = None
        # Made for the first delayed race: most rooms never have one.
        self._views: tuple[DelayedView, DelayedView] | None = None
        self._endings: tuple[_Ending, ...] = ()
        self._picks: list[tuple[Millis, Held]] = []  # At most one for each tick.
        self._reactions: _LateReactions | None = None

    def feeds(self, live: RoomSnapshot) -> Feeds:
        """Call this with each snapshot of the room, in order."""
        if self._views and self._feeds and not same_lobby(self._feeds.live.room, live.room):
            self._now = self._clock.now()
            self._keep_ending(self._feeds.live.room, live.room)
        self._feeds = self._late(live)
        return self._feeds

    def earlier_races(self) -> list[Race]:
        """Those that are still to be shown, although the room has gone on."""
        return [ending.race for ending in self._endings]

    def close(self) -> None:
        self._on_change = None  # It leads back here, which would be a reference cycle.
        if self._timer is not None:
            self._timer.cancel()

    def _late(self, live: RoomSnapshot) -> Feeds:
        room, race, now = live.room, live.room.race, self._now
        if self._endings:
            self._endings = tuple(each for each in self._endings if race and each.until > now)
        if race is None or not (race.config.spectator_delay or self._endings):
            self._views = self._reactions = None
            return Feeds(live, live, live)

        if self._views is None:
            self._views = DelayedView(), DelayedView()
            self._now = now = self._clock.now()
        main, other = self._views
        source = self._endings[0].room if self._endings else room
        self._reactions = reactions = self._reactions or _LateReactions(live)
        late = reactions.of(live, race, self._clock.now())
        public = main.of(late, source, now, self._picks_due())
        is_behind = (
            self._endings or reactions.held or public.room.live_race or public_score(room, now)
        )
        if is_behind and self._timer is None:
            self._timer = self._clock.call_at(now + _TICK, self._tick)
        if not self._endings:
            return Feeds(live, public, public)
        knows_score = not _has_results(race)
        feed = (
            other.of(late, room, now, NOTHING_HELD, knows_score=knows_score)
            if race.config.spectator_delay
            else live
        )
        racers = frozenset(seat for each in self._endings for seat in each.race.runs)
        return Feeds(live, public, feed, racers)

    def _keep_ending(self, before: Room, room: Room) -> None:
        race = before.race
        if (
            race is None
            or room.race is None
            or not race.config.spectator_delay
            or not _has_results(race)
        ):
            return
        if race.config.id == room.race.config.id and before.match == room.match:
            return
        # A host who watches late has moved on from the same picture, and is waiting to see that.
        ended_at = race.ended_at or 0
        look = min(self._now - ended_at, _RESULTS_FOR) if before.host in race.runs else 0
        if len(self._endings) < _MAX_ENDINGS:
            self._endings += (_Ending(before, race, ended_at + look + race.config.spectator_delay),)

    def _tick(self) -> None:
        if self._feeds is None or self._on_change is None:
            return
        old, self._timer, self._now = self._feeds, None, self._clock.now()
        self._note_picks(old.live)
        self._feeds = new = self._late(old.live)
        if new.public is not old.public or new.for_former_racers is not old.for_former_racers:
            self._on_change()

    def _note_picks(self, live: RoomSnapshot) -> None:
        held, delay = NOTHING_HELD, 0
        if race := live.room.race:
            bots = (race.runs[seat] for seat in race.scripted)
            by_bots = {run.seat: run.script[0].cards[: run.picked] for run in bots if run.picked}
            held, delay = Held(live.picks | by_bots, race.hands), race.config.spectator_delay
        if not self._picks or held != self._picks[-1][1]:
            self._picks.append((self._now + delay, held))

    def _picks_due(self) -> Held:
        noted, now = self._picks, self._now
        while len(noted) > 1 and noted[1][0] <= now:
            del noted[0]
        return noted[0][1] if noted and noted[0][0] <= now else NOTHING_HELD


def _has_results(race: Race) -> bool:
    return race.ended_at is not None and not called_off(race.runs.values())
