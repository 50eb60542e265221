"""Linking devices, recovery links and signing out."""

import asyncio
import json
import logging
from contextlib import nullcontext

import pytest
import redis
from msgspec import msgpack
from msgspec.structs import replace

from attrmatch_client import ConnectionLost, Refused
from attrmatch_server.config import Config, Limits
from attrmatch_server.records import device_lists
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Put
from attrmatch_shared.engine import codes
from attrmatch_shared.engine.timing import DAY, MINUTE
from tests.rooms.stage import refused
from tests.support.history import link, short_round
from tests.support.service import Service, eventually
from tests.support.stored import contents, remains


def wrong_code(number, length=codes.LINK_CODE_LENGTH):
    return codes.new_link_code(number, length)


async def is_cut_off(client):
    with pytest.raises(ConnectionLost):
        await client.until(lambda _: False)


async def test_a_link_is_previewed_works_once_and_is_stored_only_as_a_hash(service, caplog):
    caplog.set_level(logging.DEBUG, "attrmatch_server")
    phone, laptop, other = [await service.client() for _ in range(3)]
    await short_round(service, phone, name="Ada")
    offer = await phone.make_link(label="Phone\x07")
    assert (await phone.check_link(offer.code)).yours is None
    await phone.use_link(offer.code)  # On the same device by mistake. It spends nothing.
    preview = await laptop.check_link(f"https://example.org/link#{offer.secret}")
    theirs = preview.theirs
    assert (theirs.name, theirs.rounds, theirs.devices) == ("Ada", 1, ("Phone",))
    assert (preview.yours.rounds, (await laptop.stats()).rounds) == (0, 0)

    for _ in range(2):
        await laptop.use_link(offer.code.lower().replace("-", " "), label="Laptop")
    await short_round(service, laptop)
    assert [(await each.stats()).rounds for each in (phone, laptop)] == [2, 2]
    listed = [(each.label, each.you) for each in (await laptop.devices()).devices]
    assert listed == [("Laptop", True), ("Phone", False)]
    for code in (offer.code, offer.secret):
        with refused("link_used"):
            await other.use_link(code)

    download = await phone.download_data()
    assert len(json.loads(download.splitlines()[-2])["devices"]) == 2
    kept = repr(contents(service.folder, service.redis)) + caplog.text + download
    secrets = (offer.secret, offer.code, offer.code.replace("-", ""), phone.token, laptop.token)
    assert [each for each in secrets if each in kept] == []


async def test_a_code_that_fails_says_why(service):
    phone, laptop = await service.client(), await service.client()
    offer = await phone.make_link()
    typo = offer.code[:-1] + ("2" if offer.code[-1] != "2" else "3")
    for code, why in ((typo, "bad_code"), ("", "bad_code"), (wrong_code(1), "unknown_link")):
        with refused(why):
            await laptop.check_link(code)
    service.skip(4 * MINUTE)
    await laptop.check_link(offer.code)
    service.skip(MINUTE)
    with refused("link_expired"):
        await laptop.use_link(offer.secret)


async def test_of_devices_that_use_one_code_at_once_one_gets_it(service):
    phone, *others = [await service.client() for _ in range(5)]
    code = (await phone.make_link()).code
    tries = await asyncio.gather(*(each.use_link(code) for each in others), return_exceptions=True)
    assert sorted(each.code if each else "" for each in tries) == ["", *["link_used"] * 3]
    assert len((await phone.devices()).devices) == 2


async def test_two_devices_that_link_to_each_other_at_once_become_one_player(service):
    pair = [await service.client() for _ in range(2)]
    for each in pair:
        await short_round(service, each)
    secrets = [await each.make_recovery() for each in pair]
    await asyncio.gather(pair[0].use_link(secrets[1]), pair[1].use_link(secrets[0]))
    for each in pair:
        devices = await each.devices()
        assert ((await each.stats()).rounds, len(devices.devices)) == (2, 2)
        assert len(devices.recoveries) == 2


async def test_a_recovery_link_lasts_until_it_is_replaced(service):
    phone, second, third, thief = [await service.client() for _ in range(4)]
    await short_round(service, phone)
    (own,) = (await phone.devices()).devices
    with refused("not_allowed"):
        await phone.sign_out(own.id)
    old = await phone.make_recovery()
    await phone.sign_out(own.id)
    await is_cut_off(phone)
    service.skip(400 * DAY)
    for each in (second, third):
        await each.use_link(old)
        assert (await each.stats()).rounds == 1
    new = await third.make_recovery()
    with refused("link_revoked"):
        await thief.use_link(old)
    assert (await thief.check_link(new)).recovery

    service.skip(DAY)
    await (await service.client(token=second.token)).stats()
    times = {each.you: each.used_at for each in (await third.devices()).devices}
    assert times[False] >= times[True] + DAY


