"""Challenges: a run that others are invited to race, and the ranking of those who have."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import suppress
from typing import Final

from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_shared.engine.codes import long_id
from attrmatch_shared.engine.race import MAX_SETS, RaceConfig, Run
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.protocol.events import Challenge
from attrmatch_shared.protocol.shapes import Face, Placing, Round
from attrmatch_shared.records import validation
from attrmatch_shared.records.record import (
    NOBODY,
    ChallengeInfo,
    Entrant,
    PlayedRound,
    Record,
    can_challenge,
    ghost_moves,
)
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.inputs import Ghost, NewChallenge
from attrmatch_shared.rooms.lobby.names import clean_name, told_apart
from attrmatch_shared.rooms.state import Identity, Person

from ..store.base import Drop, Put, Rank, Store, StoreError, Unrank, Write
from . import races, rooms, seen
from .base import (
    DamagedDataError,
    Erasure,
    Export,
    ExportedKind,
    Hindsight,
    Line,
    Merger,
    RaceSeats,
    decode,
    pages,
)

CHALLENGE: Final = "challenge/"  # + challenge id. Map: INFO -> ChallengeInfo
INFO: Final = "info"
MADE: Final = "made/"  # + replay id. Map: seat -> id of the challenge made from that run, as ASCII
RANKING: Final = "ranking/"  # + challenge id. Ranked list: run ids, best first
TAKERS: Final = "takers/"  # + challenge id. Ranked list: run ids, by start
ATTEMPTS: Final = "attempts/"  # + player. Map: challenge id -> nothing
RANKED: Final = "ranked/"  # + player. Map: challenge id -> id of the run that ranks, as ASCII
ON_DEAL: Final = "challenges-on/"  # + deal code. Map: challenge id -> nothing

_PAGE: Final = 20
_BEST_GHOSTS: Final = 5

_infos: Final = msgpack.Decoder(ChallengeInfo)


class ChallengeLine(Line, frozen=True, tag="challenge"):
    info: ChallengeInfo

    @property
    def label(self) -> str:
        return CHALLENGE + self.info.id


class Challenges(ExportedKind[ChallengeLine]):
    keys = (CHALLENGE, MADE, RANKING, TAKERS, ATTEMPTS, RANKED, ON_DEAL)
    line = ChallengeLine
    plural = "challenges"
    restored_late = True  # It ranks its maker's run.

    def run_writes(self, record: Record, run: Run, entrant: Entrant) -> Iterator[Put | Rank]:
        if (challenge := record.challenge) is None:
            return
        yield Put(ATTEMPTS + entrant.player, challenge, b"")
        if entrant.first_sight:
            run_id = races.run_id(record.config.id, run.seat)
            yield Put(RANKED + entrant.player, challenge, run_id.encode())
            yield Rank(RANKING + challenge, run_id, _ranking_score(run, record.config.rules))
            yield Rank(TAKERS + challenge, run_id, record.started_at)

    async def deletions(self, store: Store, record: Record, going: Collection[str]) -> list[Write]:
        """Unrank the race's runs, and delete any challenge that is left without one."""
        replay = record.config.id
        made = (await store.fields(MADE + replay)).items()
        ranked = [(challenge.decode(), int(seat)) for seat, challenge in made]
        if record.challenge is not None:
            ranked += [(record.challenge, run.seat) for run in record.runs if run.kind == "human"]
        writes: list[Write] = [Drop(MADE + replay)] if made else []
        for challenge, seat in ranked:
            writes.append(Unrank(RANKING + challenge, races.run_id(replay, seat)))
            best = await store.page(RANKING + challenge, 0, len(going) + 1)
            if all(races.split_run_id(id_)[0] in going for id_, _ in best):
                writes.append(Drop(CHALLENGE + challenge))
                writes.append(Drop(ON_DEAL + record.config.deal, challenge))
        return writes

    async def second_tries(self, merger: Merger) -> list[str]:
        """Nobody is in a ranking twice. The maker's run stays, or else the earlier attempt."""
        store, players = merger.store, (merger.source, merger.target)
        ranked = [await store.fields(RANKED + player) for player in players]
        later = []
        for challenge in {*ranked[0], *ranked[1]}:
            with suppress(DamagedDataError):
                ids = [each[challenge].decode() for each in ranked if challenge in each]
                if info := await _find(store, challenge):
                    ids.insert(0, races.run_id(info.replay, info.seat))
                runs = await races.find_runs(store, ids)
                own = [id_ for id_, (_, _, entrant) in runs.items() if entrant.player in players]
                later += sorted(own, key=lambda id_: runs[id_][0].started_at)[1:]
            await asyncio.sleep(0)
        return later

    async def merge(self, merger: Merger) -> int:
        """Only what a damaged race left is still here."""
        for key in (ATTEMPTS, RANKED):
            old, new = key + merger.source, key + merger.target
            for challenge, value in (await merger.store.fields(old)).items():
                moved = Put(new, challenge, value, overwrite=False)
                await merger.write([moved, Drop(old, challenge)])
        return 0

    async def erase(self, erasure: Erasure) -> int:
        await erasure.write([Drop(key + erasure.player) for key in (ATTEMPTS, RANKED)])
        return 0

    async def expire(self, store: Store, now: Millis, cutoff: Millis | None) -> None:
        pass  # A challenge goes with the last of its races.

    async def export(self, export: Export) -> AsyncIterator[ChallengeLine]:
        async for key in export.store.keys(CHALLENGE):
            with export.reading(key):
                if info := await _find(export.store, key.removeprefix(CHALLENGE)):
                    yield ChallengeLine(info)

    def validate(self, line: ChallengeLine, seats: RaceSeats) -> None:
        info = line.info
        for id_ in (info.id, info.replay):
            validation.check_deal(id_, info.deal, info.rules)
        if info.seat not in seats.get(info.replay, range(2**32)):  # Its race may be deleted.
            raise ValueError(f"its race has no seat {info.seat}")

    async def amended(self, line: ChallengeLine, since: Hindsight) -> ChallengeLine:
        return line  # It names nobody, and `restore` leaves out one whose races are all gone.

    async def restore(self, store: Store, line: ChallengeLine) -> bool:
        info = line.info
        if await _find(store, info.id):
            return False
        race = await races.find(store, info.replay)
        if race is None and not await store.count(RANKING + info.id):
            return False
        runs = (run for run in race.record.runs if run.seat == info.seat) if race else iter(())
        await store.write(writes_of(info, next(runs, None)))
        return True


