"""`export` and `import`."""

import asyncio
import json
import os
import stat
from itertools import count

import msgspec
import pytest
from msgspec.structs import replace

from attrmatch_server import backup
from attrmatch_server.opening import open_store
from attrmatch_server.records import challenges, races
from attrmatch_server.records.base import Export
from attrmatch_server.store.base import Put, StoreError
from attrmatch_shared.engine.race import MAX_HINTS, MAX_MISSES, MAX_SETS, Move
from attrmatch_shared.engine.timing import MINUTE
from attrmatch_shared.rooms.kinds import MAX_RACERS
from tests.support.history import live_a_little
from tests.support.service import Service, eventually
from tests.support.stored import contents, damage_log, indexes


async def what_is_told(client, past):
    answers = [
        await client.stats(),
        await client.history(),
        await client.replay(past.replay),
        await client.challenge(past.challenge),
    ]
    return [replace(answer, seq=0) for answer in answers]


@pytest.fixture
async def exported(tmp_path, command):
    file = tmp_path / "export.jsonl"
    async with Service(tmp_path / "source") as source:
        await live_a_little(source)
        await command("export", file, on=source)
    return file


@pytest.mark.parametrize("to_redis", [True, False], ids=["to redis", "to sqlite"])
async def test_everything_moves_between_running_servers(tmp_path, redis_url, command, to_redis):
    file, urls = tmp_path / "export.jsonl", (None, redis_url) if to_redis else (redis_url, None)
    async with Service(tmp_path / "a", urls[0]) as old, Service(tmp_path / "b", urls[1]) as new:
        past = await live_a_little(old)
        people = (past.ann, past.bob, past.cat)
        told = [await what_is_told(each, past) for each in people]
        report = await command("export", file, on=old)
        assert "races: 3, challenges: 1" in report.stderr
        assert not any(each.token in file.read_text() for each in people)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600

        new.skip(old.clock.skipped)
        await command("import", file, on=new)
        assert indexes(new.folder, new.redis) == indexes(old.folder, old.redis)
        ann, bob, cat = [await new.client(token=each.token) for each in people]
        assert [await what_is_told(each, past) for each in (ann, bob, cat)] == told
        assert (await bob.check_link(past.recovery)).theirs.devices == ("Cathy's phone",)

        for before, after in ((past.ann, ann), (past.bob, bob)):
            await after.join(before.state.room.code, takeover=True)
            assert after.state.board.cards == before.state.board.cards
        assert ann.state.runs[1].sets == 1
        new.skip(3 * MINUTE)
        await ann.until(lambda s: s.runs[3].sets > 0)  # The bot.


async def test_an_import_can_be_interrupted_anywhere_and_repeated(exported, tmp_path, store_url):
    async with open_store(tmp_path / "whole", None) as store:
        added, _ = await backup.restore(store, exported)

    async with open_store(tmp_path / "halting", store_url) as store:

        def failing_afterwards(write):
            async def interrupted(work):
                if await write(work) is False:  # That room is there already.
                    return False
                raise StoreError("interrupted")

            return interrupted

        store.write, store.append = map(failing_afterwards, (store.write, store.append))
        for attempts in count():
            assert attempts <= added.total()
            try:
                last = await backup.restore(store, exported)
                break
            except StoreError:
                continue
    assert (attempts, last) == (added.total(), ({}, added.total()))
    assert contents(tmp_path / "halting", store_url) == contents(tmp_path / "whole", None)


async def test_an_old_export_does_not_run_a_finished_race_again(service, tmp_path, command):
    (host,) = await service.room(1, mode="starter")
    await service.start_race(host)
    await command("export", tmp_path / "old.jsonl", on=service)
    await service.finish(host)
    await command("rooms", "close", host.state.room.code, on=service)
    await eventually(lambda: not any(node.rooms for node in service.nodes))
    before = contents(service.folder, service.redis)
    await command("import", tmp_path / "old.jsonl", on=service)
    assert contents(service.folder, service.redis) == before


async def test_a_race_that_ends_during_an_export_is_in_it_once(service):
    (host,) = await service.room(1)
    await service.start_race(host)
    items = backup.lines_of(Export(service.store, pytest.fail))
    assert (await anext(items)).room.live_race
    await host.end_race()
    assert not [item async for item in items if isinstance(item, races.RaceLine)]


def changed(lines, kind, change):
    index = next(n for n, line in enumerate(lines) if json.loads(line)["type"] == kind)
    item = json.loads(lines[index])
    change(item)
    return [*lines[:index], json.dumps(item), *lines[index + 1 :]], index + 1


SPOILINGS = {
    "cannot be read: JSON is malformed": lambda lines: ([*lines[:3], "oops", *lines[3:]], 4),
    "is not the heading": lambda lines: (["name,time", *lines], 1),
    "before its end": lambda lines: (lines[:-1], len(lines) - 1),
    "items, but the file has": lambda lines: ([*lines[:2], *lines[3:]], len(lines) - 1),
    "comes after the end": lambda lines: (lines * 2, len(lines) + 1),
    "Upgrade Attribute Match": lambda lines: changed(
        lines, "attribute-match", lambda heading: heading.update(version=99, novelty=True)
    ),
    "do not give its result": lambda lines: changed(
        lines, "race", lambda race: race["record"]["runs"][0].update(misses=9)
    ),
    "is not a player id": lambda lines: changed(lines, "seen", lambda s: s.update(player="*")),
    "people do not match": lambda lines: changed(
        lines, "room", lambda r: r["room"]["people"].clear()
    ),
}


