"""What is withheld, proved on the bytes that were sent."""

import msgpack
import pytest

from attrmatch_server.records.players import player_id
from attrmatch_shared.engine.deals import deck_of
from tests.protocol.wire import wire
from tests.rooms.stage import FULL
from tests.support.stored import contents

CARD_FIELDS = {"cards", "card", "lit", "picks", "reveal", "found"}


def cards_in(value, is_card=False):
    if isinstance(value, dict):
        return {card for key, each in value.items() for card in cards_in(each, key in CARD_FIELDS)}
    if isinstance(value, list):
        return {card for each in value for card in cards_in(each, is_card)}
    return {value} if is_card else set()


def cards_sent_to(client):
    return cards_in([msgpack.unpackb(data) for data in client.received])


async def catch_up(host, *clients):
    """A change to the room reaches everyone after all that came before it."""
    await host.configure(hide_code=True)
    for client in clients:
        while not ((await client.next("update")).get("room") or {}).get("hide_code"):
            pass


@pytest.mark.parametrize("sight", ["tables", "progress", "nothing"])
async def test_during_a_race_each_is_sent_only_what_they_may_see(service, sight):
    (host,) = await service.room(1, deal=FULL, spectators=sight)
    code, deck = host.state.room.code, deck_of(FULL)
    async with wire(service) as rival, wire(service) as watcher:
        await rival.ask("join", code=code)
        await watcher.ask("watch", code=code)
        await rival.send("follow", seats=[1], tables=4)
        await service.start_race(host)
        for _ in range(3):
            await host.pick(host.state.board.cards[-2:])
            await service.claim(host)
        await catch_up(host, rival, watcher)
        await host.end_race()

        dealt = set(deck[: 81 - host.state.board.deck])
        assert cards_sent_to(rival) == set(deck[:12])
        assert cards_sent_to(watcher) <= dealt
        assert (cards_sent_to(watcher) >= set(host.state.board.cards)) == (sight == "tables")
        assert bool(cards_sent_to(watcher)) == (sight == "tables")
        assert (b"misses" in watcher.everything) == (sight != "nothing")
        secrets = (FULL, host.state.race.replay, host.token, player_id(host.token))
        for client in (rival, watcher):
            assert not [secret for secret in secrets if secret.encode() in client.everything]
        for client in (rival,) if sight == "nothing" else (rival, watcher):
            while FULL.encode() not in client.everything:
                event = await client.next()
            assert event["race"]["phase"] == "over"


async def test_a_token_is_not_stored(service):
    (host,) = await service.room(1)
    await service.play_solo(host)
    stored = repr(contents(service.folder, service.redis))
    assert player_id(host.token) in stored
    assert host.token not in stored


async def test_a_public_room_sends_no_chosen_name(service):
    (host,) = await service.room(1, public=True)
    await host.rename("Ada Lovelace")
    async with wire(service) as stranger:
        (listing,) = (await stranger.ask("list_rooms"))["rooms"]
        await stranger.ask("join", code=listing["code"], name="Rude Word")
        await host.start()
        await host.end_race()
        replay = await stranger.ask("get_replay", id=host.state.race.replay)
        assert replay["seats"][0]["name"] == listing["host"]
        assert b"Lovelace" not in stranger.everything
        assert b"Rude" not in stranger.everything


async def test_a_challenge_gives_away_neither_deal_nor_replay_until_it_is_played(service):
    (maker,) = await service.room(1, deal=FULL, goal=2)
    await service.start_race(maker)
    await service.finish(maker)
    replay = maker.state.race.replay
    challenge = (await maker.make_challenge(replay)).id
    async with wire(service) as friend:
        await friend.ask("get_challenge", id=challenge)
        assert (await friend.ask("get_replay", id=challenge))["code"] == "not_found"
        await friend.ask("take_challenge", challenge=challenge, round="first")
        service.skip(60_000)
        await friend.next("board")
        await friend.ask("get_challenge", id=challenge)
        await friend.ask("get_data")
        assert cards_sent_to(friend) == set(deck_of(FULL)[:12])
        assert FULL.encode() not in friend.everything
        assert replay.encode() not in friend.everything

        await friend.ask("give_up")
        played = await friend.ask("get_challenge", id=challenge)
        assert (played["deal"], played["ranking"][0]["replay"]) == (FULL, challenge)
        assert replay.encode() not in friend.everything


async def test_a_players_download_does_not_give_away_a_running_races_deal(service):
    (host,) = await service.room(1, deal=FULL)
    await service.start_race(host)
    assert FULL not in await host.download_data()
    await host.end_race()
    assert FULL in await host.download_data()
