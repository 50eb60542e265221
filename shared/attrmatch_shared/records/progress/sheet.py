"""A class's progress as rows: one for each pupil, with the findings, the totals and each week."""

from collections.abc import Iterable, Iterator
from typing import Final

from ...engine.cards import FEATURES
from ...engine.formats import FORMATS
from ...engine.modes import MODES
from ...engine.timing import Millis
from ...protocol.progress import Concern, PupilProgress, RoundKind
from ..spreadsheet import Cell
from .diary import Diary, Totals
from .page import Calendar

_CONCERNS: Final[dict[Concern, str]] = {
    "stuck": "Seldom finds a set",
    "guessing": "Misses twice as often as finding",
    "behind": "Over twice as slow as the class",
    "slower": "Getting slower",
    "weakness": "Misses on one feature",
}


def rows_of(
    calendar: Calendar, pupils: Iterable[tuple[PupilProgress, Diary]]
) -> Iterator[list[Cell]]:
    weeks = {monday: calendar.kinds_in(monday) for monday in calendar.weeks()}
    heading: list[Cell] = ["Name", "Needs help", "Weakness", "Trend", "Trend in"]
    heading += ["Seconds a set before", "Seconds a set after", "Rounds", "Sets", "Hints", "Misses"]
    heading += [*(f"Misses on {feature}" for feature in FEATURES), "Misses on cards with fill"]
    for monday, kinds in weeks.items():
        heading.append(f"Week of {monday} rounds")
        heading += [f"Week of {monday} seconds a set: {_title(kind)}" for kind in kinds]
    yield heading

    for pupil, diary in pupils:
        row = [pupil.face.name, *_finding_cells(pupil), *_total_cells(pupil, diary)]
        for (monday, kinds), rounds in zip(weeks.items(), pupil.rounds, strict=True):
            played = (diary.weeks.get((monday, kind)) for kind in kinds)
            row += [rounds, *(_seconds(e.pace) if e and e.paced else None for e in played)]
        yield row


def _finding_cells(pupil: PupilProgress) -> list[Cell]:
    cells: list[Cell] = [". ".join(_CONCERNS[each] for each in pupil.concerns), pupil.weakness]
    if not (trend := pupil.trend):
        return cells + [None] * 4
    word = "faster" if trend.after < trend.before else "slower"
    return [*cells, word, _title(trend.kind), _seconds(trend.before), _seconds(trend.after)]


def _total_cells(pupil: PupilProgress, diary: Diary) -> list[Cell]:
    total = Totals.of(diary.weeks.values())
    failed = {each.feature: each.misses for each in pupil.misses}
    with_fill = sum(each.of for each in pupil.misses if each.feature == "fill")
    by_feature = (failed.get(feature, 0) for feature in FEATURES)
    return [total.rounds, total.sets, total.hints, total.misses, *by_feature, with_fill]


def _title(kind: RoundKind) -> str:
    hints = "hints" if kind.hints else "no hints"
    return f"{MODES[kind.mode].title} / {FORMATS[kind.format].title} / {hints}"


def _seconds(pace: Millis) -> float:
    return round(pace / 1000, 1)
