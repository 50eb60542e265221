"""Codes and ids: how they are made from random bits, and read back from people."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from itertools import accumulate
from typing import Final
from urllib.parse import unquote

from ..refusals import Refusal
from .modes import MODES, Mode

# No vowels, so a code spells nothing, and one of each pair of look-alikes.
# There are 23, a prime, so the check character catches any one slip and any swap of two.
ALPHABET: Final = "2345789CDFGHJKMNPQRTVWX"
ROOM_CODE_LENGTH: Final = 5
DEAL_CODE_LENGTH: Final = 12
LINK_CODE_LENGTH: Final = 10
LINK_SECRET_LENGTH: Final = 22
CARD_CODE_LENGTH: Final = 15  # 63 bits, since it lasts a year and not five minutes.
CARD_SECRET_LENGTH: Final = 25
LINK_LENGTHS: Final = (LINK_CODE_LENGTH, CARD_CODE_LENGTH, LINK_SECRET_LENGTH, CARD_SECRET_LENGTH)
_ID_LENGTH: Final = 20

LOOK_ALIKES: Final = str.maketrans("ZSB6U", "258GV")
CYRILLIC: Final = str.maketrans("ВСНКМРТХ", "BCHKMPTX")
# Scripts that put no space round a code are left out, and so end a word.
_WORD: Final = re.compile(r"[0-9A-ZÀ-ÖØ-ɏЀ-ӿ]+(?:-[0-9A-ZÀ-ÖØ-ɏЀ-ӿ]+)*")
_INVITATION: Final = re.compile(f"#([0-9A-Z]{{{_ID_LENGTH}}})(?![0-9A-Z])")
TIME_LIMIT: Final = re.compile(rf"(?<=[{ALPHABET}ZSB6U]{{4}})[\W_ーـ]([0-9]{{1,2}})MIN(?![A-Z])")
"""What follows a deal code in the address of a round against the clock."""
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
    return spell(digest(*parts), _ID_LENGTH)


def new_deal_code(mode: Mode, bits: int) -> str:
    """A mode letter, ten characters (45 bits) and a check character, in groups of four."""
    body = MODES[mode].letter + spell(bits, DEAL_CODE_LENGTH - 2)
    return _grouped(body + _check_character(body))


def daily_deal_code(day: date) -> str:
    return new_deal_code("puzzle", digest("daily", day.isoformat()))


def mode_of(deal_code: str) -> Mode:
    return _MODE_OF_LETTER[deal_code[0]]


def new_link_code(bits: int, length: int) -> str:
    """A short code or a link's secret, for linking a device. It ends in a check character."""
    body = spell(bits, length - 1)
    return body + _check_character(body)


def in_fives(code: str) -> str:
    return _grouped(code, 5)


def parse_room_code(typed: str) -> str:
    """The room code in something typed or pasted: alone, in a link or in a message."""
    code = find_code(_linked(typed, "[RW]/"), ROOM_CODE_LENGTH)
    return _spelled(code, ROOM_CODE_LENGTH, Refusal.ROOM_CODE_LENGTH, Refusal.ROOM_CODE_CHARACTER)


def parse_invitation(typed: str) -> str:
    """The secret after the `#` of a kept room's code or link, if there is one."""
    found = _INVITATION.search(plain(typed))
    return found[1].translate(LOOK_ALIKES) if found else ""


def parse_deal_code(typed: str) -> str:
    """The deal code in something typed or pasted, in its one standard spelling."""
    code = find_code(_linked(typed, "D/"), DEAL_CODE_LENGTH)
    code = _spelled(code, DEAL_CODE_LENGTH, Refusal.DEAL_CODE_LENGTH, Refusal.DEAL_CODE_CHARACTER)
    if code[0] not in _MODE_OF_LETTER:
        raise Refusal.DEAL_CODE_START(character=code[0])
    if not _checks_out(code):
        raise Refusal.DEAL_CODE_TYPO()
    return _grouped(code)


