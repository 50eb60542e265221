"""Device codes as people type them, and a keyring's limits."""

import pytest

from attrmatch_shared.engine import codes
from attrmatch_shared.records import devices as rules
from attrmatch_shared.records.devices import Secret, first_device_list
from attrmatch_shared.refusals import Refused
from tests.rooms.stage import refused

CODE = codes.new_link_code(12345678901234, codes.LINK_CODE_LENGTH)
SECRET = codes.new_link_code(7**50, codes.LINK_SECRET_LENGTH)
RECOVERY = Secret(("recovery",), 0, recovery=True)


def test_a_code_is_read_as_people_type_it():
    code = codes.new_link_code(sum(n * 23**n for n in range(9)), codes.LINK_CODE_LENGTH)
    wide = "".join(chr(ord(character) + 0xFEE0) for character in code)
    look_alike = code.translate(str.maketrans("258", "zsB"))
    for typed in (code.lower(), f" {code[:5]} – {code[5:]}.\n", wide, look_alike, f"#{code}"):
        assert codes.parse_link_code(typed) == code
    for pasted in (SECRET, f"#{SECRET}", f"<https://example.org/r/link?a=b#{SECRET}>"):
        assert codes.parse_link_code(pasted) == SECRET


@pytest.mark.parametrize("code", [CODE, SECRET])
def test_any_one_slip_or_swap_is_called_a_typo(code):
    places = range(len(code))
    slips = {code[:n] + other + code[n + 1 :] for n in places for other in codes.ALPHABET}
    swaps = {code[:n] + code[n + 1] + code[n] + code[n + 2 :] for n in places[:-1]}
    for typed in (slips | swaps) - {code}:
        with pytest.raises(Refused, match="typo"):
            codes.parse_link_code(typed)


def link(keyring, device, now):
    return rules.merged(keyring, first_device_list(device, now), device, now)


def test_the_least_used_device_makes_way_and_the_first_stays_signed_out_for_ever():
    keyring = rules.with_secret(first_device_list("first", 0), RECOVERY)
    for now in range(1, 100):
        keyring = link(keyring, str(now), now)
        keyring.merging.clear()
        keyring = rules.used(keyring, "1", now)
    assert list(keyring.devices) == ["1", *map(str, range(81, 100))]
    assert keyring.signed_out == ("first", *map(str, range(31, 81)))


def test_merges_and_secrets_are_bounded_and_offers_crowd_out_no_recovery_link():
    keyring = rules.with_secret(first_device_list("first", 0), RECOVERY)
    for now in range(1, rules.MAX_MERGING + 1):
        keyring = link(rules.with_secret(keyring, Secret((str(now),), now)), str(now), now)
    assert [each.made_at for each in keyring.secrets] == [16, 17, 18, 19, 20, 0]
    with refused("rate_limited"):
        link(keyring, "one more", 21)