async def make(store: Store, replay: str, player: str, name: str | None = None) -> str:
    race = await races.need(store, replay)
    run = race.run_by(player)
    if run is None:
        raise Refusal.ONLY_RACER_CHALLENGES()
    if not can_challenge(race.record, run):
        raise Refusal.CHALLENGE_NEEDS_RUN()
    config = race.record.config
    # Two who ask at once must get the same one.
    fresh = long_id(secrets.token_hex(16)).encode()
    await store.write([Put(MADE + replay, str(run.seat), fresh, overwrite=False)])
    id_ = (await store.get([(MADE + replay, str(run.seat))]))[0] or fresh
    info = ChallengeInfo(
        id_.decode(), replay, run.seat, config.deal, config.rules, config.from_first_tap
    )
    writes = writes_of(info, run)
    if name is not None:
        named = replace(race.entrants[run.seat], challenge_name=clean_name(name))
        writes.append(races.entrant_write(replay, run.seat, named))
    await store.write(writes)
    return info.id


async def any_on(store: Store, deal: str) -> bool:
    return bool(await store.fields(ON_DEAL + deal))


def attempt_code(device: str, challenge: str, round_: str) -> str:
    """The code of the room in which an attempt is played."""
    return long_id("attempt", device, challenge, round_)


async def describe(
    store: Store,
    seq: int,
    challenge: str,
    player: str,
    offset: int = 0,
    room_code: str | None = None,
) -> Challenge:
    """`room_code` is that of an attempt which the reader may return to."""
    room = await rooms.load(store, room_code) if room_code else None
    going = room.live_race.config if room and room.live_race else None
    info = await _need(store, challenge, going)
    (seen_in,) = await seen.first_races(store, [player], info.deal)
    (ranked,) = await store.get([(RANKED + player, challenge)])
    played = await _has_played(store, info, player)

    page = [run_id for run_id, _ in await store.page(RANKING + challenge, offset, _PAGE)]
    makers_run = races.run_id(info.replay, info.seat)
    own_run = ranked.decode() if ranked else makers_run
    placings = {}
    runs = await races.find_runs(store, list({*page, makers_run, own_run}))
    for run_id, (record, run, entrant) in runs.items():
        ahead = await store.count(RANKING + challenge, below=_ranking_score(run, info.rules))
        face = _face_on(entrant, run_id == makers_run)
        # The sender's race has other people in it, who have nothing to do with the challenge.
        replay = (
            challenge if run_id == makers_run and entrant.player != player else record.config.id
        )
        placings[run_id] = Placing(
            ahead + 1,
            face.name,
            len(run.times),
            run.misses,
            run.hints,
            run.time,
            you=entrant.player == player,
            replay=replay if played else None,
            avatar=face.avatar,
            program=entrant.program,
            name_key=face.name_key,
            saw_cards_first=record.config.shows_cards_first or not entrant.first_sight,
            pauses=run.pauses,
        )
    maker, yours = placings.get(makers_run), placings.get(own_run)
    if maker and maker.you:
        await _note_takers_seen(store, info, player)
    return Challenge(
        seq,
        challenge,
        (maker or NOBODY).name,
        info.rules,
        await store.count(RANKING + challenge),
        tuple(placings[run_id] for run_id in page if run_id in placings),
        yours if yours and yours.you else None,
        would_rank=seen_in is None or (going is not None and going.id == seen_in),
        deal=info.deal if played else None,
        from_first_tap=info.from_first_tap,
        resumable=going is not None,
        sent_by_you=maker is not None and maker.you,
        by_key=(maker or NOBODY).name_key,
    )


