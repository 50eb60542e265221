"""Format 2's records as today's, from a store or from an export.

A match of format 2 kept only its latest 20 rounds and no totals. So its races are noted first, and
its participants are added up from those. Its places and points stay as they were.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import TypeVar

from msgspec import to_builtins
from msgspec.structs import replace

from attrmatch_shared.engine.codes import long_id
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import MatchTiebreak, PersonId
from attrmatch_shared.groups.head_to_head import History, PlayedMatch
from attrmatch_shared.records.record import ChallengeInfo
from attrmatch_shared.rooms.kinds import A_FEW
from attrmatch_shared.rooms.lobby.names import key_of
from attrmatch_shared.rooms.match.participants import after_run
from attrmatch_shared.rooms.state import Choice, Match, Participant, Room, Team

from ..records.base import Line
from ..records.challenges import ChallengeLine
from ..records.groups import GroupLine
from ..records.matches import ROUNDS_KEPT, MatchLine, MatchRound, Score
from ..records.profiles import ProfileLine
from ..records.races import Finished, RaceLine
from ..records.rooms import RoomLine
from .rooms import Old, by_id, is_private, typed, upgraded

_T = TypeVar("_T")


class OldRoomLine(Line, frozen=True, tag="room"):
    room: Old


class OldMatchLine(Line, frozen=True, tag="match"):
    id: str
    legs: dict[int, Old]
    scores: dict[int, Old]
    hosts: tuple[str, ...]
    shared: bool


class OldChallengeLine(Line, frozen=True, tag="challenge"):
    info: Old


class Upgrader:
    def __init__(self) -> None:
        self._private: set[str | None] = set()  # The ids of races and of matches.
        self._private_matches: set[str | None] = set()  # Those with a private round.
        # By match id.
        self._rounds: dict[str | None, dict[int, MatchRound]] = defaultdict(dict)
        self._racers: dict[str | None, dict[PersonId, tuple[int, Participant]]] = defaultdict(dict)
        self._chosen: dict[str, dict[str, tuple[Millis, object]]] = defaultdict(dict)  # By player.

    def line(self, old: Line) -> Line:
        match old:
            case RaceLine():
                return RaceLine(*self.race(Finished(old.record, old.entrants)))
            case OldMatchLine():
                return self.match(old)
            case OldChallengeLine():
                return challenge(old.info)
            case OldRoomLine():
                room = self.room(old.room)
                return (
                    GroupLine(room.group, replace(room, group=None))
                    if room.group
                    else RoomLine(room)
                )
        return old

    def note_room(self, old: Old) -> None:
        """A race was not marked as a group's, so it is private if its room still names it."""
        if is_private(old):
            self._private.update(each["id"] for each in old.get("ledger", {}).get("matches", ()))
            self._private.update(old.get("earlier_races", ()))
            self._private.update([old["race"]["fixture"]["id"]] if old.get("race") else ())

    def race(self, old: Finished) -> Finished:
        record, config = old.record, old.record.config
        if len(record.runs) > A_FEW or self._private & {config.id, config.match or ""}:
            record = replace(record, private=True)
        if not any(run.times for run in record.runs):  # It did not count as a round.
            record = replace(record, config=replace(config, match=None))
        entrants = old.entrants.items()
        return Finished(
            record, {n: replace(e, generated=bool(key_of(e.name))) for n, e in entrants}
        )

    def note(self, race: Finished) -> None:
        record, config = race.record, race.record.config
        names = {entrant.name for entrant in race.entrants.values()}
        if record.private and config.match:
            self._private_matches.add(config.match)
        for run in record.runs:
            entrant = race.entrants[run.seat]
            stem, _, number = entrant.name.rpartition(" ")
            name = stem if number.isdecimal() and stem in names else entrant.name
            chosen = {"name": None if entrant.generated else name, "avatar": entrant.avatar}
            for field, value in chosen.items() if entrant.player and run.kind == "human" else ():
                known = self._chosen[entrant.player]
                if value and record.ended_at >= known.get(field, (0, None))[0]:
                    known[field] = record.ended_at, value
            if config.match:
                self._rounds[config.match][config.round] = MatchRound.of(record)
                latest, old = self._racers[config.match].get(run.seat, (0, None))
                new = after_run(old, config, run, record.runs, record.results[run.seat])
                # Races come in any order, so only sums and the latest run can be had from them.
                figures = replace(new.figures, mode=None, first_pace=None, last_pace=None)
                new = replace(new, figures=figures, gains=())
                if old and latest > config.round:
                    new = replace(new, last_run=old.last_run, team=old.team)
                self._racers[config.match][run.seat] = max(latest, config.round), new

    def profiles(self) -> Iterator[ProfileLine]:
        for player, chosen in self._chosen.items():
            if chosen:
                yield ProfileLine(
                    player, replace(Choice(), **{k: v for k, (_, v) in chosen.items()})
                )

    def match(self, old: OldMatchLine) -> MatchLine:
        legs = {
            n: {k: v for k, v in leg.items() if k != "public_at"} for n, leg in old.legs.items()
        }
        rounds = self._rounds[old.id] | typed(legs, dict[int, MatchRound])
        latest = {number: rounds[number] for number in sorted(rounds)[-ROUNDS_KEPT:]}
        score = Score(self._scored(old.scores[max(old.scores)]))
        hosts = tuple((player, 0) for player in old.hosts)  # No round named its host.
        return _checked(MatchLine(old.id, latest, score, hosts, (0,) if old.shared else ()))

    def room(self, old: Old) -> Room:
        old = {"seats": {}, "people": {}} | old
        seats, ledger = by_id(old["seats"]), old.get("ledger", {})
        match = self._scored(old.get("match", {}))
        tallies, everyone = by_id(old.get("match", {}).get("tallies", {})), match.participants
        # Format 1 kept points, and no standings.
        last_race = old["race"]["fixture"]["id"] if old.get("race") else ""
        with_points = [n for n, seat in seats.items() if seat.get("points") and n not in everyone]
        everyone = everyone | {n: Participant((last_race, n)) for n in with_points}
        everyone = {
            n: _with_tally(each, seats[n], tallies.get(n, {}))
            for n, each in everyone.items()
            if n in seats
        }
        past = tuple(map(self._played, ledger.get("matches", ())))
        history = typed({"ahead": ledger.get("ahead", {})}, History)
        at = next((each.at for each in past if each.id == match.id), 0)
        match = replace(match, participants=everyone, last_round_at=at)
        return _checked(upgraded(old, match, replace(history, matches=past)))

    def _played(self, old: Old) -> PlayedMatch:
        leaders = {n: self._participant(old["id"], n).last_run for n in old["leaders"]}
        return PlayedMatch(old["id"], old["at"], old["rounds"], leaders, tuple(old["teams"]))

    def _participant(self, match: str | None, number: PersonId) -> Participant:
        """One whose races are all deleted has no name."""
        return self._racers[match].get(number, (0, Participant(("", number))))[1]

    def _scored(self, old: Old) -> Match:
        """A room's match and a report's had these fields in common."""
        id_, standings, teams = old.get("id"), old.get("standings", ()), old.get("teams", ())
        awards = {
            each["seat"]: (each["kind"], tuple(each["figures"])) for each in old.get("awards", ())
        }
        placed = {
            each["seat"]: replace(
                self._participant(id_, each["seat"]),
                **{name: each[name] for name in ("place", "was", "points", "out_in")},
                gains=(each["gained"],),
                award=awards.get(each["seat"]),
            )
            for each in standings
        }
        for (number, ahead), (_, behind) in pairwise(list(placed.items())):
            placed[number] = replace(ahead, tiebreak=_tiebreak(ahead, behind))
        unplaced = {
            n: each for n, (_, each) in sorted(self._racers[id_].items()) if n not in placed
        }
        tied = {
            a["team"]
            for a, b in pairwise(teams)
            if a["points"] == b["points"] and a["place"] < b["place"]
        }
        same = {k: old[k] for k in ("id", "played", "over", "fresh", "races_before") if k in old}
        return replace(
            typed(same, Match),
            hosts=(0,) if old.get("played") else (),
            private=id_ in self._private_matches,
            participants=placed | unplaced,
            teams={
                each["team"]: Team(
                    {10: each["points"]},
                    {10: each["gained"]},
                    each["place"],
                    each["was"],
                    "last_round" if each["team"] in tied else None,
                )
                for each in teams
            },
        )


