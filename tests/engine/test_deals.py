"""A code deals the same cards in every release. Never change the expected values here."""

import hashlib
from datetime import date
from itertools import count, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attrmatch_shared.engine.cards import find_sets
from attrmatch_shared.engine.codes import daily_deal_code, new_deal_code
from attrmatch_shared.engine.deals import deck_of, series_of

DECKS = {
    "TX2Q-4KNC-XTM4": "14 15 26 10 12 17 21 22 23 4 2 3 0 9 13 24 25 8 16 11 5 1 6 19 18 20 7",
    "FJTR-CJQT-TQ2C": """12 75 11 42 36 51 56 71 29 20 40 62 55 21 44 19 8 2 47 35 26 79 60 64 17 43
        24 53 54 0 28 3 5 18 23 76 33 66 77 49 65 37 9 13 31 74 80 67 61 25 69 30 72 70 68 41 52 7 6
        45 1 32 48 34 4 73 16 63 38 46 39 14 57 50 58 27 59 15 10 78 22""",
    "PV9K-QMX2-W82W": "59 38 5 39 1 7 72 16 80 18 33 71",
}
DAILIES = {
    "2020-01-01": ("PM2P-D9VD-5W27", "15 8 80 31 40 27 38 18 72 49 67 62"),
    "2027-01-31": ("PDXK-4JQ5-VPQ8", "66 18 33 74 80 10 77 6 22 11 32 5"),
    "2028-02-29": ("P3PX-NXP7-98M7", "74 8 52 75 22 21 10 35 32 4 7 14"),
}
SERIES = {
    "TX2Q-4KNC-XTM4": """7 6 0 19 23 13 11 25 20
        23 15 9 3 13 12 11 17 24
        22 4 2 14 11 3 17 16 26
        6 24 23 21 25 9 3 15 1
        22 18 16 21 5 24 15 1 11""",
    "FJTR-CJQT-TQ2C": """53 61 55 14 63 71 29 32 31 78 52 49
        23 56 26 42 39 62 58 32 73 20 78 25
        39 50 51 71 2 42 31 76 17 60 64 3
        67 32 53 69 64 36 21 68 5 44 33 0
        41 23 43 69 0 7 52 56 18 59 49 45""",
}


def cards(text):
    return tuple(map(int, text.split()))


@pytest.mark.parametrize("code", DECKS)
def test_golden_decks(code):
    assert deck_of(code) == cards(DECKS[code])


@pytest.mark.parametrize("day", DAILIES)
def test_golden_dailies(day):
    code, table = DAILIES[day]
    assert daily_deal_code(date.fromisoformat(day)) == code
    assert deck_of(code) == cards(table)


@pytest.mark.parametrize("code", SERIES)
def test_golden_series(code):
    assert series_of(code, 5) == [cards(line) for line in SERIES[code].splitlines()]
    assert series_of(code, 20)[:5] == series_of(code, 5)


# The rest is written from docs/programmers/clients.md alone, with none of the engine's shuffle.

LETTERS = "2345789CDFGHJKMNPQRTVWX"


def documented_shuffle(code, label):
    size = 27 if code.startswith("T") else 81
    stream = hashlib.shake_256(f"attribute-match/{code}/{label}".encode()).digest(8 * size)
    return [card for _, card in sorted((stream[8 * n : 8 * n + 8], n) for n in range(size))]


def documented_tables(code, label):
    size = 9 if code.startswith("T") else 12
    return (tuple(documented_shuffle(code, f"{label}/{n}")[:size]) for n in count())


@settings(max_examples=25)
@given(st.sampled_from(["starter", "full"]), st.integers(0, 2**64))
def test_decks_and_series_are_as_documented(mode, bits):
    code = new_deal_code(mode, bits)
    assert list(deck_of(code)) == documented_shuffle(code, "deck")
    with_a_set = (table for table in documented_tables(code, "table") if find_sets(table))
    assert series_of(code, 20) == list(islice(with_a_set, 20))


@settings(max_examples=10)
@given(st.sampled_from(["starter", "full"]), st.integers(0, 2**64), st.integers(1, 200))
def test_further_decks_and_series_are_as_documented(mode, bits, lap):
    code = new_deal_code(mode, bits)
    assert list(deck_of(code, lap)) == documented_shuffle(code, f"lap/{lap}/deck")
    tables = documented_tables(code, f"lap/{lap}/table")
    assert series_of(code, 5, lap) == list(islice(filter(find_sets, tables), 5))


@settings(max_examples=25)
@given(st.dates(date(2020, 1, 1)))
def test_daily_puzzles_are_as_documented(day):
    number = int(hashlib.sha256(f"attribute-match/daily/{day}".encode()).hexdigest(), 16)
    text = "P" + "".join(LETTERS[number // 23**place % 23] for place in range(10))
    text += LETTERS[sum((at + 1) * LETTERS.index(text[at]) for at in range(11)) % 23]
    code = f"{text[:4]}-{text[4:8]}-{text[8:]}"
    assert daily_deal_code(day) == code
    tables = documented_tables(code, "puzzle")
    assert deck_of(code) == next(table for table in tables if len(find_sets(table)) == 6)
