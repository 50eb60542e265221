"""Checks for rooms and records that come from a file. Each raises ValueError with the cause."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date
from typing import Final

from msgspec import to_builtins
from msgspec.structs import astuple, replace

from ..engine.cards import Cards, is_set
from ..engine.codes import ALPHABET, mode_of, parse_deal_code
from ..engine.formats import FORMATS
from ..engine.modes import MODES
from ..engine.race import Race, RaceConfig, Run, new_race, play
from ..engine.rules import Rules, why_unplayable
from ..engine.tasks import checked
from ..engine.timing import DELAYS, SETTLE, Millis
from ..engine.types import PersonId
from ..rooms.lobby.settings import TEAMS, why_senseless
from ..rooms.match.formats import MATCH_FORMATS
from ..rooms.scheduler import next_deadline
from ..rooms.state import Match, Room
from ..views.diff import Diff, Viewpoint
from ..views.overview import RoomSnapshot
from ..views.race import board_view
from .record import Entrant, Record
from .work import Work

_LAST_MOMENT: Final = 2**48


def check_deal(race: str, deal: str, rules: Rules | None) -> None:
    _check_id(race)
    _require(parse_deal_code(deal) == deal, f"{deal!r} is not a deal code as they are stored")
    if rules is not None:
        _require(mode_of(deal) == rules.mode, f"{deal} is not a {rules.mode} deal")
        _check_rules(rules)


def check_record(record: Record, entrants: Mapping[PersonId, Entrant]) -> None:
    _check_times(record.started_at, record.ended_at)
    seats = sorted(run.seat for run in record.runs)
    _require(bool(seats) and seats == sorted(entrants), "the entrants do not match the runs")
    if record.challenge is not None:
        _check_id(record.challenge)
    _check_numbers(to_builtins(record))
    _replayed(record.config, record.runs, record.started_at)


def check_round(replay: str, rules: Rules, values: object) -> None:
    _check_id(replay)
    _check_rules(rules)
    _check_numbers(to_builtins(values))


def check_match(match: Match) -> None:
    if match.id is not None:
        _check_id(match.id)
    _check_numbers(to_builtins(match))
    for number, team in match.teams.items():
        _require(0 < number <= max(TEAMS), "a team does not exist")
        _require(min([*team.total, *team.gained], default=1) > 0, "a team has no size")


def check_work(work: Work) -> None:
    _check_times(*(value for value in astuple(work) if isinstance(value, int)))
    _check_times(*(number for _, number in work.saves))
    if work.room:
        _check_id(work.room)
    if tap := work.tap:
        _require(tap.before.tap is None, "work from before a tap has a tap")
        _check_times(tap.lesson)
        check_work(tap.before)
        for race in tap.races:
            _check_id(race)


def check_room(room: Room) -> None:
    for id_ in (
        room.id,
        *((room.group.id, room.code, *room.group.former_codes) if room.group else ()),
    ):
        _check_id(id_)
    _require(room.phase == "open" and not room.awaits_first_tap, "the room is not open")
    known = {*room.seats, *room.match.participants, *(room.group.members if room.group else ())}
    _require(known <= room.people.keys(), "the people do not match the seats")
    _require(all(0 < number <= room.last_seat for number in room.people), "a seat is out of range")
    _require(room.settings.match_format in MATCH_FORMATS, "there is no such match format")
    _require(room.stands_in_for is None or room.host is not None, "an owner has no stand-in")
    for race_id in room.earlier_races:
        _check_id(race_id)
    _check_numbers(to_builtins(room))
    _check_rules(room.settings.rules)
    why = why_senseless(room.settings)
    _require(why is None, f"the settings make no sense: {why}")
    _check_lineup(room)
    _check_class(room)
    check_match(room.match)
    for best in room.history.bests:
        _check_rules(best.rules)
        _require(room.people.keys() >= set(best.people), "a shared best names a stranger")
    if room.settings.deal is not None:
        check_deal(room.id, room.settings.deal, room.settings.rules)
    if room.challenge is not None:
        _check_id(room.challenge)
    if room.race is not None:
        _check_race(room, room.race)
    _check_times(next_deadline(room) or 0, room.active_at)
    _build_views(room)


def _check_class(room: Room) -> None:
    members = room.group.members if room.group else {}
    for number, member in members.items():
        _require((member.role == "member") == (room.classroom is None), "a role does not fit")
        _require(
            bool(member.card) == (member.role == "pupil"), "only pupils have cards, and all do"
        )
        _require(member.role == "member" or bool(room.people[number].player), "a member is nobody")
    if room.classroom:
        _require(room.is_teacher(room.owner), "the class is not a teacher's")
        for each in room.classroom.homework:
            _require(each.task == checked(each.task), "some homework has fields of another kind")
            _require(
                0 < each.id <= room.classroom.last_homework, "some homework's id is out of range"
            )
            _require(each.due < date.max, "a due date is out of range")
    if lesson := room.classroom and room.classroom.lesson:
        _require(all(map(room.is_pupil, lesson.taps.values())), "a tapped name is no pupil's")
        for race in lesson.races:
            _check_id(race)


def _check_lineup(room: Room) -> None:
    """The next race starts on these terms."""
    rules = replace(room.settings.rules, evened=True)  # A target outlasts switching that off.
    assigned = (seat.assignment.terms for seat in room.seats.values())
    for terms in (*assigned, *(person.host_terms for person in room.people.values())):
        _require(terms.are_playable(rules) and not terms.start, "a seat has impossible terms")
        _require((terms.team or 0) in range(max(TEAMS) + 1), "a seat is in no team that exists")


def _build_views(room: Room) -> None:
    """Whatever would fail when a client enters fails here instead."""
    diff = Diff(None, RoomSnapshot(room))
    diff.events_for(Viewpoint())
    if race := room.race:
        for seat in race.runs:
            diff.events_for(Viewpoint(seat))
            board_view(race, seat, own=False)


def _check_race(room: Room, race: Race) -> None:
    """The room's timers trust all of this. One that can never be done would run for ever."""
    for number, run in race.runs.items():
        kind = room.people[number].kind if number in room.people else None
        _require((run.seat, run.kind) == (number, kind), "a run has no seat")
    replayed = _replayed(race.config, race.runs.values(), race.starts_at or 0)
    _require(_state_of(race) == _state_of(replayed), "the moves do not give the race as stated")
    _require(set(race.unplaced) <= set(replayed.unplaced), "a finish awaits a place it cannot have")
    for bid in race.bids:
        _require(bid.trio.seat in race.runs and _is_a_set(bid.trio.cards), "a bid is not a set")
    for seat, hand in race.hands.items():
        holds = seat in race.runs and len(hand.picks) <= 2 and race.table_of(seat).holds(hand.picks)
        _require(holds, "a partner's picks are not on their table")
    cards = range(MODES[race.config.rules.mode].deck_size)
    for run in race.runs.values():
        _require(all(card in cards for move in run.script for card in move.cards), "no such card")
        can_pick = 2 if run.kind == "bot" and run.script else 0
        _require(0 <= run.picked <= can_pick, "a pick has no plan")
        if run.kind == "ghost" and race.is_racing(run.seat):
            whole = replace(run, moves=run.moves + run.script)
            ending = _played(race.config, [whole], race.starts_at or 0).runs[run.seat]
            stops = ending.status != "racing" or race.config.rules.seconds > 0
            _require(stops, f"the ghost in seat {run.seat} never stops")
        elif run.script:
            _require(run.kind == "ghost" or len(set(run.script[0].cards)) == 3, "a plan is no trio")


