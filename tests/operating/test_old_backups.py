"""Importing an older backup undoes nothing that was erased, closed or taken back since."""

import pytest

from attrmatch_client import Refused
from attrmatch_server import backup
from attrmatch_server.records import catalog, device_lists, erasures, tombstones
from attrmatch_server.records.players import player_id
from attrmatch_shared.engine.timing import DAY, MINUTE
from tests.rooms.stage import refused
from tests.support.history import link, live_a_little, short_round
from tests.support.service import Service
from tests.support.stored import contents, indexes


@pytest.fixture
def back_up(service, tmp_path_factory):
    async def export():
        path = tmp_path_factory.mktemp("backup") / "export.jsonl"
        with path.open("wb") as file:
            await backup.export(service.store, file, pytest.fail)
        return path

    return export


async def expire_everything(service):
    later = service.clock.now() + DAY
    await catalog.expire(service.store, later, cutoff=later)


async def test_erased_players_stay_erased(service, back_up, command):
    past = await live_a_little(service)
    old = await back_up()
    for each in (past.ann, past.bob, past.cat):
        await each.erase_data()
    await past.bob.close()
    await service.stop()
    before = indexes(service.folder, service.redis)
    await command("import", old, on=service)
    assert indexes(service.folder, service.redis) == before


async def test_whoever_plays_on_keeps_the_new_and_loses_the_old_in_any_store(
    service, back_up, command, tmp_path_factory
):
    player = await service.client()
    await short_round(service, player, name="Lovelace")
    recovery, old = await player.make_recovery(), await back_up()
    await player.erase_data()
    replay = await short_round(service, player, name="Hopper")
    new = await back_up()
    async with Service(tmp_path_factory.mktemp("new")) as moved:
        moved.skip(service.clock.skipped)
        for place in (service, moved):
            for file in (new, old, new):
                await command("import", file, on=place)
            client = await place.client(token=player.token)
            assert [each.replay for each in (await client.history()).rounds] == [replay]
            assert "Lovelace" not in repr(contents(place.folder, place.redis))
            with refused("unknown_link"):
                await client.check_link(recovery)
            await command("check", on=place)


async def test_an_erasure_that_was_under_way_is_not_begun_again(service, back_up):
    player = await service.client()
    await short_round(service, player)
    await erasures.begin(service.store, player_id(player.token), service.clock.now())
    old = await back_up()
    replay = await short_round(service, player)
    await backup.restore(service.store, old)
    assert [each.replay for each in (await player.history()).rounds] == [replay]


@pytest.mark.parametrize("deleted", [False, True])
async def test_a_kept_room_keeps_its_new_code_and_members_or_stays_deleted(
    service, back_up, deleted
):
    owner, member = await service.room()
    files, code = [await back_up()], owner.state.room.code
    await owner.keep_room("Club")
    files.append(await back_up())
    await owner.remove(member.state.seat)
    new_code = (await owner.change_code()).room.code
    if deleted:
        await owner.delete_room(new_code)
    for file in files:
        await backup.restore(service.store, file)
    for client in (member, await service.client()):
        with pytest.raises(Refused):
            await client.join(code)
    assert list(await member.my_rooms()) == []
    assert [each.code for each in await owner.my_rooms()] == ([] if deleted else [new_code])


@pytest.mark.parametrize("change", ["sign_out", "replace"])
async def test_a_device_or_recovery_link_that_was_ended_stays_so(service, back_up, change):
    home, school = await service.client(), await service.client()
    await link(school, to=home)
    await device_lists.end_merge(service.store, player_id(home.token), player_id(school.token))
    recovery, old = await school.make_recovery(), await back_up()
    await (home.make_recovery() if change == "replace" else home.sign_out(player_id(school.token)))
    await expire_everything(service)
    await backup.restore(service.store, old)
    with refused("unknown_link"):
        await (await service.client()).use_link(recovery)
    assert await device_lists.owners(service.store, [player_id(school.token)]) == [None]


@pytest.mark.parametrize("change", ["reset", "erase"])
async def test_expired_races_come_back_without_a_lost_name_or_sharing(service, back_up, change):
    host, guest = await service.room(mode="starter", goal=1)
    await host.rename("Teacher")
    await guest.rename("Rude")
    await service.start_race(host, guest)
    for each in (host, guest):
        await service.finish(each)
    await host.until(lambda s: s.over)
    replay, match = host.state.race.replay, host.state.match.id
    await host.share_report(match)
    old = await back_up()
    if change == "reset":
        await host.reset_name(guest.state.seat)
        await host.share_report(match, shared=False)
    else:
        await host.erase_data()
    await expire_everything(service)
    await backup.restore(service.store, old)
    names = {seat.name for seat in (await guest.replay(replay)).seats}
    assert names & {"Teacher", "Rude"} == {"Teacher" if change == "reset" else "Rude"}
    assert not (await guest.report(match)).shared


async def test_a_linked_players_old_records_go_to_who_they_are_now(service, back_up, command):
    phone, laptop = await service.client(), await service.client()
    await short_round(service, phone, name="Lovelace")
    old = await back_up()
    await link(phone, to=laptop)
    await device_lists.end_merge(service.store, player_id(laptop.token), player_id(phone.token))
    await catalog.RACES.expire(service.store, 0, cutoff=service.clock.now() + MINUTE)
    await backup.restore(service.store, old)
    assert (await laptop.stats()).rounds == 1
    await command("check", on=service)


async def test_a_tombstone_holds_no_id_and_lasts_400_days(service):
    player = await service.client()
    await short_round(service, player)
    await player.erase_data()
    assert player_id(player.token) not in repr(contents(service.folder, service.redis))
    for days, is_kept in ((399, True), (401, False)):
        await catalog.expire(service.store, service.clock.now() + days * DAY, None)
        assert bool(await service.store.fields(tombstones.TOMBSTONES)) == is_kept