async def test_a_bad_line_is_named_and_nothing_is_written(exported, tmp_path, command):
    lines = exported.read_text().splitlines()
    for cause, spoil in SPOILINGS.items():
        spoiled, number = spoil(lines)
        exported.write_text("\n".join(spoiled))
        said = (await command("import", exported, "--data", tmp_path / "new", status=1)).output
        assert cause in said
        assert f"line {number}" in said.lower()
        assert said.endswith("Nothing was imported.\n")
        assert said.count("\n") == 1
        assert not (tmp_path / "new").exists()


async def test_an_export_survives_windows_and_pipes(exported, tmp_path, command):
    text = (await command("export", "--data", tmp_path / "source")).stdout
    await command("import", "-", "--data", tmp_path / "piped", input=text)
    exported.write_text(text + "\n", "utf-8-sig", newline="\r\n")
    await command("import", exported, "--data", tmp_path / "windows")
    assert contents(tmp_path / "windows", None) == contents(tmp_path / "piped", None)
    exported.write_text(text, "utf-16")
    await command("import", exported, "--data", tmp_path / "powershell")
    assert contents(tmp_path / "powershell", None) == contents(tmp_path / "piped", None)
    exported.write_bytes(exported.read_bytes()[:-1])
    said = await command("import", exported, "--data", tmp_path / "cut", status=1)
    assert "is not text after line" in said.output

    os.mkfifo(pipe := tmp_path / "pipe")
    exporting = command("export", pipe, "--data", tmp_path / "source")
    assert (await asyncio.gather(asyncio.to_thread(pipe.read_text), exporting))[0] == text
    assert pipe.is_fifo()


@pytest.mark.parametrize("piped", [False, True], ids=["file", "pipe"])
async def test_a_huge_line_is_refused_without_being_read(tmp_path, command, piped):
    huge = tmp_path / "huge"
    huge.write_bytes(b'{"type":"attribute-match","version":1}\n')
    os.truncate(huge, 700 * 2**20)  # Sparse, so it takes no disk.
    with huge.open("rb") as source:
        words = ("import", "-" if piped else huge, "--data", tmp_path / "new")
        said = await command(*words, input=source, status=1)
        assert source.tell() < 2 * backup.MAX_LINE_BYTES
    assert said.output.startswith("Error: Line 2 is over 64 MiB")
    assert said.output.endswith("Nothing was imported.\n")
    assert not (tmp_path / "new").exists()


async def test_the_longest_line_that_play_can_make_is_well_within_the_limit(service):
    (host,) = await service.room(1)
    await service.start_race(host)
    line = await anext(backup.lines_of(Export(service.store, pytest.fail)))
    race = line.room.race
    moves = (Move("miss", race.starts_at, (78, 79, 80), 700),) * (MAX_SETS + MAX_MISSES + MAX_HINTS)
    # No run has both a whole script and all of its moves, so this is twice too much.
    run = replace(race.runs[1], moves=moves, script=moves, times=(5 * MINUTE,) * MAX_SETS)
    race = replace(race, runs=dict.fromkeys(range(MAX_RACERS), run))
    longest = msgspec.json.encode(replace(line, room=replace(line.room, race=race)))
    assert len(longest) < backup.MAX_LINE_BYTES / 2


async def test_a_failed_export_keeps_the_last_good_one(exported, tmp_path, store_url, command):
    before = (exported.read_bytes(), set(tmp_path.iterdir()))
    unused = Service(tmp_path / "unused", store_url)
    assert "There is no data in" in (await command("export", exported, on=unused, status=1)).output
    assert (exported.read_bytes(), set(tmp_path.iterdir())) == before
    said = await command("export", tmp_path / "no/file", "--data", tmp_path / "source", status=1)
    assert said.output == f"Error: Cannot write {tmp_path}/no/file: No such file or directory.\n"


async def test_what_is_damaged_is_named_and_the_rest_is_exported(service, tmp_path, command):
    past = await live_a_little(service)
    code = past.ann.state.room.code
    await service.store.write([Put(races.RACE + past.replay, races.RECORD, b"\xc1")])
    await service.store.write(
        [Put(challenges.CHALLENGE + past.challenge, challenges.INFO, b"\xc1")]
    )
    for client in (past.ann, past.bob, past.cat):
        await client.close()
    await service.stop()
    damage_log(service.folder, service.redis, code)
    said = (await command("export", tmp_path / "rest.jsonl", on=service)).stderr
    assert all(each in said for each in (code, past.replay, past.challenge, "races: 2"))
    await command("import", tmp_path / "rest.jsonl", "--data", tmp_path / "new")
