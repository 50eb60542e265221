"""Checkpoints and scrubbing, with a short WAL and short waits."""

import asyncio
import os
import random
import re
import resource
from contextlib import closing, contextmanager

import apsw
import pytest

from attrmatch_server.opening import open_store
from attrmatch_server.store.base import Change, Drop, Put, Rank, StoreError, Unrank
from attrmatch_server.store.sqlite import FILE_NAME, file, wal
from tests.support.service import eventually


@pytest.fixture
async def store(tmp_path, monkeypatch):
    short_wal = file._FOR_WRITING.replace(str(file.CHECKPOINT_PAGES), "20")
    monkeypatch.setattr(file, "_FOR_WRITING", short_wal)
    monkeypatch.setattr(wal, "CHECKPOINT_PAGES", 20)
    monkeypatch.setattr(wal, "_SCRUB_EVERY", 0.05)
    monkeypatch.setattr(wal, "_STUCK_AFTER", 1e-9)
    async with open_store(tmp_path, None, access="serve") as opened:
        yield opened


@contextmanager
def outside_reader(folder):
    with closing(apsw.Connection(str(folder / FILE_NAME))) as database:
        database.execute("BEGIN; SELECT count(*) FROM maps").fetchall()
        yield


def on_disk(folder):
    return b"".join(each.read_bytes() for each in folder.iterdir())


async def fill(store):
    """More than a checkpoint's worth."""
    await store.write([Put("m", "f", os.urandom(100_000))])


async def test_syncs_and_checkpoints_need_no_new_file(store, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
    try:
        await fill(store)
        assert (tmp_path / FILE_NAME).stat().st_size > 100_000
        assert await store.count("l") == 0
        await store.scrub()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


async def test_an_outside_reader_holds_up_checkpoints_but_not_writes(store, tmp_path, caplog):
    with outside_reader(tmp_path):
        for _ in range(3):
            await fill(store)
            await store.heartbeat("node")
        assert store.checkpoint_overdue_seconds() > 0
    await store.heartbeat("node")
    assert not store.checkpoint_overdue_seconds()
    stuck, recovered = caplog.messages
    assert "another program" in stuck
    assert recovered.endswith("again")


async def test_the_wal_starts_over_under_steady_play_and_no_room_notices(store, tmp_path):
    class Subscriber:
        def on_gap(self):
            raise AssertionError("a checkpoint was taken for another program's write")

    def restarts():
        return int.from_bytes((tmp_path / f"{FILE_NAME}-wal").read_bytes()[12:16])

    store.subscribe("R", Subscriber())
    version, goal = 0, restarts() + 3
    while restarts() < goal:
        assert await store.append(Change("R", version, "entry" if version else "checkpoint", b""))
        version += 1
        assert (await store.read("R", 0, "")).version == version
        await store.heartbeat("node")
    assert await store.check() == []


@pytest.mark.parametrize("access", ["serve", "admin"])
async def test_a_scrub_leaves_no_deleted_byte(store, tmp_path, access):
    dice = random.Random(1)
    names = [f"name{number:04}" for number in dice.sample(range(1500), 1500)]
    await store.append(Change("R", 0, "checkpoint", b""))
    await store.append(Change("R", 1, "entry", b"name9999"))
    await store.append(Change("R", 2, "close", b""))
    for start in range(0, len(names), 50):
        some = names[start : start + 50]
        await store.write(
            [Put(name, "", name.encode() * dice.choice([1, 9, 900])) for name in some]
        )
        await store.write([Rank("l", name, 0) for name in some])
    erasure = [write for name in names[::2] for write in (Drop(name), Unrank("l", name))]

    async def erase(through):
        await through.write(erasure)
        await asyncio.gather(through.scrub(), through.scrub())
        assert set(re.findall(r"name\d{4}", on_disk(tmp_path).decode("latin-1"))) == {*names[1::2]}

    if access == "serve":
        await erase(store)
    else:
        async with open_store(tmp_path, None, access=access) as tool:
            await erase(tool)


async def test_a_scrub_that_a_reader_prevents_says_so_and_is_done_later(store, tmp_path):
    await store.write([Put("m", "f", b"Erased")])
    with outside_reader(tmp_path):
        await store.write([Drop("m")])
        with pytest.raises(StoreError, match="another program"):
            await store.scrub()
        assert b"Erased" in on_disk(tmp_path)
    await eventually(lambda: b"Erased" not in on_disk(tmp_path))
