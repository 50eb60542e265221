"""A match: counting its rounds, its standings, who is knocked out, and when it is over."""

from collections import defaultdict
from collections.abc import Mapping
from math import ceil, inf

from msgspec.structs import replace

from ..engine.race import Race, Run
from ..engine.terms import SeatId
from ..engine.timing import Millis
from ..protocol.shapes import Standing, TeamStanding
from ..refusals import Refusal
from . import awards, facts, ledger
from .inputs import Decision
from .ranks import ranks
from .state import Match, Room, Tally


def score_round(decision: Decision, race: Race) -> None:
    """Count the race that has just ended. One in which nobody took a set is played again."""
    room, match = decision.room, decision.room.match
    if race.config.match is None or not any(run.times for run in race.runs.values()):
        return
    places = {seat: run.place for seat, run in race.runs.items() if run.place}
    points = race.config.rules.scoring.points(places)
    gained = {seat: points[seat] if run.times else 0 for seat, run in race.runs.items()}
    before = {standing.seat: standing.place for standing in match.standings}
    is_knockout = room.settings.rounds == "knockout"
    through = _through(room, race) if is_knockout else set()

    tallies = {}
    for seat, old in ({seat: Tally() for seat in race.runs} | match.tallies).items():
        was = before.get(seat)
        tally = replace(old, was=was, lowest=max(old.lowest, was or 0), gained=gained.get(seat, 0))
        if old.out_in is None:
            out_in = match.played + 1 if is_knockout and seat not in through else None
            tally = replace(tally, last_place=places.get(seat), out_in=out_in)
        tallies[seat] = awards.with_round(tally, race, seat) if seat in race.runs else tally

    teams = _team_standings(room, race, gained)
    match = _ranked(room, replace(match, played=match.played + 1, tallies=tallies, teams=teams))
    is_over = len(through) <= 1 if is_knockout else match.played == room.settings.rounds
    match = _ended(room, match) if is_over else match
    decision.add(facts.Scored(match, ledger.with_round(room, match, race)))


def end(decision: Decision) -> None:
    room = decision.room
    if not room.match.played:
        raise Refusal.NO_CHAMPION_YET()
    if not room.match.over:
        decision.add(facts.Scored(_ended(room, room.match), room.ledger))


def update_standings(decision: Decision) -> None:
    """Between rounds, people are removed, readmitted and forgotten. Final standings stay."""
    room, match = decision.room, decision.room.match
    if not match.over and _contenders(room, match) != {each.seat for each in match.standings}:
        decision.add(facts.Scored(_ranked(room, match), room.ledger))


def as_of(room: Room, now: Millis) -> Room:
    """The room without the rounds that delayed spectators have yet to see the end of."""
    shown = room.public_score
    if shown is None or now >= shown.until:
        return room
    seats = room.seats | {
        n: replace(room.seats[n], wins=was.wins, points=was.points, assignment=was.assignment)
        for n, was in shown.seats.items()
        if n in room.seats
    }
    standings = tuple(each for each in shown.match.standings if each.seat in seats)
    match = replace(shown.match, standings=standings)
    return replace(room, seats=seats, match=match, ledger=shown.ledger)


def _ended(room: Room, match: Match) -> Match:
    return replace(match, over=True, awards=awards.of_match(room, match))


def _through(room: Room, race: Race) -> set[SeatId]:
    """Who goes on in a knockout: the faster half of those still here, or a final's winner."""
    runs = list(race.runs.values())
    if len(runs) <= 2:
        return {run.seat for run in runs if run.place == 1}
    here = {run.seat: (run.place or 0,) for run in runs if not room.seats[run.seat].gone}
    places = ranks(here)
    half = max(ceil(len(here) / 2), 2)
    # All who took no set may be level, and they would all go through.
    scorers = {seat for seat, place in places.items() if place <= half and race.runs[seat].times}
    return scorers if len(scorers) >= 2 else {seat for seat in places if places[seat] <= 2}


def _contenders(room: Room, match: Match) -> set[SeatId]:
    seats = room.seats
    return {seat for seat in match.tallies if seat in seats and seats[seat].gone != "removed"}


def _ranked(room: Room, match: Match) -> Match:
    tallies = {seat: tally for seat, tally in match.tallies.items() if seat in room.seats}
    keys: dict[SeatId, tuple[float, ...]] = {}
    for seat in sorted(_contenders(room, match)):
        tally, score = tallies[seat], room.seats[seat]
        if room.settings.rounds == "knockout":
            keys[seat] = (-(tally.out_in or inf), tally.last_place or inf)
        else:
            keys[seat] = (-score.points, -score.wins, tally.last_place or inf)
    standings = tuple(
        Standing(
            n, place, tallies[n].was, room.seats[n].points, tallies[n].gained, tallies[n].out_in
        )
        for n, place in ranks(keys).items()
    )
    return replace(match, tallies=tallies, standings=standings)


def _team_standings(
    room: Room, race: Race, gained: Mapping[SeatId, int]
) -> tuple[TeamStanding, ...]:
    """Each round adds the mean of a team's points, so that its size does not matter."""
    old = {standing.team: standing for standing in room.match.teams}
    scored: dict[int, list[int]] = defaultdict(list)
    for run in race.runs.values():
        if run.terms.team is not None and _counts_for_team(room, run):
            scored[run.terms.team].append(gained[run.seat])
    means = {team: round(10 * sum(each) / len(each)) for team, each in scored.items()}
    totals = {
        team: means.get(team, 0) + (old[team].points if team in old else 0)
        for team in sorted(old.keys() | means.keys())
    }
    places = ranks({team: (-total, -means.get(team, 0)) for team, total in totals.items()})
    return tuple(
        TeamStanding(n, place, old[n].place if n in old else None, totals[n], means.get(n, 0))
        for n, place in places.items()
    )


def _counts_for_team(room: Room, run: Run) -> bool:
    """A team does not pay for someone who came late, was removed, or was never there."""
    return not (run.terms.start or run.removed or room.was_absent(run))
