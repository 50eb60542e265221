"""An erasure finishes, whatever cuts it off or runs beside it, and every device learns of it."""

import asyncio
from contextlib import suppress
from itertools import count

import pytest

from attrmatch_client import ConnectionLost, events
from attrmatch_server.records import catalog, device_lists, erasures, races, seen
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Drop, Put, StoreError
from attrmatch_shared.engine.timing import MINUTE
from attrmatch_shared.records.record import Entrant
from bench.stored import store_rounds
from tests.support.history import begin_merge, link, live_a_little, short_round
from tests.support.service import eventually
from tests.support.stored import contents, remains


def erase(service, client, node=0):
    server = service.nodes[node]
    device = player_id(client.token)
    return catalog.erase(server.store, device, server.rooms.submit, service.clock.now)


async def begin_erasure(service, client):
    """As a server does that stops before it has deleted anything."""
    await erasures.begin(service.store, player_id(client.token), service.clock.now())


async def veteran(service, rounds=120):
    client = await service.client()
    await store_rounds(service.folder, service.redis, [client.token], rounds)
    return client


def before_step(monkeypatch, store, number, act):
    """Do something just before this task's step of that number is stored."""
    append, task, steps = store.append, asyncio.current_task(), count()

    async def late(change):
        if next(steps) == number:
            await act()
        return await append(change)

    def hooked(change):
        return late(change) if asyncio.current_task() is task else append(change)

    monkeypatch.setattr(store, "append", hooked)


@pytest.mark.parametrize("step", [0, 2, 4])
async def test_a_merge_on_another_node_moves_nothing_once_an_erasure_begins(
    service, monkeypatch, command, step
):
    phone, laptop = await veteran(service), await service.client()
    player = await begin_merge(service, phone, to=laptop)
    before_step(monkeypatch, service.store, step, laptop.erase_data)
    await catalog.merge(service.store, player, service.nodes[0].rooms.submit, service.clock.now)
    assert remains(service) == []
    await command("check", on=service)


@pytest.mark.parametrize("step", [1, 3])
async def test_any_node_finishes_an_erasure_that_a_crash_cut_off(
    service, monkeypatch, command, step
):
    async def crash():
        raise StoreError("killed")

    player = await veteran(service)
    await player.close()
    before_step(monkeypatch, service.store, step, crash)
    with pytest.raises(StoreError):
        await erase(service, player)
    await service.stop()
    assert "is unfinished" in (await command("check", on=service, status=1)).output
    service.skip(MINUTE)
    await service.start()
    await eventually(lambda: remains(service) == [])
    await command("check", on=service)


async def test_an_erasure_can_be_interrupted_at_any_write_and_repeated(service, monkeypatch):
    async def crash():
        raise StoreError("killed")

    player = await service.client()
    await player.make_challenge(await service.play_solo(player, name="Ada Lovelace"))
    await player.close()
    for allowed in count():
        with monkeypatch.context() as patch, suppress(StoreError):
            before_step(patch, service.store, allowed, crash)
            await erase(service, player)
            break
    assert allowed > 2
    assert remains(service) == []


async def test_whoever_plays_on_during_an_erasure_keeps_only_the_new_rounds(service):
    phone, laptop = await service.client(), await veteran(service)
    await link(phone, to=laptop)
    await begin_erasure(service, phone)
    replay = await short_round(service, laptop)
    service.skip(MINUTE)
    assert await erasures.find(service.store, player_id(phone.token)) is None
    assert [each.replay for each in (await laptop.history()).rounds] == [replay]


async def test_a_slow_eraser_takes_nothing_once_another_has_finished(service, monkeypatch):
    player = await veteran(service)
    before_step(monkeypatch, service.store, 1, lambda: short_round(service, player, name="New"))
    await erase(service, player)
    assert (await player.stats()).rounds == 1
    assert '"name":"New"' in (await player.download_data()).splitlines()[0]


async def test_an_erasure_under_way_is_finished_in_the_store_that_it_moves_to(
    service, command, tmp_path_factory
):
    past, folder = await live_a_little(service), tmp_path_factory.mktemp("new")
    for each in (past.ann, past.bob, past.cat):
        await each.close()
    await begin_erasure(service, past.cat)
    await service.stop()
    await command("export", folder / "export.jsonl", on=service)
    await command("import", folder / "export.jsonl", "--data", folder)
    assert "is unfinished" in (await command("check", "--data", folder, status=1)).output
    await command("erase-player", player_id(past.cat.token), "--data", folder)
    assert "Cathy" not in repr(contents(folder, None))


async def test_the_files_are_scrubbed_again_in_case_the_node_died_first(service, monkeypatch):
    async def scrub():
        scrubs.append(True)

    scrubs = []
    await erase(service, await veteran(service, 1))
    monkeypatch.setattr(service.store, "scrub", scrub)
    for _ in range(2):
        await catalog.expire(service.store, service.clock.now() + 16 * MINUTE, None)
    assert scrubs == [True]


