"""Retention, and the commands for rooms and players, beside a running service."""

import json

import pytest

from attrmatch_client import Refused, events
from attrmatch_server.cli import admin
from attrmatch_server.config import Config
from attrmatch_server.records import catalog
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import StoreError
from attrmatch_server.store.sqlite import SqliteStore
from attrmatch_shared.engine.timing import DAY
from tests.support.history import live_a_little
from tests.support.service import Service, eventually
from tests.support.stored import contents, damage_log


async def finished_round(service, client):
    await client.solo("puzzle")
    await service.claim(client)
    await client.give_up()
    await client.until(lambda s: s.over)
    return client.state.race.replay


@pytest.mark.parametrize("days", [None, 30])
async def test_races_are_kept_unless_a_retention_is_set(tmp_path, store_url, days):
    async with Service(tmp_path, store_url, Config(retention_days=days)) as service:
        client = await service.client()
        old = await finished_round(service, client)
        challenge = (await client.make_challenge(old)).id
        service.skip(2 * DAY)
        newer = await finished_round(service, client)
        service.skip(29 * DAY)
        if days:
            await eventually(lambda: not any(challenge in k for k in contents(tmp_path, store_url)))
        else:
            await catalog.expire(service.store, service.clock.now(), cutoff=None)

        kept = [each.replay for each in (await client.history()).rounds]
        assert kept == ([newer] if days else [newer, old])
        stored = [k for k in contents(tmp_path, store_url) if old in k or challenge in k]
        assert bool(stored) == (days is None)


async def test_rooms_are_listed_with_their_players(service, command):
    ann, bob = await service.room(public=True)
    await ann.rename("Ann")
    await service.start_race(ann, bob)
    await bob.close()
    await ann.until(lambda s: s.seats[2].presence == "away")
    await finished_round(service, await service.client())  # It has no code, so is not listed.

    heading, row = (await command("rooms", "list", on=service)).output.splitlines()
    assert heading.split() == ["CODE", "KIND", "STATE", "HERE", "SEATS", "PUBLIC"]
    assert row.split() == [ann.state.room.code, "hosted", "racing", "1", "2", "yes"]
    listing = await command("rooms", "list", "--players", on=service)
    assert f"  {player_id(ann.token)}  Ann\n" in listing.output


async def test_closing_a_room_tells_its_people_and_records_its_race(service, command):
    ann, bob = await service.room()
    await service.start_race(ann, bob)
    code = ann.state.room.code
    await command("rooms", "close", code.lower(), on=service)
    for client in (ann, bob):
        ejected = await anext(e async for e in client.events() if isinstance(e, events.Ejected))
        assert ejected.why == "closed"
    assert (await bob.history()).total == 1
    with pytest.raises(Refused, match="expired or was closed"):
        await ann.join(code)
    assert "no room" in (await command("rooms", "close", code, on=service, status=1)).output
    await command("rooms", "close", "not a code at all", on=service, status=1)


async def test_a_damaged_room_is_listed_and_can_be_closed(service, command):
    (host,) = await service.room(1)
    code = host.state.room.code
    await host.close()
    await service.stop()
    damage_log(service.folder, service.redis, code)
    assert "damaged" in (await command("rooms", "list", on=service)).output
    await command("rooms", "close", code, on=service)
    assert code not in (await command("rooms", "list", on=service)).output


async def test_a_command_gives_up_on_a_store_that_takes_no_writes(tmp_path, command, monkeypatch):
    async def full(*_):
        raise StoreError("disk full")

    async with Service(tmp_path) as service:
        (host,) = await service.room(1)
        with monkeypatch.context() as patch:
            patch.setattr(admin, "_PATIENCE", 0)
            patch.setattr("attrmatch_server.app._DRAIN_SECONDS", 0)
            patch.setattr(SqliteStore, "append", full)
            said = await command("rooms", "close", host.state.room.code, on=service, status=1)
        assert said.output.endswith("It is safe to try again.\n")
        await host.ready()


@pytest.mark.parametrize("named", ["by id", "by token", "by replay"])
async def test_an_erased_player_is_nowhere_in_the_store(service, command, named):
    past = await live_a_little(service)
    ann, bob = past.ann, past.bob
    name = (await bob.replay(past.replay)).seats[0].name
    player = json.loads((await ann.download_data()).splitlines()[0])["id"]
    ways = {
        "by id": [player],
        "by token": [f"--token={ann.token}"],
        "by replay": ["--replay", f"https://sets.example/replay/{past.replay}", "--name", name],
    }
    await command("erase-player", *ways[named], on=service)

    await bob.until(lambda s: s.seats[1].presence == "left")
    stored = repr(contents(service.folder, service.redis))
    assert (player in stored, "Ann " in stored, "Bob " in stored) == (False, False, True)
    assert len((await bob.replay(past.replay)).runs) == 2
    assert (await ann.stats()).rounds == 0
    is_known = named != "by replay"
    said = await command("erase-player", *ways[named], on=service, status=0 if is_known else 1)
    assert ("was erased already" if is_known else "No room or race has that") in said.output


@pytest.mark.parametrize("words", [[], ["Ann"], ["0" * 32, "--token=t"], ["--replay", "X"]])
async def test_erasing_needs_one_clear_name(command, tmp_path, words):
    said = await command("erase-player", *words, "--data", tmp_path, status=2)
    assert "player" in said.output.splitlines()[-1]
