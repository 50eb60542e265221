"""Answers to the requests about rounds that a client plays by itself.

The moves are checked. When they were made is the client's word, within what is known here.
"""

from typing import Final

from msgspec.structs import replace

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.avatars import default_avatar
from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.timing import DAY, HOUR, Millis
from attrmatch_shared.protocol import requests
from attrmatch_shared.protocol.solo import FindRound, FoundRound, SoloRound, Uploaded, UploadRound
from attrmatch_shared.records import solo
from attrmatch_shared.records.record import Entrant, Record, summarize
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.inputs import Erase
from attrmatch_shared.rooms.lobby.names import fit_to_show, generated_name
from attrmatch_shared.rooms.state import Choice, Identity, Room

from ..buckets import Allowance
from ..cluster.clock import Clock
from ..cluster.load import LoadMeter
from ..records import (
    attempts,
    catalog,
    challenges,
    device_lists,
    history,
    homework,
    profiles,
    races,
    rooms,
    seen,
)
from ..records.base import SubmitToRoom, undo
from ..records.races import Finished
from ..store.base import Store, Write
from .calendar import Calendar, day_of
from .caller import Caller
from .join import solo_code, solo_config
from .throttle import Throttle

STREAK_WITHIN: Final = 30 * DAY
"""A daily puzzle that is uploaded later than this is solved late."""

_OLDEST: Final = 365 * DAY
_SUMMER_TIME: Final = HOUR  # A client that is offline does not hear that midnight has moved.


