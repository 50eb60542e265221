"""Views: what of a room may be shown, and to whom. All that clients are sent is built here.

Nothing here ever hands out the undealt deck, a running race's deal code or a player's identity.
"""

from collections.abc import Iterable
from heapq import nlargest
from typing import Final, Literal

from ..engine.cards import Cards
from ..engine.handicap import is_lopsided
from ..engine.race import Race, Run, called_off
from ..engine.ranking import progress, scores, standing_with
from ..engine.rules import Rules
from ..engine.table import FaceDown, Trio
from ..engine.terms import SeatId, Sight
from ..engine.timing import Millis
from ..protocol.shapes import (
    BoardView,
    Listing,
    MatchView,
    RaceView,
    Removed,
    RoomView,
    RunView,
    SeatView,
)
from .racing import cutoff_at
from .seating import has_space, is_locked
from .state import Room

_REMOVED_SHOWN: Final = 20


def spectator_sight(room: Room) -> Sight:
    """The host's choice. Without one, tables, unless they would give the racers answers."""
    if chosen := room.traits.sight or room.settings.spectators:
        return chosen
    if race := room.live_race:
        mode, projected, delay = race.config.rules.mode, room.projected, race.config.delay
    else:
        host = room.seats.get(room.host or 0)
        mode, projected = room.settings.rules.mode, host is not None and not host.racing
        delay = room.settings.delay
    return "progress" if not delay and (projected or mode == "puzzle") else "tables"


def sight_of(room: Room, seat: SeatId | None) -> Sight:
    """What this viewer may see of other people's runs."""
    race = room.live_race
    if race is None or race.is_racing(seat):
        return "progress"
    sight = spectator_sight(room)
    # A racer who is done is not delayed, and so gets no tables where they must be.
    return "progress" if seat in race.runs and (sight == "nothing" or race.config.delay) else sight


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
        room.owner,
        room.hides_names,
        room.races_run - room.match.races_before,
        settings.cutoff,
        settings.delay,
        settings.rounds,
        settings.teams,
        settings.names,
        _latest_removed(room),
        room.kept.id if room.kept else None,
        room.kept.title if room.kept else "",
    )


def _latest_removed(room: Room) -> tuple[Removed, ...]:
    removed = [(seat.away_since, n) for n, seat in room.seats.items() if seat.gone == "removed"]
    latest = [number for _, number in nlargest(_REMOVED_SHOWN, removed)]
    return tuple(Removed(n, room.people[n].alias, room.avatar_of(n)) for n in latest)


def match_view(room: Room) -> MatchView | None:
    if not room.traits.rematches:
        return None
    match = room.match
    report = match.id if match.played else None
    return MatchView(
        report, match.played, match.over, match.standings, match.teams, match.awards, match.fresh
    )


def listed_seats(room: Room) -> list[SeatId]:
    named = {*(room.race.runs if room.race else ()), *(each.seat for each in room.match.standings)}
    named.update(seat for seat in (room.host, room.stands_in_for) if seat)
    # A kept room's absent members are on its page instead.
    return [
        number
        for number, seat in room.seats.items()
        if not (seat.gone or (room.kept and seat.assignment.absent)) or number in named
    ]


def seat_view(room: Room, number: SeatId, round_trip: Millis | None) -> SeatView:
    seat = room.seats[number]
    here = seat.connection is not None or seat.kind != "human"
    presence: Literal["here", "away", "left"] = "left" if seat.gone else "here" if here else "away"
    by_hand: list[Literal["target", "team"]] = ["target", "team"]
    return SeatView(
        number,
        room.name_of(number),
        seat.kind,
        None if seat.level == "matched" else seat.level,
        presence,
        seat.racing and not seat.assignment.sits_out,
        seat.ready,
        seat.wins,
        seat.points,
        round_trip if seat.connection else None,
        room.avatar_of(number),
        room.people[number].program,
        seat.assignment.terms,
        tuple(term for term in by_hand if getattr(seat.by_hand.terms, term)),
        seat.assignment.sits_out,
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
        config.deal if over or room.traits.casual else None,
        config.day,
        config.id if over else None,
        over and called_off(race.runs.values()),
        race.ends_at,
        over and room.traits.rematches and is_lopsided(race),
        config.round,
    )


def run_view(run: Run, rules: Rules) -> RunView:
    its_scores = scores(run, rules)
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
        standing_with(run, its_scores),
        its_scores,
        run.moves[-1].at if run.status == "gave_up" else None,
        run.removed,
        run.terms,
    )


def board_view(race: Race, seat: SeatId, *, own: bool, picks: Cards = ()) -> BoardView:
    """A seat's table, for its racer or for a watcher. `picks` are those that people have made."""
    run, table = race.runs[seat], race.table_of(seat)
    # A watcher of a shared table could pass a lit card on to anyone who plays on it.
    clue = race.clue_of(seat) if run.clue and (own or not race.format.shared) else None
    return BoardView(
        seat,
        table.cards,
        _before_late_start(race, run) if run.terms.start and not run.moves else table.face_down,
        len(race.deck) - table.drawn,
        table.taken,
        table.found,
        table.last_set,
        _miss_of(run) if own else _latest_miss(race.runs_on_table_of(seat)),
        clue.lit if clue else (),
        () if own else _picks_shown(race, seat, picks),
        None,
        next(iter(table.open_sets()), ()) if own and _reveals(race, run) else (),
        race.hint_at(seat) if own else None,
    )


def _before_late_start(race: Race, run: Run) -> tuple[FaceDown, ...]:
    table, start = race.table_of(run.seat), race.start_of(run.seat)
    return tuple(FaceDown(card, max(start, table.face_up_at((card,)))) for card in table.cards)


def _picks_shown(race: Race, seat: SeatId, by_people: Cards) -> Cards:
    runs = race.runs_on_table_of(seat)
    by_bots = [card for run in runs if run.picked for card in run.script[0].cards[: run.picked]]
    on_table = race.table_of(seat).cards
    return tuple(card for card in dict.fromkeys((*by_people, *by_bots)) if card in on_table)


def _reveals(race: Race, run: Run) -> bool:
    """Whether a racer who stopped short is shown a set that was there."""
    if race.ended_at is not None:
        return run.status != "finished"
    return run.status == "gave_up" and not (race.format.shared or race.withholds_sets)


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
    if not room.traits.rematches and room.race and not running:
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
        room.settings.hide_code,
        room.settings.rounds,
        room.settings.teams,
    )
