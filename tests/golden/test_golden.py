"""What each release sent and stored must always be read. Never rewrite the fixtures."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import msgpack
import msgspec
import pytest
import redis
from msgspec import inspect

from attrmatch_server import backup
from attrmatch_server.migrations import rooms as old_rooms
from attrmatch_server.opening import open_store
from attrmatch_server.store.base import FORMAT_VERSION
from attrmatch_server.store.sqlite import FILE_NAME
from attrmatch_shared.engine.race import Race, RaceConfig
from attrmatch_shared.engine.rules import Rules
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, decode_event, decode_request, encode
from attrmatch_shared.protocol.events import ServerMessage
from attrmatch_shared.protocol.requests import ClientMessage
from attrmatch_shared.records.record import record_of
from attrmatch_shared.records.solo import replayed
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


def corrected(old):
    """An answer with the true values where its release gave untrue ones."""
    if isinstance(old, list):
        return list(map(corrected, old))
    if not isinstance(old, dict):
        return old
    new = {key: corrected(value) for key, value in old.items()}
    if old.get("no_best") == "partial" and old["rules"].get("evened"):
        new["no_best"] = "evened"
    if old.get("kind") == "bot" and old["level"] is None:
        new["level"] = "matched"
    if old.get("type") == "report" and not any(seat["points"] for seat in old["seats"]):
        for seat, standing in zip(new["seats"], old["match"]["standings"], strict=True):
            seat |= {"points": standing["points"], "wins": 3 * (standing["place"] == 1)}
    if old.get("type") == "report_csv" and "Team points" not in old["text"]:
        totals = {"Team": "Team place,Team points", "Blue": "1,7.5", "Red": "2,1.5"}
        new["text"] = re.sub(",(Team|Blue|Red),", lambda m: f"{m[0]}{totals[m[1]]},", old["text"])
    return new


def test_todays_versions_have_fixtures():
    assert (HERE / f"protocol-{PROTOCOL_VERSION}.txt").exists()
    assert (HERE / f"format-{FORMAT_VERSION}").exists()


def messages(path):
    return [(sender, bytes.fromhex(digits)) for sender, _, digits in map(str.split, lines(path))]


def has_fields_of(kind, old):
    """Whether today's type still has every field of a message that an earlier release sent."""
    if isinstance(kind, inspect.UnionType):
        return any(has_fields_of(each, old) for each in kind.types)
    if isinstance(kind, inspect.VarTupleType):
        return isinstance(old, list) and all(has_fields_of(kind.item_type, each) for each in old)
    if not isinstance(kind, inspect.StructType):
        return not isinstance(old, dict | list) or isinstance(kind, inspect.DictType)
    if not isinstance(old, dict) or old.get("type") != kind.tag:
        return False
    types = {field.name: field.type for field in kind.fields}
    named = ((name, value) for name, value in old.items() if name != "type" and value is not None)
    return all(name in types and has_fields_of(types[name], value) for name, value in named)


@pytest.mark.parametrize("path", sorted(HERE.glob("protocol-1*.txt")), ids=lambda path: path.name)
def test_what_a_client_sent_is_still_read_and_what_it_was_sent_is_still_there(path):
    for sender, data in messages(path):
        old = msgpack.unpackb(data)
        if sender == "client":
            assert trimmed_to(old, msgpack.unpackb(encode(decode_request(data)))) == old
        else:
            assert has_fields_of(inspect.type_info(ServerMessage), old), old["type"]


def test_the_latest_messages_are_of_every_kind_and_are_written_as_they_were():
    kinds = set()
    for sender, data in messages(max(HERE.glob("protocol-1.*.txt"))):
        message, old = (
            (decode_request if sender == "client" else decode_event)(data),
            msgpack.unpackb(data),
        )
        assert trimmed_to(old, msgpack.unpackb(encode(message))) == old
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


RESULTS[3] = [*RESULTS[2][:-1], [(3, (2000,), 0, 0), (1, (1000, 3000), 0, 0), (2, (), 0, 0)]]
RESULTS[3] += [[(1, (), 0, 0), (2, (1000,), 0, 0)]]


def results_in(room):
    return [(run.seat, run.times, run.misses, run.hints) for run in record_of(room).runs]


def facts_of(version):
    return [bytes.fromhex(line.split()[1]) for line in lines(HERE / f"format-{version}/facts.txt")]


def test_every_fact_means_what_it_did():
    room, kinds, results = Room("K5M2G"), set(), []
    for data in facts_of(FORMAT_VERSION):
        fact = msgspec.msgpack.decode(data, type=Fact)
        room = apply(room, fact)
        kinds.add(type(fact))
        if isinstance(fact, Ended):
            results.append(results_in(room))
    assert (kinds, room.phase, results) == (set(Fact.__args__), "closed", RESULTS[FORMAT_VERSION])


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_every_fact_of_an_older_format_is_migrated(version):
    facts, results = list(map(msgspec.msgpack.decode, facts_of(version))), []
    for end, fact in enumerate(facts, 1):
        if fact[0] == "opened":
            start = end - 1
        elif fact[0] == "ended":
            old = old_rooms.with_entries({"code": "K5M2G"}, facts[start:end])
            results.append(results_in(Room("K5M2G", race=old_rooms.typed(old["race"], Race))))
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
                assert trimmed_to(old, await client.ask(type_, **fields)) == corrected(old)
        ada, bo = [await service.client(token=people[name]) for name in ("ada", "bo")]
        old = list(map(json.loads, lines(fixtures / "download.jsonl")))
        new = list(map(json.loads, (await ada.download_data()).splitlines()))
        new = [line for line in new if line["type"] in {each["type"] for each in old}]
        for each in (old, new):  # Rooms come in no set order.
            each.sort(key=lambda line: str(line) if line["type"] == "room" else "")
        assert trimmed_to(old, new) == corrected(old)

        rounds = (await ada.stats()).rounds
        await finish_the_live_race(service, people, ada, bo)
        held = (await ada.find_round(round="unfinished")).round  # As a browser would take it over.
        config = RaceConfig("", held.deal, Rules("puzzle", "own", 0, hints=True))
        assert len(replayed(held, config, held.started_at).runs[1].times) == 1
        await ada.solo(round="unfinished")
        await bo.take_challenge(people["challenge"], round="unfinished")
        for player in (ada, bo):
            assert player.state.runs[1].sets == 1
            await service.finish(player)
            assert player.state.over
        assert (await ada.stats()).rounds == rounds + 2
        if version < 3:  # An older challenge's deal lies face down too.
            await bo.solo(deal=bo.state.race.deal, turn_over=False)
            assert bo.state.board is None
            assert (await bo.stats()).misses[0].of == 3  # They are counted from the stored moves.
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
