import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrmatch_shared.refusals import Refused
from attrmatch_shared.rooms.lobby.names import (
    clean_name,
    fit_to_show,
    generated_name,
    name_digest,
    older_name_digest,
    told_apart,
)
from tests.rooms.stage import refused


@pytest.mark.parametrize(
    "name",
    ["Ada", "李小龙", "مریم\u200cگلی", "प्रिया", "👩\u200d👩\u200d👧 Team", "<b>&amp;", "Nguyễn"],
)
def test_names_in_any_script_are_kept_as_text(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  two\n\tlines ", "two lines"),
        ("\u202eevil\x00", "evil"),
        ("\u3164\u200b\u200d", ""),
        ("\ufffc", ""),
        ("A\ufffcB", "A B"),
        ("\U0001d159\u2065\ufff0\uffff\U000e0080\U00013441\u034f\ufe0f", ""),
        ("x" + "\u0300" * 30, "x" + "\u0300" * 3),
        ("x" + "\u0300\u0300\u200b" * 9, "x" + "\u0300" * 3),
        ("x" + "\u0300\u0300\u200d" * 3, "x\u0300\u0300\u200d\u0300\u200d\u200d"),
    ],
)
def test_what_could_break_a_layout_is_taken_out(typed, name):
    assert clean_name(typed) == name


def test_a_name_is_bounded_even_when_numbered():
    with refused("bad_name"):
        clean_name("x" * 25)
    assert told_apart("x" * 24, ["X" * 24]) == "x" * 20 + " (2)"


@pytest.mark.parametrize(
    "pair",
    [
        "มิน มีน",
        "มน มีน",
        "ต้น ตน",
        "मोनू मोनु",
        "मोना मीना",
        "কমল কমলা",
        "மீனா மோனா",
        "ガイ カイ",
        "ばん ぱん",
    ],
)
def test_marks_that_spell_another_name_are_not_accents(pair):
    one, other = pair.split()
    assert told_apart(one, [other]) == one
    assert name_digest(other) not in (name_digest(one), older_name_digest(one))


@pytest.mark.parametrize(
    "pair",
    [
        "محمد مُحَمَّد",
        "שרה שָׂרָה",
        "ガイ ｶﾞｲ",
        "İpek ipek",
        "Ada A\u0e34da",
        "मीना मीना\u0301",
        "葛 葛\U000e0100",
        "❤ ❤\ufe0f",
    ],
)
def test_marks_that_spell_nothing_leave_the_same_name(pair):
    one, other = pair.split()
    assert told_apart(one, [other]) == f"{one} (2)"
    assert name_digest(one) == name_digest(other)


def test_a_stored_name_is_cleaned_and_cut_short_instead_of_refused():
    assert fit_to_show("A\x00da\x1b[2J\x9b") == "Ada[2J"
    assert fit_to_show("x" * 99) == "x" * 24
    assert fit_to_show("\ufffc") == ""


def test_generated_names_never_run_out():
    taken = set()
    for seed in range(1100):
        taken.add(generated_name(seed, taken))
    assert len(taken) == 1100


@given(st.text(max_size=30))
def test_fuzzed_names_come_out_short_and_on_one_line(typed):
    name = ""
    with suppress(Refused):
        name = clean_name(typed)
    assert len(name) <= 24
    assert name == name.strip()
    assert not {unicodedata.category(character) for character in name} & {"Cc", "Cs", "Zl", "Zp"}
    assert not {unicodedata.bidirectional(character) for character in name} & {"RLO", "RLI", "RLE"}