def _state_of(race: Race) -> object:
    tables = {n: replace(table, face_down=(), last_set=None) for n, table in race.tables.items()}
    return race.deck, tables, race.racing, set(race.scripted), race.winning_time


def _replayed(config: RaceConfig, runs: Collection[Run], started_at: Millis) -> Race:
    """Play the moves through the engine, and see that they give the results stated."""
    check_deal(config.id, config.deal, config.rules)
    _require(config.spectator_delay in DELAYS, "the delay is not one that a host can choose")
    if config.match is not None:
        _check_id(config.match)
    if config.day is not None:
        date.fromisoformat(config.day)
    race = _played(config, runs, started_at)
    for run in runs:
        replayed = race.runs[run.seat]
        kinds = Counter(move.kind for move in run.moves)
        counts = (kinds["miss"] + run.omitted_misses, kinds["hint"] + run.omitted_hints)
        agrees = (run.times, run.status) == (replayed.times, replayed.status)
        agrees &= run.side_times == replayed.side_times and run.credited <= len(
            run.side_times or run.times
        )
        agrees &= (run.misses, run.hints) == counts
        agrees &= run.omitted_misses >= 0 and run.omitted_hints >= 0 and run.pauses >= 0
        _require(agrees, f"the moves of seat {run.seat} do not give its result")
    return race


