"""Moving a lesson's results from one pupil to another, when a wrong tap is put right."""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from attrmatch_shared.engine.race import RaceConfig
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.groups.classroom import RACES_KEPT
from attrmatch_shared.records import work
from attrmatch_shared.rooms.state import Room

from ..store.base import Drop, Put, Store, Write
from . import learning, races, seen
from .base import DamagedDataError


async def writes(
    store: Store, stored: races.Races, room: Room, traded: tuple[PersonId, PersonId]
) -> list[Write]:
    """`room` is as it is once the two have traded places."""
    lesson = room.classroom.lesson if room.classroom else None
    assert lesson is not None
    one, other = traded
    heirs = {room.people[one].player: other, room.people[other].player: one}
    found, rounds = await _work(store, list(heirs), lesson.number)
    for replay in (*lesson.races, *rounds):
        with suppress(DamagedDataError):  # Nobody can open it, and it must not break the room.
            if race := await races.find(store, replay):
                moved = {n: heirs[e.player] for n, e in race.entrants.items() if e.player in heirs}
                sights, first = await _sights(store, room, race.record.config, traded)
                entrants = {}
                for seat, number in moved.items():
                    player, identity = room.people[number].player, room.identity_of(number)
                    entrants[seat] = replace(
                        race.entrants[seat].named(identity),
                        player=player,
                        avatar=identity.avatar,
                        first_sight=player in first,
                        challenge_name="",
                    )
                found += [*sights, *stored.reassigning(race, entrants)]
        await asyncio.sleep(0)
    if room.live_race:
        found += (await _sights(store, room, room.live_race.config, traded))[0]
    return found


async def _work(store: Store, players: list[str], lesson: int) -> tuple[list[Write], list[str]]:
    """What trades the work done under their tapped names, and the rounds that it had."""
    found: list[Write] = []
    rounds: list[str] = []
    with suppress(DamagedDataError):
        both = [await learning.all_of(store, player) for player in players]
        for player, own, others in zip(players, both, reversed(both), strict=True):
            for field in own | others:
                old, other = own.get(field, work.Work()), others.get(field, work.Work())
                if (new := work.traded(old, other, lesson)) != old:
                    found.append(learning.write(player, field, new))
                rounds += tap.races if (tap := old.tap_in(lesson)) else ()
    return found, rounds[-RACES_KEPT:]


async def _sights(
    store: Store, room: Room, race: RaceConfig, traded: tuple[PersonId, PersonId]
) -> tuple[list[Write], set[str]]:
    """What trades their first sights of a race's deal, and who had not seen it before that."""
    players = [room.people[number].player for number in traded]
    firsts = await seen.first_races(store, players, race.deal)
    found: list[Write] = []
    for player, own, others in zip(players, firsts, reversed(firsts), strict=True):
        if own is None and others is not None:
            found.append(Put(seen.SEEN + player, race.deal, race.id.encode()))
        elif own == race.id and others is None:
            found.append(Drop(seen.SEEN + player, race.deal))
    return found, {p for p, own in zip(players, firsts, strict=True) if own in (None, race.id)}
