"""Two players become one, with nothing lost or counted twice."""

import asyncio
from contextlib import suppress
from itertools import count

from attrmatch_server.records import catalog, history, linking, races
from attrmatch_server.records.base import Erasure
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import Put, StoreError
from attrmatch_shared.engine.timing import DAY, MINUTE
from tests.support.history import link, short_round
from tests.support.service import eventually
from tests.support.stored import contents, indexes


def traces_of(service, client):
    stored = indexes(service.folder, service.redis).items()
    found = (key for key, value in stored if player_id(client.token) in key + repr(value))
    return [key for key in found if not key.startswith(("map:keyring/", "map:owners"))]


async def begin_merge(service, device, to):
    """Link, as a server does that stops before it has moved any record."""
    secret, now = (await to.make_link()).secret, service.clock.now()
    return await linking.link(service.store, player_id(device.token), secret, "", now)


async def test_histories_bests_streaks_matches_and_seen_deals_add_up(service):
    phone, laptop = await service.room(mode="starter", goal=1)
    await service.start_race(phone, laptop)
    await service.finish(laptop)
    await service.finish(phone)
    await phone.until(lambda s: s.over)
    raced, match = phone.state.race.replay, phone.state.match.id
    await service.play_solo(phone, day="today")
    service.skip(DAY)
    await service.play_solo(laptop, day="today")
    await service.play_solo(phone, day="today")
    await short_round(service, phone, "puzzle")
    seen = phone.state.race.deal
    bests = [best for each in (phone, laptop) for best in (await each.stats()).bests]

    await link(phone, to=laptop)
    assert traces_of(service, phone) == []
    for each in (phone, laptop):
        stats = await each.stats()
        assert (stats.rounds, stats.races, stats.wins) == (5, 1, 1)
        assert (stats.streak, len(stats.days)) == (2, 2)
        assert stats.bests[0].time == min(best.time for best in bests)
        assert (stats.recent[-1].replay, stats.recent[-1].place) == (raced, 1)
        assert [hosted.id for hosted in (await each.matches()).matches] == [match]
    await laptop.share_report(match)
    await service.play_solo(laptop, deal=seen)
    assert (await phone.history()).rounds[0].no_best == "seen"


async def test_a_player_is_in_a_challenges_ranking_once(service):
    maker, early, late = [await service.client() for _ in range(3)]
    challenge = (await maker.make_challenge(await short_round(service, maker, name="Maker"))).id
    for player, name in ((early, "Early"), (late, "Late")):
        await player.take_challenge(challenge, name=name)
        await player.begin()
        await service.finish(player)
        service.skip(MINUTE)
        await player.until(lambda s: s.over)

    await link(early, to=late)
    page = await late.challenge(challenge)
    assert ([each.name for each in page.ranking], page.yours.name) == (["Early", "Maker"], "Early")
    assert [each.unranked for each in (await late.history()).rounds] == [True, False]
    await link(late, to=maker)
    page = await early.challenge(challenge)
    assert (page.total, page.yours.name, page.sent_by_you) == (1, "Maker", True)
    assert (await early.stats()).rounds == 3


async def test_a_race_between_the_two_goes_on_and_each_returns_to_its_seat(service):
    host, guest = await service.room(mode="starter", goal=2)
    await service.start_race(host, guest)
    await service.claim(guest)
    await link(host, to=guest)
    for each in (guest, host):
        await each.resume()
    assert (host.state.seat, guest.state.seat) == (1, 2)
    await service.finish(guest)
    await service.finish(host)
    await guest.until(lambda s: s.over and s.room.host == s.seat)
    await host.until(lambda s: s.room is None)  # One player has one seat.
    assert [(each.seat, each.points) for each in guest.state.match.standings] == [(2, 1)]
    stats = await host.stats()
    assert (stats.rounds, stats.wins, traces_of(service, host)) == (1, 1, [])
    await guest.start()


async def test_rounds_under_way_are_resumed_and_set_a_best_only_on_unseen_cards(service):
    phone, laptop = await service.client(), await service.client()
    await short_round(service, laptop, "puzzle")
    seen = laptop.state.race.deal
    rounds = [await phone.solo("puzzle"), await phone.solo(deal=seen)]
    for round_, deal in zip(rounds, (None, seen), strict=True):
        await phone.solo("puzzle", round=round_, deal=deal)
        await phone.begin()
        await service.claim(phone)
    untouched = await service.client(token=phone.token)
    await untouched.solo("puzzle")  # Not stored before its first tap.

    await link(phone, to=laptop)
    for round_ in rounds:
        await phone.solo(round=round_)
        assert phone.state.runs[1].sets == 1
        await service.finish(phone)
    await untouched.begin()
    await service.finish(untouched)
    reasons = [each.no_best for each in (await laptop.history()).rounds]
    assert (reasons, traces_of(service, phone)) == ([None, "seen", None, "partial"], [])


