"""The one way to change a room: `decide` turns an input into facts, or refuses it.

It reads no clock and does no I/O. The server passes in the time, stores the facts, and calls
again with `Wake` when the decision's deadline comes.
"""

from ..engine.types import Outcome
from ..protocol import requests
from ..refusals import Refusal
from . import facts, scheduler
from .decision import Decision
from .inputs import (
    Act,
    Arrive,
    CloseRoom,
    Context,
    Depart,
    Erase,
    Hold,
    Input,
    Manage,
    ManageClass,
    Merge,
    NewRoom,
    Repace,
    Wake,
)
from .lobby import classes, group, hosting, identity, merging, returning, seating
from .lobby.opening import open_room
from .race import claims, lifecycle
from .state import Receipt, Room


def decide(room: Room, input_: Input, context: Context) -> Decision:
    """Raises `Refused`, or `TooEarly` for an input to hold. Neither changes anything."""
    decision = Decision(room, context)
    match input_:
        case Act():
            _act(decision, input_)
        case Arrive():
            _arrive(decision, input_)
        case Depart():
            seating.depart(decision, input_)
        case Manage():
            group.manage(decision, input_)
        case ManageClass():
            classes.manage(decision, input_)
        case Repace(paces):
            seated = {n: room.people[n].player for n in room.seats}
            decision.add(facts.Paced({n: paces[p] for n, p in seated.items() if p in paces}))
        case Wake():
            seating.drop_dead_connections(decision)
        case Hold(player):
            returning.hold(decision, player)
        case Erase(player):
            _erase(decision, player)
        case Merge(source, target):
            merging.relabel(decision, source, target)
        case CloseRoom() if room.phase == "open":
            lifecycle.close_room(decision)
    if scheduler.deadline_stands(room, decision):
        decision.deadline = context.deadline
    else:
        scheduler.catch_up(decision, room)
    return decision


def _act(decision: Decision, act: Act) -> None:
    room, command = decision.room, act.command
    if room.connection_of(act.seat) != act.connection:
        raise Refusal.SEAT_LOST()
    # To send `leave` again a client had to sit down again, so it must take effect again.
    if not isinstance(command, requests.Leave) and _is_repeat(room, act):
        return
    if isinstance(command, requests.Claim):
        # This adds the move, and a receipt with the verdict. A set on a shared table adds a bid
        # instead, which waits for earlier taps. The scheduler settles it and adds the receipt.
        claims.claim(decision, act, command)
        return
    if isinstance(command, requests.Select):  # It may complete a set, and is then a claim.
        claims.select(decision, act, command)
        return
    outcome = _carry_out(decision, act)
    if act.seat in decision.room.seats:
        decision.add(facts.Answered(act.seat, Receipt(command.seq, outcome)))


def _is_repeat(room: Room, act: Act) -> bool:
    seq = act.command.seq
    bids = room.race.bids if room.race else ()
    if bids and any(bid.seq == seq and bid.trio.seat == act.seat for bid in bids):
        return True
    last = room.last_seq(act.seat)
    if last is None or seq > last:
        return False
    if room.receipt(act.seat, seq) is None:
        raise Refusal.STALE_SEQ(seq=seq, next=last + 1)
    return True


def _carry_out(decision: Decision, act: Act) -> Outcome:
    match command := act.command:
        case requests.Hint():
            return claims.hint(decision, act, command)
        case requests.Begin():
            claims.begin(decision, act)
        case requests.GiveUp():
            claims.give_up(decision, act, command)
        case requests.Rename(name=name):
            identity.rename(decision, act.seat, name)
        case requests.SetAvatar(avatar=avatar):
            identity.set_avatar(decision, act.seat, avatar)
        case requests.Ready(ready=ready):
            decision.add(facts.Readied(act.seat, ready))
        case requests.TakePart(racing=wants_to):
            seating.take_part(decision, act.seat, wants_to)
        case requests.Leave(stay_member=stays) if decision.room.classroom or (
            stays and decision.room.group
        ):
            seating.step_out(decision, act.seat)
        case requests.Leave():
            seating.leave(decision, act.seat, "left")
        case requests.HostCommand():
            hosting.command_as_host(decision, act.seat, command)
    return "ok"


def _arrive(decision: Decision, arrival: Arrive) -> None:
    if decision.room.phase != "open":
        if arrival.opening is None:
            raise Refusal.UNKNOWN_ROOM()
        open_room(decision, arrival, arrival.opening)
    elif isinstance(arrival.opening, NewRoom) and decision.room.id_of(arrival.player) is None:
        raise Refusal.ROOM_CODE_TAKEN()
    else:
        seating.arrive(decision, arrival)


def _erase(decision: Decision, player: str) -> None:
    room = decision.room
    if room.traits.personal and room.id_of(player) is not None:
        decision.add(facts.Closed())
        return
    for number, person in room.people.items():
        if person.player == player:
            group.erase_title_by(decision, number)
            seating.erase(decision, number)
