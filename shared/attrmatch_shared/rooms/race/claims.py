"""Decisions inside a race: claims, picks, hints and giving up."""

from math import ceil

from ...engine.cards import is_set
from ...engine.hints import give_hint
from ...engine.partners import completed_by, hand_of
from ...engine.race import MAX_HINTS, MAX_MISSES, Bid, Move, Race, shifted
from ...engine.table import Table, Trio
from ...engine.timing import BEAT, DEAL_LEAD, DUEL, SECOND, Millis
from ...engine.types import Outcome, PersonId
from ...protocol.requests import Claim, GiveUp, Hint, Select
from ...refusals import Refusal
from .. import facts
from ..decision import Decision, TooEarly
from ..inputs import Act
from ..state import Receipt, Room
from . import sides

# A hint that is asked for this little before its time is held, since clocks differ.
_HINT_SLACK: Millis = 250


def cutoff_at(room: Room) -> Millis | None:
    """When time runs out for those behind the winner."""
    race = room.race
    if race is None or race.winning_time is None or not room.traits.has_cutoff:
        return None
    limit = race.config.rules.finish.time_limit(race.winning_time)
    return (race.starts_at or 0) + limit if limit and room.settings.cutoff else None


def time_limit(room: Room) -> Millis | None:
    """The last moment at which a move counts. A race has a clock or a cutoff, never both."""
    return (room.race.ends_at if room.race else None) or cutoff_at(room)


def begin(decision: Decision, act: Act) -> None:
    race = decision.room.race
    if race and race.lies_face_down:
        # The cards have a beat to travel in, so that they turn up as the clock starts.
        start_clock(decision, decision.now + BEAT)
        decision.add(facts.Dealt())
    elif race:
        start_clock(decision, _credited(race, act))


def start_clock(decision: Decision, at: Millis) -> None:
    """Start a clock that waits for the first tap, and with it any ghosts."""
    race = decision.room.race
    if race is not None and race.starts_at is None:
        decision.add(facts.Began(at))
        for seat in race.scripted:
            decision.add(facts.Scripted(seat, shifted(race.runs[seat].script, at)))


def claim(decision: Decision, act: Act, command: Claim) -> None:
    a, b, c = cards = tuple(sorted(command.cards))
    race = decision.room.race
    if race and race.has_sides and a < b < c and (taken := _crossed(decision, race, act, command)):
        decision.add(facts.Answered(act.seat, Receipt(command.seq, "shared", taken.seat)))
        return
    race = _race_for(decision, act, command)
    if not a < b < c:
        raise Refusal.NOT_THREE_CARDS()
    if race.runs[act.seat].misses >= MAX_MISSES:
        raise Refusal.TOO_MANY_MISSES(most=MAX_MISSES)
    table = race.table_of(act.seat)
    trio = Trio(act.seat, cards, _timed(decision, race, act, table.face_up_at(cards)))
    judge(decision, race, table, trio, command.seq, act.lag)


def select(decision: Decision, act: Act, command: Select) -> None:
    """A partner's picks. If one completes a set, that is judged as their claim."""
    seat, race = act.seat, decision.room.race
    if race and not race.has_sides:
        raise Refusal.FORMAT_HAS_NO_PARTNERS(format=race.config.rules.format)
    receipt, cards = Receipt(command.seq, "ok"), tuple(dict.fromkeys(command.cards))
    if race and (taken := _crossed(decision, race, act, command)):
        receipt = Receipt(command.seq, "shared", taken.seat)
        cards = tuple(card for card in cards if card not in taken.cards)
    if receipt.outcome == "ok" or (race and race.is_racing(seat)):
        race = _race_for(decision, act, command)
        table, held = race.table_of(seat), hand_of(race, seat).picks
        if not table.holds(cards):
            raise Refusal.PICKS_NOT_ON_TABLE()
        sides.pick(decision, race, seat, cards, max(_credited(race, act), race.start_of(seat)))
        race = _race_for(decision, act, command)
        for card in cards:
            if card not in held and (completed := completed_by(race, seat, card)):
                at = _timed(decision, race, act, table.face_up_at(completed))
                judge(decision, race, table, Trio(seat, completed, at), command.seq, act.lag)
                return
    decision.add(facts.Answered(seat, receipt))