class SoloQueries:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        calendar: Calendar,
        load: LoadMeter,
        throttle: Throttle,
        submit: SubmitToRoom,
        max_uploads: int,
    ) -> None:
        self._store = store
        self._clock = clock
        self._calendar = calendar
        self._load = load
        self._throttle = throttle
        self._submit = submit
        self._uploads = Allowance(max_uploads)

    async def upload(self, caller: Caller, query: UploadRound) -> Uploaded:
        if not self._load.admits_room():
            raise Refusal.OVERLOADED()
        if not self._uploads.take(caller.address):
            raise Refusal.TOO_MANY_NEW_ROUNDS()
        round_, now = query.round, self._clock.now()
        choice = Choice(fit_to_show(query.name) or None, query.avatar)
        started_at = min(max(round_.started_at, now - _OLDEST), now - round_.time)
        async with self._throttle:
            config = self._config(round_, started_at)
            record = solo.record_if_over(solo.replayed(round_, config, started_at), round_.time)
        await self._take_over_room(caller, round_, config)
        if record is None:
            return Uploaded(query.seq, None, await self._note_begun(caller, round_, config))
        race = await self._count(caller, round_, record, choice)
        entrant = race.entrants[solo.SEAT]
        line = summarize(race.record, race.record.runs[0], entrant).round
        return Uploaded(query.seq, line.view(), not entrant.first_sight)

    def _config(self, round_: SoloRound, started_at: Millis) -> RaceConfig:
        asked = requests.Solo(0, "", deal=round_.deal, day=round_.day, seconds=round_.seconds)
        config = solo_config(asked, self._calendar.today())
        if config.deal != codes.parse_deal_code(round_.deal):
            raise Refusal.NOT_THAT_DAYS_DEAL(day=config.day or "")
        moments = (started_at - _SUMMER_TIME, started_at + _SUMMER_TIME)
        near = [self._calendar.day_at(moment).isoformat() for moment in moments]
        is_timely = not round_.late and started_at >= self._clock.now() - STREAK_WITHIN
        return replace(
            config,
            id=_race_id(round_.id, config.deal),
            on_its_day=is_timely and config.day in near,
            face_down=round_.face_down,
        )

    async def _write(self, caller: Caller, round_: SoloRound, writes: list[Write]) -> None:
        """An erasure that began meanwhile may have passed these by, so they are taken back."""
        store = self._store
        (before,) = await device_lists.standings(store, [caller.device])
        if before.is_erasing or (before.erased_at and before.erased_at >= round_.started_at):
            raise Refusal.ROUND_ERASED()
        await store.write(writes)
        (after,) = await device_lists.standings(store, [caller.device])
        if after.is_erasing or after.erased_at != before.erased_at:
            await store.write(list(undo(writes)))
            raise Refusal.ROUND_ERASED()

    async def _solo_room(self, caller: Caller, round_id: str) -> Room | None:
        code = solo_code(caller.device, round_id)
        is_there = await rooms.knows(self._store, caller.player, code)
        return await rooms.load(self._store, code) if is_there else None

    async def _take_over_room(self, caller: Caller, round_: SoloRound, config: RaceConfig) -> None:
        """A round that was begun with `solo` goes on as this one, and leaves no record itself."""
        room = await self._solo_room(caller, round_.id)
        if room and room.live_race and (old := room.live_race.config).deal == config.deal:
            if await seen.first_races(self._store, [caller.player], old.deal) == [old.id]:
                write = seen.mark(caller.player, old.deal, config.id, overwrite=True)
                await self._write(caller, round_, [write])
            await self._submit(room.id, Erase(caller.player))

    async def _is_first_sight(self, caller: Caller, round_: SoloRound, config: RaceConfig) -> bool:
        """Of a player's rounds on one deal, it is the first that the server hears of."""
        (first,) = await seen.first_races(self._store, [caller.player], config.deal)
        if first is None:
            race = codes.long_id("earlier", config.id) if round_.seen else config.id
            await self._write(caller, round_, [seen.mark(caller.player, config.deal, race)])
            (first,) = await seen.first_races(self._store, [caller.player], config.deal)
        return first == config.id

    async def _note_begun(self, caller: Caller, round_: SoloRound, config: RaceConfig) -> bool:
        """Returns whether the deal had been seen."""
        store, player = self._store, caller.player
        if not await self._is_first_sight(caller, round_, config):
            return True
        if await races.is_recorded(store, config.id):
            return True
        if config.day:
            known = await attempts.find(store, player, config.day)
            is_same = known and known.round.id == round_.id
            if not (known and is_same and solo.how_far(known.round) >= solo.how_far(round_)):
                tidy = replace(round_, deal=config.deal, day=config.day)
                attempt = attempts.Attempt(tidy, self._clock.now())
                writes = await attempts.writes(store, player, config.day, attempt)
                await self._write(caller, round_, writes)
        return False

    async def _count(
        self, caller: Caller, round_: SoloRound, record: Record, choice: Choice
    ) -> Finished:
        """Two devices can play one round on in two ways. The later is a second attempt."""
        store, player, config = self._store, caller.player, record.config
        moves = solo.moves_of(record.runs[0], record.started_at)
        other_id = codes.long_id(config.id, *((move.kind, move.at, move.cards) for move in moves))
        first, other = await races.find(store, config.id), await races.find(store, other_id)
        for race in filter(None, (first, other)):
            if solo.adds_nothing(moves, solo.moves_of(race.record.runs[0], race.record.started_at)):
                if not await self._is_own(caller, race):
                    raise Refusal.ROUND_OF_ANOTHER()
                return race
        known = await attempts.find(store, player, config.day) if config.day else None
        begun = known.round if known and known.round.id == round_.id else None
        writes: list[Write] = list(profiles.writes(player, choice))
        if first or (begun and solo.hides_a_hint(round_, begun)):
            record = replace(record, config=replace(config, id=other_id))
        elif begun and config.day:
            writes.append(attempts.drop(player, config.day))

        is_first = await self._is_first_sight(caller, round_, record.config)
        avatar = choice.avatar or default_avatar(player)
        shown = Identity(generated_name(player, animal=avatar.animal), avatar, choice.name or "")
        entrant = Entrant(player, "", is_first, avatar=avatar).named(shown)
        race = Finished(record, {solo.SEAT: entrant})
        writes += catalog.RACES.writes(race)
        if is_first:
            writes += await homework.upload_writes(store, player, record)
        await self._write(caller, round_, writes)
        return race

    async def _is_own(self, caller: Caller, race: Finished) -> bool:
        """During a merge it may still be under the player's earlier id."""
        player = race.entrants[solo.SEAT].player
        return caller.player in (player, *await device_lists.owners(self._store, [player]))

    async def find(self, caller: Caller, query: FindRound) -> FoundRound:
        store, player, seq, now = self._store, caller.player, query.seq, self._clock.now()
        room = await self._solo_room(caller, query.round) if query.round else None
        if query.round and room and (live := room.live_race) and live.starts_at is not None:
            (run,) = live.runs.values()
            round_ = solo.round_of(query.round, live.config, run, live.starts_at, now)
            firsts = await seen.first_races(store, [player], live.config.deal)
            return FoundRound(seq, round_, seen=firsts != [live.config.id])
        if query.deal is None:
            return FoundRound(seq)

        deal = codes.parse_deal_code(query.deal)
        (first,) = await seen.first_races(store, [player], deal)
        day = day_of(deal, self._calendar.today())
        asked = _race_id(query.round, deal) if query.round else None
        solved = await history.first_solution(store, player, day) if day else None
        for replay, id_ in ((asked, query.round), (solved, solved)):
            race = await races.find(store, replay) if replay else None
            if id_ and race and (mine := race.run_by(player)):
                record, entrant = race.record, race.entrants[mine.seat]
                round_ = solo.round_of(id_, record.config, mine, record.started_at, record.ended_at)
                line = summarize(record, mine, entrant).round.view()
                return FoundRound(seq, round_, line, seen=not entrant.first_sight)
        attempt = await attempts.find(store, player, day.isoformat()) if day else None
        is_open = first is not None and not await races.is_recorded(store, first)
        if attempt and is_open and first == _race_id(attempt.round.id, deal):
            return FoundRound(seq, attempt.as_of(now))
        challenged = await challenges.any_on(store, deal)
        return FoundRound(seq, seen=first not in (None, asked), challenged=challenged)


def _race_id(round_id: str, deal: str) -> str:
    """The same from every device, and never one that a client could choose."""
    return codes.long_id("upload", round_id, deal)
