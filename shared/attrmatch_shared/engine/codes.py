"""Room codes and deal codes: how they are made from random bits, and read back from people."""

import hashlib
import re
import unicodedata
from datetime import date
from typing import Final

from ..refusals import Refusal
from .modes import MODES, Mode

# No vowels, so a code spells nothing, and one of each pair of look-alikes.
# There are 23, a prime, so the check character catches any one slip and any swap of two.
ALPHABET: Final = "2345789CDFGHJKMNPQRTVWX"
ROOM_CODE_LENGTH: Final = 5
DEAL_CODE_LENGTH: Final = 12
LINK_CODE_LENGTH: Final = 10
LINK_SECRET_LENGTH: Final = 22

_LOOK_ALIKES: Final = str.maketrans("ZSB6U", "258GV")
_IN_LINK: Final = re.compile(r"/[rwd]/([^\s/?#]+)", re.IGNORECASE)
_INVITATION: Final = re.compile(f"#([{ALPHABET}]{{20}})", re.IGNORECASE | re.ASCII)
_MODE_OF_LETTER: Final = {rules.letter: mode for mode, rules in MODES.items()}


def digest(*parts: object) -> int:
    """256 bits that depend on every part and give none of them away."""
    text = "/".join(map(str, ("attribute-match", *parts)))
    return int.from_bytes(hashlib.sha256(text.encode()).digest())


def spell(bits: int, length: int) -> str:
    """The lowest base-23 digits of `bits`, lowest first."""
    base = len(ALPHABET)
    return "".join(ALPHABET[bits // base**place % base] for place in range(length))


def long_id(*parts: object) -> str:
    """An id of 90 bits for links that must not be guessed."""
    return spell(digest(*parts), 20)


def new_deal_code(mode: Mode, bits: int) -> str:
    """A mode letter, ten characters (45 bits) and a check character, in groups of four."""
    body = MODES[mode].letter + spell(bits, DEAL_CODE_LENGTH - 2)
    return _grouped(body + _check_character(body))


def daily_deal_code(day: date) -> str:
    return new_deal_code("puzzle", digest("daily", day.isoformat()))


def mode_of(deal_code: str) -> Mode:
    return _MODE_OF_LETTER[deal_code[0]]


def parse_room_code(typed: str) -> str:
    """The room code in something typed or pasted, a whole link included."""
    typed = _INVITATION.sub("", typed)
    return _read(typed, ROOM_CODE_LENGTH, Refusal.ROOM_CODE_LENGTH, Refusal.ROOM_CODE_CHARACTER)


def parse_invitation(typed: str) -> str:
    """The secret after the `#` of a kept room's code or link, if there is one."""
    return found[1].upper() if (found := _INVITATION.search(typed)) else ""


def parse_deal_code(typed: str) -> str:
    """The deal code in something typed or pasted, in its one standard spelling."""
    code = _read(typed, DEAL_CODE_LENGTH, Refusal.DEAL_CODE_LENGTH, Refusal.DEAL_CODE_CHARACTER)
    if code[0] not in _MODE_OF_LETTER:
        raise Refusal.DEAL_CODE_START(character=code[0])
    if code[-1] != _check_character(code[:-1]):
        raise Refusal.DEAL_CODE_TYPO()
    return _grouped(code)


def new_link_code(bits: int, length: int) -> str:
    """A short code or a link's secret, for linking a device. It ends in a check character."""
    body = spell(bits, length - 1)
    return body + _check_character(body)


def parse_link_code(typed: str) -> str:
    """The short code in something typed, or the secret in a pasted link."""
    text = typed.rpartition("#")[2]
    is_link = "#" in typed[1:] or sum(map(str.isalnum, text)) > 16
    if is_link:
        code = _read(
            text, LINK_SECRET_LENGTH, Refusal.LINK_SECRET_LENGTH, Refusal.LINK_SECRET_CHARACTER
        )
    else:
        code = _read(
            text, LINK_CODE_LENGTH, Refusal.DEVICE_CODE_LENGTH, Refusal.DEVICE_CODE_CHARACTER
        )
    if code[-1] != _check_character(code[:-1]):
        raise Refusal.LINK_SECRET_TYPO() if is_link else Refusal.DEVICE_CODE_TYPO()
    return code


def _read(typed: str, length: int, bad_length: Refusal, bad_character: Refusal) -> str:
    text = unicodedata.normalize("NFKC", typed)
    if link := _IN_LINK.search(text):
        text = link[1].replace("%20", "")
    code = "".join(filter(str.isalnum, text)).upper().translate(_LOOK_ALIKES)
    if len(code) != length:
        raise bad_length(length=length, typed=len(code))
    for character in code:
        if character not in ALPHABET:
            raise bad_character(character=character)
    return code


def _check_character(body: str) -> str:
    total = sum(weight * ALPHABET.index(character) for weight, character in enumerate(body, 1))
    return ALPHABET[total % len(ALPHABET)]


def _grouped(code: str) -> str:
    return "-".join(code[start : start + 4] for start in range(0, len(code), 4))
