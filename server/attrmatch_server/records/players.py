"""What is kept about one player: reading it, handing it over, and erasing it."""

import hashlib
from collections import defaultdict
from datetime import date
from typing import Final

from msgspec import DecodeError, json, msgpack

from attrmatch_shared.engine.modes import MODES
from attrmatch_shared.engine.terms import SeatId
from attrmatch_shared.protocol.events import Data, History, Stats
from attrmatch_shared.protocol.shapes import Best, Pace
from attrmatch_shared.records.record import Entrant, Summary
from attrmatch_shared.rooms.names import ERASED_NAME

from ..store.base import FORMAT_VERSION, Drop, Store, Unrank, Write
from . import keys, races

PAGE: Final = 20
_RECENT: Final = 100
_DAYS_LISTED: Final = 400
_DATA_PAGE: Final = 50

_summaries: Final = msgpack.Decoder(Summary)


def player_id(token: str) -> str:
    """What stands for a player in the store. The token itself is never kept."""
    return hashlib.sha256(token.encode()).hexdigest()[:32]


async def history(store: Store, seq: int, player: str, offset: int) -> History:
    page = await _summaries_of(store, player, offset, PAGE)
    total = await store.count(keys.HISTORY + player)
    return History(seq, total, tuple(summary.round for summary in page))


async def stats(store: Store, seq: int, player: str, today: date) -> Stats:
    recent = await _summaries_of(store, player, 0, _RECENT)
    took = defaultdict(list)
    for summary in recent:
        for differences, time in summary.finds:
            took[differences].append(time)
    paces = (Pace(kind, len(times), sum(times) // len(times)) for kind, times in took.items())
    bests = [
        Best(mode, time, replay)
        for mode in MODES
        for replay, time in await store.page(keys.bests(player, mode), 0, 1)
    ]
    days = await store.page(keys.DAYS + player, 0, _DAYS_LISTED, descending=True)
    return Stats(
        seq,
        await store.count(keys.HISTORY + player),
        await store.count(keys.CONTESTS + player),
        await store.count(keys.WINS + player),
        tuple(bests),
        today.isoformat(),
        await _streak(store, player, today.toordinal()),
        tuple(dict.fromkeys(date.fromordinal(day).isoformat() for _, day in days)),
        tuple(summary.round for summary in recent),
        tuple(sorted(paces, key=lambda pace: pace.differences)),
    )


async def data_page(store: Store, seq: int, player: str, offset: int) -> Data:
    """A heading, then every round with its moves, then the deals seen."""
    lines: list[dict[str, object]] = []
    if offset == 0:
        lines.append({"type": "attribute-match-player", "version": FORMAT_VERSION, "id": player})
    page = await _summaries_of(store, player, offset, _DATA_PAGE)
    for summary in page:
        if race := await races.find(store, summary.round.replay):
            name, run = race.entrants[summary.seat].name, race.record.run_of(summary.seat)
            lines.append(
                {"type": "round", "name": name, "round": summary.round, "moves": run.moves}
            )
    if not page:
        lines.append(await _deals_seen(store, player))
    text = json.Encoder().encode_lines(lines).decode()
    return Data(seq, text, offset + _DATA_PAGE if page else None)


async def erase_records(store: Store, player: str) -> int:
    """Delete the races that were this player's alone, and unname them in the rest.

    Each race goes in one step and the list of them last, so an interrupted run can be repeated.
    """
    run_ids = await store.fields(keys.RUNS_OF + player)
    for replay, seat in map(keys.split_run_id, run_ids):
        try:
            race = await races.find(store, replay)
        except DecodeError:
            await store.write(_unlisting(player, replay, seat))
            continue
        if race is None:
            continue
        record, entrants = race
        owners = {entrants[run.seat].player for run in record.runs if run.kind == "human"}
        if owners <= {player, ""}:
            await races.delete(store, race)
        else:
            run = record.run_of(seat)
            unfiled = races.undoing(races.entrant_filing(record, run, entrants[seat]))
            await store.write(
                [*unfiled, *races.entrant_filing(record, run, Entrant("", ERASED_NAME))]
            )
    maps = (keys.SEEN, keys.ATTEMPTS, keys.RANKED, keys.ROOMS_OF, keys.RUNS_OF)
    await store.write([Drop(key + player) for key in maps])
    return len(run_ids)


def _unlisting(player: str, replay: str, seat: SeatId) -> list[Write]:
    """Take a player out of a race that is too damaged to say where it was filed."""
    lists = (keys.HISTORY, keys.CONTESTS, keys.WINS, keys.DAYS, keys.STREAK)
    return [
        Drop(keys.RACE + replay, str(seat)),
        Drop(keys.SUMMARIES + player, replay),
        *(Unrank(key + player, replay) for key in lists),
        *(Unrank(keys.bests(player, mode), replay) for mode in MODES),
    ]


async def _deals_seen(store: Store, player: str) -> dict[str, object]:
    """A deal is named only once its race is on record, since until then its code is a secret."""
    seen = await store.fields(keys.SEEN + player)
    raced = {keys.split_run_id(run)[0] for run in await store.fields(keys.RUNS_OF + player)}
    deals = [
        deal
        for deal, race in sorted(seen.items())
        if race.decode() in raced or await store.score(keys.RACES, race.decode()) is not None
    ]
    return {"type": "seen", "deals": deals, "withheld": len(seen) - len(deals)}


async def _summaries_of(store: Store, player: str, offset: int, limit: int) -> list[Summary]:
    page = await store.page(keys.HISTORY + player, offset, limit, descending=True)
    found = await store.get([(keys.SUMMARIES + player, replay) for replay, _ in page])
    return [_summaries.decode(data) for data in found if data is not None]


async def _streak(store: Store, player: str, today: int) -> int:
    """Today's puzzle may still be to come, so a streak that ends yesterday stands."""
    streak, latest, offset = 0, None, 0
    while page := await store.page(keys.STREAK + player, offset, _DAYS_LISTED, descending=True):
        for _, day in page:
            if day < (today if latest is None else latest) - 1:
                return streak
            streak += day != latest
            latest = day
        offset += len(page)
    return streak
