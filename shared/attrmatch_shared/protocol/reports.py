"""The messages about a match's report, in both directions."""

from typing import TypeAlias

from ..engine.cards import Cards
from ..engine.rules import Rules
from ..engine.timing import Millis
from ..engine.types import PersonId
from .base import Answer, Count, Query, Shape, Text
from .shapes import MatchView, SeatView


class GetReport(Query, frozen=True, tag="get_report"):
    """Answered by `report`. The deal of its `stumper` then counts as seen by this player."""

    id: Text
    """A `MatchView`'s `id`, or a `Round`'s `match`."""


class ShareReport(Query, frozen=True, tag="share_report"):
    """As a host, let anyone with the link see one's rounds, or stop. Answered by `done`."""

    id: Text
    shared: bool = True


class GetReportCsv(Query, frozen=True, tag="get_report_csv"):
    """Answered by `report_csv`, or with `not_allowed` if the reader may see nobody's figures."""

    id: Text
    decimal_comma: bool = False
    """For a spreadsheet that writes 4,2 for 4.2. It also puts semicolons between cells."""
    semicolons: bool = False
    """For one that expects them though it writes 4.2, as in Switzerland."""


class GetReportXlsx(Query, frozen=True, tag="get_report_xlsx"):
    """Answered by `report_xlsx`, and refused like `get_report_csv`."""

    id: Text


class GetMatches(Query, frozen=True, tag="get_matches"):
    """Answered by `matches`, with 20 from `offset`, newest first."""

    offset: Count = 0


class Tally(Shape, frozen=True):
    """What a racer did, in one round or in all."""

    sets: int
    misses: int
    hints: int
    pace: Millis | None
    """The mean time that a set took. Nil without a set."""


class RacerRound(Shape, frozen=True):
    """One racer's part in one round."""

    round: int
    place: int | None
    target: int | None
    """In an evened round."""
    tally: Tally


class ReportRacer(Shape, frozen=True):
    """One racer's figures."""

    seat: PersonId
    tally: Tally
    """Over the whole match."""
    rounds: tuple[RacerRound, ...]
    raced: int
    """In how many rounds, detailed or not."""
    removed: bool
    """By the host, before the match was over. They have no place."""


class ReportRound(Shape, frozen=True):
    """A round that counted."""

    round: int
    rules: Rules
    started_at: Millis
    racers: int
    sets: int
    """Found by all of them together."""
    replay: str | None
    """It shows everyone's figures, so others get it only for a round that they raced in."""


class Stumper(Shape, frozen=True):
    """The table that stumped the most people."""

    round: int
    step: int
    """How many sets had been taken before it."""
    cards: Cards
    sets: tuple[Cards, ...]
    """Those that were there, the most often found first."""
    met: int
    stumped: int
    """Of those who met it: how many missed, took a hint, or needed twice the round's usual time."""
    longest: Millis
    """The longest that anyone looked at it."""


class HostedMatch(Shape, frozen=True):
    """One line of a host's history."""

    id: str
    started_at: Millis
    rules: Rules
    """Of its latest round."""
    played: int
    racers: int
    """In its largest round."""


class Report(Answer, frozen=True, tag="report"):
    """A match so far, as this reader may see it."""

    match: MatchView
    """Its standings are everyone's, or else those of the podium and the reader."""
    seats: tuple[SeatView, ...]
    """Whoever is named here."""
    you: PersonId | None
    hosted: bool
    """The reader hosted some of it, and so sees those rounds whole and can share them."""
    shared: bool
    entered: int
    """How many raced in it, named or not."""
    racers: tuple[ReportRacer, ...]
    """In order of place: everyone, or else only the reader."""
    rounds: tuple[ReportRound, ...]
    """All of them, or the latest of a very long match."""
    stumper: Stumper | None


class ReportCsv(Answer, frozen=True, tag="report_csv"):
    """A row for each racer whose figures the reader may see."""

    text: str
    """Add a byte order mark and save it as UTF-8, or Excel misreads names."""


class ReportXlsx(Answer, frozen=True, tag="report_xlsx"):
    """The same rows as an Excel workbook, in which nothing is guessed from how it is written."""

    file: bytes


class Matches(Answer, frozen=True, tag="matches"):
    """One page of the matches that a player has hosted."""

    total: int
    matches: tuple[HostedMatch, ...]


ReportQuery: TypeAlias = GetReport | ShareReport | GetReportCsv | GetReportXlsx | GetMatches
ReportAnswer: TypeAlias = Report | ReportCsv | ReportXlsx | Matches
