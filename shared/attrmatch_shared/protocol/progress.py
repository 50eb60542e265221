"""The messages about a class's progress, in both directions. Only its teachers may ask.

A pupil gets `not_host`, and an outsider `not_found`.
"""

from typing import Literal, TypeAlias

from ..engine.cards import Feature
from ..engine.formats import FormatName
from ..engine.misses import FeatureMisses
from ..engine.modes import Mode
from ..engine.timing import Millis
from .base import Answer, Query, Shape, Text
from .shapes import Face

Concern: TypeAlias = Literal["stuck", "guessing", "behind", "slower", "weakness"]


class GetProgress(Query, frozen=True, tag="get_progress"):
    """Answered by `progress`."""

    code: Text


class GetProgressCsv(Query, frozen=True, tag="get_progress_csv"):
    """Answered by `report_csv`. The options are those of `get_report_csv`."""

    code: Text
    decimal_comma: bool = False
    semicolons: bool = False


class GetProgressXlsx(Query, frozen=True, tag="get_progress_xlsx"):
    """Answered by `report_xlsx`."""

    code: Text


class RoundKind(Shape, frozen=True):
    """Rounds whose paces can be compared."""

    mode: Mode
    format: FormatName
    hints: bool
    """Whether they were allowed."""


class WeeklyPaces(Shape, frozen=True):
    """One pupil's pace over time."""

    kind: RoundKind
    paces: tuple[Millis | None, ...]
    """The mean time a set in each of the `weeks`, or nil if nothing tells it."""


class PaceTrend(Shape, frozen=True):
    """A change of pace that is too large to be luck, as it shows in one kind of round."""

    kind: RoundKind
    before: Millis
    """The fitted time a set on the first day of that kind, as `after` is on the last."""
    after: Millis


class PupilProgress(Shape, frozen=True):
    id: str
    face: Face
    concerns: tuple[Concern, ...]
    """Why they need help, the gravest first."""
    trend: PaceTrend | None
    """Nil unless the evidence is clear, like `weakness`."""
    weakness: Feature | None
    misses: tuple[FeatureMisses, ...]
    """Without the features that no miss could have failed on."""
    rounds: tuple[int, ...]
    """How many they played in each of the `weeks`."""
    paces: tuple[WeeklyPaces, ...]


class Progress(Answer, frozen=True, tag="progress"):
    """How a class's pupils have done. It says nothing where the evidence is thin."""

    title: str
    needs_help: tuple[str, ...]
    """Pupils' ids, the gravest first."""
    improving: tuple[str, ...]
    """The most improved first."""
    weeks: tuple[str, ...]
    """The Monday of each week in which a pupil played, in the class's time zone, oldest first."""
    kinds: tuple[RoundKind, ...]
    """Those that give a pace, the most played lately first."""
    pupils: tuple[PupilProgress, ...]
    """By name."""


ProgressQuery: TypeAlias = GetProgress | GetProgressCsv | GetProgressXlsx
