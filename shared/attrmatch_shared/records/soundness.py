"""Checks for rooms and records that come from a file. Each raises ValueError with the cause."""

import re
from collections.abc import Collection, Mapping
from datetime import date
from typing import Final

from msgspec import msgpack

from ..engine.cards import is_set
from ..engine.codes import ALPHABET, mode_of, parse_deal_code
from ..engine.formats import FORMATS
from ..engine.race import Fixture, Run, new_race, play
from ..engine.rules import Rules
from ..engine.terms import SeatId
from ..engine.timing import Millis
from ..rooms.clockwork import next_deadline
from ..rooms.news import News, Scene, Viewpoint
from ..rooms.state import Room
from .record import Entrant, Record

_LAST_MOMENT: Final = 2**48


def check_deal(race: str, deal: str, rules: Rules | None) -> None:
    _check_id(race)
    _require(parse_deal_code(deal) == deal, f"{deal!r} is not a deal code as they are stored")
    if rules is not None:
        _require(mode_of(deal) == rules.mode, f"{deal} is not a {rules.mode} deal")
        _check_rules(rules)


def check_record(record: Record, entrants: Mapping[SeatId, Entrant]) -> None:
    _check_times(record.started_at, record.ended_at)
    seats = sorted(run.seat for run in record.runs)
    _require(bool(seats) and seats == sorted(entrants), "the entrants do not match the runs")
    if record.challenge is not None:
        _check_id(record.challenge)
    _check_runs(record.fixture, record.runs, record.started_at)
    msgpack.encode(record)


def check_room(room: Room) -> None:
    _check_id(room.code)
    _require(room.phase == "open" and not room.is_draft, "the room is not open")
    _require(bool(room.seats) or room.race is None, "the room has a race but no seats")
    _require(room.seats.keys() == room.people.keys(), "the people do not match the seats")
    _check_rules(room.settings.rules)
    if race := room.race:
        _require(race.runs.keys() <= room.seats.keys(), "a run has no seat")
        _check_runs(race.fixture, race.runs.values(), race.starts_at or 0)
    _check_times(next_deadline(room) or 0, room.active_at)
    for seat in (None, *room.seats):
        News(None, Scene(room)).tell(Viewpoint(seat))
    msgpack.encode(room)


def _check_runs(fixture: Fixture, runs: Collection[Run], started_at: Millis) -> None:
    """Play the moves through the engine, and see that they give the results stated."""
    check_deal(fixture.id, fixture.deal, fixture.rules)
    if fixture.day is not None:
        date.fromisoformat(fixture.day)
    race = new_race(fixture, (Run(run.seat) for run in runs), started_at)
    moves = [(run.seat, move) for run in runs for move in run.moves]
    for seat, move in sorted(moves, key=lambda step: step[1].at):
        _check_times(move.at - started_at, move.pause)
        if move.kind == "set":
            there = len(move.cards) == 3 and race.table_of(seat).offers(move.cards)
            _require(there and is_set(move.cards), f"seat {seat} takes a set that was not there")
        race = play(race, seat, move)
    for run in runs:
        replayed = race.runs[run.seat]
        agrees = all(
            getattr(run, name) == getattr(replayed, name)
            for name in ("times", "misses", "hints", "status")
        )
        _require(agrees, f"the moves of seat {run.seat} do not give its result")


def _check_rules(rules: Rules) -> None:
    format_ = FORMATS[rules.format]
    allowed = rules.mode in format_.modes and rules.goal in format_.goals(rules.mode)
    _require(allowed, "the rules are not a combination that can be played")


def _check_id(text: str) -> None:
    _require(bool(re.fullmatch(f"[{ALPHABET}]{{5,20}}", text)), f"{text!r} is not a code or id")


def _check_times(*times: Millis) -> None:
    _require(all(0 <= time < _LAST_MOMENT for time in times), "a time is out of range")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
