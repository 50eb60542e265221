"""Players: the id that stands for each, and the download of all that is stored about one."""

import hashlib
from typing import Final

from msgspec import json, to_builtins

from attrmatch_shared.engine.terms import USUAL_TERMS
from attrmatch_shared.protocol.events import Data

from ..store.base import Store
from . import challenges, device_lists, history, matches, profiles, races, seen

_DOWNLOAD_VERSION: Final = 1
_ROUNDS_A_PAGE: Final = 20


def player_id(token: str) -> str:
    """What stands for a device in the store, and for its player unless it is linked to another.

    The token itself is never kept.
    """
    return hashlib.sha256(token.encode()).hexdigest()[:32]


async def download_page(store: Store, seq: int, player: str, offset: int) -> Data:
    """A heading, then every round with its moves, then matches hosted, devices and deals seen."""
    lines: list[dict[str, object]] = []
    if offset == 0:
        heading = {"type": "attribute-match-player", "version": _DOWNLOAD_VERSION, "id": player}
        lines.append(heading | to_builtins(await profiles.find(store, player)))
    page = await history.summaries(store, player, offset, _ROUNDS_A_PAGE)
    ids = [races.run_id(each.round.replay, each.seat) for each in page]
    ranked = await challenges.as_ranked(store, player, [each.round for each in page])
    rounds = dict(zip(ids, ranked, strict=True))
    for id_, (_, run, entrant) in (await races.find_runs(store, ids)).items():
        line = {"type": "round", "name": entrant.name, "round": rounds[id_], "moves": run.moves}
        extras = {
            "challenge_name": entrant.challenge_name,
            "avatar": entrant.avatar,
            "program": entrant.program,
            "terms": run.terms != USUAL_TERMS and run.terms,
        }
        lines.append(line | {name: value for name, value in extras.items() if value})
    if not page:
        if hosted := await store.page(matches.HOSTED + player, 0, 2**31):
            lines.append({"type": "hosted", "matches": [id_ for id_, _ in hosted]})
        if linked := await device_lists.find(store, player):
            devices = list(linked.devices.values())
            lines.append({"type": "devices", "devices": devices, "recoveries": linked.recoveries})
        lines.append(await _deals_seen(store, player))
    text = json.Encoder().encode_lines(lines).decode()
    return Data(seq, text, offset + _ROUNDS_A_PAGE if page else None)


async def _deals_seen(store: Store, player: str) -> dict[str, object]:
    """A deal is named only once its race is on record, since until then its code is a secret."""
    first_races, raced = await seen.all_of(store, player), await races.raced_by(store, player)
    deals = [
        deal
        for deal, race in sorted(first_races.items())
        if race in raced or await races.is_recorded(store, race)
    ]
    return {"type": "seen", "deals": deals, "withheld": len(first_races) - len(deals)}
