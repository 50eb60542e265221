"""Partners at one table: who has the credit for a set, whose turn it is, and who must wait.

Credit goes by what people picked, never by whose message came first. The rules' `teamwork` keeps a
quick partner from taking every set, by making them wait for the others. No wait is without end.
"""

from collections.abc import Collection
from itertools import chain, product
from typing import Final

from .cards import Cards, is_set
from .formats import FORMATS
from .race import Hand, Race, RaceConfig, Run
from .table import Trio
from .timing import MINUTE, SECOND, Millis
from .types import PersonId, Teamwork

MAX_PARTNERS: Final = 6
USUAL_TEAMWORK: Final[Teamwork] = "pairs"
"""`bench.teamwork` compares the ways."""

PAIR_WAIT: Final = 20 * SECOND
"""How long two picks wait for a partner, before whoever made them may add the third."""
TURN_WAIT: Final = 30 * SECOND
"""How long a turn is kept for someone who touches nothing, before anyone may take a set."""
LONGEST_TURN: Final = MINUTE

_EMPTY_HAND: Final = Hand()


def hand_of(race: Race, seat: PersonId) -> Hand:
    return race.hands.get(seat, _EMPTY_HAND)


def side_of(race: Race, seat: PersonId) -> list[PersonId]:
    """In the order of turns, from this seat on."""
    seats = [run.seat for run in race.side_of(race.runs[seat])]
    return sorted(seats, key=lambda each: (each < seat, each))


def is_active(race: Race, seat: PersonId) -> bool:
    """Whether the others wait for them."""
    hand = hand_of(race, seat)
    return race.is_racing(seat) and not (hand.away or hand.idle)


def turn_of(race: Race, seat: PersonId) -> PersonId | None:
    """Whose turn it is at this seat's table, if it is anyone's."""
    due = next((n for n in side_of(race, seat) if hand_of(race, n).has_turn), None)
    return due and next((n for n in side_of(race, due) if is_active(race, n)), None)


def _sets_owed(run: Run) -> int:
    """How many they are short of a part in half of their side's sets. The first is free."""
    sets = sum(time >= run.terms.start for time in run.side_times)
    return (sets + 1) // 2 - run.credited if sets > 1 else 0


def awaited_by(race: Race, seat: PersonId) -> list[PersonId]:
    """Those of whom this seat must give one a chance. Quick ones cannot leave anyone out."""
    if race.config.rules.teamwork == "pairs":
        others = [n for n in side_of(race, seat)[1:] if is_active(race, n)]
        owed = {n: _sets_owed(race.runs[n]) for n in sorted((seat, *others))}
        due = max(owed, key=owed.__getitem__)
        return [due] if owed[due] > 0 and due != seat else others
    turn = turn_of(race, seat)
    return [turn] if turn and turn != seat else []


def alone_at(race: Race, seat: PersonId) -> Millis | None:
    """From when this seat may take a set unaided. None until it has left two picks for others."""
    if not (awaited := awaited_by(race, seat)):
        return 0
    if race.config.rules.teamwork == "pairs":
        hand = hand_of(race, seat)
        return hand.touched_at + PAIR_WAIT if len(hand.picks) == 2 else None
    last = race.table_of(seat).last_set
    began = last.at if last else race.starts_at or 0
    return min(max(began, hand_of(race, awaited[0]).touched_at) + TURN_WAIT, began + LONGEST_TURN)


def only_points(race: Race, seat: PersonId, at: Millis) -> bool:
    """Whether it is someone else's turn."""
    return race.config.rules.teamwork == "turns" and at < (alone_at(race, seat) or 0)


def passed_over(race: Race, trio: Trio) -> list[PersonId]:
    """Those who should have had a part in this set, or its last tap, and have not."""
    awaited = awaited_by(race, trio.seat)
    is_paired = race.config.rules.teamwork == "pairs" and {*awaited} & {*helpers(race, trio)}
    return [] if is_paired else awaited


def needs_partner(race: Race, trio: Trio) -> bool:
    if race.config.rules.teamwork != "pairs" or not passed_over(race, trio):
        return False
    due, picks = alone_at(race, trio.seat), hand_of(race, trio.seat).picks
    return due is None or trio.at < due or not set(picks).issubset(trio.cards)


def helpers(race: Race, trio: Trio) -> list[PersonId]:
    """The partners who hold a card of this set, or did as it was tapped, or have held two."""
    cards = set(trio.cards)

    def helped(hand: Hand) -> bool:
        held = hand.picks + (hand.earlier[-1] if hand.earlier and hand.touched_at > trio.at else ())
        return not cards.isdisjoint(held) or any(len(cards & {*old}) == 2 for old in hand.earlier)

    return [n for n in side_of(race, trio.seat)[1:] if helped(hand_of(race, n))]


def completed_by(race: Race, seat: PersonId, card: int) -> Cards | None:
    """The set that this seat's latest pick is in, if someone holds two of it and someone the third.

    So the order of the taps does not matter, which lag could have swapped. On one's turn it does,
    since a card that was pointed at is left for oneself to tap.
    """
    at, table = hand_of(race, seat).touched_at, race.table_of(seat)
    if only_points(race, seat, at):
        return None
    hands = [hand_of(race, n).picks for n in side_of(race, seat) if race.is_racing(n)]
    thirds = (card,) if race.config.rules.teamwork == "turns" else chain(*hands)
    for pair, third in product(hands, thirds):
        cards = tuple(sorted({*pair, third}))
        is_whole = len(cards) == 3 and card in cards and is_set(cards) and table.offers(cards)
        if is_whole and not needs_partner(race, Trio(seat, cards, at)):
            return cards
    return None


def has_credit(run: Run, taken: Trio) -> bool:
    for move in reversed(run.moves):
        if move.at < taken.at:
            break
        if move.cards == taken.cards and move.kind in ("set", "assist"):
            return True
    return False


def likely_hands(side: Collection[Run], taken: Trio) -> dict[PersonId, Hand]:
    """Just before a recorded set. No picks are on record, so its helpers hold two of its cards."""
    seats = [run.seat for run in side if run.seat != taken.seat and has_credit(run, taken)]
    return dict.fromkeys(seats or [taken.seat], Hand(taken.cards[:2]))


def beats_best(config: RaceConfig, runs: Collection[Run]) -> bool:
    """A shared best takes a clock, two people who had a part, a fresh deal and no hint."""
    if FORMATS[config.rules.format].ranks or not config.rules.seconds or config.known_deal:
        return False
    is_fair = sum(run.credited > 0 for run in runs) > 1 and not any(run.hints for run in runs)
    return is_fair and sum(len(run.times) for run in runs) > config.best
