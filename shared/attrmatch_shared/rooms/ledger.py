"""A hosted room's past matches and head-to-head score, for the day that it is kept."""

from typing import Final

from ..engine.race import Race
from ..engine.terms import SeatId
from ..protocol.kept import PastMatch
from .state import Ledger, Match, Room

MATCHES_KEPT: Final = 50
_MOST_RIVALS: Final = 8  # A bigger race is no duel, and its pairs would be too many to keep.


def with_round(room: Room, match: Match, race: Race) -> Ledger:
    """The ledger once this race, which brought the match to where it is, has counted."""
    latest = PastMatch(
        race.config.match or "",
        race.ended_at or 0,
        match.played,
        tuple(each.seat for each in match.standings if each.place == 1),
        tuple(each.team for each in match.teams if each.place == 1),
    )
    earlier = (each for each in room.ledger.matches if each.id != latest.id)
    return Ledger((latest, *earlier)[:MATCHES_KEPT], _ahead_after(room, race))


def _ahead_after(room: Room, race: Race) -> dict[SeatId, dict[SeatId, int]]:
    ahead = {
        seat: {rival: times for rival, times in rivals.items() if rival in room.seats}
        for seat, rivals in room.ledger.ahead.items()
        if seat in room.seats
    }
    people = [run for run in race.runs.values() if run.kind == "human"]
    played = [run for run in people if not room.was_absent(run)]
    for run in played if len(people) <= _MOST_RIVALS else ():
        for rival in played:
            if run.times and (run.place or 0) < (rival.place or 0):
                rivals = ahead.setdefault(run.seat, {})
                rivals[rival.seat] = rivals.get(rival.seat, 0) + 1
    return ahead
