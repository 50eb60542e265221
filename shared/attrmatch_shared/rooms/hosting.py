"""Decisions that are the host's to make."""

from msgspec.structs import replace

from ..engine.rules import Terms, longest_target
from ..engine.terms import SeatId
from ..protocol import requests
from ..protocol.errors import Refused
from . import facts, matches, naming, racing, rounds, seating
from .inputs import Decision
from .settings import configured
from .state import Assignment, Room, Seat


def command_as_host(decision: Decision, seat: SeatId, command: requests.HostCommand) -> None:  # noqa: C901 - one flat case for each command
    room = decision.room
    if seat != room.host:
        if not (isinstance(command, requests.EndRace) and racing.waits_for_nobody(decision, seat)):
            raise Refused("not_host", "Only the host can do that.")
        rounds.end(decision, "abandoned")
        return
    match command:
        case requests.Configure():
            _configure(decision, command)
        case requests.SetTerms():
            _set_terms(decision, command)
        case requests.Start():
            rounds.start(decision)
        case requests.EndRace():
            # A host who watches with a delay may still see a race that is over.
            is_behind = room.public_score is not None and decision.now < room.public_score.until
            if room.live_race is None and not is_behind:
                raise Refused("not_racing", "No race is running.")
            rounds.end(decision, "host")
        case requests.NewMatch():
            _need_no_race(room)
            decision.add(facts.ScoreReset())
        case requests.EndMatch():
            _need_no_race(room)
            matches.end(decision)
        case requests.AddBot(level=level):
            seating.seat_bot(decision, level)
        case requests.Remove(seat=other):
            _remove(decision, other)
        case requests.Readmit(seat=other):
            _readmit(decision, other)
        case requests.ResetName(seat=other):
            _need_say_over_name(room, other)
            naming.reset(decision, other)
        case requests.SetName(seat=other, name=name):
            _set_name(decision, other, name)
        case requests.HandOver(seat=other):
            _hand_over(decision, other)


def _configure(decision: Decision, change: requests.Configure) -> None:
    room = decision.room
    old, new = room.settings, configured(room.settings, change)
    if new.public and not old.public and room.stands_in_for:
        raise Refused("not_allowed", "Only the room's owner can list it publicly.")
    if new.public and room.kept:
        raise Refused("bad_settings", "A kept room is for its members, and cannot be listed.")
    if (new.rounds, new.teams) != (old.rounds, old.teams):
        _need_no_race(room)
        if old.rounds and room.match.played and not room.match.over:
            reason = "Rounds and teams cannot change during a match. Begin a new match first."
            raise Refused("not_allowed", reason)
        decision.add(facts.ScoreReset())
    decision.add(facts.Configured(new))

    # What was set by hand for other rules, or for other teams, would now mean something else.
    same_race = replace(old.rules, hints=new.rules.hints) == new.rules
    for number, seat in room.seats.items():
        terms = seat.by_hand.terms
        kept = Terms(
            terms.target if same_race else None,
            terms.team if (terms.team or 0) <= new.teams else None,
            terms.hints,
        )
        if kept != terms:
            decision.add(facts.SetByHand(number, replace(seat.by_hand, terms=kept)))


def _set_terms(decision: Decision, change: requests.SetTerms) -> None:
    room = decision.room
    old, settings = _present(room, change.seat).by_hand, room.settings
    if change.target and not settings.rules.evened:
        raise Refused("bad_settings", "Racers have targets of their own only in an evened race.")
    if change.target and change.target > (longest := longest_target(settings.rules)):
        raise Refused("bad_settings", f"A target in this race can be 1 to {longest} sets.")
    if change.team and change.team > settings.teams:
        raise Refused("bad_settings", f"This room has no team {change.team}.")
    terms = Terms(
        old.terms.target if change.target is None else change.target or None,
        old.terms.team if change.team is None else change.team or None,
        old.terms.hints if change.hints is None else change.hints or None,
    )
    benched = old.sits_out is not None if change.benched is None else change.benched
    decision.add(facts.SetByHand(change.seat, Assignment(terms, "benched" if benched else None)))


def _remove(decision: Decision, seat: SeatId) -> None:
    room = decision.room
    _present(room, seat)
    if seat == room.host:
        raise Refused("not_allowed", "You cannot remove yourself. Leave the room instead.")
    if seat == room.stands_in_for:
        raise Refused("not_allowed", "A stand-in cannot remove the room's owner.")
    if room.stands_in_for and room.is_member(seat) and room.seats[seat].connection is None:
        raise Refused("not_allowed", "Only the room's owner can remove a member who is away.")
    naming.withhold(decision, seat)
    if room.live_race and seat in room.live_race.runs:
        decision.add(facts.Disqualified(seat))
    seating.leave(decision, seat, removed=True)


def _readmit(decision: Decision, number: SeatId) -> None:
    seat = decision.room.seats.get(number)
    if seat is None or seat.gone != "removed":
        raise Refused("unknown_seat", "That player has not been removed.")
    seating.need_space(decision)
    decision.add(facts.Readmitted(number, decision.now))
    naming.restore(decision, number)


def _set_name(decision: Decision, seat: SeatId, name: str) -> None:
    room = decision.room
    _present(room, seat)
    _need_say_over_name(room, seat)
    if room.hides_names:
        raise Refused("not_allowed", "This room shows generated names only.")
    naming.give_name(decision, seat, name)


def _need_say_over_name(room: Room, seat: SeatId) -> None:
    if seat not in room.seats:
        raise Refused("unknown_seat", "That player is no longer in the room.")
    if seat == room.stands_in_for:
        raise Refused("not_allowed", "A stand-in cannot change the owner's name.")


def _hand_over(decision: Decision, seat: SeatId) -> None:
    """A stand-in can pass on only what they have."""
    if _present(decision.room, seat).connection is None:
        raise Refused("not_allowed", "Only a person who is here can be the host.")
    is_owner = decision.room.stands_in_for is None
    decision.add(facts.HostChanged(seat) if is_owner else facts.StoodIn(seat))


def _need_no_race(room: Room) -> None:
    if room.live_race:
        raise Refused("race_running", "Wait until this race is over, or end it.")


def _present(room: Room, number: SeatId) -> Seat:
    seat = room.seats.get(number)
    if seat is None or seat.gone:
        raise Refused("unknown_seat", "That player is no longer in the room.")
    return seat
