"""Write the fixtures of today's protocol and stored format: `python -m tests.golden.write`.

Fixtures that exist are left alone: they are what later releases must read. A protocol that has
gained kinds of message gets one more file.
"""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw
import msgpack
import redis

from attrmatch_server import backup
from attrmatch_server.opening import open_store
from attrmatch_server.records import rooms
from attrmatch_server.store.base import FORMAT_VERSION, Change, Put, Rank
from attrmatch_server.store.sqlite import FILE_NAME
from attrmatch_shared.protocol import events, requests
from attrmatch_shared.protocol.codec import PROTOCOL_VERSION, encode
from attrmatch_shared.rooms.facts import Fact
from tests.golden import story
from tests.protocol.wire import wire
from tests.support.processes import RedisProcess
from tests.support.service import Service
from tests.support.stored import contents

HERE = Path(__file__).parent


def hex_lines(values, prefix=""):
    return "".join(f"{prefix}{v.__struct_config__.tag} {encode(v).hex()}\n" for v in values)


def json_lines(values):
    return "".join(json.dumps(value, separators=(",", ":")) + "\n" for value in values)


def assert_covers(values, union):
    assert set(map(type, values)) == set(union.__args__), "the story lacks a kind"


def filled_fields(value, path):
    """The paths of all that a message has a value for."""
    if isinstance(value, dict):
        parts = [(v, (*path, key if isinstance(key, str) else 0)) for key, v in value.items()]
    else:
        parts = [(v, path) for v in value] if isinstance(value, list) else []
    return {path if value else ()}.union(*(filled_fields(*part) for part in parts))


def protocol_text(sent):
    """Every request, and a few events that between them fill every field that any of them does."""
    sent = [*sent, events.Health(False), events.Erased(1), events.Network("http://a:1", True)]
    fields = [
        filled_fields(msgpack.unpackb(encode(event), strict_map_key=False), (type(event),))
        for event in sent
    ]
    chosen, missing = [], set().union(*fields)
    while missing:
        best = max(range(len(sent)), key=lambda i: len(fields[i] & missing))
        chosen.append(sent[best])
        missing -= fields[best]
    assert_covers(story.REQUESTS, requests.ClientMessage)
    assert_covers(chosen, events.ServerMessage)
    chosen.sort(key=lambda event: events.ServerMessage.__args__.index(type(event)))
    return hex_lines(story.REQUESTS, "client ") + hex_lines(chosen, "server ")


def kinds_in(text):
    return {tuple(line.split()[:2]) for line in text.splitlines()}


def sqlite_text(folder):
    # Two copies of SQLite in one process must not open one file, so this dumps a copy.
    with closing(apsw.Connection(str(folder / FILE_NAME))) as live:
        live.execute("VACUUM INTO ?", (str(folder / "copy"),))
    with closing(sqlite3.connect(folder / "copy")) as database:
        pragmas = [
            f"PRAGMA {name} = {database.execute(f'PRAGMA {name}').fetchone()[0]};"
            for name in ("page_size", "application_id", "user_version")
        ]
        return "\n".join([*pragmas, *database.iterdump(), ""])


async def copy_raw(service, target):
    """The same logs and indexes in another store, so that one set of answers fits both."""
    for name, held in contents(service.folder, None).items():
        kind, _, key = name.partition(":")
        if kind == "log":
            log = await service.store.read(key, 0, rooms.ROSTER + key)
            for version, data in enumerate([log.checkpoint, *log.entries]):
                await target.append(
                    Change(key, version, "entry" if version else "checkpoint", data)
                )
        else:
            await target.write([(Put if kind == "map" else Rank)(key, *e) for e in held.items()])


def redis_commands(url):
    """Commands that rebuild the database. Bytes are written as `{"hex": ...}`."""
    with redis.Redis.from_url(url) as connection:
        for key in sorted(key.decode() for key in connection.scan_iter()):
            match connection.type(key):
                case b"string":
                    yield ["SET", key, connection.get(key).decode()]
                case b"list":
                    for item in connection.lrange(key, 0, -1):
                        yield ["RPUSH", key, {"hex": item.hex()}]
                case b"hash":
                    for field, value in connection.hgetall(key).items():
                        yield ["HSET", key, field.decode(), {"hex": value.hex()}]
                case b"zset":
                    for member, score in connection.zrange(key, 0, -1, withscores=True):
                        yield ["ZADD", key, int(score), member.decode()]


async def write_format(folder, service, told):
    facts = story.every_fact()
    assert_covers(facts, Fact)
    answers = []
    async with wire(service, token=told.player.token) as client:
        for type_, fields in told.questions:
            answers.append([type_, fields, await client.ask(type_, **fields)])
    files = {
        "facts.txt": hex_lines(facts),
        "answers.jsonl": json_lines(answers),
        "download.jsonl": await told.player.download_data(),
        "sqlite.sql": sqlite_text(service.folder),
        "people.json": json.dumps(told.people | {"now": service.clock.now()}, indent=2) + "\n",
    }
    with RedisProcess(service.folder) as process:
        async with open_store(service.folder, process.url) as target:
            await copy_raw(service, target)
        files["redis.jsonl"] = json_lines(redis_commands(process.url))
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    with (folder / "export.jsonl").open("wb") as output:
        await backup.export(service.store, output, print)


async def main(scratch):
    async with Service(scratch) as service:
        told = await story.tell(service)
        if not (folder := HERE / f"format-{FORMAT_VERSION}").exists():
            await write_format(folder, service, told)
        text = protocol_text(await story.events_sent(told))
    earlier = [file.read_text() for file in HERE.glob(f"protocol-{PROTOCOL_VERSION}*.txt")]
    if kinds_in(text) - kinds_in("".join(earlier)):
        suffix = f".{len(earlier)}" if earlier else ""
        (HERE / f"protocol-{PROTOCOL_VERSION}{suffix}.txt").write_text(text)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
