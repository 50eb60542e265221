"""The split of a room's log between two tables must never show."""

import random
import shutil
from asyncio import gather
from contextlib import closing
from functools import partial
from itertools import pairwise

import apsw
import pytest

from attrmatch_server.opening import open_store
from attrmatch_server.store.base import Change, Put, StoreError
from attrmatch_server.store.sqlite import FILE_NAME
from attrmatch_server.store.sqlite import logs as sqlite_logs
from attrmatch_server.store.sqlite import tail as sqlite_tail

CODES = "ABCDEF"


@pytest.fixture(autouse=True)
def short_tail(monkeypatch):
    monkeypatch.setattr(sqlite_tail, "SHORT_TAIL", 12)
    monkeypatch.setattr(sqlite_tail, "LONGEST_TAIL", 12)
    monkeypatch.setattr(sqlite_logs, "_TRIM_EVERY", 3)
    monkeypatch.setattr(sqlite_logs, "_NEW_ROWS_PER_FLUSH", 3)


class Model:
    """Random changes, and the logs that they should leave."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.logs = {code: [] for code in CODES}

    def version(self, code):
        return self.logs[code][-1][0] if self.logs[code] else 0

    def change(self):
        (code,) = self.random.choices(CODES, [16, 8, 4, 2, 1, 1])
        version, data = self.version(code), self.random.randbytes(8)
        (kind,) = self.random.choices(["entry", "checkpoint", "close"], [20, 1, 1])
        kind = kind if version else "checkpoint"
        kept = self.logs[code] if kind == "entry" else []
        self.logs[code] = [] if kind == "close" else [*kept, (version + 1, data)]
        return Change(code, version, kind, data)

    async def check(self, store):
        for code, rows in self.logs.items():
            whole = await store.read(code, 0)
            if not rows:
                assert whole is None
                continue
            assert whole.version == self.version(code)
            assert [whole.checkpoint, *whole.entries] == [data for _, data in rows]
            assert await store.read(code, whole.version + 1, "") == whole
            after = self.random.choice(rows)[0]
            rest = await store.read(code, after, "")
            assert (rest.checkpoint, rest.entries) == (None, [d for v, d in rows if v > after])


def rows_in(table, folder):
    with closing(apsw.Connection(str(folder / FILE_NAME))) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


rows_in_tail = partial(rows_in, "tail")


async def add(store, code, *kinds):
    """Steps on the end of a room's log, each holding its own version."""
    for kind in kinds:
        log = await store.read(code, 0)
        version = log.version if log else 0
        assert await store.append(Change(code, version, kind, b"%d" % (version + 1)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("rows_per_flush", "too_many"), [(1, 15), (3, 15 + 3 * len(CODES))])
async def test_logs_read_the_same_through_trims_failures_and_other_writers(
    tmp_path, monkeypatch, seed, rows_per_flush, too_many
):
    monkeypatch.setattr(sqlite_logs, "_NEW_ROWS_PER_FLUSH", rows_per_flush)
    model = Model(seed)
    async with (
        open_store(tmp_path, None, access="serve") as server,
        open_store(tmp_path, None, access="admin") as tool,
    ):
        for _ in range(150):
            luck = model.random.random()
            if luck < 0.05 and (version := model.version("A")):
                with pytest.raises(StoreError):
                    await server.append(Change("A", version, "entry", b"", [Put("k", "f", None)]))
            writer = tool if luck > 0.95 else server
            changes = [model.change() for _ in range(model.random.randint(1, 5))]
            assert all(await gather(*map(writer.append, changes)))
            assert not await server.append(Change("A", model.version("A") + 1, "entry", b""))
            await model.check(server)
            await model.check(tool)
            assert rows_in_tail(tmp_path) < too_many
        assert await server.check() == []
    assert rows_in_tail(tmp_path) == 0


async def test_rooms_that_come_due_together_are_flushed_a_few_at_a_time(tmp_path):
    codes = [f"R{number}" for number in range(20)]
    flushed = [0]
    async with open_store(tmp_path, None, access="serve") as store:
        await gather(*(store.append(Change(code, 0, "checkpoint", b"")) for code in codes))
        with closing(apsw.Connection(str(tmp_path / FILE_NAME))) as database:
            for version in range(1, 30):
                for code in codes:
                    assert await store.append(Change(code, version, "entry", b"%d" % version))
                    query = "SELECT count(DISTINCT code) FROM logs WHERE version > 1"
                    flushed += database.execute(query).fetchone()
                assert rows_in_tail(tmp_path) < 15 + 3 * 2 * len(codes)
        assert max(after - before for before, after in pairwise(flushed)) == 1
        assert flushed[-1] == len(codes)
        for code in codes:
            assert (await store.read(code, 0)).entries == [b"%d" % n for n in range(1, 30)]


async def test_races_that_end_in_turn_are_never_flushed(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_tail, "LONGEST_TAIL", 1000)
    async with open_store(tmp_path, None, access="serve") as store:
        for code in CODES:
            await add(store, code, "checkpoint")
        for turn in range(60):
            for number, code in enumerate(CODES):
                await add(store, code, "checkpoint" if turn % 12 == 2 * number else "entry")
            assert rows_in("logs", tmp_path) == len(CODES)
            assert rows_in_tail(tmp_path) <= 12 * len(CODES)


async def test_an_idle_room_does_not_keep_others_dead_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_tail, "LONGEST_TAIL", 1000)
    async with open_store(tmp_path, None, access="serve") as store:
        await add(store, "IDLE", "checkpoint", "entry")
        for _ in range(30):
            await add(store, "BUSY", "checkpoint", "entry", "entry")
            assert rows_in_tail(tmp_path) < 15
        assert (await store.read("IDLE", 0, "")).entries == [b"2"]


async def test_a_room_inherits_no_dead_rows_from_one_that_had_its_code(tmp_path):
    async with (
        open_store(tmp_path, None, access="serve") as server,
        open_store(tmp_path, None, access="admin") as tool,
    ):
        await add(server, "OLDER", "checkpoint", "entry")
        await add(server, "A", *["checkpoint", "entry"] * 3, "close", "checkpoint")
        assert (await tool.read("A", 0, "")).entries == []


async def test_a_reader_keeps_up_with_a_server_that_restarts(tmp_path):
    async with open_store(tmp_path, None, access="admin") as reader:
        for code in CODES:
            async with open_store(tmp_path, None, access="serve") as server:
                await add(server, code, "checkpoint", "entry", "entry")
                assert (await reader.read(code, 0)).entries == [b"2", b"3"]
                await add(server, code, "entry")
                assert (await reader.read(code, 3, "")).entries == [b"4"]


async def test_a_write_that_found_the_file_busy_flushes_nothing(tmp_path):
    async with open_store(tmp_path, None, access="serve") as server:
        await add(server, "A", "checkpoint", "entry")
        with closing(apsw.Connection(str(tmp_path / FILE_NAME))) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreError):
                await add(server, "A", "entry")
        await add(server, "A", "entry")
        assert (rows_in("logs", tmp_path), rows_in_tail(tmp_path)) == (1, 2)


async def test_entries_left_in_the_tail_by_a_crash_are_kept(tmp_path):
    model = Model(0)
    async with open_store(tmp_path / "live", None, access="serve") as server:
        await gather(*(server.append(model.change()) for _ in range(60)))
        await server.append(model.change())
        shutil.copytree(tmp_path / "live", tmp_path / "crashed")
    assert rows_in_tail(tmp_path / "crashed") > 0

    async with open_store(tmp_path / "crashed", None, access="serve") as server:
        await model.check(server)
        assert await server.append(model.change())
        await model.check(server)
