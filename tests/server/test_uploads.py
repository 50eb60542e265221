"""Rounds that a client plays by itself: what is checked, and that each counts once."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from attrmatch_client import Refused, Task
from attrmatch_server import backup
from attrmatch_server.config import Config, Limits
from attrmatch_server.records import catalog
from attrmatch_server.records.players import player_id
from attrmatch_shared.engine.codes import daily_deal_code
from attrmatch_shared.engine.timing import BEAT, COOLDOWN, DAY, HOUR, MINUTE
from attrmatch_shared.protocol.codec import encode
from attrmatch_shared.protocol.solo import MAX_MOVES, SoloMove, SoloRound, UploadRound
from tests.rooms.stage import FULL, PUZZLE
from tests.support.history import begin_merge, link
from tests.support.service import Service
from tests.support.uploads import played


async def why_refused(client, round_):
    with pytest.raises(Refused) as refusal:
        await client.upload_round(round_)
    return refusal.value.key


async def at_noon(service):
    """Returns today's date."""
    service.skip((12 * HOUR - service.clock.now()) % DAY)
    return service.today()


async def club_of(service, members):
    owner, *_ = clients = await service.room(members)
    await owner.keep_room("Club")
    return owner.state.room.code, clients


async def places_today(client, code):
    members = sorted((await client.room_page(code)).members, key=lambda each: each.face.seat)
    return [each.dailies[-1] and each.dailies[-1].place for each in members]


async def test_an_upload_becomes_the_same_record_as_a_round_on_the_server(service):
    online, offline = await service.client(), await service.client()
    await service.play_solo(online, deal=FULL)
    round_ = played(service, FULL)
    counted = (await offline.upload_round(round_, name="Ada")).counted
    (line,) = (await online.history()).rounds
    assert counted == replace(
        line, replay=counted.replay, started_at=counted.started_at, time=round_.time
    )
    assert (await offline.history()).rounds == (counted,)
    assert (await offline.stats()).bests[0].time == round_.time
    replay = await offline.replay(counted.replay)
    assert (replay.seats[0].name, len(replay.tracks[0].frames)) == ("Ada", counted.sets + 1)
    assert (await offline.make_challenge(counted.replay)).yours.time == round_.time

    timed = replace(played(service, FULL, seconds=60, sets=19), time=MINUTE)
    assert (await (other := await service.client()).upload_round(timed)).counted.no_best is None
    assert (await other.stats()).timed_bests[0].sets == 19


async def test_an_impossible_round_is_refused_with_its_reason_and_leaves_nothing(service):
    player, whole = await service.client(), played(service, FULL, sets=3)
    first, second, _ = whole.moves
    await player.solo(deal=FULL)
    cards = player.state.board.cards
    miss = SoloMove("miss", 100, (*first.cards[:2], next(c for c in cards if c not in first.cards)))
    fresh = next(move for move in whole.moves if not set(move.cards) <= set(cards))
    before = whole.moves[: whole.moves.index(fresh)]
    cases = {
        "move_does_not_fit": [
            (replace(miss, kind="set"),),
            (replace(first, kind="miss"),),
            (first, replace(first, at=second.at)),
            (replace(first, cards=first.cards[:1] * 3),),
            (replace(first, kind="hint"),),
        ],
        "move_too_soon": [
            (miss, replace(first, at=miss.at + COOLDOWN - 1)),
            (*before, replace(fresh, at=before[-1].at + BEAT - 1)),
            (first, SoloMove("hint", first.at + BEAT - 1)),
            (first, SoloMove("gave_up", first.at - 1)),
        ],
        "move_after_end": [(SoloMove("gave_up", 5), first), (replace(first, at=whole.time + 1),)],
        "too_many_hints": [(SoloMove("hint", 5),) * 151],
    }
    for key, variants in cases.items():
        for moves in variants:
            assert await why_refused(player, replace(whole, moves=moves)) == key, moves
    late = replace(whole, seconds=60, time=2 * MINUTE, moves=(replace(first, at=MINUTE + 1),))
    assert await why_refused(player, late) == "move_after_end"
    assert await why_refused(player, played(service, every=0)) == "move_too_soon"
    assert await why_refused(player, replace(whole, seconds=61)) == "bad_seconds"
    assert await why_refused(player, replace(whole, day="2024-03-01")) == "not_that_days_deal"
    assert await why_refused(player, replace(whole, moves=(miss,) * 1001)) == "unreadable"
    assert not await catalog.holds(service.store, player_id(player.token))

    just_in_time = (miss, replace(first, at=miss.at + COOLDOWN), SoloMove("gave_up", 1000))
    assert (await player.upload_round(replace(whole, moves=just_in_time))).counted.misses == 1


def test_the_longest_round_fits_a_message():
    moves = (SoloMove("miss", 2**31, (78, 79, 80)),) * MAX_MOVES
    request = UploadRound(2**40, SoloRound("a" * 64, FULL, 2**41, 2**31, moves), "🦊" * 24)
    assert len(encode(request)) < Limits().max_message_bytes