def _crossed(decision: Decision, race: Race, act: Act, command: Claim | Select) -> Trio | None:
    if command.race not in (None, race.config.number):
        return None
    return sides.share_credit(decision, act.seat, command.cards, _credited(race, act))


def judge(decision: Decision, race: Race, table: Table, trio: Trio, seq: int, lag: Millis) -> None:
    """Judge three cards whose time has come. People and bots both come through here."""
    if not table.offers(trio.cards):
        receipt = _too_late(race, trio, seq)
        if receipt is None:
            raise Refusal.CARDS_NOT_ON_TABLE()
    elif race.has_sides and (outcome := sides.hold_back(decision, race, trio)):
        receipt = Receipt(seq, outcome)
    elif not is_set(trio.cards):
        decision.add(facts.Moved(trio.seat, Move("miss", trio.at, trio.cards)))
        receipt = Receipt(seq, "miss")
    elif race.shares_tables:
        contest = race.format.contest([lag, *_other_lags(decision, race, trio)])
        bid = Bid(trio, seq, trio.at + contest.window, contest.pause)
        decision.add(facts.Contested(tuple(sorted((*race.bids, bid), key=lambda b: b.trio.at))))
        return
    else:
        decision.add(facts.Moved(trio.seat, Move("set", trio.at, trio.cards)))
        receipt = Receipt(seq, "set")
    decision.add(facts.Answered(trio.seat, receipt))


