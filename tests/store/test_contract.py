"""What both stores promise."""

import asyncio
import time

import pytest

from attrmatch_server.opening import open_store
from attrmatch_server.store.base import (
    Change,
    Drop,
    Log,
    Put,
    Rank,
    StoreError,
    Unrank,
    UnusableStoreError,
)
from tests.support.service import eventually


async def write_log(store, *steps):
    for version, data in enumerate(steps):
        assert await store.append(Change("R", version, "entry" if version else "checkpoint", data))


async def test_a_reader_gets_just_what_it_lacks(store):
    assert await store.read("R", 0, "m") is None
    await write_log(store, b"start", b"\x00\xff", b"third")
    await store.write([Put("m", "f", b"v")])
    assert await store.read("R", 0, "m") == Log(3, b"start", [b"\x00\xff", b"third"], {"f": b"v"})
    assert await store.read("R", 2, "none") == Log(3, None, [b"third"], {})
    assert await store.read("R", 3, "none") == Log(3, None, [], {})
    assert await store.read("other", 0, "m") is None


@pytest.mark.parametrize("size", [0, 7, 1000])
async def test_a_map_comes_in_parts_also_while_it_is_emptied(store, size):
    rows, found = {"" if n == 0 else f"field {n}": b"%d" % n for n in range(size)}, {}
    await store.write([Put("m", *row) for row in rows.items()] + [Put("n", "other", b"")])
    async for part in store.scan("m", 5):
        assert 1 <= len(part) <= 5
        found |= part
        await store.write([Drop("m", field) for field in part])
    assert found == rows


async def test_an_append_is_made_without_being_awaited(store):
    await write_log(store, b"start")
    made = store.append(Change("R", 1, "entry", b"first"))
    store.append(Change("S", 0, "checkpoint", b"")).cancel()
    await eventually(made.done)
    assert made.result() is True
    assert await store.read("R", 0, "m") == Log(2, b"start", [b"first"], {})


async def test_a_reader_that_is_ahead_of_the_log_gets_all_of_it(store):
    await write_log(store, b"start", b"second")
    assert await store.read("R", 7, "m") == Log(2, b"start", [b"second"], {})


async def test_a_checkpoint_replaces_all_before_it(store):
    await write_log(store, b"start", b"second")
    assert await store.append(Change("R", 2, "checkpoint", b"fresh"))
    assert await store.append(Change("R", 3, "entry", b"fourth"))
    for after in (0, 1, 2):
        assert await store.read("R", after, "m") == Log(4, b"fresh", [b"fourth"], {})
    assert await store.read("R", 3, "m") == Log(4, None, [b"fourth"], {})


@pytest.mark.parametrize("kind", ["entry", "checkpoint", "close"])
@pytest.mark.parametrize("version", [0, 1, 3])
async def test_a_change_at_another_version_does_nothing_at_all(store, kind, version):
    await write_log(store, b"start", b"second")
    assert not await store.append(Change("R", version, kind, b"late", [Put("m", "f", b"v")]))
    assert await store.read("R", 0, "m") == Log(2, b"start", [b"second"], {})


async def test_of_many_changes_at_one_version_exactly_one_wins(store):
    await write_log(store, b"start")
    changes = [Change("R", 1, "entry", b"%d" % n, [Put("m", str(n), b"")]) for n in range(50)]
    won = await asyncio.gather(*map(store.append, changes))
    assert won.count(True) == 1
    winner = won.index(True)
    assert await store.read("R", 1, "m") == Log(2, None, [b"%d" % winner], {str(winner): b""})


async def test_a_closed_log_is_gone_and_cannot_be_revived_by_a_late_entry(store):
    await write_log(store, b"start", b"second")
    assert await store.append(Change("R", 2, "close", b"", [Put("m", "closed", b"yes")]))
    assert not await store.append(Change("R", 2, "entry", b"late"))
    assert await store.read("R", 2, "m") is None
    assert await store.fields("m") == {"closed": b"yes"}
    await write_log(store, b"another room")


async def test_maps(store):
    await store.write([Put("m", "a", b"1"), Put("m", "ü 🙂", b""), Put("n", "a", b"other")])
    await store.write([Put("m", "a", b"2"), Put("m", "a", b"3", overwrite=False)])
    assert await store.fields("m") == {"a": b"2", "ü 🙂": b""}
    assert await store.get([("m", "ü 🙂"), ("m", "b"), ("n", "a")]) == [b"", None, b"other"]
    assert await store.get([]) == []
    await store.write([Drop("m", "a"), Drop("n"), Drop("never")])
    assert (await store.fields("m"), await store.fields("n")) == ({"ü 🙂": b""}, {})


