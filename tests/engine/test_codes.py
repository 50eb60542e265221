from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrmatch_shared.engine.codes import (
    ALPHABET,
    mode_of,
    new_deal_code,
    parse_deal_code,
    parse_room_code,
)
from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.refusals import Refused

modes = st.sampled_from(list(MODES))
bits = st.integers(0, 2**128)
typing = st.text() | st.text(ALPHABET + "tfpszb -/rwd%20ßＣ", min_size=4, max_size=18)


def test_codes_spell_nothing_and_have_no_look_alikes():
    assert not set(ALPHABET) & set("AEIOUY01L")
    assert not any(set(pair) <= set(ALPHABET) for pair in ("2Z", "5S", "8B", "6G", "UV"))


def test_a_deal_code_depends_on_at_least_40_bits():
    assert len({new_deal_code("full", 1 << bit) for bit in range(45)}) == 45
    assert new_deal_code("full", 2**40 + 7) != new_deal_code("full", 7)


@given(modes, bits)
def test_a_deal_code_names_its_mode_and_forgives_case_spaces_and_dashes(mode, bits):
    code = new_deal_code(mode, bits)
    assert mode_of(code) == mode
    for typed in (
        code,
        code.lower(),
        " ".join(code),
        code.replace("-", ""),
        f"http://h/d/{code}?x",
    ):
        assert parse_deal_code(typed) == code


def test_any_one_slip_or_swap_in_a_deal_code_is_caught():
    code = "FJTRCJQTTQ2C"
    typos = {code[:at] + wrong + code[at + 1 :] for at in range(12) for wrong in ALPHABET}
    for a, b in combinations(range(12), 2):
        typos.add(code[:a] + code[b] + code[a + 1 : b] + code[a] + code[b + 1 :])
    assert parse_deal_code(code) == "FJTR-CJQT-TQ2C"
    for typo in typos - {code}:
        with pytest.raises(Refused):
            parse_deal_code(typo)


@pytest.mark.parametrize(
    "typed",
    [
        "K5M2G",
        " k5m-2g\n",
        "KSMZ6",
        "Ｋ５Ｍ２Ｇ",
        "https://example.org/r/k5m2g?from=chat",
        "Come and watch: http://192.168.1.4:8000/w/K5M2G.",
    ],
)
def test_a_room_code_is_accepted_however_it_is_typed(typed):
    assert parse_room_code(typed) == "K5M2G"


@pytest.mark.parametrize(
    ("parse", "typed", "cause"),
    [
        (parse_room_code, "K5M2", "has 5 characters, and this has 4"),
        (parse_room_code, "K5M2A", "never contains “A”"),
        (parse_deal_code, "", "has 12 characters, and this has 0"),
        (parse_deal_code, "KJTR-CJQT-TQ2C", "starts with T, F or P"),
        (parse_deal_code, "FJTR-CJQT-TQ2D", "typo"),
    ],
)
def test_a_refusal_names_its_cause(parse, typed, cause):
    with pytest.raises(Refused, match=cause):
        parse(typed)


@given(st.sampled_from([parse_room_code, parse_deal_code]), typing)
def test_fuzzed_text_gives_a_standard_code_or_a_refusal(parse, typed):
    code = None
    with suppress(Refused):
        code = parse(typed)
    if code is not None:
        assert set(code) <= set(ALPHABET + "-")
        assert parse(code) == code
