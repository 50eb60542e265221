"""Comparing what clients were told with what is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from attrmatch_server.records import races
from attrmatch_server.store.base import Store
from attrmatch_shared.engine.formats import FORMATS
from attrmatch_shared.protocol.shapes import MatchView
from attrmatch_shared.records.record import Record

from .party import Told


@dataclass
class Findings:
    races: int = 0
    acknowledged: int = 0
    lost: int = 0  # Acknowledged, and not stored.
    surplus: int = 0  # Stored twice, or stored and never acknowledged.
    disagreements: int = 0  # Viewers whose results differ from the record's.
    rounds: int = 0  # Races that count in a match.
    miscounts: int = 0  # Viewers whose score is not what the stored rounds add up to.
    damage: int = 0  # Problems that the store's own check finds.

    @property
    def clean(self) -> bool:
        faults = (self.lost, self.surplus, self.disagreements, self.miscounts, self.damage)
        return self.acknowledged > 0 and not any(faults)


async def audit(store: Store, all_told: Iterable[Told]) -> Findings:
    findings = Findings()
    for problem in await store.check():
        print(problem)
        findings.damage += 1
    matches: dict[str | None, list[Record]] = defaultdict(list)
    for told in all_told:
        race = await races.find(store, told.replay)
        runs = race.record.runs if race else ()
        said = Counter((seat, *each) for seat, made in told.verdicts.items() for each in made)
        kept = Counter(
            (run.seat, str(move.kind), move.cards)
            for run in runs
            for move in run.moves
            if run.kind == "human" and move.kind != "assist"
        )
        credited = {(run.seat, m.cards) for run in runs for m in run.moves if m.kind != "miss"}
        findings.lost += len(told.shares - credited)
        results = {
            run.seat: (run.side_times or run.times, run.misses, run.status, run.place)
            for run in runs
        }
        findings.races += 1
        findings.acknowledged += said.total()
        findings.lost += (said - kept).total()
        findings.surplus += (kept - said).total()
        for view in told.results:
            seen = {n: (run.times, run.misses, run.status, run.place) for n, run in view.items()}
            findings.disagreements += seen != results
        if (
            race
            and FORMATS[race.record.config.rules.format].ranks
            and any(run.times for run in runs)
        ):
            rounds = matches[race.record.config.match]
            rounds.append(race.record)
            findings.rounds += 1
            findings.miscounts += sum(not _adds_up(view, rounds) for view in told.matches)
    return findings


def _adds_up(view: MatchView | None, rounds: list[Record]) -> bool:
    """Scores the rounds afresh, without the server's code: a point for each side beaten."""
    points = Counter(
        run.seat
        for record in rounds
        for run in record.runs
        for rival in {each.side_id: each for each in record.runs}.values()
        if (run.side_times or run.times) and (run.place or 0) < (rival.place or 0)
    )
    latest = rounds[-1].config
    return (
        view is not None
        and (view.id, view.played, latest.round) == (latest.match, len(rounds), len(rounds))
        and {each.seat: each.points for each in view.standings if each.points} == points
    )