async def test_a_round_counts_once_through_retries_devices_and_a_merge(service):
    phone, laptop, stranger = [await service.client() for _ in range(3)]
    round_ = played(service)
    answer = await phone.upload_round(round_)
    assert (await phone.upload_round(round_)).counted == answer.counted
    assert await why_refused(stranger, round_) == "round_of_another"
    await begin_merge(service, phone, laptop)
    assert (await laptop.upload_round(round_)).counted == answer.counted
    await catalog.merge(service.store, player_id(laptop.token), None, service.clock.now)
    assert (await phone.upload_round(round_)).counted == answer.counted
    assert (await laptop.history()).total == 1

    # A device that only began it gives its copy up in the end.
    left = replace(round_, moves=(*round_.moves[:2], SoloMove("gave_up", 7000)))
    assert (await phone.upload_round(left)).counted == answer.counted

    # Played on in another way, it is not lost, and is no first attempt.
    other_way = played(service, id=round_.id, every=2000)
    for _ in range(2):
        assert (await laptop.upload_round(other_way)).counted.no_best == "seen"
    stats = await phone.stats()
    assert (stats.rounds, stats.bests[0].time) == (2, round_.time)


async def test_a_round_counts_once_through_an_export_and_an_import(service, tmp_path):
    player, today = await service.client(), await at_noon(service)
    over, begun = played(service, pauses=1), played(service, day=today, sets=2, paused=True)
    counted = (await player.upload_round(over)).counted
    await player.upload_round(begun)
    with (tmp_path / "export").open("wb") as file:
        await backup.export(service.store, file, pytest.fail)
    async with Service(tmp_path / "new") as new:
        new.skip(service.clock.skipped)
        await backup.restore(new.store, tmp_path / "export")
        moved = await new.client(token=player.token)
        assert (await moved.upload_round(over)).counted == counted
        assert (await moved.history()).rounds == (counted,)
        assert (await moved.find_round(begun.deal)).round == begun


async def test_an_erased_players_rounds_do_not_come_back(service):
    player = await service.client()
    sent, unsent = played(service), played(service, FULL, sets=1)
    await player.upload_round(sent)
    service.skip(MINUTE)
    await player.erase_data()
    assert [await why_refused(player, each) for each in (sent, unsent)] == ["round_erased"] * 2
    assert not await catalog.holds(service.store, player_id(player.token))
    service.skip(MINUTE)
    assert (await player.upload_round(played(service))).counted.no_best is None


async def test_an_erasure_that_overtakes_an_upload_leaves_nothing_of_it(service):
    player = await service.client()
    round_, device = played(service), player_id(player.token)
    await player.upload_round(replace(round_, moves=()))
    store, write = service.store, service.store.write

    async def erase_first(writes):
        patched.stop()
        await catalog.erase(store, device, None, service.clock.now)
        await write(writes)

    (patched := patch.object(store, "write", erase_first)).start()
    assert await why_refused(player, round_) == "round_erased"
    assert not await catalog.holds(store, device)


async def test_a_daily_counts_for_its_day_when_it_is_uploaded_days_later(service):
    today = await at_noon(service)
    code, (player, _) = await club_of(service, 2)
    for ago in (2, 1, 0):
        await player.upload_round(played(service, day=today - timedelta(ago), ago=ago * DAY))
    assert (await player.stats()).streak == 3
    dailies = (await player.room_page(code)).members[0].dailies
    assert [each and each.place for each in dailies[-4:]] == [None, 1, 1, 1]


async def test_what_a_wrong_clock_cannot_do(service):
    player, today = await service.client(), await at_noon(service)
    tomorrow = played(service, day=today + timedelta(1), ago=-DAY)
    assert await why_refused(player, tomorrow) == "future_date"
    ahead = (await player.upload_round(played(service, ago=-DAY))).counted
    assert ahead.started_at + ahead.time <= service.clock.now()
    behind = (await player.upload_round(played(service, FULL, started_at=0))).counted
    assert behind.started_at > service.clock.now() - 366 * DAY

    days = [today - timedelta(ago) for ago in (1, 2, 31)]
    await player.upload_round(played(service, day=days[0]))
    await player.upload_round(played(service, day=days[1], ago=2 * DAY, late=True))
    await player.upload_round(played(service, day=days[2], ago=31 * DAY))
    stats = await player.stats()
    assert (stats.streak, stats.late) == (0, tuple(day.isoformat() for day in days))

    # Nor does it help to send tomorrow's puzzle as any other deal.
    code, (early, _) = await club_of(service, 2)
    await early.upload_round(replace(tomorrow, day=None))
    service.skip(DAY)
    assert await places_today(early, code) == [None, None]


async def test_only_the_first_attempt_that_the_server_hears_of_ranks(service):
    player, today = await service.client(), await at_noon(service)
    await player.upload_round(played(service, day=today, sets=0))
    backdated = await player.upload_round(played(service, day=today, ago=HOUR))
    assert (backdated.seen, backdated.counted.no_best) == (True, "seen")
    assert (await player.upload_round(played(service, seen=True))).counted.no_best == "seen"
    assert (await player.find_round(PUZZLE)).seen
    assert not (await player.find_round(FULL)).seen


