"""Rounds as a client that plays by itself would upload them."""

import secrets

from msgspec.structs import replace

from attrmatch_shared.engine.codes import daily_deal_code, mode_of
from attrmatch_shared.engine.race import Move, RaceConfig, Run, new_race, play
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.protocol.solo import SoloMove, SoloRound
from tests.rooms.stage import PUZZLE


def played(service, deal=PUZZLE, *, day=None, sets=99, every=3000, ago=0, **fields):
    """A set at each step, until so many are taken or none is left. It was begun just now."""
    deal = daily_deal_code(day) if day else deal
    rules = Rules(mode_of(deal), "own", 0, hints=True, seconds=fields.get("seconds", 0))
    race, moves = new_race(RaceConfig("", deal, rules), [Run(1)], 0), []
    while race.is_racing(1) and len(moves) < sets:
        moves.append(SoloMove("set", every * (len(moves) + 1), race.table_of(1).open_sets()[0]))
        race = play(race, 1, Move("set", moves[-1].at, moves[-1].cards))
    started_at, time = service.clock.now() - ago, every * len(moves)
    round_ = SoloRound(secrets.token_hex(16), deal, started_at, time, tuple(moves))
    return replace(round_, day=day and day.isoformat(), face_down=bool(day), **fields)
