"""One table of cards: how it opens, and what moves when a set is taken."""

from .cards import Card, Cards, find_sets, has_set
from .modes import MODES, PUZZLE_SETS, Mode
from .stored import Stored
from .timing import BEAT, SCAN, Millis
from .types import PersonId


class FaceDown(Stored, frozen=True, omit_defaults=False):
    """A card that has its slot but is not yet turned up. Clients are always sent every field."""

    card: Card
    until: Millis
    """On a table that is laid out `waiting`, this counts from when it was laid out."""
    extra: bool = False
    """Added because the table held no set. The scan runs for the 700 ms before `until`."""


class Trio(Stored, frozen=True):
    """Three cards, who tapped them, and when."""

    seat: PersonId
    cards: Cards
    at: Millis


class Table(Stored, frozen=True):
    cards: Cards
    drawn: int
    face_down: tuple[FaceDown, ...] = ()
    found: tuple[Cards, ...] = ()  # Puzzle only: sets whose cards stayed.
    taken: int = 0
    exhausted: bool = False
    last_set: Trio | None = None
    lap: int = 0  # How many decks it has used up. `drawn` counts within the present one.

    def open_sets(self) -> list[Cards]:
        """The sets that would score."""
        return [cards for cards in find_sets(self.cards) if cards not in self.found]

    def holds(self, cards: Cards) -> bool:
        return all(map(self.cards.__contains__, cards))

    def offers(self, cards: Cards) -> bool:
        """Whether these cards, in ascending order, are here and not yet claimed together."""
        return self.holds(cards) and cards not in self.found

    def face_up_at(self, cards: Cards) -> Millis:
        """When the last of these cards turns up."""
        latest = 0
        for down in self.face_down:
            if down.until > latest and down.card in cards:
                latest = down.until
        return latest


def open_table(mode: Mode, deck: Cards, at: Millis) -> Table:
    size = MODES[mode].table_size
    return _topped_up(list(deck[:size]), deck, size, [], at, taken=0)


def take_set(mode: Mode, deck: Cards, table: Table, cards: Cards, at: Millis) -> Table:
    """The table after a set was taken from it at `at`."""
    taken = table.taken + 1
    if mode == "puzzle":
        found = (*table.found, cards)
        return Table(table.cards, table.drawn, (), found, taken, taken == PUZZLE_SETS)

    slots = list(table.cards)
    gaps = sorted(map(slots.index, cards))
    face_down = [down for down in table.face_down if down.until > at]
    drawn, up_at = table.drawn, at + BEAT
    if len(slots) <= MODES[mode].table_size and drawn < len(deck):
        for gap in gaps:
            slots[gap] = card = deck[drawn]
            face_down.append(FaceDown(card, up_at))
            drawn += 1
    else:
        last_cards = [card for card in slots[-3:] if card not in cards]
        for gap, card in zip(gaps, last_cards, strict=False):
            slots[gap] = card
        del slots[-3:]
    return _topped_up(slots, deck, drawn, face_down, up_at, taken)


def _topped_up(
    slots: list[Card], deck: Cards, drawn: int, face_down: list[FaceDown], at: Millis, taken: int
) -> Table:
    """Add three cards, one scan apart, until there is a set or the deck is empty."""
    while not (playable := has_set(slots)) and drawn < len(deck):
        at += SCAN
        extra = deck[drawn : drawn + 3]
        slots.extend(extra)
        face_down += (FaceDown(card, at, extra=True) for card in extra)
        drawn += 3
    return Table(tuple(slots), drawn, tuple(face_down), (), taken, not playable)