async def _has_played(store: Store, info: ChallengeInfo, player: str) -> bool:
    """Whoever saw the deal in a race that is over has nothing left to learn from the replays."""
    (seen_in,) = await seen.first_races(store, [player], info.deal)
    has_tried = await store.get([(ATTEMPTS + player, info.id)]) != [None]
    return has_tried or (seen_in is not None and await races.is_recorded(store, seen_in))


async def senders_run(store: Store, challenge: str, player: str) -> races.Finished:
    """As a race of its own, under the challenge's id and the name that its sender chose."""
    info = await _find(store, challenge)
    ids = (
        [races.run_id(info.replay, info.seat)]
        if info and await _has_played(store, info, player)
        else []
    )
    for record, run, entrant in (await races.find_runs(store, ids)).values():
        old = record.config
        config = RaceConfig(challenge, old.deal, old.rules, from_first_tap=old.from_first_tap)
        alone = replace(run, seat=1, place=1, removed=False, terms=replace(run.terms, team=None))
        ended_at = run.stopped_at(record.started_at) or record.ended_at
        record = Record(
            config, "challenge", record.started_at, ended_at, record.end_reason, (alone,)
        )
        return races.Finished(record, {1: _as_sender(entrant)})
    raise Refusal.UNKNOWN_REPLAY()


async def made_from(store: Store, replay: str, seat: PersonId) -> tuple[str | None, int]:
    """A run's challenge, if it has one, and how many took that since its maker opened it."""
    (made,) = await store.get([(MADE + replay, str(seat))])
    if made is None:
        return None, 0
    (maker,) = await races.find_entrants(store, [(replay, seat)])
    takers = await store.count(TAKERS + made.decode())
    return made.decode(), max(0, takers - maker.takers_seen) if maker else 0


async def _note_takers_seen(store: Store, info: ChallengeInfo, player: str) -> None:
    takers = await store.count(TAKERS + info.id)
    (maker,) = await races.find_entrants(store, [(info.replay, info.seat)])
    if maker and maker.player == player and maker.takers_seen != takers:
        write = races.entrant_write(info.replay, info.seat, replace(maker, takers_seen=takers))
        with suppress(StoreError):  # A full store still shows the ranking.
            await store.write([write])


def _face_on(entrant: Entrant, is_maker: bool) -> Face:
    return (_as_sender(entrant) if is_maker else entrant).face(0)


def _as_sender(entrant: Entrant) -> Entrant:
    name = entrant.challenge_name
    return replace(entrant, name=name, generated=False) if name else entrant


async def as_ranked(store: Store, player: str, played: Sequence[PlayedRound]) -> tuple[Round, ...]:
    """A player's rounds, with each attempt placed as its challenge's ranking has it now.

    An attempt is raced against a few ghosts, and its place among those says little.
    """
    rounds = [each.view() for each in played]
    has_attempts = any(each.kind == "challenge" for each in rounds)
    ranked = await _ranked_attempts(store, player) if has_attempts else {}

    async def placed(attempt: Round) -> Round:
        if attempt.replay not in ranked:
            return replace(attempt, unranked=True)
        place, racers = await _place_of(store, *ranked[attempt.replay])
        return replace(attempt, place=place, racers=racers)

    return tuple([await placed(each) if each.kind == "challenge" else each for each in rounds])


