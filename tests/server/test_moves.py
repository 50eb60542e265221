"""The way of a move: it is stored before anyone hears of it, and counts once whatever fails."""

import asyncio
import gc
import random
import weakref

import pytest

from attrmatch_client import Refused
from attrmatch_server.records import catalog, rooms, seen
from attrmatch_server.records.players import player_id
from attrmatch_server.rooms import broadcast, log
from attrmatch_server.rooms.broadcast import Broadcaster
from attrmatch_server.rooms.viewer import Viewer
from attrmatch_server.session.session import Session
from attrmatch_server.store.base import StoreError
from attrmatch_shared.engine.timing import SECOND
from tests.rooms.stage import a_miss
from tests.support.service import Service, eventually
from tests.support.stored import contents


def actor_of(service, client):
    return service.nodes[0].rooms.actor(client.state.room.code)


async def stored_room(service, client):
    return await rooms.load(service.store, client.state.room.code)


async def claim_on_its_way(service):
    """A claim whose append is held back, with that change and the future for its result."""
    host, guest = await service.room()
    await service.start_race(host, guest)
    service.skip(5 * SECOND)
    held, result = asyncio.Queue(), asyncio.Future()

    def hold(change):
        del service.store.append
        held.put_nowait(change)
        return result

    service.store.append = hold
    claim = asyncio.create_task(host.claim(host.state.sets()[0]))
    return host, guest, claim, await held.get(), result


async def test_racers_finishers_and_spectators_all_stay_in_step(service):
    racers = await service.room(4, goal=6)
    everyone = [*racers, *[await service.spectator(racers[0]) for _ in range(2)]]
    await service.start_race(*racers)
    luck = random.Random(0)
    while len(racing := [each for each in racers if each.state.racing]) > 1:
        racer = luck.choice([racing[0], *racing])
        misses = luck.random() < 0.2
        verdict = await service.claim(racer, a_miss(racer.state.board.cards) if misses else None)
        assert verdict.outcome == ("miss" if misses else "set")
        await eventually(lambda: all(map(service.is_up_to_date, everyone)))
        assert all(set(each.state.boards) == {each.state.seat} for each in racing if each != racer)


async def test_claims_that_come_together_all_count_and_never_clash(tmp_path):
    async with Service(tmp_path) as service:
        racers = await service.room(4)
        await service.start_race(*racers)
        service.skip(5 * SECOND)
        figure = service.nodes[0].metrics.registry.get_sample_value
        steps = figure("attribute_match_command_seconds_count")
        verdicts = await asyncio.gather(*(each.claim(each.state.sets()[0]) for each in racers))
        assert [verdict.outcome for verdict in verdicts] == ["set"] * 4
        stored = await stored_room(service, racers[0])
        assert [len(run.moves) for run in stored.race.runs.values()] == [1] * 4
        assert figure("attribute_match_conflicts_total") == 0
        assert figure("attribute_match_command_seconds_count") > steps


async def test_claims_that_queue_behind_a_sync_share_the_next_and_each_get_their_verdict(tmp_path):
    async with Service(tmp_path) as service:
        first, *others = await service.room(5)
        await service.start_race(first, *others)
        service.skip(5 * SECOND)
        actor, append = actor_of(service, first), service.store.append
        appends, synced = [], asyncio.Event()

        async def slowly(change):
            appends.append(change)
            await synced.wait()
            return await append(change)

        service.store.append = slowly
        cards, a_set = first.state.board.cards, first.state.sets()[0]
        elsewhere = [card for card in range(81) if card not in cards][:3]
        claims = [asyncio.create_task(first.claim(a_set))]
        await eventually(lambda: appends)
        for racer, trio in zip(others, [a_set, a_miss(cards), a_set, elsewhere], strict=True):
            claims.append(asyncio.create_task(racer.claim(trio)))
            await eventually(
                lambda: sum(bool(job.sender) for job in actor._queue) == len(claims) - 1
            )
        synced.set()
        *verdicts, refusal = await asyncio.gather(*claims, return_exceptions=True)
        assert [verdict.outcome for verdict in verdicts] == ["set", "set", "miss", "set"]
        assert isinstance(refusal, Refused)
        assert len(appends) < len(verdicts)  # A timer may come between two of them.
        stored = await stored_room(service, first)
        assert [len(run.moves) for run in stored.race.runs.values()] == [1, 1, 1, 1, 0]


async def test_a_racer_left_behind_by_a_crowd_that_has_shrunk_catches_up(tmp_path, monkeypatch):
    async with Service(tmp_path) as service:
        first, second, bystander = racers = await service.room(3)
        await service.start_race(*racers)
        service.skip(5 * SECOND)
        monkeypatch.setattr(broadcast, "_BATCH_EVERY", 3600)
        with monkeypatch.context() as patch:
            patch.setattr(broadcast, "_FEW", 2)
            await first.claim(first.state.sets()[0])
        await second.claim(second.state.sets()[0])
        await bystander.until(lambda state: state.runs[2].sets == 1)
        assert bystander.state.runs[1].sets == 1


