import re
from contextlib import suppress
from itertools import combinations
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from attrmatch_shared.engine.codes import (
    ALPHABET,
    mode_of,
    new_deal_code,
    new_link_code,
    parse_deal_code,
    parse_id,
    parse_invitation,
    parse_link_code,
    parse_room_code,
)
from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.protocol.routes import path_meant
from attrmatch_shared.refusals import Refused
from tests.support.spellings import KEYBOARDS, MESSAGES, SITE, full_width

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
        (parse_room_code, "join my room K5M2A", "never contains “A”"),
        (parse_room_code, "K5M2G or NQQXR?", "Both K5M2G and NQQXR"),
        (parse_room_code, "FJTR CJQTT TQ2C", "this has 13"),
        (parse_link_code, "the code is K5M2G-7QXD", "has 10 characters, and this has 9"),
        (parse_deal_code, "try FJTR-CJQT-TQ2D now", "typo"),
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


DEAL, ID = "FJTR-CJQT-TQ2C", "2345789CDFGHJKMNPQRT"
DEVICE, SECRET = new_link_code(10**30, 10), new_link_code(10**40, 22)


@pytest.mark.parametrize(
    ("parse", "code", "meant", "path"),
    [
        (parse_room_code, "QWCN2", "QWCN2", "/r/"),
        (parse_room_code, "NQQXR", "NQQXR", "/r/"),
        (parse_room_code, f"QWCN2#{ID}", "QWCN2", "/r/"),
        (parse_invitation, f"QWCN2#{ID}", ID, "/r/"),
        (parse_deal_code, DEAL, DEAL, "/d/"),
        (parse_deal_code, f"{DEAL}-2min", DEAL, "/d/"),
        (parse_link_code, f"{DEVICE[:5]}-{DEVICE[5:]}", DEVICE, "/link#"),
        (parse_link_code, SECRET, SECRET, "/link#"),
        (parse_id, ID, ID, None),
    ],
)
def test_every_kind_of_code_is_read_from_any_keyboard_and_message(parse, code, meant, path):
    for keyboard in KEYBOARDS:
        for message in MESSAGES:
            typed = message.format(keyboard(code))
            assert parse(typed) == meant, typed
            if path:
                assert path_meant(typed) == path + (meant if path == "/link#" else code), typed


@given(modes, bits)
def test_any_deal_code_is_read_in_full_width_within_a_message(mode, bits):
    code = new_deal_code(mode, bits)
    assert path_meant(f"CHECK this: {full_width(code).replace('－', 'ー')}") == f"/d/{code}"


@pytest.mark.parametrize(
    "path",
    [
        *("/r/K7QXM", "/w/K7QXM", f"/r/K7QXM#{ID}", f"/d/{DEAL}", f"/d/{DEAL}-2min", "/r/-"),
        *("/daily/2026-01-05", "/daily", f"/c/{ID}", f"/replay/{ID}", f"/m/{ID}", "/help", "/"),
        *(f"/link#{SECRET}", "/join"),
    ],
)
def test_any_address_is_found_in_a_pasted_message(path):
    link = SITE + path
    endings = ["", "?fbclid=x"]
    if path != "/":
        endings += ["/", ".", ").", "!", ",", "…", "。来てね", "%22", "&utm_source=a/b", "#x"]
    for text in (
        *(link + ending for ending in endings),
        link.lower(),
        full_width(link),
        f"Come and/or watch {link} at 10/11!",
        f"Attribute Match, Puzzle\n6 sets in 0:20.0, 0 misses, 0 hints\n{link}",
        *[f"<{link}>", f"days.example{path}"] * (path != "/"),
        *[f"https://mail.example/out?u={quote(link, safe='')}&h=1"] * (path != "/"),
    ):
        assert path_meant(text) == path, text
        if path.startswith(("/c/", "/m/", "/replay/")):
            assert parse_id(text) == ID
        elif "K7QXM" in path:
            assert (parse_room_code(text), parse_invitation(text)) == ("K7QXM", path[9:])
        elif "#" in path:
            assert parse_link_code(text) == SECRET


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("join my room", None),
        ("K7Q", None),
        ("FJTR-CJQTT-TQ2C", None),
        ("K5M2G or NQQXR", None),
        ("K5M2A", "/r/K5M2A"),
        ("try FJTR-CJQT-TQ2D", "/d/FJTRCJQTTQ2D"),
        ("k5m2g 7qxdr", "/link#K5M2G7QXDR"),
    ],
)
def test_a_mistyped_code_leads_to_its_own_kind_or_nowhere(typed, path):
    assert path_meant(typed) == path


@given(typing)
def test_fuzzed_text_leads_to_an_address_of_this_site_or_nowhere(typed):
    assert re.fullmatch(r"/[a-z]*(/[0-9A-Z-]*(min)?)?(#[0-9A-Z-]+)?", path_meant(typed) or "/")
