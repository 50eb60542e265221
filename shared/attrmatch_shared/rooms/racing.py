"""Decisions inside a race: claims, hints, giving up and ending it."""

from ..engine.cards import is_set
from ..engine.hints import give_hint
from ..engine.race import Bid, Move, Race, shifted
from ..engine.ranking import places
from ..engine.table import Table, Trio
from ..engine.terms import EndReason, Outcome, SeatId
from ..engine.timing import MAX_CREDIT, MIN_GRACE, SECOND, Millis
from ..protocol.errors import Refused
from ..protocol.requests import Claim, GiveUp, Hint
from . import facts
from .inputs import Act, Decision, TooEarly
from .state import Receipt, Room

# In a shared Puzzle, tapping a set found longer ago than this is a repeat, not a lost duel.
_DUEL: Millis = 2 * SECOND


def cutoff_at(room: Room) -> Millis | None:
    """When time runs out. Never in a challenge, where a slow run should still finish and rank."""
    race = room.race
    if race is None or race.winning_time is None or room.kind == "challenge":
        return None
    return (race.starts_at or 0) + race.winning_time + max(race.winning_time, MIN_GRACE)


def begin(decision: Decision, act: Act) -> None:
    _start_clock(decision, _credited(act))


def _start_clock(decision: Decision, at: Millis) -> None:
    """Start a clock that waits for the first tap, and with it any ghosts."""
    race = decision.room.race
    if race is not None and race.starts_at is None:
        decision.add(facts.Began(at))
        for seat in race.scripted:
            decision.add(facts.Scripted(seat, shifted(race.runs[seat].script, at)))


def claim(decision: Decision, act: Act, command: Claim) -> None:
    a, b, c = cards = tuple(sorted(command.cards))
    race = _race_for(decision, act, command)
    if not a < b < c:
        raise Refused("bad_cards", "A claim needs three different cards.")
    table = race.table_of(act.seat)
    trio = Trio(act.seat, cards, _timed(decision, race, act, table.face_up_at(cards)))
    judge(decision, race, table, trio, command.seq, act.delay)


def judge(
    decision: Decision, race: Race, table: Table, trio: Trio, seq: int, delay: Millis
) -> None:
    """Judge three cards whose time has come. People and bots both come through here."""
    if not table.offers(trio.cards):
        receipt = _too_late(race, trio, seq)
        if receipt is None:
            raise Refused("bad_cards", "Those cards are not all on your table.")
    elif not is_set(trio.cards):
        decision.add(facts.Moved(trio.seat, Move("miss", trio.at, trio.cards)))
        receipt = Receipt(seq, "miss")
    elif race.format.shared:
        contest = race.format.contest(min(delay, MAX_CREDIT), _rivals_delays(decision, race, trio))
        bid = Bid(trio, seq, trio.at + contest.window, contest.pause)
        decision.add(facts.Contested(tuple(sorted((*race.bids, bid), key=lambda b: b.trio.at))))
        return
    else:
        decision.add(facts.Moved(trio.seat, Move("set", trio.at, trio.cards)))
        receipt = Receipt(seq, "set")
    decision.add(facts.Answered(trio.seat, receipt))


