"""Challenge links: making one, reading its ranking, and casting its ghosts."""

from typing import Final

from msgspec import msgpack

from attrmatch_shared.engine.race import RaceConfig, Run
from attrmatch_shared.protocol.errors import Refused
from attrmatch_shared.protocol.events import Challenge
from attrmatch_shared.protocol.shapes import Placing
from attrmatch_shared.records.record import (
    ChallengeInfo,
    Entrant,
    Record,
    can_challenge,
    ghost_moves,
)
from attrmatch_shared.rooms.inputs import Ghost, NewChallenge
from attrmatch_shared.rooms.names import ERASED_NAME, told_apart
from attrmatch_shared.rooms.state import Person

from ..store.base import Put, Rank, Store, Write
from . import keys, races

PAGE: Final = 20
_BEST_GHOSTS: Final = 5


async def make(store: Store, replay: str, player: str) -> str:
    race = await races.need(store, replay)
    run = race.run_by(player)
    if run is None:
        raise Refused("not_allowed", "Only someone who raced in it can make it a challenge.")
    if not can_challenge(race.record, run):
        raise Refused("not_allowed", "A challenge needs a run on a table of your own, with a set.")
    config = race.record.config
    info = ChallengeInfo(replay, run.seat, config.deal, config.rules, config.from_first_tap)
    await store.write(filing(info, run))
    return info.id


def filing(info: ChallengeInfo, run: Run | None) -> list[Write]:
    """`run` is the challenger's own, unless that has been deleted."""
    writes: list[Write] = [Put(keys.CHALLENGE + info.id, keys.INFO, msgpack.encode(info))]
    if run is not None:
        run_id = keys.run_id(info.replay, info.seat)
        writes.append(Rank(keys.RANKING + info.id, run_id, races.ranking_score(run)))
    return writes


async def find(store: Store, challenge: str) -> ChallengeInfo | None:
    (data,) = await store.get([(keys.CHALLENGE + challenge, keys.INFO)])
    return None if data is None else msgpack.decode(data, type=ChallengeInfo)


async def describe(store: Store, seq: int, challenge: str, player: str, offset: int) -> Challenge:
    info = await _need(store, challenge)
    seen_in, attempt, ranked = await store.get(
        [
            (keys.SEEN + player, info.deal),
            (keys.ATTEMPTS + player, challenge),
            (keys.RANKED + player, challenge),
        ]
    )
    # Whoever saw the deal in a race that is over has nothing left to learn from the replays.
    played = attempt is not None or (
        seen_in is not None and await store.score(keys.RACES, seen_in.decode()) is not None
    )

    async def placing(run_id: str) -> Placing | None:
        found = await _load_run(store, run_id)
        if found is None:
            return None
        record, run, entrant = found
        ahead = await store.count(keys.RANKING + challenge, below=races.ranking_score(run))
        replay = record.config.id if played else None
        sets, you = len(run.times), entrant.player == player
        return Placing(ahead + 1, entrant.name, sets, run.misses, run.hints, run.time, you, replay)

    page = await store.page(keys.RANKING + challenge, offset, PAGE)
    ranking = [await placing(run_id) for run_id, _ in page]
    maker = await placing(keys.run_id(info.replay, info.seat))
    yours = await placing(ranked.decode()) if ranked else maker if maker and maker.you else None
    return Challenge(
        seq,
        challenge,
        maker.name if maker else ERASED_NAME,
        info.rules,
        await store.count(keys.RANKING + challenge),
        tuple(filter(None, ranking)),
        yours,
        would_rank=seen_in is None,
        deal=info.deal if played else None,
        from_first_tap=info.from_first_tap,
    )


async def opening(store: Store, challenge: str, replay: str) -> NewChallenge:
    """A new attempt, against the challenger, the best few and the latest to have tried."""
    info = await _need(store, challenge)
    best = await store.page(keys.RANKING + challenge, 0, _BEST_GHOSTS)
    latest = await store.page(keys.TAKERS + challenge, 0, 1, descending=True)
    cast = dict.fromkeys([keys.run_id(info.replay, info.seat), *dict(best + latest)])
    ghosts: list[Ghost] = []
    for run_id in cast:
        if found := await _load_run(store, run_id):
            record, run, entrant = found
            name = told_apart(entrant.name, (ghost.person.alias for ghost in ghosts))
            ghosts.append(Ghost(Person(entrant.player, name), ghost_moves(record, run)))
    config = RaceConfig(replay, info.deal, info.rules, from_first_tap=info.from_first_tap)
    return NewChallenge(config, challenge, tuple(ghosts))


async def _need(store: Store, challenge: str) -> ChallengeInfo:
    info = await find(store, challenge)
    if info is None:
        reason = "There is no such challenge. The link is wrong, or it was deleted."
        raise Refused("not_found", reason)
    return info


async def _load_run(store: Store, run_id: str) -> tuple[Record, Run, Entrant] | None:
    replay, seat = keys.split_run_id(run_id)
    race = await races.find(store, replay)
    return race and (race.record, race.record.run_of(seat), race.entrants[seat])