async def test_a_daily_goes_on_from_another_device_and_keeps_its_hints(service):
    today = await at_noon(service)
    code, (phone, _) = await club_of(service, 2)
    await link(laptop := await service.client(), to=phone)
    whole = played(service, day=today)
    begun = replace(whole, moves=whole.moves[:2], time=7000)
    await phone.upload_round(begun)
    await phone.upload_round(replace(begun, moves=whole.moves[:1]))  # From a tab that is behind.
    service.skip(MINUTE)
    found = await laptop.find_round(whole.deal)
    assert (found.round.id, found.round.moves, found.seen) == (whole.id, begun.moves, False)
    assert found.round.time >= begun.time + MINUTE

    hint = SoloMove("hint", 7000)
    await laptop.upload_round(replace(begun, moves=(*begun.moves, hint)))
    assert (await phone.upload_round(whole)).seen
    # The phone's copy is paused as it leaves the screen, which costs the laptop nothing.
    await phone.upload_round(replace(begun, moves=(*begun.moves, hint), pauses=1, paused=True))
    hinted = replace(whole, moves=(*begun.moves, hint, *whole.moves[2:]))
    counted = (await laptop.upload_round(hinted)).counted
    assert await places_today(phone, code) == [1, None]
    assert (await phone.find_round(whole.deal, round=whole.id)).counted == counted
    assert '"unfinished"' not in await phone.download_data()


async def test_a_solved_daily_is_found_after_a_hundred_later_rounds(service):
    player, today = await service.client(), await at_noon(service)
    first = (await player.upload_round(played(service, day=today, ago=HOUR))).counted
    await player.upload_round(played(service, day=today, every=100))
    with patch("attrmatch_server.records.history._RECENT", 2):
        for _ in range(3):
            await player.upload_round(played(service))
        assert first not in (await player.stats()).recent
        assert (await player.find_round(daily_deal_code(today))).counted == first


async def test_a_challenge_made_from_the_daily_is_the_takers_attempt_at_it(service):
    today = await at_noon(service)
    code, (maker, taker) = await club_of(service, 2)
    counted = (await maker.upload_round(played(service, day=today, every=9000))).counted
    await taker.take_challenge((await maker.make_challenge(counted.replay)).id)
    assert (await taker.find_round(counted.deal)).seen
    await service.finish(taker)
    service.skip(MINUTE)
    await taker.until(lambda s: s.over)
    assert await places_today(maker, code) == [2, 1]
    assert (await taker.stats()).streak == 1
    assert len((await taker.find_round(counted.deal)).round.moves) == 6


async def test_a_pause_sets_no_best_and_ranks_after_those_who_did_not(service):
    today = await at_noon(service)
    code, (quick, slow, taker) = await club_of(service, 3)
    counted = (await quick.upload_round(played(service, day=today, every=100, pauses=2))).counted
    await slow.upload_round(played(service, day=today, every=9000))
    assert (counted.no_best, counted.pauses, (await quick.stats()).bests) == ("paused", 2, ())
    assert (await quick.replay(counted.replay)).paused == (1,)
    assert await places_today(quick, code) == [2, 1, None]

    challenge = await quick.make_challenge(counted.replay)
    await taker.take_challenge(challenge.id)
    await service.finish(taker)
    await taker.until(lambda s: s.over)
    assert taker.state.runs[taker.state.seat].place == 1
    ranking = (await taker.challenge(challenge.id)).ranking
    assert [(each.you, each.pauses) for each in ranking] == [(True, 0), (False, 2)]


async def test_a_round_begun_on_the_server_goes_on_in_the_client_and_counts_once(service):
    player = await service.client()
    await player.solo(deal=PUZZLE, round="old")
    await service.claim(player)
    tab = await service.client(token=player.token)
    old = (await tab.find_round(round="old")).round
    assert not (await tab.upload_round(old)).seen
    rest = played(service, every=old.time + 1).moves[1:]
    counted = (
        await tab.upload_round(replace(old, moves=old.moves + rest, time=rest[-1].at))
    ).counted
    service.skip(8 * DAY)
    assert (await tab.find_round(round="old")).round is None
    assert ((await tab.history()).rounds, counted.no_best) == ((counted,), None)


async def test_an_uploaded_daily_does_the_homework_that_was_set_by_then(service):
    today, teacher, pupil = await at_noon(service), await service.client(), await service.client()
    code = (await teacher.create_class("4B", ["Dot"])).room.code
    await pupil.use_link((await teacher.cards(code))[0].code)
    await teacher.set_homework(code, Task("daily"))
    await pupil.upload_round(played(service, day=today - timedelta(1), ago=DAY))
    assert (await pupil.homework())[0].work.done_at is None
    round_ = played(service, day=today)
    service.skip(DAY)
    await pupil.upload_round(round_)
    assert (await pupil.homework())[0].work.done_at == round_.started_at + round_.time


async def test_uploads_are_limited_for_each_address(tmp_path):
    async with Service(tmp_path, config=Config(limits=Limits(max_new_rounds=2))) as service:
        player = await service.client()
        for _ in range(2):
            await player.upload_round(played(service))
        assert await why_refused(player, played(service)) == "too_many_new_rounds"