def _rivals_delays(decision: Decision, race: Race, trio: Trio) -> list[Millis]:
    return [
        min(round_trip // 2, MAX_CREDIT)
        for seat, round_trip in decision.context.round_trips.items()
        if seat != trio.seat and race.is_racing(seat)
    ]


def settle_first_bid(decision: Decision, race: Race) -> None:
    bid = race.bids[0]
    seat, cards = bid.trio.seat, bid.trio.cards
    table = race.table_of(seat)
    decision.add(facts.Contested(race.bids[1:]))
    if race.racing and race.is_racing(seat) and table.offers(cards):
        # A replay orders moves by time, so times must rise in the order that moves were applied.
        earlier = [move.at for move in race.runs[seat].moves[-1:]]
        at = max(bid.trio.at, table.last_set.at + 1 if table.last_set else 0, *earlier)
        decision.add(facts.Moved(seat, Move("set", at, cards, bid.pause)))
        receipt = Receipt(bid.seq, "set")
    else:
        receipt = _too_late(race, bid.trio, bid.seq) or Receipt(bid.seq, "repeat")
    decision.add(facts.Answered(seat, receipt))


def hint(decision: Decision, act: Act, command: Hint) -> Outcome:
    race = _race_for(decision, act, command)
    table = race.table_of(act.seat)
    if not race.config.rules.hints:
        raise Refused("hints_off", "Hints are off in this race.")
    if not table.holds(command.picks):
        raise Refused("bad_cards", "Those picks are not on your table.")
    at = _timed(decision, race, act, table.face_up_at(table.cards))
    outcome, clue = give_hint(table, race.clue_of(act.seat), command.picks)
    if outcome != "nothing_new":
        decision.add(facts.Moved(act.seat, Move("hint", at, clue.lit if clue else ())))
        decision.add(facts.Clued(act.seat, clue))
    return outcome


def give_up(decision: Decision, act: Act, command: GiveUp) -> None:
    _race_for(decision, act, command)
    withdraw(decision, act.seat)


def withdraw(decision: Decision, seat: SeatId) -> None:
    """Stop this seat's run, if it has one going."""
    if not decision.room.awaits_first_tap and (race := decision.room.race) and race.is_racing(seat):
        _start_clock(decision, decision.now)
    race = decision.room.race
    if race and race.starts_at is not None and race.is_racing(seat):
        at = max(decision.now, race.starts_at, *(move.at for move in race.runs[seat].moves[-1:]))
        decision.add(facts.Moved(seat, Move("gave_up", at)))


def end(decision: Decision, reason: EndReason) -> None:
    _start_clock(decision, decision.now)
    while (race := decision.room.live_race) and race.bids:
        settle_first_bid(decision, race)
    if race:
        at = max(decision.now, race.starts_at or 0)
        decision.add(facts.Ended(at, reason, places(race.runs.values())))


def _credited(act: Act) -> Millis:
    return act.received - min(act.delay, MAX_CREDIT)


def _race_for(decision: Decision, act: Act, command: Claim | Hint | GiveUp) -> Race:
    race = decision.room.race
    if race is not None and race.starts_at is None:
        begin(decision, act)
        race = decision.room.race
    if race is None:
        raise Refused("not_started", "The race has not started yet.")
    if command.race not in (None, race.config.number) or not race.is_racing(act.seat):
        raise Refused("not_racing", "You are not racing in that race, or it is over.")
    if not race.dealt:
        raise Refused("not_started", "Wait for the end of the countdown.")
    return race


def _timed(decision: Decision, race: Race, act: Act, face_up_at: Millis) -> Millis:
    """When a move counts. One that came before the start, a beat or a cooldown ended is held."""
    allowed = max(race.starts_at or 0, race.runs[act.seat].ready_at, face_up_at)
    if decision.now < allowed:
        raise TooEarly(allowed)
    at = max(_credited(act), allowed, race.placed_until)
    cutoff = cutoff_at(decision.room)
    if cutoff is not None and at > cutoff:
        raise Refused("not_racing", "Time ran out just before that.")
    return at


def _too_late(race: Race, trio: Trio, seq: int) -> Receipt | None:
    """The answer to a claim on cards that were already taken or found, if they were."""
    table = race.table_of(trio.seat)
    found = trio.cards in table.found
    missing = {card for card in trio.cards if card not in table.cards}
    rivals_sets = (
        (run.seat, move)
        for run in race.runs_on_table_of(trio.seat)
        if run.seat != trio.seat
        for move in run.moves
        if move.kind == "set"
    )
    for seat, move in rivals_sets:
        just_found = move.cards == trio.cards and trio.at - move.at < _DUEL
        if just_found or not missing.isdisjoint(move.cards):
            return Receipt(seq, "beaten", seat)
    return Receipt(seq, "repeat") if found else None
