"""A seeded walk of host and racer actions. Every view must agree with a tally kept on the side."""

import csv
import io
from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, inf
from random import Random

import pytest

from attrmatch_client import Client
from attrmatch_shared.engine.timing import MINUTE, SECOND
from tests.rooms.stage import a_miss


@dataclass(eq=False)
class Racer:
    token: str
    name: str
    client: Client | None = None
    gone: str | None = None
    races: int = 0
    wins: int = 0


@dataclass
class Line:
    """One racer in the present match."""

    name: str = ""
    team: int | None = None
    points: int = 0
    wins: int = 0
    rounds: int = 0
    misses: int = 0
    last: float = inf
    out: int | None = None


def places_by(keys):
    return {each: 1 + sum(other < key for other in keys.values()) for each, key in keys.items()}


def tenths(score):
    return floor(10 * score + Fraction(1, 2))


class Tally:
    """The rules of docs/players/racing.md, from nothing but what each racer did."""

    def __init__(self, rounds):
        self.rounds, self.played, self.final = rounds, 0, None
        self.lines, self.teams, self.last_teams = {}, Counter(), {}

    def count(self, dealt_in, places, points, scored, misses, teams):
        self.played += 1
        for racer in places:
            line = self.lines.setdefault(racer, Line())
            line.name, line.team = racer.name, teams[racer]
            line.points += points[racer]
            line.wins += places[racer] == 1 and points[racer] > 0
            line.rounds += 1
            line.misses += misses[racer]
        through = self._through(dealt_in, places, scored, misses)
        for racer, line in self.lines.items():
            if line.out is None:
                line.out = None if self.rounds != "knockout" or racer in through else self.played
                if len(places) > 1 or line.out:
                    line.last = places[racer] if racer in scored else inf
        self.last_teams = team_means(points, teams)
        self.teams.update(self.last_teams)
        still_in = sum(line.out is None for line in self.lines.values())
        if self.played == self.rounds or (self.rounds == "knockout" and still_in <= 1):
            self.final = self.standings(forfeits=False)

    def _through(self, dealt_in, places, scored, misses):
        if dealt_in <= 2:
            return scored[:1]
        through = {*scored[: max(ceil(len(places) / 2), 2)]}
        tried = through | {racer for racer in places if misses[racer]}
        return through if len(through) > 1 else tried if len(tried) > 1 else places

    def settle_forfeits(self):
        for racer, line in self.lines.items():
            if self.rounds == "knockout" and racer.gone and line.out is None:
                line.out = self.played

    def standings(self, forfeits=True):
        def key(racer, line):
            if self.rounds != "knockout":
                return -line.points, -line.wins, line.last
            return -(line.out or (self.played if racer.gone and forfeits else inf)), line.last

        ranked = {r: key(r, line) for r, line in self.lines.items() if r.gone != "removed"}
        return self.final or places_by(ranked)

    def team_standings(self):
        places = places_by(
            {n: (-sum_, -self.last_teams.get(n, 0)) for n, sum_ in self.teams.items()}
        )
        return {team: (place, tenths(self.teams[team])) for team, place in places.items()}


def team_means(points, teams):
    by_team = defaultdict(list)
    for racer in points:
        if teams[racer]:
            by_team[teams[racer]].append(points[racer])
    return {team: Fraction(sum(each), len(each)) for team, each in by_team.items()}


def figures(match, seats=None):
    shown = (each for each in match.standings if seats is None or each.seat in seats)
    lines = [(each.seat, each.place, each.points, each.wins, each.team) for each in shown]
    return lines, match.teams, match.played, match.over


