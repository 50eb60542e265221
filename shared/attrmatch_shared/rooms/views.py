"""The only way out of a room: what of it may be shown, and to whom.

Nothing here ever hands out the undealt deck, a running race's deal code or a player's identity.
"""

from collections.abc import Iterable
from typing import Literal

from ..engine.cards import Cards
from ..engine.race import Race, Run
from ..engine.ranking import progress
from ..engine.rules import Rules
from ..engine.table import Trio
from ..engine.terms import SeatId, Sight
from ..engine.timing import Millis
from ..protocol.shapes import BoardView, Listing, RaceView, RoomView, RunView, SeatView
from .racing import cutoff_at
from .seating import has_space, is_locked
from .state import Room


def spectator_sight(room: Room) -> Sight:
    """The host's choice. Without one, tables, unless they would give the racers answers."""
    if room.settings.spectators is not None:
        return room.settings.spectators
    if race := room.live_race:
        mode, projected = race.config.rules.mode, room.projected
    else:
        host = room.seats.get(room.host or 0)
        mode, projected = room.settings.rules.mode, host is not None and not host.racing
    return "progress" if projected or mode == "puzzle" else "tables"


def sight_of(room: Room, seat: SeatId | None) -> Sight:
    """What this viewer may see of other people's runs."""
    race = room.live_race
    if race is None or race.is_racing(seat):
        return "progress"
    sight = spectator_sight(room)
    return "progress" if sight == "nothing" and seat in race.runs else sight


def room_view(room: Room, watching: int) -> RoomView:
    settings = room.settings
    return RoomView(
        room.code,
        room.kind,
        room.host,
        settings.rules,
        settings.deal is not None,
        spectator_sight(room),
        settings.locked,
        settings.hide_code,
        settings.public,
        watching,
        room.starts_by,
        room.challenge,
    )


def listed_seats(room: Room) -> list[SeatId]:
    runs = room.race.runs if room.race else {}
    return [number for number, seat in room.seats.items() if not seat.gone or number in runs]


def seat_view(room: Room, number: SeatId, round_trip: Millis | None) -> SeatView:
    seat = room.seats[number]
    here = seat.connection is not None or seat.kind != "human"
    presence: Literal["here", "away", "left"] = "left" if seat.gone else "here" if here else "away"
    return SeatView(
        number,
        room.name_of(number),
        seat.kind,
        seat.level,
        presence,
        seat.racing,
        seat.ready,
        seat.wins,
        seat.points,
        round_trip if seat.connection else None,
    )


def race_view(room: Room, race: Race, *, blind: bool) -> RaceView:
    config = race.config
    over = race.ended_at is not None
    phase: Literal["waiting", "countdown", "running", "over"]
    if over or race.starts_at is None:
        phase = "over" if over else "waiting"
    else:
        phase = "running" if race.dealt else "countdown"
    return RaceView(
        config.number,
        config.rules,
        phase,
        race.starts_at,
        None if blind else cutoff_at(room),
        race.ended_at,
        race.end_reason,
        config.known_deal,
        config.deal if over or room.kind == "solo" else None,
        config.day,
        config.id if over else None,
    )


def run_view(run: Run, rules: Rules) -> RunView:
    return RunView(
        run.seat,
        run.status,
        len(run.times),
        run.misses,
        run.hints,
        progress(run, rules),
        run.times,
        run.time,
        run.place,
    )


def board_view(race: Race, seat: SeatId, *, own: bool, picks: Cards = ()) -> BoardView:
    run, table = race.runs[seat], race.table_of(seat)
    coming = run.script[0] if run.script and run.script[0].kind in ("set", "miss") else None
    if race.ended_at is not None:
        reveals = own and run.status != "finished"
    else:  # On a shared table the others are still looking for it.
        reveals = own and run.status == "gave_up" and not race.format.shared
    return BoardView(
        seat,
        table.cards,
        table.face_down,
        len(race.deck) - table.drawn,
        table.taken,
        table.found,
        table.last_set,
        _miss_of(run) if own else _latest_miss(race.runs_on_table_of(seat)),
        clue.lit if run.clue and (clue := race.clue_of(seat)) else (),
        tuple(filter(table.cards.__contains__, picks)) if picks else (),
        Trio(seat, coming.cards, coming.at) if coming else None,
        next(iter(table.open_sets()), ()) if reveals else (),
    )


def _miss_of(run: Run) -> Trio | None:
    if run.moves and (last := run.moves[-1]).kind == "miss":
        return Trio(run.seat, last.cards, last.at)
    return None


def _latest_miss(runs: Iterable[Run]) -> Trio | None:
    latest = None
    for miss in map(_miss_of, runs):
        if miss and (latest is None or miss.at > latest.at):
            latest = miss
    return latest


def listing(room: Room) -> Listing | None:
    """The room's line in the public list, which shows it only while someone is there."""
    if not room.settings.public or not room.is_occupied:
        return None
    running = room.live_race is not None
    if room.kind == "quick" and room.race and not running:
        return None
    return Listing(
        room.code,
        room.kind,
        room.name_of(room.host) if room.host in room.seats and room.host else None,
        room.settings.rules,
        len(room.racers()),
        running,
        has_space(room) and not is_locked(room),
        room.starts_by,
    )
