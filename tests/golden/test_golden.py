"""What each release sent and stored must always be read. Never rewrite the fixtures."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import msgpack
import msgspec
import pytest
import redis

from attrmatch_server import backup
from attrmatch_server.opening import open_store
from attrmatch_server.store.base import FORMAT_VERSION
from attrmatch_server.store.sqlite import FILE_NAME
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, decode_event, decode_request, encode
from attrmatch_shared.protocol.events import ServerMessage
from attrmatch_shared.protocol.requests import ClientMessage
from attrmatch_shared.records.record import record_of
from attrmatch_shared.rooms.apply import apply
from attrmatch_shared.rooms.facts import Ended, Fact
from attrmatch_shared.rooms.state import Room
from tests.protocol.wire import wire
from tests.support.service import Service

HERE = Path(__file__).parent
FORMATS = pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def trimmed_to(old, new):
    """`new`, less the fields that a later release may have added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: trimmed_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(trimmed_to, old, new))
    return new


def test_todays_versions_have_fixtures():
    assert (HERE / f"protocol-{PROTOCOL_VERSION}.txt").exists()
    assert (HERE / f"format-{FORMAT_VERSION}").exists()


def test_every_message_of_protocol_1_is_read_and_written_as_it_was():
    kinds = set()
    recorded = [line for path in HERE.glob("protocol-1*.txt") for line in lines(path)]
    for sender, tag, digits in map(str.split, recorded):
        data = bytes.fromhex(digits)
        message = (decode_request if sender == "client" else decode_event)(data)
        old = msgpack.unpackb(data)
        assert trimmed_to(old, msgpack.unpackb(encode(message))) == old, tag
        kinds.add(type(message))
    assert kinds == {*ClientMessage.__args__, *ServerMessage.__args__}


# For each race in a format's facts: each run's seat, times, misses and hints, in order of place.
FIRST_RESULTS = [
    [(1, (1000, 2000), 0, 1), (4, (), 0, 0), (2, (), 1, 0)],
    [(2, (1000,), 0, 0), (4, (16768,), 0, 0), (1, (), 0, 0)],
    [(1, (0, 1000, 2000, 3000, 4000, 5000), 0, 0)],
]
RESULTS = {
    1: FIRST_RESULTS,
    2: [
        [(1, (13000, 14000), 0, 1), (4, (), 0, 0), (2, (), 1, 0)],
        *FIRST_RESULTS[1:],
        [(1, (), 0, 0), (2, (), 0, 0), (3, (), 0, 0)],
        [(1, (), 0, 0), (2, (), 0, 0), (3, (0,), 0, 0)],
        [(1, (0, 1000), 0, 0), (2, (0, 1000, 2000, 3000, 4000, 5000), 0, 152)],
        [(2, (1000,), 0, 0), (1, (2000,), 0, 0), (3, (3000,), 0, 0), (4, (), 0, 0)],
        [(3, (2000,), 0, 0), (1, (1000, 3000), 0, 0), (2, (), 0, 0)],
    ],
}


@FORMATS
def test_every_fact_means_what_it_did(version):
    room, kinds, results = Room("K5M2G"), set(), []
    for _, digits in map(str.split, lines(HERE / f"format-{version}/facts.txt")):
        fact = msgspec.msgpack.decode(bytes.fromhex(digits), type=Fact)
        room = apply(room, fact)
        kinds.add(type(fact))
        if isinstance(fact, Ended):
            runs = record_of(room).runs
            results.append([(run.seat, run.times, run.misses, run.hints) for run in runs])
    assert version < FORMAT_VERSION or kinds == set(Fact.__args__)
    assert room.phase == "closed"
    assert results == RESULTS[version]


async def load_sqlite(fixtures, folder, _):
    with closing(sqlite3.connect(folder / FILE_NAME)) as database:
        database.executescript("\n".join(lines(fixtures / "sqlite.sql")))


async def load_redis(fixtures, _, url):
    with redis.Redis.from_url(url) as connection:
        for *command, last in map(json.loads, lines(fixtures / "redis.jsonl")):
            value = bytes.fromhex(last["hex"]) if isinstance(last, dict) else last
            connection.execute_command(*command, value)


async def load_export(fixtures, folder, url):
    backup.check(fixtures / "export.jsonl")
    async with open_store(folder, url) as store:
        await backup.restore(store, fixtures / "export.jsonl")


@pytest.mark.parametrize(
    ("load", "store_url"),
    [
        (load_sqlite, "sqlite"),
        (load_redis, "redis"),
        (load_export, "sqlite"),
        (load_export, "redis"),
    ],
    indirect=["store_url"],
)
@FORMATS
async def test_a_store_opens_whole_and_play_goes_on(tmp_path, version, load, store_url):
    fixtures = HERE / f"format-{version}"
    people = json.loads("".join(lines(fixtures / "people.json")))
    await load(fixtures, tmp_path, store_url)
    service = Service(tmp_path, store_url)
    service.skip(people["now"] - service.clock.now())
    async with service:
        async with wire(service, token=people["ada"]) as client:
            for type_, fields, old in map(json.loads, lines(fixtures / "answers.jsonl")):
                assert trimmed_to(old, await client.ask(type_, **fields)) == old
        ada, bo = [await service.client(token=people[name]) for name in ("ada", "bo")]
        old = list(map(json.loads, lines(fixtures / "download.jsonl")))
        new = list(map(json.loads, (await ada.download_data()).splitlines()))
        assert trimmed_to(old, new) == old

        rounds = (await ada.stats()).rounds
        await finish_the_live_race(service, people, ada, bo)
        await ada.solo(round="unfinished")
        await bo.take_challenge(people["challenge"], round="unfinished")
        for player in (ada, bo):
            assert player.state.runs[1].sets == 1
            await service.finish(player)
            assert player.state.over
        assert (await ada.stats()).rounds == rounds + 2
        if version >= 2:
            await return_to_the_club(service, people, bo)


async def return_to_the_club(service, people, bo):
    laptop, new_phone = await service.client(token=people["laptop"]), await service.client()
    await new_phone.use_link(people["recovery"])
    assert len((await laptop.devices()).devices) == 3
    assert [room.title for room in await new_phone.my_rooms()] == ["Zoë's club"]
    page = await laptop.room_page(people["club"])
    assert people["match"] in [match.id for match in page.matches]
    assert {member.face.seat: (member.won, member.lost) for member in page.members}[2] == (1, 3)
    assert len((await bo.report(people["match"])).racers) == 4

    for player in (laptop, bo):
        await player.join(people["club"], takeover=True)
    await service.start_race(laptop, bo)
    await service.claim(bo)
    await laptop.end_race()
    assert laptop.state.match.played == 2


async def finish_the_live_race(service, people, ada, bo):
    for player in (ada, bo):
        await player.join(people["room"], takeover=True)
    run = ada.state.runs[1]
    assert (run.sets, run.misses, run.hints, len(ada.state.board.lit)) == (1, 1, 1, 1)
    assert list(ada.state.board.cards) == people["ada's table"]
    assert [room.code for room in await ada.list_rooms()] == [people["room"]]
    await service.finish(ada)
    await bo.end_race()
    assert [run.seat for run in (await ada.replay(bo.state.race.replay)).runs[:2]] == [3, 1]