async def test_keys_are_listed_once_each_however_many(store):
    wanted = [f"race/{n:04}" for n in range(2500)]
    await store.write([Put(key, field, b"") for key in [*wanted, "races"] for field in "ab"])
    await store.write([Rank("race/list", "x", 1)])
    assert sorted([key async for key in store.keys("race/")]) == wanted


async def test_ranked_lists(store):
    top = 2**53 - 1
    await store.write([Rank("l", m, s) for m, s in [("b", 5), ("a", 5), ("c", 9), ("d", top)]])
    await store.write([Rank("l", "c", 1), Rank("l", "e", 2), Unrank("l", "e"), Unrank("l", "f")])
    assert await store.page("l", 0, 10) == [("c", 1), ("a", 5), ("b", 5), ("d", top)]
    assert await store.page("l", 1, 2, descending=True) == [("b", 5), ("a", 5)]
    assert await store.page("l", 4, 2) == []
    assert [await store.count("l", below) for below in (None, 1, 5, 6)] == [4, 0, 1, 3]
    assert [await store.score("l", member) for member in "de"] == [top, None]


async def test_a_lease_gives_each_due_member_to_one_asker(store):
    await store.write([Rank("l", f"m{n}", n) for n in range(10)])
    leases = await asyncio.gather(*(store.lease("l", 6, 100, 3) for _ in range(4)))
    assert sorted(member for lease in leases for member in lease) == [f"m{n}" for n in range(7)]
    assert await store.score("l", "m0") == 100
    assert await store.lease("l", 8, 100, 5) == ["m7", "m8"]


async def test_everything_is_there_after_opening_again(tmp_path, store_url):
    async with open_store(tmp_path, store_url, access="serve") as store:
        await store.append(Change("R", 0, "checkpoint", b"start", [Put("m", "f", b"v")]))
        await store.write([Rank("l", "a", 1)])
    async with open_store(tmp_path, store_url, access="admin", create=False) as store:
        assert await store.read("R", 0, "m") == Log(1, b"start", [], {"f": b"v"})
        assert await store.page("l", 0, 5) == [("a", 1)]


async def test_a_store_that_was_never_used_is_not_mistaken_for_an_empty_one(tmp_path, store_url):
    with pytest.raises(UnusableStoreError, match="There is no data in"):
        async with open_store(tmp_path, store_url, access="admin", create=False):
            pass


async def test_a_subscriber_learns_of_a_change_made_by_another_process(store, tmp_path, store_url):
    class Subscriber:
        signs = 0

        def on_gap(self, *_):
            self.signs += 1

        on_message = on_gap

    subscriber = Subscriber()
    store.subscribe("R", subscriber)
    await eventually(lambda: subscriber.signs or not store.shared)
    before = subscriber.signs
    async with open_store(tmp_path, store_url, access="admin") as other:
        await write_log(other, b"start")
    assert await store.heartbeat("node") == {"node"}
    await eventually(lambda: subscriber.signs > before)


async def test_a_crowded_races_writes_are_made_in_order_and_as_one_step(store):
    people = [f"p{n:04}" for n in range(1200)]
    writes = [each for who in people for each in (Put("m", who, b"1"), Rank("l", who, 1))]
    writes += [Put("m", "p0000", b"2"), Drop("m", "p0001"), Put("m", "p0001", b"3", False)]
    made = store.append(Change("R", 0, "checkpoint", b"", writes))
    later = store.append(Change("R", 1, "entry", b""))
    while not made.done():
        assert await store.count("l") in (0, 1200)
        await asyncio.sleep(0)
    assert await asyncio.gather(made, later) == [True, True]
    assert await store.fields("m") == dict.fromkeys(people, b"1") | {"p0000": b"2", "p0001": b"3"}
    await store.write([each for who in people[1:] for each in (Drop("m", who), Unrank("l", who))])
    assert await store.fields("m") == {"p0000": b"2"}
    assert await store.page("l", 0, 9) == [("p0000", 1)]


async def test_a_store_opened_for_reading_takes_no_write(store, tmp_path, store_url):
    await write_log(store, b"start", b"second")
    await store.write([Rank("l", "a", 1)])
    async with open_store(tmp_path, store_url, access="read") as reader:
        for attempt in (
            lambda: reader.append(Change("R", 2, "close", b"")),
            lambda: reader.write([Unrank("l", "a")]),
            lambda: reader.lease("l", 5, 9, 1),
            lambda: reader.heartbeat("node"),
            reader.scrub,
        ):
            with pytest.raises(StoreError):
                await attempt()
        assert await reader.read("R", 0, "m") == Log(2, b"start", [b"second"], {})
        assert await reader.page("l", 0, 9) == [("a", 1)]
        assert await reader.check() == []


async def test_the_time_is_in_milliseconds(store):
    before = int(time.time() * 1000)
    assert before <= await store.time() <= time.time() * 1000
