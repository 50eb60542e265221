"""Decisions that are the host's to make."""

from typing import Final, TypeVar

from ..engine.codes import BadCodeError, digest, long_id, mode_of, new_deal_code, parse_deal_code
from ..engine.formats import FORMATS
from ..engine.modes import MODES
from ..engine.race import RaceConfig
from ..engine.rules import Rules
from ..engine.terms import SeatId
from ..engine.timing import COUNTDOWN, MINUTE
from ..protocol import requests
from ..protocol.errors import Refused
from . import facts, racing, seating
from .inputs import Decision
from .state import Room, Seat, Settings

# A phone that has only just dozed off is dealt in. One gone longer would hold everyone up.
_DEALT_IN_WHILE_AWAY: Final = 2 * MINUTE
_T = TypeVar("_T")


def command_as_host(decision: Decision, seat: SeatId, command: requests.HostCommand) -> None:
    room = decision.room
    if seat != room.host:
        if not (isinstance(command, requests.EndRace) and racing.waits_for_nobody(decision, seat)):
            raise Refused("not_host", "Only the host can do that.")
        racing.end(decision, "abandoned")
        return
    match command:
        case requests.Configure():
            if command.public and not room.settings.public and room.stands_in_for:
                raise Refused("not_allowed", "Only the room's owner can list it publicly.")
            decision.add(facts.Configured(_configured(room.settings, command)))
        case requests.Start():
            start(decision)
        case requests.EndRace():
            if room.live_race is None:
                raise Refused("not_racing", "No race is running.")
            racing.end(decision, "host")
        case requests.AddBot(level=level):
            seating.seat_bot(decision, level)
        case requests.Remove(seat=other):
            _remove(decision, other)
        case requests.ResetName(seat=other):
            _reset_name(decision, other)
        case requests.HandOver(seat=other):
            _hand_over(decision, other)


def _remove(decision: Decision, seat: SeatId) -> None:
    room = decision.room
    _present(room, seat)
    if seat == room.host:
        raise Refused("not_allowed", "You cannot remove yourself. Leave the room instead.")
    if seat == room.stands_in_for:
        raise Refused("not_allowed", "A stand-in cannot remove the room's owner.")
    seating.rename(decision, seat, "")
    if room.live_race and seat in room.live_race.runs:
        decision.add(facts.Disqualified(seat))
    seating.leave(decision, seat, removed=True)


def _reset_name(decision: Decision, seat: SeatId) -> None:
    if seat not in decision.room.seats:
        raise Refused("unknown_seat", "That player is no longer in the room.")
    if seat == decision.room.stands_in_for:
        raise Refused("not_allowed", "A stand-in cannot reset the owner's name.")
    seating.rename(decision, seat, "")


def _hand_over(decision: Decision, seat: SeatId) -> None:
    """A stand-in can pass on only what they have."""
    if _present(decision.room, seat).connection is None:
        raise Refused("not_allowed", "Only a person who is here can be the host.")
    is_owner = decision.room.stands_in_for is None
    decision.add(facts.HostChanged(seat) if is_owner else facts.StoodIn(seat))


def start(decision: Decision) -> None:
    if decision.room.live_race:
        raise Refused("race_running", "A race is already running.")
    seating.release_stale_seats(decision, for_space=False)
    room = decision.room
    seats = tuple(number for number in room.racers() if _is_dealt_in(decision, room.seats[number]))
    if not seats:
        raise Refused("no_racers", "Nobody is racing. Invite someone, or add a bot.")
    number = room.race.config.number + 1 if room.race else 1
    secret = (decision.context.seed, room.code, number)
    rules, known = room.settings.rules, room.settings.deal
    deal = known or new_deal_code(rules.mode, digest("deal", *secret))
    config = RaceConfig(long_id("race", *secret), deal, rules, number, known is not None)
    decision.add(facts.Started(config, seats, decision.now + COUNTDOWN))


def _is_dealt_in(decision: Decision, seat: Seat) -> bool:
    just_away = decision.now - seat.away_since < _DEALT_IN_WHILE_AWAY
    return seat.kind != "human" or seat.connection is not None or just_away


def _present(room: Room, number: SeatId) -> Seat:
    seat = room.seats.get(number)
    if seat is None or seat.gone:
        raise Refused("unknown_seat", "That player is no longer in the room.")
    return seat


def _configured(old: Settings, change: requests.Configure) -> Settings:
    try:
        entered = parse_deal_code(change.deal) if change.deal else None
    except BadCodeError as error:
        raise Refused("bad_code", str(error)) from None
    mode = change.mode or (mode_of(entered) if entered else old.rules.mode)
    if entered and mode_of(entered) != mode:
        raise Refused("bad_settings", f"That deal code is not one for {MODES[mode].title}.")
    keeps_deal = change.deal is None and mode == old.rules.mode

    name = change.format or old.rules.format
    format_ = FORMATS[name]
    if mode not in format_.modes:
        raise Refused("bad_settings", f"{format_.title} cannot be played in {MODES[mode].title}.")
    goals = format_.goals(mode)
    if change.goal is not None and change.goal not in goals:
        allowed = ", ".join(map(str, sorted(goals)))
        raise Refused("bad_settings", f"The finish line here must be one of {allowed}.")
    keeps_goal = name == old.rules.format and old.rules.goal in goals
    goal = _either(change.goal, old.rules.goal if keeps_goal else goals[0])

    return Settings(
        Rules(mode, name, goal, _either(change.hints, old.rules.hints)),
        old.deal if keeps_deal else entered,
        change.spectators or old.spectators,
        _either(change.locked, old.locked),
        _either(change.hide_code, old.hide_code),
        _either(change.public, old.public),
    )


def _either(new: _T | None, old: _T) -> _T:
    return old if new is None else new