async def test_a_player_with_nothing_stored_leaves_nothing_by_erasing(service):
    await (await service.client()).erase_data()
    assert contents(service.folder, service.redis) == {}


async def test_a_match_and_a_challenge_go_with_races_that_are_deleted_together(service):
    (host,) = await service.room(1, mode="starter", goal=1)
    await host.add_bot("easy")
    for _ in range(2):
        await service.start_race(host)
        await service.claim(host)
        await host.end_race()
    await host.take_challenge((await host.make_challenge(await service.play_solo(host))).id)
    await host.begin()
    await service.finish(host)
    await host.erase_data()
    assert [key for key in remains(service) if "match" in key or "challenge" in key] == []


async def test_check_names_what_an_erasure_or_a_merge_left_behind(service, command):
    gone, phone, laptop = [await service.client() for _ in range(3)]
    ids = [player_id(each.token) for each in (gone, phone, laptop)]
    race = await races.need(service.store, await short_round(service, gone))
    unlisted = await short_round(service, laptop)
    service.skip(MINUTE)
    await gone.erase_data()
    await link(phone, to=laptop)
    await device_lists.end_merge(service.store, ids[2], ids[1])
    await command("check", on=service)

    stray = races.entrant_write("GONE", 1, Entrant(ids[2], "Ada"))
    unmoved = Put(seen.SEEN + ids[1], race.record.config.deal, unlisted.encode())
    damage = [*catalog.RACES.writes(race), stray, unmoved, Drop(races.RUNS_OF + ids[2])]
    await service.store.write(damage)
    said = (await command("check", on=service, status=1)).output
    assert f"names {ids[0]}, who was erased after it" in said
    assert f"A merge into {ids[2]} left records under {ids[1]}" in said
    assert f"race/{unlisted} names {ids[2]}, whose erasure would not find it" in said
    assert f"race/GONE was deleted, but still names {ids[2]}" in said


async def told(client):
    return await anext(e async for e in client.events() if isinstance(e, events.Erased))


async def test_every_device_that_asks_is_told_once_and_puts_no_name_back(service):
    phone, tablet, laptop = [await service.client(erased_at=0) for _ in range(3)]
    (friend,) = await service.room(1)
    code = friend.state.room.code
    for each in (tablet, laptop):
        await link(each, to=phone)
    await tablet.join(code, "Lovelace")
    await laptop.close()
    await phone.erase_data()
    at = (await told(phone)).at
    assert ((await told(tablet)).at, tablet.erased_at) == (at, at)
    await service.stop()
    await service.start()

    laptop = await service.client(token=laptop.token, erased_at=0)
    with pytest.raises(ConnectionLost, match="erased"):
        await laptop.join(code, "Lovelace")
    assert (laptop.erased_at, tablet.state.room) == (at, None)
    assert "Lovelace" not in repr(contents(service.folder, service.redis))
    again = await service.client(token=laptop.token, erased_at=at, reconnect_for=0)
    await short_round(service, again)
    assert (await laptop.stats()).rounds == 1


async def test_a_program_that_does_not_ask_plays_on_as_a_new_player(service):
    program = await service.client(reconnect_for=0)
    await short_round(service, program)
    await program.erase_data()
    await short_round(service, program, name="Again")
    assert (await program.stats()).rounds == 1


async def test_a_round_that_awaits_its_first_tap_cannot_store_the_erased_name(service):
    phone, laptop = await service.client(), await service.client()
    await link(laptop, to=phone)
    await laptop.solo(name="Lovelace")
    await phone.erase_data()
    await laptop.until(lambda s: s.room is None)
    assert remains(service) == []


async def test_no_read_or_step_grows_with_a_players_rounds(service, monkeypatch):
    """What would hold the event loop, and how many syncs it takes, as counts."""

    async def costs(rounds):
        phone, laptop = await veteran(service, rounds), await veteran(service, rounds)
        rows, steps = [], []

        def watch(patch, store):
            fields, append = store.fields, store.append

            async def counted(key):
                rows.append(len(found := await fields(key)))
                return found

            patch.setattr(store, "fields", counted)
            patch.setattr(store, "append", lambda c: steps.append(len(c.writes)) or append(c))

        with monkeypatch.context() as patch:
            for node in service.nodes:
                watch(patch, node.store)
            await phone.download_data()
            await link(phone, to=laptop)
            assert (await phone.history()).total == 2 * rounds
            await phone.erase_data()
        assert remains(service) == []
        return max(rows), max(steps), len(steps)

    rows, largest, steps = await costs(50)
    more_rows, more_largest, more_steps = await costs(300)
    assert (more_rows, more_largest) == (rows, largest)
    assert more_steps < steps + 50
