"""The download of all that is stored about one player, and nothing about anyone else."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Final, TypeAlias

from msgspec import json, to_builtins
from msgspec.structs import replace

from attrmatch_shared.engine.race import Run
from attrmatch_shared.engine.terms import USUAL_TERMS
from attrmatch_shared.engine.timing import Millis
from attrmatch_shared.engine.types import PersonId
from attrmatch_shared.protocol.events import Data
from attrmatch_shared.records.record import Entrant, Record
from attrmatch_shared.rooms.state import Room
from attrmatch_shared.views.delayed import as_of

from ..store.base import Store
from . import (
    attempts,
    challenges,
    device_lists,
    history,
    learning,
    matches,
    profiles,
    races,
    rooms,
    seen,
)
from .base import PAGE, DamagedDataError, pages

_VERSION: Final = 1
_ROUNDS_A_PAGE: Final = 20

_Line: TypeAlias = dict[str, object]


async def page(store: Store, seq: int, player: str, offset: int, now: Millis) -> Data:
    """A heading, then every round with its moves, then a last page with all the rest."""
    lines = [] if offset else [await _heading(store, player)]
    played = await history.summaries(store, player, offset, _ROUNDS_A_PAGE)
    ids = [races.run_id(each.round.replay, each.seat) for each in played]
    ranked = await challenges.as_ranked(store, player, [each.round for each in played])
    rounds = dict(zip(ids, ranked, strict=True))
    for id_, found in (await races.find_runs(store, ids)).items():
        lines.append({"type": "round", "round": rounds[id_]} | await _run(store, *found))
    if not played:
        lines += [line async for line in _other_runs(store, player)]
        lines += [line async for line in _rooms(store, player, now)]
        lines += [line async for line in _hosted(store, player)]
        lines += [line async for line in _devices(store, player)]
        if work := await learning.all_of(store, player):
            rows = {field: replace(each, room="") for field, each in work.items()}
            lines.append({"type": "learning", "work": rows})
        for attempt in (await attempts.all_of(store, player)).values():
            lines.append({"type": "unfinished", "round": attempt.round})
        lines.append(await _deals_seen(store, player))
    text = json.Encoder().encode_lines(lines).decode()
    return Data(seq, text, offset + _ROUNDS_A_PAGE if played else None)


async def _heading(store: Store, player: str) -> _Line:
    heading: _Line = {"type": "attribute-match-player", "version": _VERSION, "id": player}
    heading |= to_builtins(await profiles.find(store, player))
    (standing,) = await device_lists.standings(store, [player])
    return heading | _if_any(erased_at=standing.erased_at)


async def _run(store: Store, record: Record, run: Run, entrant: Entrant) -> _Line:
    made, _ = await challenges.made_from(store, record.config.id, run.seat)
    return {"name": entrant.name, "moves": run.moves} | _if_any(
        challenge_name=entrant.challenge_name,
        avatar=entrant.avatar,
        program=entrant.program,
        terms=run.terms != USUAL_TERMS and run.terms,
        challenge_taken=record.challenge,
        challenge_made=made,
    )


async def _other_runs(store: Store, player: str) -> AsyncIterator[_Line]:
    """Those in no history. A ghost is a copy of a round, and its race is someone else's."""
    ghosts = 0
    async for ids in pages(store, races.RUNS_OF + player):
        places = list(map(races.split_run_id, ids))
        listed = await store.get([(history.SUMMARIES + player, replay) for replay, _ in places])
        for id_, (replay, seat), summary in zip(ids, places, listed, strict=True):
            with suppress(DamagedDataError):
                if summary and history.decode_summary(summary).seat == seat:
                    continue
                for record, run, entrant in (await races.find_runs(store, [id_])).values():
                    if run.kind == "ghost":
                        ghosts += 1
                    else:
                        line: _Line = {"type": "run", "replay": replay, "at": record.started_at}
                        yield line | await _run(store, record, run, entrant)
            await asyncio.sleep(0)
    if ghosts:
        yield {"type": "ghosts", "races": ghosts}


async def _rooms(store: Store, player: str, now: Millis) -> AsyncIterator[_Line]:
    async for ids in pages(store, rooms.ROOMS_OF + player):
        for id_ in ids:
            with suppress(DamagedDataError):
                if room := await rooms.load(store, id_):
                    for number, person in room.people.items():
                        if person.player == player and person.kind == "human":
                            for line in _in_room(room, as_of(room, now), number):
                                yield line
            await asyncio.sleep(0)


def _in_room(room: Room, public: Room, number: PersonId) -> Iterator[_Line]:
    """A group's code is only for its members, and its title for them and whoever typed it."""
    group, is_member, person = room.group, room.is_member(number), room.people[number]
    code = not room.traits.personal and (is_member or group is None) and room.code
    run = room.live_race.runs.get(number) if room.live_race else None
    participant = public.match.participants.get(number)
    yield {"type": "room", "kind": room.kind, "person": person} | _if_any(
        code=code,
        owner=room.owner == number,
        moves=run and run.moves,
        points=participant and participant.points,
        figures=participant and participant.figures,
        times_ahead=sum(public.history.ahead.get(number, {}).values()),
        times_behind=sum(row.get(number, 0) for row in public.history.ahead.values()),
        shared_bests=[best for best in public.history.bests if number in best.people],
    )
    if group and (is_member or group.titled_by == number):
        yield {"type": "group", "title": group.title} | _if_any(
            code=code,
            titled_by_you=group.titled_by == number,
            role=group.classroom and room.role_of(number),
            time_zone=room.is_teacher(number) and group.classroom and group.classroom.time_zone,
            member_since=is_member and group.members[number].since,
        )


async def _hosted(store: Store, player: str) -> AsyncIterator[_Line]:
    hosted: list[str] = []
    shared: list[str] = []
    while ids := [id_ for id_, _ in await store.page(matches.HOSTED + player, len(hosted), PAGE)]:
        hosted += ids
        for id_ in ids:
            with suppress(DamagedDataError):
                match = await matches.find(store, id_)
                if match and set(match.reader(player).hosted) & set(match.shared):
                    shared.append(id_)
            await asyncio.sleep(0)
    if hosted:
        yield {"type": "hosted", "matches": hosted, "shared": shared}


async def _devices(store: Store, player: str) -> AsyncIterator[_Line]:
    if linked := await device_lists.find(store, player):
        yield {
            "type": "devices",
            "devices": list(linked.devices.values()),
            "recoveries": linked.recoveries,
            "signed_out": len(linked.signed_out) - linked.is_pupil,
        }


async def _deals_seen(store: Store, player: str) -> _Line:
    """A deal is named only once its race is on record, since until then its code is a secret."""
    raced, named = await races.raced_by(store, player), dict[str, bool]()
    async for rows in pages(store, seen.SEEN + player):
        for deal, race in rows.items():
            named[deal] = race.decode() in raced or await races.is_recorded(store, race.decode())
    deals = sorted(deal for deal, is_named in named.items() if is_named)
    return {"type": "seen", "deals": deals, "withheld": len(named) - len(deals)}


def _if_any(**fields: object) -> _Line:
    return {name: value for name, value in fields.items() if value}