def _other_lags(decision: Decision, race: Race, trio: Trio) -> list[Millis]:
    """Of those who could tap the same set."""
    round_trips = decision.context.round_trips
    others = (run.seat for run in race.runs_on_table_of(trio.seat) if run.seat != trio.seat)
    return [round_trips[n] // 2 for n in others if n in round_trips and race.is_racing(n)]


def settle_first_bid(decision: Decision, race: Race) -> None:
    bid = race.bids[0]
    seat, cards = bid.trio.seat, bid.trio.cards
    table = race.table_of(seat)
    decision.add(facts.Contested(race.bids[1:]))
    if race.racing and race.is_racing(seat) and table.offers(cards):
        # A replay orders moves by time, so times must rise in the order that moves were applied.
        earlier = [move.at for move in race.runs[seat].moves[-1:]]
        earlier += [sides.earliest_set(race, seat)] if race.has_sides else []
        at = max(bid.trio.at, table.last_set.at + 1 if table.last_set else 0, *earlier)
        decision.add(facts.Moved(seat, Move("set", at, cards, bid.pause)))
        if race.has_sides:
            sides.follow_set(decision, race, Trio(seat, cards, at))
        receipt = Receipt(bid.seq, "set")
    elif race.has_sides and (taken := sides.share_credit(decision, seat, cards, bid.trio.at)):
        receipt = Receipt(bid.seq, "shared", taken.seat)
    else:
        receipt = _too_late(race, bid.trio, bid.seq) or Receipt(bid.seq, "repeat")
    decision.add(facts.Answered(seat, receipt))


def hint(decision: Decision, act: Act, command: Hint) -> Outcome:
    race = _race_for(decision, act, command)
    run, table = race.runs[act.seat], race.table_of(act.seat)
    if not run.terms.allows_hints(race.config.rules):
        raise Refusal.HINTS_OFF()
    if not table.holds(command.picks):
        raise Refusal.PICKS_NOT_ON_TABLE()
    if run.hints >= MAX_HINTS:
        raise Refusal.TOO_MANY_HINTS(most=MAX_HINTS)
    offered_at = race.hint_at(act.seat) or 0
    if (wait := offered_at - decision.now) > _HINT_SLACK:
        raise Refusal.HINT_NOT_READY(seconds=ceil(wait / SECOND))
    at = _timed(decision, race, act, max(table.face_up_at(table.cards), offered_at))
    outcome, clue = give_hint(table, race.clue_of(act.seat), command.picks)
    if outcome != "nothing_new":
        decision.add(facts.Moved(act.seat, Move("hint", at, clue.lit if clue else ())))
        decision.add(facts.Clued(act.seat, clue))
    return outcome


def give_up(decision: Decision, act: Act, command: GiveUp) -> None:
    _race_for(decision, act, command)
    withdraw(decision, act.seat)


def withdraw(decision: Decision, seat: PersonId) -> None:
    """Stop this seat's run, if it has one going."""
    if not decision.room.is_unplayed and (race := decision.room.race) and race.is_racing(seat):
        start_clock(decision, decision.now)
    race = decision.room.race
    if race and race.starts_at is not None and race.is_racing(seat) and not time_is_up(decision):
        at = max(decision.now, race.starts_at, *(move.at for move in race.runs[seat].moves[-1:]))
        decision.add(facts.Moved(seat, Move("gave_up", at)))


def time_is_up(decision: Decision) -> Millis | None:
    """When the clock ran out, if it has. The race stays open a moment longer, for lag credit."""
    ends_at = decision.room.race.ends_at if decision.room.race else None
    return ends_at if ends_at is not None and decision.now >= ends_at else None


def _credited(race: Race, act: Act) -> Millis:
    return act.received - race.format.credit(act.lag)


def _race_for(decision: Decision, act: Act, command: Claim | Select | Hint | GiveUp) -> Race:
    race = decision.room.race
    if race is not None and race.starts_at is None:
        if race.lies_face_down:  # Any other answer would tell something of the cards.
            raise Refusal.CARDS_FACE_DOWN()
        begin(decision, act)
        race = decision.room.race
    if race is None:
        raise Refusal.NOT_STARTED()
    if command.race not in (None, race.config.number) or not race.is_racing(act.seat):
        raise Refusal.NOT_RACING()
    if not race.dealt:
        raise Refusal.COUNTING_DOWN()
    return race


def _timed(decision: Decision, race: Race, act: Act, earliest: Millis) -> Millis:
    """When a move counts. One that came before the start, a beat or a cooldown ended is held."""
    allowed = max(race.starts_at or 0, race.runs[act.seat].ready_at, earliest)
    if decision.now < allowed:
        # A late start can be far off, and holding a move holds up all that its sender sends.
        if decision.now < race.start_of(act.seat) - DEAL_LEAD:
            raise Refusal.BEFORE_OWN_START()
        raise TooEarly(allowed)
    at = max(_credited(race, act), allowed, race.placed_until)
    limit = time_limit(decision.room)
    if limit is not None and at > limit:
        raise Refusal.TIME_RAN_OUT()
    return at


def _too_late(race: Race, trio: Trio, seq: int) -> Receipt | None:
    """The answer to a claim on cards that were already taken or found, if they were."""
    table = race.table_of(trio.seat)
    found = trio.cards in table.found
    missing = {card for card in trio.cards if card not in table.cards}
    rivals_sets = (
        (run.seat, move)
        for run in race.runs_on_table_of(trio.seat)
        if run.times and (run.side or run.seat != trio.seat)  # A pick can take a set unawares.
        for move in run.moves
        if move.kind == "set"
    )
    # Latest first, since a further deck brings the same cards round again.
    for seat, move in sorted(rivals_sets, key=lambda taken: -taken[1].at):
        just_found = move.cards == trio.cards and trio.at - move.at < DUEL
        if just_found or not missing.isdisjoint(move.cards):
            return Receipt(seq, "beaten", seat)
    return Receipt(seq, "repeat") if found else None