async def test_nobody_hears_of_a_move_before_it_is_stored(service):
    host, guest, claim, change, result = await claim_on_its_way(service)
    for client in (host, guest):
        await client.react("clap")
    bystander = await service.client()
    await bystander.stats()  # A round trip, in which anything sent early would have arrived.
    assert (host.state.runs[1].sets, guest.state.runs[1].sets, claim.done()) == (0, 0, False)
    result.set_result(await service.store.append(change))
    assert (await claim).outcome == "set"
    await guest.until(lambda state: state.runs[1].sets == 1)


async def test_what_comes_meanwhile_waits_for_the_move(service):
    host, _, claim, change, result = await claim_on_its_way(service)
    actor, queued = actor_of(service, host), asyncio.Event()

    async def submit(code, input_):
        queued.set()
        return await service.nodes[0].rooms.submit(code, input_)

    player = actor.room.people[2].player
    erasing = asyncio.create_task(catalog.erase(service.store, player, submit, service.clock.now))
    await queued.wait()
    result.set_result(await service.store.append(change))
    assert (await claim).outcome == "set"
    await erasing
    assert await stored_room(service, host) == actor.room
    assert (len(actor.room.race.runs[1].times), actor.room.people[2].player) == (1, "")


@pytest.mark.parametrize("was_stored", [False, True])
@pytest.mark.parametrize("failure", ["conflict", "no reply"])
async def test_a_failed_write_is_made_good_and_counts_once(service, caplog, was_stored, failure):
    host, guest, claim, change, result = await claim_on_its_way(service)
    if was_stored:
        assert await service.store.append(change)
    if failure == "conflict":
        result.set_result(False)
    else:
        result.set_exception(StoreError(failure))
    assert (await claim).outcome == "set"
    await guest.until(lambda state: state.runs[1].sets == 1)
    assert len((await stored_room(service, host)).race.runs[1].moves) == 1
    await eventually(lambda: service.nodes[0].health.ok)
    assert ("play is paused" in caplog.text) == (failure == "no reply")
    caplog.clear()


async def test_a_bug_in_broadcasting_is_reported_and_loses_no_move(tmp_path, monkeypatch, caplog):
    async with Service(tmp_path) as service:
        host, guest = await service.room()
        await service.start_race(host, guest)
        with monkeypatch.context() as patch:
            patch.setattr(Broadcaster, "owe_answer", lambda *_: 1 / 0)
            with pytest.raises(Refused, match="server failed"):
                await service.claim(host)
        await guest.ready()
        assert guest.state.runs[1].sets == 1
    assert "ZeroDivisionError" in caplog.text


async def test_a_sockets_requests_are_carried_out_in_order(service):
    (racer,) = await service.room(1, mode="puzzle")
    await service.start_race(racer)
    first, second, *_ = racer.state.sets()
    # The miss makes the claim after it wait for the cooldown, and all the rest behind that.
    miss, taken, _, stats, late = await asyncio.gather(
        racer.claim(a_miss(racer.state.board.cards)),
        racer.claim(first),
        racer.give_up(),
        racer.stats(),
        racer.claim(second),
        return_exceptions=True,
    )
    assert (miss.outcome, taken.outcome, late.code) == ("miss", "set", "not_racing")
    assert [each.sets for each in stats.recent] == [1]


async def test_moves_alone_still_bring_a_checkpoint(service, monkeypatch):
    monkeypatch.setattr(log, "_SHORT_LOG_BYTES", 0)
    (racer,) = await service.room(1)
    await service.start_race(racer)
    for _ in range(60):
        await service.claim(racer, a_miss(racer.state.board.cards))
        stored = await service.store.read(racer.state.room.code, 0, "")
        assert sum(map(len, stored.entries[:-1])) <= len(stored.checkpoint)


async def test_a_closed_socket_and_its_room_are_freed_without_the_collector(tmp_path):
    gc.disable()
    try:
        async with Service(tmp_path) as service:
            (racer,) = await service.room(1)
            await service.start_race(racer)
            await service.claim(racer)
            room = weakref.ref(actor_of(service, racer))
            player = actor_of(service, racer).room.people[1].player
            await racer.close()

            def leftovers():
                kept = (each for each in gc.get_objects() if type(each) in (Session, Viewer))
                return [each for each in kept if each.player == player]

            await eventually(lambda: room() is None and not leftovers())
    finally:
        gc.enable()


async def test_a_deal_watched_during_an_outage_still_counts_as_seen(service, monkeypatch):
    (host,) = await service.room(1)
    fan, failures, mark_all = await service.spectator(host), [StoreError("down")], seen.mark_all

    async def failing_once(*arguments):
        if failures:
            raise failures.pop()
        await mark_all(*arguments)

    monkeypatch.setattr(seen, "mark_all", failing_once)
    await host.start()
    key = f"map:{seen.SEEN}{player_id(fan.token)}"
    await eventually(lambda: key in contents(service.folder, service.redis))
