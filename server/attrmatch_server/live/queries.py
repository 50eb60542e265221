"""Answers to the requests that need no room."""

from typing import Final

from attrmatch_shared.protocol import events, requests
from attrmatch_shared.records.replay import replay_of

from ..records import challenges, players, races
from ..records.journal import public_rooms
from .entering import tidy_id
from .node import Node

_ROOMS_LISTED: Final = 50


async def answer(node: Node, player: str, query: requests.Query) -> events.Answer:
    store, seq = node.services.store, query.seq
    match query:
        case requests.ListRooms():
            rooms = await public_rooms(store)
            rooms.sort(key=lambda room: (not room.open, room.running, -room.racers, room.code))
            return events.Rooms(seq, tuple(rooms[:_ROOMS_LISTED]))
        case requests.GetReplay():
            race = await races.need(store, tidy_id(query.id))
            config = race.record.config
            await store.write([races.sighting(player, config.deal, config.id)])
            return replay_of(seq, race.record, race.entrants, race.run_by(player), query.seats)
        case requests.MakeChallenge():
            challenge = await challenges.make(store, tidy_id(query.replay), player)
            return await challenges.describe(store, seq, challenge, player, 0)
        case requests.GetChallenge():
            return await challenges.describe(store, seq, tidy_id(query.id), player, query.offset)
        case requests.GetStats():
            return await players.stats(store, seq, player, node.services.today())
        case requests.GetHistory():
            return await players.history(store, seq, player, query.offset)
        case requests.GetData():
            return await players.data_page(store, seq, player, query.offset)
        case requests.EraseMe():
            await node.erase(player)
            return events.Done(seq, "ok")
    raise NotImplementedError(type(query).__name__)
