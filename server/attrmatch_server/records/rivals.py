"""Who else had a part in a player's rounds: rivals or partners, and those who took a challenge."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from attrmatch_shared.protocol.shapes import Company
from attrmatch_shared.records.record import Entrant, Summary
from attrmatch_shared.views.visibility import in_telling_order

from ..store.base import Store
from . import challenges, races
from .base import DamagedDataError

_LARGEST_NAMED: Final = 8  # Racers. A class is not listed by name.


async def of_rounds(store: Store, summaries: Sequence[Summary]) -> tuple[Company, ...]:
    found = []
    for summary in summaries:
        with suppress(DamagedDataError):  # The round is still listed.
            company = await _of_round(store, summary)
            if company.rivals or company.challenge:
                found.append(company)
        await asyncio.sleep(0)
    return tuple(found)


async def _of_round(store: Store, summary: Summary) -> Company:
    replay, seat = summary.round.replay, summary.seat
    rivals: list[Entrant] = []
    attempted = None
    has_names = 1 < summary.round.racers <= _LARGEST_NAMED or summary.round.kind == "challenge"
    has_partners = summary.round.side_sets is not None
    if (has_names or has_partners) and (race := await races.find(store, replay)):
        runs, rules = race.record.runs, race.record.config.rules
        ordered = in_telling_order(runs, rules) if race.record.private else runs
        if has_partners:
            side = race.record.run_of(seat).side
            ordered = [run for run in runs if run.side == side]
        rivals = [race.entrants[run.seat] for run in ordered if run.seat != seat and not run.absent]
        attempted = race.record.challenge
    made, unseen = await challenges.made_from(store, replay, seat)
    names, keys = tuple(each.name for each in rivals), tuple(each.name_key for each in rivals)
    if made is None or (attempted and not unseen):
        return Company(replay, names, attempted, 0, keys)
    return Company(replay, names, made, unseen, keys)
