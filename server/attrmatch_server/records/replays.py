"""Answers about replays: a race as one reader may see it, or the run behind a challenge."""

from msgspec.structs import replace

from attrmatch_shared.engine.codes import parse_id
from attrmatch_shared.protocol.events import Replay
from attrmatch_shared.protocol.requests import GetReplay
from attrmatch_shared.records.record import Entrant, summarize
from attrmatch_shared.records.replay import replay_of
from attrmatch_shared.refusals import Refusal
from attrmatch_shared.rooms.state import Person, Room
from attrmatch_shared.views import visibility

from ..store.base import Store
from . import challenges, groups, matches, races, seen
from .races import Finished


async def answer(
    store: Store, own: str, device: str, query: GetReplay, room: Room | None
) -> Replay:
    player = own
    id_ = parse_id(query.id)
    if race := await races.find(store, id_):
        teaches = None
        if lesson := race.record.config.lesson:
            player, teaches = await groups.reader_of(store, lesson, own, device)
        mine, audience = race.run_by(player), await _audience(store, race, player, room, teaches)
    else:
        race = await challenges.senders_run(store, id_, player)
        mine, audience = None, visibility.EVERYTHING
    deal, day = race.record.config.deal, race.record.config.day
    if query.no_spoilers and day and await seen.first_races(store, [player], deal) == [None]:
        raise Refusal.REPLAY_SPOILS(day=day)
    await seen.mark_all(store, [player], race.record.config)
    replay = replay_of(query.seq, *race, mine, query.seats, audience)
    if player != own:  # A challenge would outlast the lesson.
        replay = replace(replay, can_challenge=False)
    if mine is None or mine.place is None:
        return replay
    entrant = race.entrants[mine.seat]
    played = summarize(race.record, mine, entrant).round
    (ranked,) = await challenges.as_ranked(store, player, [played])
    return replace(replay, round=ranked, seen_before=not entrant.first_sight)


async def _audience(
    store: Store, race: Finished, player: str, room: Room | None, teaches: bool | None
) -> visibility.Audience:
    """`teaches` is None unless it was a class's race."""
    record, mine = race.record, race.run_by(player)
    was_there = mine is not None
    # A race that did not count is in no match, which would know its host.
    host: Entrant | Person | None = race.entrants.get(record.config.host)
    if room and room.race and room.race.config.id == record.config.id:
        host = room.people.get(record.config.host)
    is_open = host is not None and host.player == player if teaches is None else teaches
    if record.private and (match := await matches.find(store, record.config.match or "")):
        reader = match.reader(player if teaches is None else "")
        is_open = is_open or reader.may_open(record.config.host)
        rounds = (each.replay for each in match.rounds.values())
        was_there = was_there or not (await races.raced_by(store, player)).isdisjoint(rounds)
    return visibility.of_record(is_private=record.private, is_open=is_open, was_there=was_there)