def parse_link_code(typed: str) -> str:
    """The short code in something typed, or the secret in a pasted link. A card has both too."""
    code = find_code(_linked(typed, r"LINK/?(?:\?[^#]*)?#"), *LINK_LENGTHS)
    is_in_link = "#" in typed[1:] and "/" in typed and len(code) != CARD_CODE_LENGTH
    is_link = len(code) > CARD_CODE_LENGTH + 2 or is_in_link
    lengths = LINK_LENGTHS[2:] if is_link else LINK_LENGTHS[:2]
    length = min(lengths, key=lambda each: abs(each - len(code)))
    if is_link:
        code = _spelled(code, length, Refusal.LINK_SECRET_LENGTH, Refusal.LINK_SECRET_CHARACTER)
    else:
        code = _spelled(code, length, Refusal.DEVICE_CODE_LENGTH, Refusal.DEVICE_CODE_CHARACTER)
    if not _checks_out(code):
        raise Refusal.LINK_SECRET_TYPO() if is_link else Refusal.DEVICE_CODE_TYPO()
    return code


def parse_id(typed: str) -> str:
    """The id of a replay, challenge or report. What is none comes out as one that nothing has."""
    return find_code(_linked(typed, "(?:REPLAY|C|M)/"), _ID_LENGTH).translate(LOOK_ALIKES)


def plain(typed: str) -> str:
    """In capitals and ASCII digits, without what keyboards, mail and chat apps add."""
    text = unicodedata.normalize("NFKC", unquote(typed)).upper().translate(CYRILLIC)
    visible = (c for c in text if unicodedata.category(c) != "Cf")
    return "".join(str(unicodedata.decimal(c, c)) for c in visible)


def find_code(text: str, *lengths: int) -> str:
    """The likeliest code of one of these lengths in `plain` text, or else all of its letters."""
    text = TIME_LIMIT.sub(" ", text)
    if ROOM_CODE_LENGTH in lengths:
        text = _INVITATION.sub(" ", text)
    # Japanese and Arabic keyboards give a modifier letter for a dash.
    whole = "".join(c for c in text if c.isalnum() and unicodedata.category(c) != "Lm")
    if set(whole) <= set(ALPHABET):  # One character too many must not make a part of it a code.
        return whole
    if len(whole) in lengths and is_spellable(whole):  # Nor may a part of a card's be a device's.
        return whole
    found = dict(_candidates(_WORD.findall(text), lengths))
    best = max(found.values(), default=())
    first, *others = [code for code, rank in found.items() if rank == best] or [whole]
    if others and best[0]:
        raise Refusal.SEVERAL_CODES(first=first, second=others[0])
    return first


def is_spellable(code: str) -> bool:
    return set(code.translate(LOOK_ALIKES)) <= set(ALPHABET)


def _candidates(
    words: list[str], lengths: tuple[int, ...]
) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each word or run of words that may be a code, and how likely that is."""
    for start, word in enumerate(words):
        code = word.replace("-", "")
        if not word.isalpha() and any(abs(len(code) - length) <= 1 for length in lengths):
            yield code, (False, len(code))  # If it is mistyped, the refusal can say how.
        for spaces, run in enumerate(accumulate(words[start : start + max(lengths)])):
            code = run.replace("-", "")
            if len(code) in lengths and is_spellable(code):
                meant = code.translate(LOOK_ALIKES)
                is_checked = len(code) not in (ROOM_CODE_LENGTH, _ID_LENGTH) and _checks_out(meant)
                # STUCK is a code only through look-alikes, and 23457 may be any number.
                yield code, (True, is_checked, code == meant, -spaces, not code.isdigit())


def _linked(typed: str, path: str) -> str:
    """What follows this path in a link, or else all of the text."""
    links = (re.search(f"/{path}([^/?#&]+)", plain(word)) for word in typed.split())
    return next((link[1] for link in links if link), plain(typed))


def _spelled(found: str, length: int, bad_length: Refusal, bad_character: Refusal) -> str:
    code = found.translate(LOOK_ALIKES)
    if len(code) != length:
        raise bad_length(length=length, typed=len(code))
    for character in code:
        if character not in ALPHABET:
            raise bad_character(character=character)
    return code


def _checks_out(code: str) -> bool:
    return code[-1] == _check_character(code[:-1])


def _check_character(body: str) -> str:
    total = sum(weight * ALPHABET.index(character) for weight, character in enumerate(body, 1))
    return ALPHABET[total % len(ALPHABET)]


def _grouped(code: str, size: int = 4) -> str:
    return "-".join(code[start : start + size] for start in range(0, len(code), size))