@pytest.mark.parametrize("leaver", ["first", "linked"])
async def test_a_signed_out_token_gets_nothing_more_on_any_node(service, leaver):
    first, linked = await service.client(), await service.client()
    await short_round(service, first)
    await link(linked, to=first)
    school, home = (first, linked) if leaver == "first" else (linked, first)
    tabs = [await service.client(token=school.token) for _ in range(2)]
    code = await school.create()
    await tabs[0].watch(code)
    await tabs[1].solo()
    offer, recovery = await school.make_link(), await school.make_recovery()

    stranger = await service.client()
    with refused("not_found"):
        await stranger.sign_out(player_id(school.token))
    for _ in range(2):
        await home.sign_out(player_id(school.token))
    for each in (school, *tabs):
        await is_cut_off(each)
    with refused("link_revoked"):
        await stranger.use_link(offer.code)
    await home.join(code)
    assert home.state.seat == home.state.room.host

    for ask in ("stats", "erase_data", "make_link", "create"):
        with pytest.raises(Refused, match="signed out"):
            await getattr(await service.client(token=school.token), ask)()
    with pytest.raises(Refused, match="signed out"):
        await (await service.client(token=school.token)).use_link(recovery)
    assert (await home.stats()).rounds == 1


@pytest.mark.parametrize("maker", ["lost", "kept", "unknown"])
async def test_signing_out_ends_the_recovery_links_that_the_device_may_have_made(service, maker):
    kept, lost, finder = [await service.client() for _ in range(3)]
    recovery = await (lost if maker == "lost" else kept).make_recovery()
    await link(lost, to=kept)
    if maker == "unknown":  # As format 2 stored it.
        linked = await device_lists.find(service.store, player_id(kept.token))
        old = replace(linked, secrets=tuple(replace(s, made_by="") for s in linked.secrets))
        key = device_lists.DEVICE_LIST + linked.player
        await service.store.write([Put(key, device_lists.VALUE, msgpack.encode(old))])
    await kept.sign_out(player_id(lost.token))
    assert len((await kept.devices()).recoveries) == (maker == "kept")
    with nullcontext() if maker == "kept" else refused("link_revoked"):
        await finder.use_link(recovery)


async def test_a_node_that_missed_a_sign_out_catches_up(tmp_path, redis_url, monkeypatch):
    async with Service(tmp_path, redis_url) as service:
        home, school = await service.client(), await service.client()
        await link(school, to=home)
        await school.create()
        monkeypatch.setattr(device_lists, "devices_in", lambda _: [])
        await home.sign_out(player_id(school.token))
        await school.rename("Still here")
        with redis.Redis.from_url(redis_url) as connection:
            connection.client_kill_filter(_type="pubsub")
        await is_cut_off(school)


async def test_erasing_parts_the_devices_so_a_signed_out_one_sees_nothing_new(service, command):
    school, home, phone = [await service.client() for _ in range(3)]
    await short_round(service, school)
    await link(home, to=school)
    await link(phone, to=home)
    recovery = await home.make_recovery()
    await home.sign_out(player_id(school.token))
    said = await command("erase-player", "--token", school.token, on=service, status=1)
    assert "signed out" in said.output
    await command("erase-player", "--token", home.token, on=service)
    assert remains(service) == []

    sockets = [each for node in service.nodes for each in node._identities._holders]
    await eventually(lambda: all(each.player == each.device for each in sockets))
    await short_round(service, phone)
    school = await service.client(token=school.token)
    assert [(await each.stats()).rounds for each in (school, home, phone)] == [0, 0, 1]
    with refused("unknown_link"):
        await school.use_link(recovery)


async def test_a_damaged_device_list_is_reported_and_holds_up_no_play_or_erasure(service, command):
    phone, laptop = await service.client(), await service.client()
    await link(laptop, to=phone)
    key = device_lists.DEVICE_LIST + player_id(phone.token)
    service.skip(2 * MINUTE)
    await eventually(lambda: "list:merges" not in contents(service.folder, service.redis))
    await service.store.write([Put(key, device_lists.VALUE, b"\xc1")])
    assert f"{key} is damaged" in (await command("check", on=service, status=1)).output
    laptop = await service.client(token=laptop.token)
    await short_round(service, laptop)
    await laptop.erase_data()
    assert remains(service) == []


async def test_an_old_export_signs_no_device_in_again(service, command, tmp_path):
    home, school = await service.client(), await service.client()
    await school.make_recovery()
    await command("export", tmp_path / "apart.jsonl", on=service)
    await link(school, to=home)
    await command("export", tmp_path / "linked.jsonl", on=service)
    await home.sign_out(player_id(school.token))
    for name in ("apart", "linked"):
        await command("import", tmp_path / f"{name}.jsonl", on=service)
    with pytest.raises(Refused, match="signed out"):
        await (await service.client(token=school.token)).stats()


async def test_guessing_is_limited_but_shuts_out_no_link(tmp_path):
    limits = Limits(max_wrong_links=22, max_new_links=1)
    async with Service(tmp_path, config=Config(limits=limits)) as service:
        phone, guesser, other, laptop = [await service.client() for _ in range(4)]
        offer = await phone.make_link()

        async def guess(client, times):
            tries = (client.check_link(wrong_code(number)) for number in range(times))
            return [each.code for each in await asyncio.gather(*tries, return_exceptions=True)]

        assert await guess(guesser, 21) == [*["unknown_link"] * 20, "rate_limited"]
        await laptop.check_link(offer.code)
        # The address has now used up its guesses, so each socket gets one at a time.
        assert await guess(other, 4) == [*["unknown_link"] * 3, "rate_limited"]
        for code in (offer.code, wrong_code(1, codes.LINK_SECRET_LENGTH)):
            with refused("rate_limited"):
                await other.use_link(code)
        await other.check_link(offer.secret)
        await laptop.use_link(offer.code)
        with refused("rate_limited"):
            await phone.make_link()
