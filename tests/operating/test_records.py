"""No kind of record is forgotten by erasure, merging, expiry, export or `check`."""

import subprocess

import msgpack
import pytest

from attrmatch_server.config import Config
from attrmatch_server.records import catalog, erasures, pupils, races, seen
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Put
from attrmatch_shared.engine.timing import DAY, HOUR
from attrmatch_shared.rooms.inputs import CloseRoom
from tests.support.history import live_a_little
from tests.support.service import Service, eventually
from tests.support.stored import contents, damage_log, indexes


def keys_in(service):
    stored = contents(service.folder, service.redis)
    return [name.partition(":")[2] for name in stored if not name.startswith("log:")]


def owns(pattern, key):
    return key.startswith(pattern) if pattern.endswith("/") else key == pattern


async def one_of_everything(service):
    past = await live_a_little(service)
    closed = await (await service.client()).create()
    await service.nodes[0].rooms.submit(closed, CloseRoom())
    await (await service.client()).use_link(past.recovery)
    leaver = await service.client()
    await leaver.set_profile(name="Dan")
    await leaver.erase_data()
    await erasures.begin(service.store, player_id(leaver.token), service.clock.now())
    await service.store.write([pupils.leaver_write(player_id("a pupil"), service.clock.now())])
    return past


async def test_each_key_has_one_owner_and_the_shared_story_uses_every_key(service):
    """So the tests that erase, expire and export that story cover a new kind, or this fails."""
    await one_of_everything(service)
    patterns, keys = [each for kind in catalog.KINDS for each in kind.keys], keys_in(service)
    assert [key for key in keys if sum(owns(each, key) for each in patterns) != 1] == []
    assert [each for each in patterns if not any(owns(each, key) for key in keys)] == []


async def test_erasing_everyone_leaves_no_id_or_name(service):
    past = await live_a_little(service)
    people = (past.ann, past.bob, past.cat)
    for each in people:
        await each.erase_data()
    stored = repr(contents(service.folder, service.redis))
    traces = ["Ann ", "Bob ", "Cathy", *(player_id(each.token) for each in people)]
    assert [trace for trace in traces if trace in stored] == []


async def test_merging_everyone_leaves_what_one_player_would_have_stored(
    service, command, tmp_path_factory
):
    past, heir = await live_a_little(service), await service.client()
    people = (past.ann, past.bob, past.cat)
    for each in people:
        await each.use_link((await heir.make_link()).code)
    stored = indexes(service.folder, service.redis)
    records = repr({k: v for k, v in stored.items() if not k.startswith(("map:key", "map:own"))})
    assert [each for each in people if player_id(each.token) in records] == []

    # An import derives every index afresh.
    folder = tmp_path_factory.mktemp("imported")
    await command("export", folder / "export.jsonl", on=service)
    await command("import", folder / "export.jsonl", "--data", folder)
    assert indexes(folder, None) == stored

    await past.bob.erase_data()
    stored = repr(contents(service.folder, service.redis))
    traces = ["Ann ", "Bob ", "Cathy", *(player_id(each.token) for each in (*people, heir))]
    assert [trace for trace in traces if trace in stored] == []


@pytest.mark.parametrize("by", ["player", "operator"])
async def test_an_erased_name_is_in_no_file(tmp_path, command, by):
    def files_with(text):
        script = f"grep -rlF '{text}' ."  # Opening them in this process would drop SQLite's locks.
        return subprocess.run(script, shell=True, cwd=tmp_path, capture_output=True).stdout

    async with Service(tmp_path) as service:
        past = await live_a_little(service)
        assert files_with("Ann Ünal")
        if by == "player":
            await past.ann.erase_data()
        else:
            await command("erase-player", player_id(past.ann.token), on=service)
        assert not files_with("Ann Ünal")
        assert not files_with(player_id(past.ann.token))


async def test_under_a_retention_nothing_is_kept_for_ever(tmp_path, store_url):
    async with Service(tmp_path, store_url, Config(retention_days=1)) as service:
        past = await live_a_little(service)
        fan = await service.spectator(past.ann)
        await fan.replay(past.replay)
        for client in (past.ann, past.bob, past.cat, fan):
            await client.close()
        await eventually(lambda: not any(node.rooms for node in service.nodes))

        def all_is_gone():
            service.skip(101 * DAY)
            return contents(tmp_path, store_url) == {}

        await eventually(all_is_gone)


async def test_a_deal_stays_seen_while_its_race_runs_or_is_on_record(tmp_path, store_url):
    async with Service(tmp_path, store_url, Config(retention_days=2)) as service:
        player = await service.client()
        await service.play_solo(player)
        await player.solo("full")
        await player.begin()
        running = player.state.race.deal
        service.skip(DAY + HOUR)
        await service.play_solo(player)
        recent = player.state.race.deal
        service.skip(DAY)
        key = f"map:{seen.SEEN}{player_id(player.token)}"
        await eventually(lambda: len(contents(tmp_path, store_url)[key]) < 3)
        assert contents(tmp_path, store_url)[key].keys() == {running, recent}


async def test_check_passes_a_sound_store_and_names_each_problem(service, command):
    past = await live_a_little(service)
    assert "races: 3, challenges: 1" in (await command("check", on=service)).output

    code, key = past.ann.state.room.code, races.RACE + past.replay
    (record,) = await service.store.get([(key, races.RECORD)])
    forged = msgpack.unpackb(record, strict_map_key=False)
    forged["runs"][0]["misses"] = 9
    await service.store.write([Put(key, races.RECORD, msgpack.packb(forged))])
    for client in (past.ann, past.bob, past.cat):
        await client.close()
    await service.stop()
    damage_log(service.folder, service.redis, code)
    before = contents(service.folder, service.redis)
    said = (await command("check", on=service, status=1)).output
    assert f"room {code} is damaged" in said
    assert f"{key} cannot be used" in said
    assert "Problems found: 2." in said
    assert contents(service.folder, service.redis) == before


async def test_a_ghost_made_during_an_erasure_loses_the_name_too(service):
    maker, taker = await service.client(), await service.client()
    challenge = await maker.make_challenge(await service.play_solo(maker, name="Ada Lovelace"))

    async def submit(code, input_):
        if taker.state.room is None:
            await taker.take_challenge(challenge.id)
        return await service.nodes[0].rooms.submit(code, input_)

    await catalog.erase(service.store, player_id(maker.token), submit, service.clock.now)
    assert "Lovelace" not in repr(contents(service.folder, service.redis))


async def test_a_damaged_entrant_holds_up_no_erasure(service):
    past = await live_a_little(service)
    await service.store.write([Put(races.RACE + past.replay, "1", b"\xc1")])
    for person in (past.ann, past.bob):
        await person.erase_data()
        assert player_id(person.token) not in repr(contents(service.folder, service.redis))
