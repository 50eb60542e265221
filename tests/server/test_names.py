"""A name that is hidden, reset or unfit to show is in no message, then or later."""

import io

import pytest
from msgspec import msgpack

from attrmatch_server import backup
from attrmatch_server.opening import open_store
from attrmatch_server.records import profiles, races, rooms
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Put
from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.records.record import Entrant
from attrmatch_shared.rooms.state import Identity, Person
from tests.protocol.wire import wire
from tests.support.stored import contents

UNFIT = "A\x00da\x1b[2J"


async def named_room(service):
    host, guest = await service.room(goal=1)
    await host.rename("Lovelace")
    await guest.rename("Rude")
    return host, guest


async def play(service, host, guest):
    await service.start_race(host, guest)
    await service.finish(guest)
    await service.finish(host)
    await host.until(lambda s: s.over)
    return host.state.race.replay


async def names_in(client, replay):
    return {seat.seat: seat.name for seat in (await client.replay(replay)).seats}


async def test_strangers_get_no_typed_name_whenever_they_come(service):
    host, guest = await named_room(service)
    before_listing = await play(service, host, guest)
    challenge = (await host.make_challenge(before_listing)).id
    await host.configure(public=True, hide_code=True)
    async with wire(service) as early, wire(service) as late:
        (listing,) = (await early.ask("list_rooms"))["rooms"]
        assert listing["hide_code"]
        await early.ask("join", code=listing["code"], name="Stranger")
        await early.ask("take_part", racing=False)
        await host.configure(public=False)
        await late.ask("watch", code=listing["code"])
        after_unlisting = await play(service, host, guest)
        await host.make_challenge(after_unlisting, name="Lovelace")  # Not for the replay.
        for stranger in (early, late):
            assert (await stranger.ask("get_challenge", id=challenge))["by"] == listing["host"]
            for replay in (before_listing, after_unlisting):
                seats = (await stranger.ask("get_replay", id=replay))["seats"]
                assert seats[1]["name"] == listing["host"]
            for name in (b"Lovelace", b"Rude", b"Stranger"):
                assert name not in stranger.everything
    assert host.state.room.generated_names
    assert host.state.seats[3].name != "Stranger"


async def test_a_name_that_the_host_resets_leaves_the_rooms_replays(service):
    host, guest = await named_room(service)
    replays = [await play(service, host, guest) for _ in range(2)]
    await guest.rename("Ruder")
    await host.remove(2)
    assert [(await names_in(host, each))[2] for each in replays] == ["Rude", "Rude"]
    await host.reset_name(2)
    for replay in replays:
        assert await names_in(host, replay) == {1: "Lovelace", 2: host.state.seats[2].name}
    stored = contents(service.folder, service.redis)
    del stored[f"map:{profiles.PROFILE}{player_id(guest.token)}"]  # That is the guest's own.
    assert "Rude" not in repr(stored)
    assert (await guest.history()).total == 2


async def test_unfit_names_are_cleaned_when_read_and_imported(service, command, tmp_path_factory):
    host, guest = await named_room(service)
    replay, code = await play(service, host, guest), host.state.room.code
    ada, bo = player_id(host.token), player_id(guest.token)
    await service.store.write(
        [
            races.entrant_write(replay, 1, Entrant(ada, UNFIT)),
            races.entrant_write(replay, 2, Entrant(bo, "\ufffc")),
            Put(
                rooms.ROSTER + code,
                "1",
                msgpack.encode(Person(ada, Identity("\x07", Avatar("fox", "red"), UNFIT))),
            ),
        ]
    )
    names = await names_in(host, replay)
    assert (names[1], len(names[2].split())) == ("Ada[2J", 2)
    person = (await rooms.load(service.store, code)).people[1].identity
    assert (person.name, len(person.alias.split())) == ("Ada[2J", 2)
    assert f"{ada}  Ada[2J\n" in (await command("rooms", "list", "--players", on=service)).output

    output, folder = io.BytesIO(), tmp_path_factory.mktemp("imported")
    await backup.export(service.store, output, pytest.fail)
    file = folder / "export.jsonl"
    file.write_bytes(output.getvalue().replace(b"Ada[2J", rb"A\u0000da\u001b[2J"))
    backup.check(file)
    async with open_store(folder, None) as store:
        await backup.restore(store, file)
        stored = await store.get([(races.RACE + replay, "1"), (rooms.ROSTER + code, "1")])
    entrant, person = map(msgpack.decode, stored)
    assert entrant["name"] == person["identity"]["name"] == "Ada[2J"
