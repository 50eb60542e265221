"""Plain moves go round a room's worker. They must be told, kept and counted as if they had not."""

import asyncio
import gc
import random
import weakref

import pytest

from attrmatch_server.live import audience
from attrmatch_server.live.audience import Audience, Viewer
from attrmatch_server.live.session import Session
from attrmatch_server.records import journal
from attrmatch_server.records.journal import Journal
from attrmatch_server.store.base import StoreError
from attrmatch_shared.engine.timing import SECOND
from tests.rooms.stage import a_miss
from tests.support.service import Service, eventually


def live_room(service, client):
    return service.nodes[0].rooms[client.state.room.code]


async def shortcut_open(service, client):
    """Let the cards turn up, then wait for the worker to be idle. `client` is on the first node."""
    service.skip(5 * SECOND)
    await eventually(lambda: live_room(service, client).shortcut.is_open)


async def stored_room(service, client):
    reader = Journal(service.store, client.state.room.code)
    await reader.catch_up()
    return reader


@pytest.fixture
def writes(service, monkeypatch):
    """Holds back the shortcut's writes, each as a change and whom to tell of it."""
    held = asyncio.Queue()
    monkeypatch.setattr(service.store, "append_then", lambda *write: held.put_nowait(write))
    return held


async def claim_on_its_way(service, writes):
    host, guest = await service.room()
    await service.start_race(host, guest)
    await shortcut_open(service, host)
    claim = asyncio.create_task(host.claim(host.state.sets()[0]))
    return host, guest, claim, *await writes.get()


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
        await shortcut_open(service, racers[0])
        figure = service.nodes[0].services.metrics.registry.get_sample_value
        steps = figure("attribute_match_command_seconds_count")
        verdicts = await asyncio.gather(*(each.claim(each.state.sets()[0]) for each in racers))
        assert [verdict.outcome for verdict in verdicts] == ["set"] * 4
        stored = (await stored_room(service, racers[0])).room
        assert [len(run.moves) for run in stored.race.runs.values()] == [1] * 4
        assert figure("attribute_match_conflicts_total") == 0
        assert figure("attribute_match_command_seconds_count") == steps + 4


async def test_a_racer_left_behind_by_a_crowd_that_has_shrunk_catches_up(tmp_path, monkeypatch):
    async with Service(tmp_path) as service:
        first, second, bystander = racers = await service.room(3)
        await service.start_race(*racers)
        await shortcut_open(service, first)
        monkeypatch.setattr(audience, "_ROUND_EVERY", 3600)
        with monkeypatch.context() as patch:
            patch.setattr(audience, "_FEW", 2)
            await first.claim(first.state.sets()[0])
        await second.claim(second.state.sets()[0])
        await bystander.until(lambda state: state.runs[2].sets == 1)
        assert bystander.state.runs[1].sets == 1


async def test_nobody_hears_of_a_move_before_it_is_stored(service, writes):
    host, guest, claim, change, then = await claim_on_its_way(service, writes)
    assert live_room(service, host).audience.scene.room.race.runs[1].times == ()
    assert not claim.done()
    then(await service.store.append(change))
    assert (await claim).outcome == "set"
    await guest.until(lambda state: state.runs[1].sets == 1)


async def test_what_comes_meanwhile_waits_for_the_move(service, writes):
    host, _, claim, change, then = await claim_on_its_way(service, writes)
    live = live_room(service, host)
    erasing = asyncio.create_task(service.nodes[0].erase(live.room.people[2].player))
    await eventually(lambda: not live.shortcut.is_open)
    then(await service.store.append(change))
    assert (await claim).outcome == "set"
    await erasing
    assert (await stored_room(service, host)).room == live.room
    assert (len(live.room.race.runs[1].times), live.room.people[2].player) == (1, "")


@pytest.mark.parametrize("was_stored", [False, True])
@pytest.mark.parametrize("result", [False, StoreError("no reply")])
async def test_a_failed_write_is_made_good_and_counts_once(
    service, writes, caplog, was_stored, result
):
    host, guest, claim, change, then = await claim_on_its_way(service, writes)
    if was_stored:
        assert await service.store.append(change)
    then(result)
    assert (await claim).outcome == "set"
    await guest.until(lambda state: state.runs[1].sets == 1)
    assert len((await stored_room(service, host)).room.race.runs[1].moves) == 1
    await eventually(lambda: service.nodes[0].services.health.ok)
    assert ("play is paused" in caplog.text) == (result is not False)
    caplog.clear()


async def test_a_bug_in_telling_is_reported_and_loses_no_verdict(tmp_path, monkeypatch, caplog):
    async with Service(tmp_path) as service:
        host, guest = await service.room()
        await service.start_race(host, guest)
        await shortcut_open(service, host)
        monkeypatch.setattr(Audience, "show_move", lambda *_: 1 / 0)
        assert (await host.claim(host.state.sets()[0])).outcome == "set"
        await guest.until(lambda state: state.runs[1].sets == 1)
    assert "ZeroDivisionError" in caplog.text


async def test_plain_moves_alone_still_bring_a_checkpoint(service, monkeypatch):
    monkeypatch.setattr(journal, "_MIN_LOG_BYTES", 0)
    (racer,) = await service.room(1)
    await service.start_race(racer)
    for _ in range(60):
        await service.claim(racer, a_miss(racer.state.board.cards))
        log = await service.store.read(racer.state.room.code, 0, "")
        assert sum(map(len, log.entries[:-1])) <= len(log.checkpoint)


async def test_a_closed_socket_and_its_room_are_freed_without_the_collector(tmp_path):
    gc.disable()
    try:
        async with Service(tmp_path) as service:
            (racer,) = await service.room(1)
            await service.start_race(racer)
            await service.claim(racer)
            room = weakref.ref(live_room(service, racer))
            player = live_room(service, racer).room.people[1].player
            await racer.close()

            def leftovers():
                kept = (each for each in gc.get_objects() if type(each) in (Session, Viewer))
                return [each for each in kept if each.player == player]

            await eventually(lambda: room() is None and not leftovers())
    finally:
        gc.enable()
