"""Logs on SQLite: many steps in one commit, and the `tail` table of formats 1 and 2."""

import random
import shutil
from asyncio import gather, to_thread
from contextlib import closing

import apsw
import pytest

from attrmatch_server.opening import open_store
from attrmatch_server.store.base import Change, Log, Put, StoreError
from attrmatch_server.store.sqlite import FILE_NAME, file

CODES = "ABCDEF"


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


@pytest.mark.parametrize("seed", range(3))
async def test_logs_read_the_same_through_shared_commits_failures_and_other_writers(tmp_path, seed):
    model = Model(seed)
    async with (
        open_store(tmp_path, None, access="serve") as server,
        open_store(tmp_path, None, access="admin") as tool,
    ):
        for _ in range(60):
            luck = model.random.random()
            if luck < 0.1 and (version := model.version("A")):
                with pytest.raises(StoreError):
                    await server.append(Change("A", version, "entry", b"", [Put("k", "f", None)]))
            writer = tool if luck > 0.9 else server
            changes = [model.change() for _ in range(model.random.randint(1, 20))]
            late = Change("A", model.version("A") + 1, "entry", b"")
            assert await gather(*map(writer.append, [*changes, late])) == [
                *(True for _ in changes),
                False,
            ]
            await model.check(server)
            await model.check(tool)
        assert await server.check() == []


async def test_a_write_waits_for_another_programs_while_reads_go_on(tmp_path):
    async with open_store(tmp_path, None, access="serve") as server:
        with closing(apsw.Connection(str(tmp_path / FILE_NAME))) as other:
            other.execute("BEGIN IMMEDIATE")
            made = server.append(Change("A", 0, "checkpoint", b""))
            await to_thread(other.execute, "INSERT INTO maps VALUES ('m', 'f', x'')")
            assert (await server.fields("m"), made.done()) == ({}, False)
            other.execute("COMMIT")
        assert await made


async def test_a_write_that_waits_too_long_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(file, "BUSY_MS", 10)
    async with open_store(tmp_path, None, access="serve") as server:
        with closing(apsw.Connection(str(tmp_path / FILE_NAME))) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(StoreError):
                await server.append(Change("A", 0, "checkpoint", b""))
        assert await server.append(Change("A", 0, "checkpoint", b""))


async def test_the_tail_that_a_crashed_older_server_left_is_folded_in_once(tmp_path):
    async with open_store(tmp_path / "live", None):
        pass
    with closing(apsw.Connection(str(tmp_path / "live" / FILE_NAME))) as old:
        old.execute("CREATE TABLE tail (id INTEGER PRIMARY KEY, code, version, data)")
        old.execute("PRAGMA user_version = 2")
        logged = [("A", 3, b"checkpoint"), ("A", 4, b"copied"), ("B", 1, b"start")]
        old.executemany("INSERT INTO logs VALUES (?, ?, ?)", logged)
        dead = [("A", 2, b"replaced"), ("A", 4, b"copied"), ("CLOSED", 2, b"")]
        live = [("A", 5, b"fifth"), ("B", 2, b"second"), ("A", 6, b"sixth")]
        old.executemany("INSERT INTO tail VALUES (NULL, ?, ?, ?)", dead + live)
        shutil.copytree(tmp_path / "live", tmp_path / "crashed")  # It is all still in the WAL.

    for _ in range(2):
        async with open_store(tmp_path / "crashed", None, access="serve") as store:
            assert [await store.read(code, 0) for code in ("A", "B", "CLOSED")] == [
                Log(6, b"checkpoint", [b"copied", b"fifth", b"sixth"], {}),
                Log(2, b"start", [b"second"], {}),
                None,
            ]
            assert await store.check() == []
    with closing(apsw.Connection(str(tmp_path / "crashed" / FILE_NAME))) as database:
        assert not database.table_exists("main", "tail")
