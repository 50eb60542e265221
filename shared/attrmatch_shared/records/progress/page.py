"""A class's progress page, from its pupils' diaries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import get_args

from ...protocol.classes import Pupil
from ...protocol.progress import Concern, Progress, PupilProgress, RoundKind, WeeklyPaces
from .diary import Diary
from .findings import LATELY, Findings


class Calendar:
    """When and what a class played. Weeks in which nobody did, such as holidays, are left out."""

    def __init__(self) -> None:
        self.latest = date(1970, 1, 1)
        self._paced: dict[date, Counter[RoundKind]] = defaultdict(Counter)  # Rounds, by Monday.

    def add(self, diary: Diary) -> None:
        self.latest = max([self.latest, *(day for day, _ in diary.days)])
        for (monday, kind), totals in diary.weeks.items():
            self._paced[monday][kind] += totals.paced

    def weeks(self) -> list[date]:
        return sorted(self._paced)

    def kinds_in(self, monday: date) -> list[RoundKind]:
        return [kind for kind, rounds in self._paced[monday].most_common() if rounds]

    def kinds(self) -> tuple[RoundKind, ...]:
        """The most played lately first."""
        lately, ever = Counter[RoundKind](), Counter[RoundKind]()
        for monday, rounds in self._paced.items():
            ever += rounds
            if monday > self.latest - LATELY:
                lately += rounds
        return tuple(sorted(ever, key=lambda kind: (-lately[kind], -ever[kind])))


def pupil_progress(pupil: Pupil, diary: Diary, found: Findings, weeks: list[date]) -> PupilProgress:
    column = {monday: index for index, monday in enumerate(weeks)}
    rounds = [0] * len(weeks)
    paces: dict[RoundKind, list[int | None]] = defaultdict(lambda: [None] * len(weeks))
    for (monday, kind), totals in diary.weeks.items():
        rounds[column[monday]] += totals.rounds
        if totals.paced:
            paces[kind][column[monday]] = totals.pace
    lines = tuple(WeeklyPaces(kind, tuple(line)) for kind, line in paces.items())
    misses = diary.misses.by_feature()
    return PupilProgress(pupil.id, pupil.face, *found, misses, tuple(rounds), lines)


def progress_of(
    seq: int, title: str, calendar: Calendar, pupils: Sequence[PupilProgress]
) -> Progress:
    def ids(some: Iterable[PupilProgress]) -> tuple[str, ...]:
        return tuple(each.id for each in some)

    def change(pupil: PupilProgress) -> float:
        return pupil.trend.after / pupil.trend.before if pupil.trend else 1

    def gravity(pupil: PupilProgress) -> tuple[int, int]:
        return get_args(Concern).index(pupil.concerns[0]), -len(pupil.concerns)

    return Progress(
        seq,
        title,
        ids(sorted((each for each in pupils if each.concerns), key=gravity)),
        ids(sorted((each for each in pupils if change(each) < 1), key=change)),
        tuple(monday.isoformat() for monday in calendar.weeks()),
        calendar.kinds(),
        tuple(pupils),
    )