async def test_a_merge_can_be_interrupted_at_any_write_and_repeated(service, monkeypatch):
    phone, laptop = await service.room(mode="starter", goal=1)
    await service.start_race(phone, laptop)
    await service.finish(phone)
    await service.finish(laptop)
    challenge = await phone.make_challenge(await service.play_solo(phone))
    await laptop.take_challenge(challenge.id)
    await laptop.begin()
    await laptop.give_up()
    service.skip(MINUTE)
    await laptop.until(lambda s: s.over)
    player = await begin_merge(service, phone, to=laptop)

    store, write, merging = service.store, service.store.write, asyncio.current_task()
    for allowed in count():
        left = iter(range(allowed))

        async def failing(writes, left=left):
            await write(writes)
            if asyncio.current_task() is merging and next(left, None) is None:
                raise StoreError("interrupted")

        monkeypatch.setattr(store, "write", failing)
        with suppress(StoreError):
            await catalog.merge(store, player, service.nodes[0].rooms.submit, 0)
            break
    assert allowed > 2
    stats = await phone.stats()
    assert (stats.rounds, stats.races, stats.wins, len(stats.bests)) == (3, 1, 1, 1)
    assert ((await phone.challenge(challenge.id)).total, traces_of(service, phone)) == (1, [])


async def test_merges_cut_short_by_a_restart_finish_by_themselves(service):
    phone, tablet, laptop = devices = [await service.client() for _ in range(3)]
    for each in devices:
        await short_round(service, each)
    await begin_merge(service, phone, to=tablet)
    await begin_merge(service, tablet, to=laptop)
    for each in devices:
        await each.close()
    await service.stop()
    await service.start()

    def is_over():
        service.skip(MINUTE)
        return "list:merges" not in contents(service.folder, service.redis)

    await eventually(is_over)
    assert (await (await service.client(token=phone.token)).stats()).rounds == 3
    assert traces_of(service, phone) + traces_of(service, tablet) == []


async def test_erasing_in_the_middle_of_a_merge_covers_both(service):
    phone, laptop = await service.client(), await service.client()
    await short_round(service, phone)
    await begin_merge(service, phone, to=laptop)
    await laptop.erase_data()
    assert indexes(service.folder, service.redis) == {}


async def test_a_merge_that_an_erasure_overtakes_leaves_no_name(service, monkeypatch):
    phone, laptop = await service.client(), await service.client()
    await short_round(service, phone, name="Lovelace")
    store, submit, find = service.store, service.nodes[0].rooms.submit, races.find
    player = await begin_merge(service, phone, to=laptop)

    async def find_then_erase(*arguments):
        monkeypatch.setattr(races, "find", find)
        race = await find(*arguments)
        await catalog.RACES.erase(Erasure(store, player_id(phone.token), submit))
        return race

    monkeypatch.setattr(races, "find", find_then_erase)
    await catalog.merge(store, player, submit, 0)
    await laptop.erase_data()
    assert indexes(service.folder, service.redis) == {}


async def test_a_damaged_race_moves_too_and_can_still_be_erased(service):
    phone, laptop = await service.client(), await service.client()
    replay = await short_round(service, phone, name="Lovelace")
    await service.store.write([Put(races.RACE + replay, races.RECORD, b"\xc1")])
    await link(phone, to=laptop)
    assert await service.store.count(history.HISTORY + player_id(laptop.token)) == 1
    await laptop.erase_data()
    assert traces_of(service, phone) + traces_of(service, laptop) == []


async def test_two_members_of_a_kept_room_become_one_with_both_their_scores(service):
    laptop, friend, phone = await service.room(3, mode="starter", goal=1)
    code = (await laptop.keep_room("Club")).room.code
    await service.start_race(laptop, friend, phone)
    for each in (phone, friend, laptop):
        await service.finish(each)
    await laptop.until(lambda s: s.over)
    solver = await service.client()
    solved = await service.play_solo(solver, day="today")
    await service.play_solo(await service.client(token=laptop.token), day="today")
    await phone.replay(solved)  # That race ended sooner, but must not hide the laptop's attempt.
    await phone.close()
    await laptop.until(lambda s: s.seats[3].presence == "away")
    await link(laptop, to=(await service.client(token=phone.token)))
    await laptop.until(lambda s: s.seats[3].presence == "left")

    phone = await service.client(token=phone.token)
    page = await phone.room_page(code)
    assert (page.you, page.owner, page.matches[0].leaders) == (1, 1, (1,))
    assert [(each.won, each.lost) for each in page.members] == [(0, 0), (1, 1)]
    assert page.members[0].dailies[-1].place == 1
    assert (len(await phone.my_rooms()), traces_of(service, laptop)) == (1, [])