def _played(config: RaceConfig, runs: Collection[Run], started_at: Millis) -> Race:
    """The race after the runs' sets and retirements. Misses and hints change no table."""
    playable = all(run.terms.are_playable(config.rules) for run in runs)
    _require(playable, "a racer's terms cannot be played")
    has_sides = FORMATS[config.rules.format].partners
    _require(all(bool(run.side) == has_sides for run in runs), "a side does not fit the format")
    race = new_race(config, map(Run.unplayed, runs), started_at)
    deck_size = MODES[config.rules.mode].deck_size
    moves = [(run.seat, move) for run in runs for move in run.moves]
    for seat, move in sorted(moves, key=lambda step: step[1].at):
        _check_times(move.at - started_at, move.pause)
        if move.kind == "set":
            table = race.table_of(seat)
            there = _is_a_set(move.cards) and table.offers(move.cards) and not table.exhausted
            _require(there, f"seat {seat} takes a set that was not there")
            _require(move.at >= race.start_of(seat), f"seat {seat} takes a set before its start")
            # Sets at one moment on a shared table are dated a millisecond apart.
            in_time = race.ends_at is None or move.at <= race.ends_at + SETTLE
            _require(in_time, f"seat {seat} takes a set after time is up")
        if move.kind == "miss" and race.runs[seat].kind == "human":
            is_trio = len(move.cards) == 3 and all(0 <= card < deck_size for card in move.cards)
            _require(is_trio, f"seat {seat} misses with no three cards")
        if move.kind in ("assist", "rejoined"):
            fits = move.kind == "assist" or race.runs[seat].status == "gave_up"
            _require(has_sides and fits, f"seat {seat} has a move that only a partner can make")
        if not move.is_try:
            race = play(race, seat, move)
    return race


def _is_a_set(cards: Cards) -> bool:
    return len(cards) == len(set(cards)) == 3 and is_set(cards)


def _check_numbers(value: object) -> None:
    """JSON has room for numbers that neither msgpack nor a score in Redis can hold."""
    if isinstance(value, int):
        _require(abs(value) <= _LAST_MOMENT, "a number is out of range")
    elif isinstance(value, dict | list | tuple):
        for part in value.items() if isinstance(value, dict) else value:
            _check_numbers(part)


def _check_rules(rules: Rules) -> None:
    why = why_unplayable(rules)
    _require(why is None, f"the rules are not a combination that can be played: {why}")


def _check_id(text: str) -> None:
    _require(bool(re.fullmatch(f"[{ALPHABET}]{{5,20}}", text)), f"{text!r} is not a code or id")


def _check_times(*times: Millis) -> None:
    _require(all(0 <= time < _LAST_MOMENT for time in times), "a time is out of range")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
