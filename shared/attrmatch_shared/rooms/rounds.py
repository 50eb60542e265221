"""A race as a round of its room: who starts it or joins it late, and what its end leads to."""

from typing import Final

from msgspec.structs import replace

from ..engine.codes import digest, long_id, new_deal_code
from ..engine.pace import after_race
from ..engine.race import Race, RaceConfig
from ..engine.terms import EndReason
from ..engine.timing import COUNTDOWN, DEAL_LEAD, SECOND
from ..refusals import Refusal
from . import facts, lineup, matches, racing, seating
from .inputs import Decision

_TOO_LATE_TO_JOIN: Final = 5 * SECOND


def start(decision: Decision) -> None:
    if decision.room.live_race:
        raise Refusal.RACE_ALREADY_RUNNING()
    if decision.room.match.over:
        decision.add(facts.ScoreReset())
    seating.release_stale_seats(decision, for_space=False)
    lineup.update(decision)
    room = decision.room
    seats = tuple(room.lineup())
    if not seats:
        raise Refusal.NO_RACERS()
    number = room.race.config.number + 1 if room.race else 1
    secret = (decision.context.seed, room.code, number)
    rules, known = room.settings.rules, room.settings.deal
    deal = known or new_deal_code(rules.mode, digest("deal", *secret))
    config = RaceConfig(long_id("race", *secret), deal, rules, number, known is not None)
    if room.traits.rematches:
        match = room.match.id or long_id("match", *secret)
        delay = room.settings.delay * SECOND
        config = replace(config, match=match, round=room.match.played + 1, delay=delay)
    decision.add(facts.Started(config, seats, decision.now + COUNTDOWN))


def follow_lobby(decision: Decision) -> None:
    """Do all that follows from a change of seats or settings."""
    if not decision.room.traits.personal:
        matches.update_standings(decision)
        lineup.update(decision)
        _admit_latecomers(decision)


def _admit_latecomers(decision: Decision) -> None:
    """A race against the clock takes whoever is here and means to race, on the time left."""
    room, race = decision.room, decision.room.live_race
    if race is None or race.starts_at is None or race.ends_at is None or not race.racing:
        return
    if decision.now > race.ends_at - _TOO_LATE_TO_JOIN:
        return
    late = [n for n in room.lineup() if n not in race.runs and room.seats[n].connection]
    start = max(decision.now + DEAL_LEAD - race.starts_at, 0)
    for seat in late[: room.traits.max_racers - len(race.runs)]:
        terms = lineup.terms_of_latecomer(decision.room, race, seat)
        racing.enter(decision, seat, replace(terms, start=start))


def end(decision: Decision, reason: EndReason) -> None:
    """End the race that is running, if one is, and count it."""
    was_running = decision.room.live_race is not None
    racing.end(decision, reason)
    race = decision.room.race
    if was_running and race is not None and not decision.room.traits.personal:
        _learn_paces(decision, race)
        matches.score_round(decision, race)
        lineup.update(decision)
        decision.ended_room = decision.room


def _learn_paces(decision: Decision, race: Race) -> None:
    room, mode = decision.room, race.config.rules.mode
    learnt = {}
    for number, run in race.runs.items():
        if run.kind == "human" and room.people[number].player and not room.was_absent(run):
            paces = room.seats[number].paces
            pace = after_race(paces.get(mode), race, number)
            if pace is not None and pace != paces.get(mode):
                learnt[number] = paces | {mode: pace}
    if learnt:
        decision.add(facts.Paced(learnt))
