"""Decisions that are the host's to make."""

from msgspec.structs import replace

from ..engine.rules import Terms, longest_target
from ..engine.terms import SeatId
from ..protocol import requests
from ..refusals import Refusal
from . import facts, matches, naming, racing, rounds, seating
from .inputs import Decision
from .settings import configured
from .state import Assignment, Room, Seat


def command_as_host(decision: Decision, seat: SeatId, command: requests.HostCommand) -> None:  # noqa: C901 - one flat case for each command
    room = decision.room
    if seat != room.host:
        if not (isinstance(command, requests.EndRace) and racing.waits_for_nobody(decision, seat)):
            raise Refusal.NOT_HOST()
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
                raise Refusal.NO_RACE_RUNNING()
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
        raise Refusal.ONLY_OWNER_LISTS()
    if new.public and room.kept:
        raise Refusal.CANNOT_LIST_KEPT()
    if (new.rounds, new.teams) != (old.rounds, old.teams):
        _need_no_race(room)
        if old.rounds and room.match.played and not room.match.over:
            raise Refusal.MATCH_RUNNING()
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
        raise Refusal.TARGET_NEEDS_EVENING()
    if change.target and change.target > (longest := longest_target(settings.rules)):
        raise Refusal.BAD_TARGET(longest=longest)
    if change.team and change.team > settings.teams:
        raise Refusal.UNKNOWN_TEAM(team=change.team)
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
        raise Refusal.CANNOT_REMOVE_SELF()
    if seat == room.stands_in_for:
        raise Refusal.CANNOT_REMOVE_OWNER()
    if room.stands_in_for and room.is_member(seat) and room.seats[seat].connection is None:
        raise Refusal.CANNOT_REMOVE_ABSENT()
    naming.withhold(decision, seat)
    if room.live_race and seat in room.live_race.runs:
        decision.add(facts.Disqualified(seat))
    seating.leave(decision, seat, removed=True)


def _readmit(decision: Decision, number: SeatId) -> None:
    seat = decision.room.seats.get(number)
    if seat is None or seat.gone != "removed":
        raise Refusal.PLAYER_NOT_REMOVED()
    seating.need_space(decision)
    decision.add(facts.Readmitted(number, decision.now))
    naming.restore(decision, number)


def _set_name(decision: Decision, seat: SeatId, name: str) -> None:
    room = decision.room
    _present(room, seat)
    _need_say_over_name(room, seat)
    if room.hides_names:
        raise Refusal.GENERATED_NAMES_ONLY()
    naming.give_name(decision, seat, name)


def _need_say_over_name(room: Room, seat: SeatId) -> None:
    if seat not in room.seats:
        raise Refusal.PLAYER_GONE()
    if seat == room.stands_in_for:
        raise Refusal.CANNOT_RENAME_OWNER()


def _hand_over(decision: Decision, seat: SeatId) -> None:
    """A stand-in can pass on only what they have."""
    if _present(decision.room, seat).connection is None:
        raise Refusal.HOST_MUST_BE_PRESENT()
    is_owner = decision.room.stands_in_for is None
    decision.add(facts.HostChanged(seat) if is_owner else facts.StoodIn(seat))


def _need_no_race(room: Room) -> None:
    if room.live_race:
        raise Refusal.WAIT_FOR_RACE_END()


def _present(room: Room, number: SeatId) -> Seat:
    seat = room.seats.get(number)
    if seat is None or seat.gone:
        raise Refusal.PLAYER_GONE()
    return seat