async def contests_of(store: Store, player: str) -> tuple[int, int]:
    """How many of a player's attempts have rivals in their ranking, and how many of those lead."""
    contests = wins = 0
    for ranking, run_id in (await _ranked_attempts(store, player)).values():
        place, racers = await _place_of(store, ranking, run_id)
        contests += racers > 1
        wins += racers > 1 and place == 1
        await asyncio.sleep(0)
    return contests, wins


async def _ranked_attempts(store: Store, player: str) -> dict[str, tuple[str, str]]:
    """The ranking and the run's id, by replay."""
    return {
        races.split_run_id(run_id.decode())[0]: (RANKING + challenge, run_id.decode())
        async for rows in pages(store, RANKED + player)
        for challenge, run_id in rows.items()
    }


async def _place_of(store: Store, ranking: str, run_id: str) -> tuple[int, int]:
    ahead = await store.count(ranking, below=await store.score(ranking, run_id))
    return ahead + 1, await store.count(ranking)


async def new_attempt(store: Store, challenge: str, replay: str) -> NewChallenge:
    """A race against ghosts of the challenger, the best few and the latest to have tried."""
    info = await _need(store, challenge)
    best = await store.page(RANKING + challenge, 0, _BEST_GHOSTS)
    latest = await store.page(TAKERS + challenge, 0, 1, descending=True)
    makers_run = races.run_id(info.replay, info.seat)
    run_ids = dict.fromkeys([makers_run, *dict(best + latest)])
    ghosts: list[Ghost] = []
    for run_id, (record, run, entrant) in (await races.find_runs(store, list(run_ids))).items():
        face, taken = (
            _face_on(entrant, run_id == makers_run),
            (each.person.identity for each in ghosts),
        )
        name = told_apart(face.name, (each.name or each.alias for each in taken))
        identity = Identity(name, face.avatar, "" if face.name_key else name)
        person = Person(entrant.player, identity, "ghost", program=entrant.program)
        ghosts.append(Ghost(person, ghost_moves(record, run), run.pauses))
    waits = info.from_first_tap
    config = RaceConfig(replay, info.deal, info.rules, from_first_tap=waits, face_down=waits)
    return NewChallenge(config, challenge, tuple(ghosts))


def writes_of(info: ChallengeInfo, makers_run: Run | None) -> list[Write]:
    writes: list[Write] = [Put(CHALLENGE + info.id, INFO, msgpack.encode(info))]
    writes.append(Put(ON_DEAL + info.deal, info.id, b""))
    if makers_run is not None:  # Its race may have been deleted.
        run_id = races.run_id(info.replay, info.seat)
        writes.append(Put(MADE + info.replay, str(info.seat), info.id.encode()))
        writes.append(Rank(RANKING + info.id, run_id, _ranking_score(makers_run, info.rules)))
    return writes


def _ranking_score(run: Run, rules: Rules) -> int:
    """A race's order of standing, packed into the 53 bits of a score."""
    if rules.seconds:  # The sets can be many, but the time is short.
        sets_short, time_bits = (2 if run.pauses else 1) * MAX_SETS - len(run.times), 22
    elif run.status == "finished":
        sets_short, time_bits = int(run.pauses > 0), 32
    else:
        sets_short, time_bits = (127 if run.pauses else 64) - len(run.times), 32
    reached_at = min(run.times[-1], 2**time_bits - 1) if run.times else 0
    tries = min(run.misses, 127) << 7 | min(run.hints, 127)
    return (sets_short << time_bits | reached_at) << 14 | tries


async def _find(store: Store, challenge: str) -> ChallengeInfo | None:
    (data,) = await store.get([(CHALLENGE + challenge, INFO)])
    return None if data is None else decode(_infos, data)


async def _need(store: Store, challenge: str, going: RaceConfig | None = None) -> ChallengeInfo:
    """A challenge that went with its maker's run lives on in an attempt that was under way."""
    if info := await _find(store, challenge):
        return info
    best = [run_id for run_id, _ in await store.page(RANKING + challenge, 0, 1)]
    finished = (record.config for record, _, _ in (await races.find_runs(store, best)).values())
    config = next(finished, going)
    if config is None:
        raise Refusal.UNKNOWN_CHALLENGE()
    return ChallengeInfo(challenge, "", 0, config.deal, config.rules, config.from_first_tap)
