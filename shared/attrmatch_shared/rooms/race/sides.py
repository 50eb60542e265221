"""Decisions about partners: their picks and turns, the credit for a set, and coming and going.

Picks are logged here, where the credit rests on them. `engine.partners` has the rules.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from heapq import nlargest
from typing import Final

from msgspec.structs import replace

from ...engine import partners
from ...engine.cards import Cards, is_set
from ...engine.formats import FORMATS
from ...engine.partners import MAX_PARTNERS, PAIR_WAIT, hand_of, is_active, side_of
from ...engine.race import Hand, Move, Race, Run
from ...engine.rules import Rules
from ...engine.table import Trio
from ...engine.timing import DUEL, Millis
from ...engine.types import PartnerOutcome, PersonId
from ...groups import head_to_head
from ...refusals import Refusal
from .. import facts
from ..decision import Decision

MAX_RETURNS: Final = 20
"""How often someone can rejoin their side in one race."""

_EARLIER_PICKS: Final = 4
_RECENT_SETS: Final = 3  # A tap that crossed one of these on its way still shares the credit.


def side_for(rules: Rules, team: int | None) -> int | None:
    format_ = FORMATS[rules.format]
    return None if not format_.partners else team if format_.ranks else 1


def need_seats(rules: Rules, runs: Collection[Run]) -> None:
    if max(Counter(run.side_id for run in runs).values()) > MAX_PARTNERS:
        has_teams = FORMATS[rules.format].ranks
        refusal = Refusal.TABLE_TOO_FULL if has_teams else Refusal.TOO_MANY_TOGETHER
        raise refusal(most=MAX_PARTNERS)


def has_seat_for(race: Race, run: Run) -> bool:
    """Whether the run's side is still playing, and is not full."""
    return (
        bool(run.side) and 0 < sum(race.is_racing(r.seat) for r in race.side_of(run)) < MAX_PARTNERS
    )


def rejoin(decision: Decision, seat: PersonId) -> None:
    """A partner who had left or given up takes their place again."""
    race, now = decision.room.live_race, decision.now
    run = race.runs.get(seat) if race else None
    if not race or not run or run.status != "gave_up" or run.removed or not has_seat_for(race, run):
        return
    returns = sum(move.kind == "rejoined" for move in run.moves)
    if returns < MAX_RETURNS and now < (race.ends_at or now + 1):
        decision.add(facts.Moved(seat, Move("rejoined", max(now, run.moves[-1].at))))
        _change(decision, race, {seat: Hand(has_turn=hand_of(race, seat).has_turn)})


def follow_seats(decision: Decision) -> None:
    """Nobody waits for a partner who is away. A side's first turn is its first seat's."""
    room, race = decision.room, decision.room.live_race
    if race is None or not race.has_sides:
        return
    opens = not race.hands and race.config.rules.teamwork == "turns"
    hands = {}
    for seat in race.runs:
        hand = replace(hand_of(race, seat), away=room.connection_of(seat) is None)
        hands[seat] = replace(hand, has_turn=seat == min(side_of(race, seat))) if opens else hand
    _change(decision, race, hands)


def pick(decision: Decision, race: Race, seat: PersonId, cards: Cards, at: Millis) -> None:
    """These are now this partner's picks. The same again start no wait afresh."""
    hand = hand_of(race, seat)
    picks = cards[-1:] if partners.only_points(race, seat, at) else cards
    if set(picks) == set(hand.picks) and not hand.idle:
        return
    dropped = () if set(hand.picks).issubset(picks) else (hand.picks,)
    earlier = (hand.earlier + dropped)[-_EARLIER_PICKS:]
    hand = replace(hand, picks=picks, earlier=earlier, touched_at=at, idle=False)
    _change(decision, race, {seat: hand})


def hold_back(decision: Decision, race: Race, trio: Trio) -> PartnerOutcome | None:
    """Why a claim must be left to a partner, if it must. It then becomes picks, as a help."""
    seat, cards, at = trio.seat, trio.cards, trio.at
    held = tuple(card for card in hand_of(race, seat).picks if card in cards)
    if partners.only_points(race, seat, at):
        pick(decision, race, seat, held or cards[:1], at)
        return "not_your_turn"
    if not is_set(cards):
        hand = replace(hand_of(race, seat), picks=(), touched_at=at, idle=False)
        _change(decision, race, {seat: hand})
    elif partners.needs_partner(race, trio):
        pick(decision, race, seat, tuple(dict.fromkeys(held + cards))[:2], at)
        return "needs_partner"
    return None


