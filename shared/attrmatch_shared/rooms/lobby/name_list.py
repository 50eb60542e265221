"""Reading the first names out of a class list as people paste it. All the rest is dropped."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Final, NamedTuple, TypeAlias

from ...groups.classroom import MAX_PUPILS
from ...refusals import Refusal
from . import name_words as known
from .names import MAX_NAME_LENGTH, all_told_apart, as_read, fit_to_show

_SEPARATORS: Final = str.maketrans("、،؛•·", ",,;,,")
_NUMBERING: Final = re.compile(r"(?:^|(?<=\s))\d{1,3} ?[.):-] ?(?=[^\W\d])")
_ASIDE: Final = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_LABEL: Final = re.compile(r"^[^\t,;|:]*:(?!\d|//)")
_DATE: Final = re.compile(r"\d{1,2}\w{0,2}\.?[ -](de )?\w+\.?[ -](de )?\d{2,4}|\w+ \d{1,2},? \d{4}")
_CHINESE_OR_JAPANESE: Final = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_HEADING_WITHIN: Final = 10  # Rows.

_Words: TypeAlias = list[str]
_Row: TypeAlias = list[str]


class ListedNames(NamedTuple):
    names: tuple[str, ...]
    reversible: bool  # Which part is the first name was a guess.


class _Name(NamedTuple):
    first: _Words
    last: _Words


def read_names(text: str, *, reverse: bool = False) -> ListedNames:
    """`reverse` turns round any guess at which part of the names comes first."""
    rows, separator = _rows(text)
    if len(rows) > 2 * MAX_PUPILS:
        raise Refusal.TOO_MANY_PUPILS(most=MAX_PUPILS)
    first, last, whole, body = _under_heading(rows)
    rows = [row for row in body if not _is_title(row)]
    if first is not None:
        # Beside `Vorname` a column called `Name` has the last names.
        others = _column(rows, whole if last is None else last)
        return _listed(map(_Name, map(_words, _column(rows, first)), map(_words, others)), False)
    if whole is not None and last is not None:
        return _listed(_pairs(rows, whole, last), False)
    if whole is not None and separator == "," and len(rows[0] if rows else ()) > 1:
        whole = None  # One heading over "Last, First" says nothing of columns.
    columns = _name_columns(rows, separator) if whole is None else [whole]
    if len(columns) < 2:
        cells = _column(rows, columns[0]) if columns else _run_on(rows)
        return _from_whole_names(cells, reverse)
    pairs = _pairs(rows, *columns[:2])
    is_last_first = _lean(pairs) or (-1 if separator == "," else 1)
    if (is_last_first < 0) != reverse:
        pairs = [_Name(b, a) if b else _Name(a, b) for a, b in pairs]
    return _listed((_Name(_leading(a, has_last=False), b) for a, b in pairs), True)


def _rows(text: str) -> tuple[list[_Row], str]:
    lines = unicodedata.normalize("NFKC", text).translate(_SEPARATORS).strip().splitlines()
    lines = [_LABEL.sub("", line).lstrip(",") if ":" in line else line for line in lines]
    if len(lines) == 1:
        lines = _NUMBERING.split(lines[0])
    # A bullet is no separator, and nor is the tab that a word processor puts after it.
    lines = [re.sub(r"^,\s+", "", line) for line in lines]
    counts = {each: sum(each in line for line in lines) for each in "\t;|,"}
    separator = next(each for each, n in counts.items() if 2 * n >= max(counts.values()))
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # A stray quote.
        rows = [line.split(separator) for line in lines]
    return [row for row in rows if any(c.isalpha() for cell in row for c in cell)], separator


def _terms(cell: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", _folded(cell)))


def _folded(word: str) -> str:
    plain = as_read(unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", plain)


def _under_heading(rows: list[_Row]) -> tuple[int | None, int | None, int | None, list[_Row]]:
    """The columns of first, last and whole names, as far as a heading says, and the rows below."""
    vocabulary = known.FIRST | known.LAST | known.WHOLE | known.FILLING
    found: tuple[int | None, int | None, int | None, list[_Row]] = None, None, None, rows
    for number, row in enumerate(rows[:_HEADING_WITHIN]):
        columns: dict[tuple[bool, bool], int] = {}
        for index, terms in enumerate(map(_terms, row)):
            if terms <= vocabulary and terms - known.FILLING:
                kind = bool(terms & known.FIRST), bool(terms & known.LAST)
                is_number = "#" in row[index] or not any(
                    _words(c) for c in _column(rows, index)[number + 1 :]
                )
                if not is_number:
                    columns.setdefault(kind, index)
        if columns and len(rows) > 1:
            whole = columns.get((False, False), columns.get((True, True)))
            if (False, True) in columns and len(row) == 1:
                whole = 0
            found = (
                columns.get((True, False)),
                columns.get((False, True)),
                whole,
                rows[number + 1 :],
            )
            if len(row) > 1:
                return found
    return found


def _is_title(row: _Row) -> bool:
    filled = [terms for terms in map(_terms, row) if terms]
    return bool(filled) and all(terms & known.TITLES for terms in filled)


def _column(rows: Iterable[_Row], index: int | None) -> list[str]:
    return [row[index] if index is not None and index < len(row) else "" for row in rows]


def _pairs(rows: Sequence[_Row], one: int, other: int) -> list[_Name]:
    return list(map(_Name, map(_words, _column(rows, one)), map(_words, _column(rows, other))))


def _words(cell: str) -> _Words:
    """Without numbers, bullets, quotes, addresses and whatever is in brackets."""
    found = []
    for token in _ASIDE.sub(" ", _NUMBERING.sub(" ", cell)).replace(",", " ").split():
        kept = [i for i, c in enumerate(token) if unicodedata.category(c)[0] in "LMN"]
        word = token[kept[0] : kept[-1] + 1] if kept else ""
        word = re.sub(r"(?<=\D{3})\d$|^\d+(?=\D{3})", "", word)
        if any(map(str.isalpha, word)) and not re.search(r"[\d@/=]", word) and "=" not in token:
            found.append(word)
    return found


def _is_name(cell: str) -> bool:
    word = "".join(_words(cell))
    is_long = len(word) > 1 or _CHINESE_OR_JAPANESE.match(word)
    if not is_long or _DATE.fullmatch(cell.strip()):
        return False
    return _folded(word) not in known.NOT_NAMES and not _terms(cell) & known.TITLES


def _is_given(words: _Words) -> bool:
    return bool(words) and _folded(words[0].partition("-")[0]) in known.GIVEN


def _most(items: Sequence[_Words], test: Callable[[_Words], object]) -> bool:
    return 2 * sum(bool(test(each)) for each in items) > len(items)


def _name_columns(rows: Sequence[_Row], separator: str) -> list[int]:
    """Those of a table with a pupil to a row. None if the names just run on."""
    if len(rows) < 2:
        return []
    columns, has_other_data = {}, False
    for index, cells in enumerate(zip_longest(*rows, fillvalue="")):
        names = [cell for cell in cells if _is_name(cell)]
        repeats = len(names) > 3 and 3 * len(set(names)) <= len(names)
        if 2 * len(names) > len(rows) and not repeats:
            columns[index] = list(map(_words, names))
        elif 2 * sum(bool(cell.strip()) for cell in cells) > len(rows):
            has_other_data = True
    if has_other_data:
        # Beside whole names, another column of words is a parent or a house.
        is_whole = [_most(each, lambda w: len(w) > 1 and _is_given(w)) for each in columns.values()]
        first_names = [_most(each, _is_given) for each in columns.values()]
        return list(columns)[: 1 if is_whole[:1] == [True] and all(first_names[:2]) else 2]
    are_all_given = all(_most(each, _is_given) for each in columns.values())
    if len(columns) < 2 or are_all_given or (len(columns) > 2 and separator == ","):
        return []
    return list(columns)


def _run_on(rows: Sequence[_Row]) -> list[str]:
    cells = []
    for row in rows:
        names = [cell for cell in row if len(row) == 1 or _is_name(cell)]
        if names and (len(row) > 1 or len(rows) == 1):
            names[-1:] = re.split(rf"(?:^|\s)(?:{'|'.join(known.AND)})\s", names[-1])
        cells += names
    if len(cells) == 1 and len(words := _words(cells[0])) > 3:
        return words
    return cells


def _lean(pairs: Iterable[_Name]) -> int:
    """Above 0 if the first names seem to be on the left, and below if on the right."""

    def signs(words: _Words, others: _Words) -> int:
        return _is_given(words) + 2 * (_is_capitals(others) and not _is_capitals(words))

    both = [(a, b) for a, b in pairs if a and b]
    lean = sum(signs(a, b) - signs(b, a) for a, b in both)
    return lean or -sum(bool(_CHINESE_OR_JAPANESE.match(a[0])) for a, _ in both)


def _is_capitals(words: _Words) -> bool:
    return len(words[0]) > 2 and words[0].isupper()


def _is_initial(word: str) -> bool:
    return len(word) == 1 and not _CHINESE_OR_JAPANESE.match(word)


def _from_whole_names(cells: Sequence[str], reverse: bool) -> ListedNames:
    entries = [(cell, words) for cell in cells if (words := _words(cell))]
    plain = [w for cell, w in entries if "," not in cell and len(w) > 1 and not _is_initial(w[-1])]
    is_last_first = (_lean(_Name(w[:1], w[-1:]) for w in plain) < 0) != reverse
    has_last = 2 * len(plain) > len(entries)
    names, is_guess = [], bool(plain)
    for cell, words in entries:
        before, _, after = map(_words, _ASIDE.sub("", cell).partition(","))
        if before and after:
            first, last = (before, after) if reverse else (after, before)
            names.append(_Name(_leading(first, has_last=False), last))
            is_guess = True
        elif is_last_first and words in plain:
            in_capitals = [word for word in words if _is_capitals([word])]
            cut = len(in_capitals) if 0 < len(in_capitals) < len(words) else len(words) - 1
            names.append(_Name(words[cut:], words[:cut]))
        else:
            first = _leading(words, has_last=has_last)
            names.append(_Name(first, words[len(first) :]))
    return _listed(names, is_guess)


def _leading(words: _Words, *, has_last: bool) -> _Words:
    """The first name that these words begin with, which may be two, or have an initial typed on."""
    if len(words) < 2:
        return words
    is_double = _is_given(words[1:]) and len(words) > 1 + has_last
    has_initial = len(words) == 2 and _is_initial(words[1])
    return words[: 2 if is_double or has_initial or _folded(words[0]) in known.PREFIXES else 1]


def _listed(found: Iterable[_Name], reversible: bool) -> ListedNames:
    names = [(_written(each.first), each.last) for each in found if each.first]
    if len(names) > MAX_PUPILS:
        raise Refusal.TOO_MANY_PUPILS(most=MAX_PUPILS)
    counts = Counter(as_read(first) for first, _ in names)
    apart = [first + _initial(last) * (counts[as_read(first)] > 1) for first, last in names]
    return ListedNames(tuple(all_told_apart(filter(None, apart), ())), reversible and bool(names))


def _written(words: _Words) -> str:
    shown = [word.title() if _is_capitals([word]) else word for word in words]
    dot = "." if len(words) > 1 and _is_initial(words[-1]) else ""
    return fit_to_show(" ".join(shown) + dot, MAX_NAME_LENGTH - 3)


def _initial(last: _Words) -> str:
    word = next((each for each in last if _folded(each) not in known.PARTICLES), "")
    return f" {word[0].upper()[0]}." if word else ""
