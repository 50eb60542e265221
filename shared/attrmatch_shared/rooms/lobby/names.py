"""Generated names, and the tidying of names that people choose."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import count
from typing import Final

from ...engine.avatars import ANIMALS, Animal, default_avatar
from ...engine.codes import digest
from ...protocol.shapes import NameKey
from ...refusals import Refusal

MAX_NAME_LENGTH: Final = 24
MAX_TITLE_LENGTH: Final = 40
ERASED_NAME: Final = "Former player"

_MAX_STACKED_MARKS: Final = 3
MOODS: Final = """Bold Brave Bright Brisk Calm Clever Cosy Daring Deft Eager Fair Fleet Gentle Glad
Happy Jolly Keen Kind Lively Lucky Merry Mighty Neat Nimble Noble Proud Quick Quiet Sharp Sunny
Swift Warm""".split()

# Joiners shape emoji and several scripts, and tag characters spell regional flags.
_USEFUL_INVISIBLES: Final = frozenset("\u200c\u200d") | {chr(c) for c in range(0xE0020, 0xE0080)}
# Letters and symbols that are drawn as a gap, or not at all.
_BLANKS: Final = frozenset(
    "\u115f\u1160\u2800\u303f\u3164\uffa0\ufffc\U00013441\U00013442\U0001d159"
)
# Unassigned code points that fonts ignore, and those that will never be characters. Any other
# unassigned one may be an emoji newer than this Python.
_RESERVED: Final = re.compile("[\u2065\ufdd0-\ufdef\ufff0-\ufff8\ufffe\uffff\U000e0000-\U000e0fff]")
# Here a mark is an accent, or a vowel that is mostly left unwritten. In Thai, Devanagari or kana
# it spells another name.
_MARKS_OPTIONAL: Final = ("LATIN", "GREEK", "CYRILLIC", "ARABIC", "HEBREW", "SYRIAC")


def generated_name(seed: object, taken: Collection[str] = (), animal: Animal | None = None) -> str:
    """A name such as `Calm Otter`: the same for the same seed, unless that one is taken."""
    noun = (animal or default_avatar(seed).animal).title()
    for attempt in count():
        name = f"{MOODS[digest('name', seed, attempt) % len(MOODS)]} {noun}"
        if attempt > 50:
            name += f" {attempt}"
        if name not in taken:
            break
    return name


@lru_cache(maxsize=4096)  # Every view of a seat asks.
def key_of(generated: str) -> NameKey | None:
    """The parts that a generated name was made of, for a client to say it in another language."""
    if generated == ERASED_NAME:
        return NameKey("erased", None, None)
    mood, noun, number, *_ = (*generated.split(), "", "", "")
    animal = next((each for each in ANIMALS if each == noun.lower()), None)
    if mood not in MOODS or animal is None or not (number.isdecimal() or not number):
        return None
    return NameKey(mood.lower(), animal, int(number) if number else None)


def clean_title(typed: str) -> str:
    return clean_name(typed, Refusal.TITLE_TOO_LONG, MAX_TITLE_LENGTH)


def clean_name(
    typed: str, too_long: Refusal = Refusal.NAME_TOO_LONG, longest: int = MAX_NAME_LENGTH
) -> str:
    """The name without what could hide it, turn the page's text around or spill over lines."""
    name = _cleaned(typed)
    if len(name) > longest:
        raise too_long(longest=longest)
    return name if as_read(name) else ""


def fit_to_show(stored: str, longest: int = MAX_NAME_LENGTH) -> str:
    """The same for a name from a store or a file, where there is nobody to refuse."""
    return clean_name(_cleaned(stored)[:longest], longest=longest)


def _cleaned(typed: str) -> str:
    if typed.isascii() and typed.isprintable():
        return " ".join(typed.split())
    kept = []
    stacked = 0
    for character in unicodedata.normalize("NFC", "".join(map(_harmless, typed))):
        is_mark = unicodedata.category(character) in ("Mn", "Me")
        if character not in _USEFUL_INVISIBLES:  # Marks pile up across these.
            stacked = stacked + 1 if is_mark else 0
        if not is_mark or stacked <= _MAX_STACKED_MARKS:
            kept.append(character)
    return " ".join("".join(kept).split())


def told_apart(name: str, others: Iterable[str]) -> str:
    """The name, with a number after it if it reads like one of the others."""
    return all_told_apart([name], others)[0]


def all_told_apart(names: Iterable[str], others: Iterable[str]) -> list[str]:
    """The same for several, which are told apart from each other too."""
    taken, found = set(map(as_read, others)), []
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for name in names:
        candidates = (_numbered(name, number) for number in numbers[as_read(name)])
        found.append(next(each for each in candidates if as_read(each) not in taken))
        taken.add(as_read(found[-1]))
    return found


def name_digest(name: str) -> int:
    """The same for names that differ only in case, accents, spacing, punctuation or a number."""
    plain = _unaccented(unicodedata.normalize("NFKD", as_read(name)))
    letters = "".join(c for c in plain if unicodedata.category(c)[0] in "LM")
    return digest("barred name", letters or plain) % 2**32


def older_name_digest(name: str) -> int:
    """As rooms may still hold it: without any mark. A digest cannot be made anew from itself."""
    plain = unicodedata.normalize("NFKD", as_read(name))
    return digest("barred", "".join(filter(str.isalpha, plain)) or plain) % 2**32


def _harmless(character: str) -> str:
    if character.isspace() or character in _BLANKS:
        return " "
    category = unicodedata.category(character)
    if category == "Cn" and _RESERVED.match(character):
        return ""
    is_control = category in ("Cc", "Cf", "Cs")
    return "" if is_control and character not in _USEFUL_INVISIBLES else character


def _numbered(name: str, number: int) -> str:
    suffix = f" ({number})" if number > 1 else ""  # "Jan 2" would be a date.
    return name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix


def as_read(name: str) -> str:
    """The same for names that a reader would take for one."""
    if name.isascii():
        return name.lower()
    folded = unicodedata.normalize("NFKC", name).casefold()
    return _unaccented("".join(c for c in folded if unicodedata.category(c) != "Cf")).strip()


def _unaccented(text: str) -> str:
    """Keeps a combining mark only where it is part of the spelling of its letter's script."""
    kept, script = [], ""
    for character in text:
        called = unicodedata.name(character, "")
        if unicodedata.category(character)[0] != "M":
            script = called.partition(" ")[0] if character.isalpha() else ""
        elif not script or script in _MARKS_OPTIONAL or script not in called:
            continue
        kept.append(character)
    return "".join(kept)
