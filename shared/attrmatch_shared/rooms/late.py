"""A room as it is shown late: the race and the score of then, among the people of now."""

from msgspec.structs import replace

from ..engine.cards import Cards
from ..engine.race import Race
from ..engine.terms import SeatId
from ..engine.timing import Millis
from . import matches
from .diff import RoomSnapshot, same_lobby
from .rewind import race_as_of
from .state import Room


class LateView:
    """Makes one late snapshot after another. Each shares with the last all that is unchanged."""

    def __init__(self) -> None:
        self._last: RoomSnapshot | None = None
        self._now: Millis = 0
        self._made_from: tuple[Room, Room, bool] | None = None

    def of(
        self,
        live: RoomSnapshot,
        source: Room,
        now: Millis,
        picks: dict[SeatId, Cards],
        *,
        knows_score: bool = False,
    ) -> RoomSnapshot:
        """`source` has the race to show. It is `live.room`, unless that has gone on to the next."""
        assert source.race is not None
        last, config = self._last, source.race.config
        race = was = last.room.race if last else None
        if race is None or now != self._now or race.config.id != config.id:
            race = race_as_of(source.race, now - config.delay, was)
        hides_score = not knows_score and has_secret_score(source, now)

        if last and was and _same_stage(was, race) and self._stands(live.room, source, hides_score):
            room = last.room if race is was else replace(last.room, race=race)
        else:
            room = _joined(live.room, matches.as_of(source, now) if hides_score else source, race)
        snapshot = replace(live, room=room, picks=picks, late_by=config.delay)
        if last and room is last.room and snapshot == last:
            snapshot = last
        self._last, self._now, self._made_from = snapshot, now, (live.room, source, hides_score)
        return snapshot

    def _stands(self, live: Room, source: Room, hides_score: bool) -> bool:
        assert self._made_from is not None
        old_live, old_source, hid_score = self._made_from
        is_same = same_lobby(old_live, live) and same_lobby(old_source, source)
        return is_same and hid_score == hides_score


def has_secret_score(room: Room, now: Millis) -> bool:
    return room.public_score is not None and now < room.public_score.until


def _same_stage(was: Race, race: Race) -> bool:
    """A start, a latecomer and an end each make a room's seats anew, which a diff relies on."""
    return (
        was.config.id == race.config.id
        and len(was.runs) == len(race.runs)
        and was.ended_at == race.ended_at
    )


def _joined(live: Room, then: Room, race: Race) -> Room:
    seats, people = live.seats.copy(), live.people.copy()
    for number, old in then.seats.items():
        if seat := seats.get(number):
            part = replace(old.assignment, absent=seat.assignment.absent)
            seats[number] = replace(seat, wins=old.wins, points=old.points, assignment=part)
        else:  # The room has let this seat go, so a typed name could no longer be reset.
            seats[number] = replace(old, connection=None, gone="left")
            people[number] = replace(then.people[number], name="")
    return replace(
        live,
        seats=seats,
        people=people,
        race=race,
        match=then.match,
        projected=then.projected,
        races_called_off=then.races_called_off,
    )
