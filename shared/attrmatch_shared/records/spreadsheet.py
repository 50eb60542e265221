"""Rows as CSV, and a report as rows: one for each racer, with the totals and then each round."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Final, TypeAlias

from ..engine.types import MatchTiebreak
from ..protocol.reports import RacerRound, Report, ReportRacer, ReportRound, Tally
from ..protocol.shapes import Standing, TeamStanding

Cell: TypeAlias = str | int | float | None

_TEAMS: Final = dict(enumerate("Red Blue Green Gold Purple Pink Teal Yellow Sky Sand".split(), 1))
_TALLY: Final = ("sets", "misses", "hints", "seconds a set")
_SMALL_ROOM: Final = 8
_TIEBREAKS: Final[dict[MatchTiebreak | None, str]] = {
    "wins": "won more rounds",
    "last_round": "did better in the last round",
    "lasted": "stayed in longer",
    "fraction": "by less than a tenth",
}
_FORMULA: Final = re.compile(r"\s*[-=+@\u2212]")
# Such as 007, 3/4 and 1e5, which would be rewritten. A plain whole number comes to no harm.
_NUMBER_OR_DATE: Final = re.compile(r"(?![1-9][0-9]{0,10}$)[$(.]?\d[\d\W]*(e[-+]?\d+)?$", re.I)
# The words of a date or a time, in the game's languages and their neighbours. Three letters do.
_DATE_WORDS: Final = """january february march april may june july august september october
november december januar janner februar marz mrz mai juni juli oktober dezember enero febrero
marzo abril mayo junio julio agosto septiembre setiembre octubre noviembre diciembre janvier
fevrier mars avril juin juillet aout septembre octobre novembre decembre janeiro fevereiro marco
maio junho julho setembro outubro novembro dezembro gennaio febbraio aprile maggio giugno luglio
settembre ottobre dicembre januari februari maart mrt mei augustus am pm de 年 月 日 時 时 分 秒
يناير فبراير مارس ابريل مايو يونيو يوليو اغسطس سبتمبر اكتوبر نوفمبر ديسمبر
""".split()
_TRUTHS: Final = "true false wahr falsch vrai faux verdadero verdadeiro falso".split()


def csv_lines(
    rows: Iterable[list[Cell]], *, decimal_comma: bool = False, semicolons: bool = False
) -> Iterator[str]:
    delimiter = ";" if semicolons or decimal_comma else ","
    for name, *cells in rows:
        line = io.StringIO()
        # The name is first and always quoted, so that it stays one cell even in a spreadsheet
        # that splits on the other separator.
        csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="").writerow([as_text(str(name))])
        if decimal_comma:
            cells = [str(c).replace(".", ",") if isinstance(c, float) else c for c in cells]
        csv.writer(line, delimiter=delimiter).writerow([None, *cells])
        yield line.getvalue()


def as_text(name: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it, or turn it into a number."""
    folded = unicodedata.normalize("NFKD", name)  # Full-width signs count as the usual ones.
    visible = "".join(c for c in folded if unicodedata.category(c) not in ("Cf", "Mn")).lower()
    is_risky = name[:1].isspace() or _FORMULA.match(visible) or _NUMBER_OR_DATE.match(visible)
    return f"'{name}" if is_risky or visible in _TRUTHS or _is_worded_date(visible) else name


def _is_worded_date(name: str) -> bool:
    """Such as Jan 2, 3-mai or 5 pm."""
    words = re.findall(r"[^\W\d]+", name)
    if not (words and re.search(r"\d", name)) or "(" in name:
        return False
    return all(
        word in _DATE_WORDS or (len(word) > 2 and any(w.startswith(word) for w in _DATE_WORDS))
        for word in words
    )


def rows_of(report: Report) -> Iterator[list[Cell]]:
    seats = {seat.seat: seat for seat in report.seats}
    standings = {standing.seat: standing for standing in report.match.standings}
    teams = {standing.team: standing for standing in report.match.teams}
    notes = {
        each.seat: _note(
            each, standings.get(each.seat), teams.get(seats[each.seat].terms.team or 0)
        )
        for each in report.racers
    }
    has_notes = any(notes.values())

    heading: list[Cell] = ["Name", *["Team", "Team place", "Team points"] * bool(teams)]
    heading += ["Place", "Points", "Rounds", *(word.capitalize() for word in _TALLY)]
    for each in report.rounds:
        words = ("place", *["target"] * each.rules.evened, *_TALLY)
        heading += [f"Round {each.round} {word}" for word in words]
    yield [*heading, *["Note"] * has_notes]

    for racer in report.racers:
        seat, standing = seats[racer.seat], standings.get(racer.seat)
        row: list[Cell] = [seat.name, *_team_cells(teams.get(seat.terms.team or 0)) * bool(teams)]
        row += [_shown(report, standing.place if standing else None, report.entered), seat.points]
        row += [racer.raced, *_tally_cells(racer.tally)]
        raced = {each.round: each for each in racer.rounds}
        for each in report.rounds:
            row += _round_cells(report, raced.get(each.round), each)
        yield [*row, *[notes[racer.seat]] * has_notes]


def _team_cells(team: TeamStanding | None) -> list[Cell]:
    return [_TEAMS[team.team], team.place, team.points / 10] if team else [None] * 3


def _note(racer: ReportRacer, standing: Standing | None, team: TeamStanding | None) -> str:
    """What the places and points alone would leave unexplained."""
    if racer.removed:
        return "Removed by the host"
    broken = (("Ahead of the next", standing), ("Team ahead of the next", team))
    reasons = ((who, _TIEBREAKS.get(each.tiebreak)) for who, each in broken if each)
    return ". ".join(f"{who}: {reason}" for who, reason in reasons if reason)


def _shown(report: Report, place: int | None, racers: int) -> int | None:
    """A racer's own copy gives no place in the lower half of a large room."""
    is_low = place is not None and racers > _SMALL_ROOM and place > (racers + 1) // 2
    return None if is_low and not (report.hosted or report.shared) else place


def _round_cells(report: Report, raced: RacerRound | None, round_: ReportRound) -> list[Cell]:
    evened = round_.rules.evened
    if raced is None:
        return [None] * (1 + evened + len(_TALLY))
    place = _shown(report, raced.place, round_.racers)
    return [place, *[raced.target] * evened, *_tally_cells(raced.tally)]


def _tally_cells(tally: Tally) -> list[Cell]:
    seconds = None if tally.pace is None else round(tally.pace / 1000, 1)
    return [tally.sets, tally.misses, tally.hints, seconds]