class Walk:
    def __init__(self, service, seed):
        self.service, self.dice, self.ahead = service, Random(seed), Counter()
        self.racers, self.seats, self.is_kept = [], {}, False

    async def begin(self):
        for number in range(6):
            client = await self.service.client()
            self.racers.append(Racer(client.token, f"Racer {'ABCDEF'[number]}", client))
        self.owner, *self.guests = self.racers
        self.host = self.owner.client
        self.code = await self.host.create(self.owner.name, mode="starter")
        self.seats[1] = self.owner
        await self.host.configure(goal=1)
        for guest in self.guests:
            await self.enter(guest)
        self.watcher = await self.service.spectator(self.host)
        await self.new_match()

    def some(self, condition):
        chosen = [guest for guest in self.guests if condition(guest)]
        return self.dice.sample(chosen, min(len(chosen), 1))

    def seat_of(self, racer):
        return max(seat for seat, each in self.seats.items() if each is racer)

    async def enter(self, racer):
        racer.client = racer.client or await self.service.client(token=racer.token)
        await racer.client.join(self.code, racer.name, takeover=True)
        self.seats[racer.client.state.seat], racer.gone = racer, None

    async def put_out(self, racer, gone=None):
        seat = self.seat_of(racer)
        if racer.client:
            await racer.client.close()
        racer.client, racer.gone = None, gone
        await self.host.until(lambda s: seat not in s.seats or s.seats[seat].presence != "here")

    # The steps.

    async def new_match(self):
        rounds = self.dice.choice([0, 0, 3, 5, "knockout"])
        teams = 0 if rounds == "knockout" else self.dice.choice([0, 2, 3])
        await self.host.new_match()
        await self.host.configure(rounds=rounds, teams=teams)
        self.tally = Tally(rounds)

    async def end_match(self):
        if self.tally.played:
            await self.host.end_match()
            self.tally.final = self.tally.standings()

    async def drop(self):
        for racer in self.some(lambda each: each.client):
            await self.put_out(racer)

    async def leave(self):
        for racer in self.some(lambda each: each.client):
            await racer.client.leave()
            await self.put_out(racer, "left")

    async def come_back(self):
        for racer in self.some(lambda each: not each.client and each.gone != "removed"):
            await self.enter(racer)

    async def remove(self):
        for racer in self.some(lambda each: not each.gone):
            await self.host.remove(self.seat_of(racer))
            await self.put_out(racer, "removed")

    async def readmit(self):
        for racer in self.some(lambda each: each.gone == "removed"):
            await self.host.readmit(self.seat_of(racer))
            racer.gone = None

    async def rename(self):
        for racer in self.some(lambda each: each.client):
            racer.name = f"{racer.name[:7]}{self.dice.choice('xyz')}"
            await racer.client.rename(racer.name)

    async def change_team(self):
        for racer in self.some(lambda each: not each.gone and self.host.state.room.teams):
            await self.host.set_terms(self.seat_of(racer), team=self.dice.choice([1, 2]))

    async def keep(self):
        await self.host.keep_room("Club")
        self.is_kept = True

    async def wait(self):
        self.service.skip(31 * MINUTE)

    async def race(self):
        here = [racer for racer in self.racers if racer.client]
        if not any(self.host.state.seats[self.seat_of(each)].racing for each in here):
            return
        if self.tally.final is not None:
            self.tally = Tally(self.tally.rounds)
        await self.service.start_race(*(racer.client for racer in here))
        runs = {self.seats[seat]: run for seat, run in self.host.state.runs.items()}
        for racer in self.some(lambda each: each in runs and not each.client):
            if self.dice.random() < 0.3:
                await self.enter(racer)
        present = [racer for racer in runs if racer.client]
        misses = {racer: int(self.dice.random() < 0.3) for racer in present}
        scored = self.dice.sample(present, self.dice.randint(0, len(present)))
        for racer in filter(misses.get, present):
            await self.service.claim(racer.client, a_miss(racer.client.state.board.cards))
        for racer in scored:
            await self.service.claim(racer.client)

        places = places_by(
            {r: (scored.index(r), 0) if r in scored else (inf, misses[r]) for r in present}
        )
        points = {r: (r in scored) * sum(p > places[r] for p in places.values()) for r in present}
        teams = {racer: run.terms.team for racer, run in runs.items()}
        live = {team: tenths(mean) for team, mean in team_means(points, teams).items()}
        await self.host.until(lambda s: {each.team: each.points for each in s.teams} == live)
        if len(scored) < len(runs):
            await self.host.end_race()
        self.service.skip(SECOND)
        await self.host.until(lambda s: s.over)
        if scored and (len(present) > 1 or len(runs) == 1 or self.tally.rounds == "knockout"):
            self.tally.settle_forfeits()
            self.tally.count(len(runs), places, points, scored, misses, teams)
        for racer in present:
            racer.races += len(present) > 1
            racer.wins += places[racer] == 1 and points[racer] > 0
            self.ahead.update(
                (racer, r) for r in present if points[racer] and places[racer] < places[r]
            )
        await self.compare_race(runs, places, live)

    # The comparisons.

    async def compare_race(self, runs, places, live):
        replay = await self.host.replay(self.host.state.race.replay)
        for shown in (replay.runs, self.host.state.runs.values()):
            told = {self.seats[run.seat]: run.place for run in shown}
            assert told == {racer: places.get(racer) for racer in runs}
        assert {each.team: each.points for each in replay.teams} == live
        for racer in self.dice.sample(list(runs), 1):
            async with Client(self.service.next_url(), token=racer.token) as client:
                stats = await client.stats()
            assert (stats.races, stats.wins) == (racer.races, racer.wins)
            lines = [(r.place, r.racers) for r in stats.recent if r.replay == replay.race.replay]
            assert lines == ([(places[racer], len(places))] if racer in places else [])

    async def compare_match(self):
        tally, match = self.tally, self.host.state.match
        places = tally.standings()
        lines = {racer: tally.lines[racer] for racer in places}
        expected = {r: (places[r], n.points, n.wins, n.name, n.team) for r, n in lines.items()}
        assert (match.played, match.over) == (tally.played, tally.final is not None)
        assert len(match.standings) == len(expected)
        assert expected == {
            self.seats[each.seat]: (each.place, each.points, each.wins, each.face.name, each.team)
            for each in match.standings
        }
        assert {
            each.team: (each.place, each.points) for each in match.teams
        } == tally.team_standings()
        assert all(
            self.host.state.seats[each.seat].points == each.points for each in match.standings
        )
        for ahead, behind in zip(match.standings, match.standings[1:], strict=False):
            assert ahead.points > behind.points or ahead.place == behind.place or ahead.tiebreak
        for client in (self.watcher, *(each.client for each in self.guests if each.client)):
            shown = self.figures_for(client.state.seat, match)
            await client.until(lambda s, shown=shown: s.match and figures(s.match) == shown)
        if match.id:
            await self.compare_report(match, places)
        if self.is_kept:
            for member in (await self.host.room_page()).members:
                pair = self.owner, self.seats[member.face.seat]
                assert (member.won, member.lost) == (self.ahead[pair], self.ahead[pair[::-1]])

    def figures_for(self, seat, match):
        """In a private room, others are told their own line and the leaders'."""
        if not self.host.state.room.private:
            return figures(match)
        alone = len(match.standings) == len(self.tally.lines) == 1
        leaders = {
            each.seat for each in match.standings if each.place <= 3 and (each.points or alone)
        }
        return figures(match, leaders | {seat})

    async def compare_report(self, match, places):
        report = await self.host.report(match.id)
        for part in ("standings", "teams", "awards", "played", "over"):
            assert getattr(report.match, part) == getattr(match, part)
        text = (await self.host.report_csv(match.id)).decode("utf-8-sig")
        rows, teams = list(csv.DictReader(io.StringIO(text))), self.tally.team_standings()
        cells = ("Name", "Place", "Points", "Rounds", "Misses", "Team points")
        assert sorted(tuple(row.get(cell, "") for cell in cells) for row in rows) == sorted(
            (
                *map(
                    str, (line.name, places.get(racer, ""), line.points, line.rounds, line.misses)
                ),
                str(teams[line.team][1] / 10) if line.team else "",
            )
            for racer, line in self.tally.lines.items()
        )
        removed = {self.seats[each.seat] for each in report.racers if each.removed}
        assert removed == self.tally.lines.keys() - places.keys()


STEPS = {"race": 10, "come_back": 6, "drop": 3, "leave": 2, "remove": 1, "readmit": 2, "rename": 2}
STEPS |= {"change_team": 2, "wait": 1, "new_match": 1, "end_match": 1, "keep": 1}


@pytest.mark.parametrize("seed", range(3))
async def test_every_view_agrees_with_an_independent_tally(service, seed):
    walk = Walk(service, f"{seed}/{service.redis is None}")
    await walk.begin()
    for step in walk.dice.choices(list(STEPS), list(STEPS.values()), k=60):
        await getattr(walk, step)()
        await walk.host.ready(False)  # Its answer comes after all that the step changed.
        await walk.compare_match()
