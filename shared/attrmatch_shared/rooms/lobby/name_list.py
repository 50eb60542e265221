"""Reading the first names out of a class list as people paste it. All the rest is dropped."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Sized
from itertools import islice, takewhile, zip_longest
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
_HEADING_WORDS: Final = known.FIRST | known.LAST | known.WHOLE | known.FILLING
_HEADING_WITHIN: Final = 10  # Rows.
_NAMES_WITHIN: Final = 16  # Columns.

_Words: TypeAlias = list[str]
_Row: TypeAlias = list[str]


class ListedNames(NamedTuple):
    names: tuple[str, ...]
    reversible: bool  # Which part is the first name was a guess.


class _Columns(NamedTuple):
    first: int | None = None
    last: int | None = None
    whole: int | None = None


class _Name(NamedTuple):
    first: _Words
    last: _Words


def read_names(text: str, *, reverse: bool = False) -> ListedNames:
    """`reverse` turns round any guess at which part of the names comes first."""
    rows, separator = _rows(text)
    _at_most(2 * MAX_PUPILS, rows)
    (first, last, whole), body = _heading(rows)
    rows = [row for row in body if not _is_title(row)]
    if first is not None:  # Beside "Vorname", a column called "Name" has the last names.
        return _listed(_pairs(rows, first, whole if last is None else last), False)
    if whole is not None and last is not None:  # Beside "Apellidos", "Nombre" has the first.
        return _listed(_pairs(rows, whole, last), False)
    columns = _name_columns(rows, separator) if whole is None else [whole]
    if len(columns) < 2:
        cells = _column(rows, columns[0]) if columns else _run_on(rows)
        return _from_whole_names(cells, reverse)
    pairs = _pairs(rows, *columns[:2])
    lean = _lean(pairs) or (-1 if separator == "," else 1)
    if (lean < 0) != reverse:
        pairs = [_Name(b, a) if b else _Name(a, b) for a, b in pairs]
    return _listed((_Name(_leading(a, has_last=False), b) for a, b in pairs), True)


def _at_most(most: int, found: Sized) -> None:
    if len(found) > most:
        raise Refusal.TOO_MANY_PUPILS(most=MAX_PUPILS)


def _rows(text: str) -> tuple[list[_Row], str]:
    lines = unicodedata.normalize("NFKC", text).translate(_SEPARATORS).splitlines()
    lines = [
        _LABEL.sub("", line).lstrip(",") if ":" in line else line for line in lines if line.strip()
    ]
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
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", as_read(word)))
    return unicodedata.normalize("NFC", plain)


def _heading(rows: list[_Row]) -> tuple[_Columns, list[_Row]]:
    """The columns that a heading names, if there is one, and the rows below it."""
    for number, row in enumerate(rows[:_HEADING_WITHIN]):
        below, columns = rows[number + 1 :], dict[tuple[bool, bool], int]()
        for index, terms in enumerate(map(_terms, row[:_NAMES_WITHIN])):
            is_heading = terms <= _HEADING_WORDS and terms - known.FILLING
            if is_heading and (not below or any(map(_words, _column(below, index)))):
                columns.setdefault((bool(terms & known.FIRST), bool(terms & known.LAST)), index)
        # A pupil may be called Kind, so a lone word is a heading only with no name above it.
        if columns and (
            len(columns) > 1 or all(map(_is_title, rows[:number])) or _is_wider(row, rows[:number])
        ):
            if len(row) == 1:  # It says nothing of columns, as over "Last, First".
                return _Columns(), below
            whole = columns.get((False, False), columns.get((True, True)))
            return _Columns(columns.get((True, False)), columns.get((False, True)), whole), below
    return _Columns(), rows


def _is_wider(row: _Row, titles: Iterable[_Row]) -> bool:
    return all(len(list(filter(None, each))) < len(row) for each in titles)


def _is_title(row: _Row) -> bool:
    filled = [terms for terms in map(_terms, row) if terms]
    return bool(filled) and all(terms & known.TITLES for terms in filled)


def _column(rows: Iterable[_Row], index: int | None) -> list[str]:
    return [row[index] if index is not None and index < len(row) else "" for row in rows]


def _pairs(rows: Sequence[_Row], one: int, other: int | None) -> list[_Name]:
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
    for index, cells in enumerate(islice(zip_longest(*rows, fillvalue=""), _NAMES_WITHIN)):
        names = [cell for cell in cells if cell and _is_name(cell)]
        repeats = len(names) > 3 and 3 * len(set(names)) <= len(names)
        if 2 * len(names) > len(rows) and not repeats:
            columns[index] = list(map(_words, names))
        elif 2 * sum(bool(cell.strip()) for cell in cells) > len(rows):
            has_other_data = True
    leftmost = next(iter(columns.values()), [])
    are_whole = _most(leftmost, lambda words: len(words) > 1 and _is_given(words))
    if has_other_data or (are_whole and separator == "\t"):
        return list(columns)[: 1 if are_whole else 2]  # Beside whole names stand parents or notes.
    are_all_given = all(_most(each, _is_given) for each in columns.values())
    if len(columns) < 2 or are_all_given or (len(columns) > 2 and separator == ","):
        return []
    return list(columns)


def _run_on(rows: Sequence[_Row]) -> list[str]:
    cells = []
    for row in rows:
        names = [cell for cell in row if len(row) == 1 or (cell and _is_name(cell))]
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
    _at_most(MAX_PUPILS, entries)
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
            cut = len(list(takewhile(str.isupper, words[:-1]))) or len(words) - 1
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
    _at_most(MAX_PUPILS, names)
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