def challenge(old: Old) -> ChallengeLine:
    """Its id was worked out from its run, and its link must go on working."""
    id_ = long_id("challenge", old["replay"], old["seat"])
    return ChallengeLine(typed({"id": id_} | old, ChallengeInfo))


def _checked(value: _T) -> _T:
    """Old values were read with no types, and what is stored must be readable."""
    return typed(to_builtins(value), type(value))


def _tiebreak(ahead: Participant, behind: Participant) -> MatchTiebreak | None:
    if ahead.place == behind.place or ahead.points > behind.points:
        return None
    if ahead.out_in != behind.out_in:
        return "lasted"
    return "wins" if ahead.wins > behind.wins and not ahead.out_in else "last_round"


def _with_tally(participant: Participant, seat: Old, tally: Old) -> Participant:
    paces = {k: tally.get(k) for k in ("fastest", "mode", "first_pace", "last_pace")}
    return replace(
        participant,
        kind=seat.get("kind", "human"),
        level=seat.get("level"),
        points=seat.get("points", 0),
        wins=seat.get("wins", 0),
        last_place=tally.get("last_place"),
        out_in=tally.get("out_in"),
        lowest=tally.get("lowest", 0),
        removed=seat.get("gone") == "removed" and participant.place is None,
        figures=replace(participant.figures, **paces),
    )