def earliest_set(race: Race, seat: PersonId) -> Millis:
    """A replay orders moves by time, and a set finishes those who are at the table just then."""
    moves = (move for run in race.side_of(race.runs[seat]) for move in run.moves)
    return max((move.at + 1 for move in moves if move.kind in ("gave_up", "rejoined")), default=0)


def follow_set(decision: Decision, before: Race, taken: Trio) -> None:
    """Credit the helpers, put down the picks that were used, and pass the turn on."""
    race, seat = decision.room.race, taken.seat
    assert race is not None
    helpers, table = partners.helpers(before, taken), race.table_of(seat)
    is_fresh = table.lap != before.table_of(seat).lap
    left = () if is_fresh else table.cards
    passed_over = partners.passed_over(before, taken)

    hands = {}
    for n in side_of(race, seat):
        hand, used = hand_of(race, n), taken.cards if n == seat or n in helpers else ()
        hands[n] = replace(
            hand,
            picks=tuple(card for card in hand.picks if card in left and card not in used),
            earlier=() if is_fresh else tuple(filter(table.holds, hand.earlier)),
            idle=hand.idle or (n in passed_over and hand.touched_at <= taken.at - PAIR_WAIT),
            has_turn=False,
        )
    hands[seat] = replace(hands[seat], touched_at=taken.at, idle=False)
    if race.config.rules.teamwork == "turns":
        first, *rest = side_of(race, partners.turn_of(before, seat) or seat)
        after = replace(race, hands=hands)
        due = next((n for n in (*rest, first) if is_active(after, n)), seat)
        hands[due] = replace(hands[due], has_turn=True)
    _change(decision, race, hands)
    for helper in helpers:
        _credit(decision, race, helper, taken)


def share_credit(decision: Decision, seat: PersonId, cards: Cards, at: Millis) -> Trio | None:
    """The set that was taken while these picks, or this claim of it, were on their way.

    No screen offers a card that has gone, so such a tap was made in good faith however late it is.
    """
    race = decision.room.live_race
    if race is None or seat not in race.runs or race.runs[seat].absent:
        return None
    table, tapped = race.table_of(seat), set(cards)
    gone = tapped.difference(table.cards)
    if not (gone or table.found):
        return None
    sets = (
        Trio(run.seat, move.cards, move.at)
        for run in race.side_of(race.runs[seat])
        for move in run.moves
        if move.kind == "set"
    )
    for taken in nlargest(_RECENT_SETS, sets, key=lambda each: each.at):
        is_within = tapped.issubset(taken.cards)
        if gone:
            crossed = is_within if len(tapped) == 3 else not gone.isdisjoint(taken.cards)
        else:  # A Puzzle's cards stay, so only the time can tell.
            crossed = is_within and len(tapped) > 1 and at - taken.at < DUEL
        if crossed and taken.at >= race.start_of(seat):
            _credit(decision, race, seat, taken)
            return taken
    return None


def keep_best(decision: Decision, race: Race) -> None:
    """After a race. A class's best names nobody, since pupils can trade numbers."""
    room, runs = decision.room, race.runs.values()
    if partners.beats_best(race.config, runs):
        named = [] if room.classroom else [run.seat for run in runs if run.credited]
        people = tuple(sorted(n for n in named if room.people[n].player))
        sets = sum(len(run.times) for run in runs)
        best = head_to_head.BestTogether(race.config.rules, sets, race.ended_at or 0, people)
        decision.change_history(head_to_head.with_best(room.history, best))


def _credit(decision: Decision, race: Race, seat: PersonId, taken: Trio) -> None:
    run = race.runs[seat]
    if not partners.has_credit(run, taken):
        at = max([taken.at, *(move.at for move in run.moves[-1:])])
        decision.add(facts.Moved(seat, Move("assist", at, taken.cards)))


def _change(decision: Decision, race: Race, hands: Mapping[PersonId, Hand]) -> None:
    if changed := {n: hand for n, hand in hands.items() if hand != hand_of(race, n)}:
        decision.add(facts.Handed(changed))
