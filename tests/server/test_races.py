import asyncio

import pytest

from attrmatch_client import Client
from attrmatch_server.records import rooms
from attrmatch_shared.engine.timing import MINUTE, SECOND
from tests.rooms.stage import FULL, a_miss
from tests.support.proxy import Proxy
from tests.support.service import eventually
from tests.support.stored import contents


@pytest.mark.parametrize("mode", ["starter", "full", "puzzle"])
async def test_two_friends_race_while_a_third_watches(service, mode):
    host, guest = await service.room(mode=mode, spectators="tables")
    await service.start_race(host, guest)
    assert host.state.board.cards == guest.state.board.cards

    assert (await service.claim(host)).outcome == "set"
    assert (await service.claim(guest, a_miss(guest.state.board.cards))).outcome == "miss"
    await guest.until(lambda s: s.runs[1].sets == 1)
    watcher = await service.spectator(host)
    await watcher.until(lambda s: s.boards == {1: host.state.board, 2: guest.state.board})
    await service.finish(host)
    await service.finish(guest)

    await watcher.until(lambda s: s.over)
    runs = tuple(watcher.state.runs.values())
    assert [(run.place, run.misses) for run in runs] == [(1, 0), (2, 1)]
    assert (await guest.replay(watcher.state.race.replay)).runs == runs


@pytest.mark.parametrize(("format_", "goal"), [("own", 3), ("same", 5), ("one", 3)])
async def test_each_format_with_bots_spectators_a_restart_a_replay_and_a_rematch(
    service, format_, goal
):
    host, guest = await service.room(format=format_, goal=goal)
    await host.add_bot("easy")
    watcher = await service.spectator(host)
    await watcher.follow([3], tables=1)
    await service.start_race(host, guest, watcher)
    await service.claim(host)
    await watcher.until(lambda s: 3 in s.boards)

    await service.stop()
    await service.start()
    await asyncio.gather(host.ready(), guest.ready())
    assert host.state.runs[1].sets == 1
    while not host.state.runs[3].sets:
        service.skip(5 * SECOND)
        await host.ready()
    await watcher.until(lambda s: s.showing == (3,) and s.runs[3].sets and s.boards[3].step)
    await host.remove(3)
    await service.finish(host)
    if format_ != "one":
        await guest.give_up()

    await watcher.until(lambda s: s.over)
    replay = await watcher.replay(watcher.state.race.replay, seats=[1, 3])
    assert [(seat.seat, seat.kind) for seat in replay.seats] == [
        (1, "human"),
        (2, "human"),
        (3, "bot"),  # It had more sets than the guest, but was removed.
    ]
    assert replay.tracks[0].frames[-1].board.cards == host.state.board.cards
    assert len(replay.tables) == (goal if format_ == "same" else 0)

    await service.start_race(host, guest, watcher)
    await watcher.until(lambda s: s.boards and s.seats[1].wins == 1)
    assert (set(watcher.state.runs), watcher.state.seats[1].points) == ({1, 2}, 2)


async def test_a_restart_puts_each_racer_back_with_table_counts_hint_and_cooldown(service):
    host, guest = await service.room(deal=FULL, hints=True)
    await service.start_race(host, guest)
    await service.claim(guest)
    service.skip(12_000)
    await guest.hint()
    await service.claim(guest, a_miss(guest.state.board.cards))
    board, run, token = guest.state.board, guest.state.runs[2], guest.token
    await guest.close()
    await service.stop()
    await service.start()

    reloaded = await service.client(token=token)
    await reloaded.join(host.state.room.code)
    assert (reloaded.state.board, reloaded.state.runs[2]) == (board, run)
    assert board.lit
    await reloaded.claim(reloaded.state.sets()[0])
    assert reloaded.state.board.taken.at >= board.miss.at + 800


async def test_an_early_claim_is_held_until_its_time_and_not_refused(service):
    (host,) = await service.room(1, deal=FULL)
    await service.start_race(host)
    await service.claim(host, a_miss(host.state.board.cards))
    allowed = host.state.board.miss.at + 800
    service.skip(600)
    assert (await host.claim(host.state.sets()[0])).outcome == "set"
    assert service.clock.now() >= host.state.board.taken.at >= allowed


async def test_everyone_finishing_at_once_ends_the_race_once(service):
    racers = await service.room(6, deal=FULL, goal=1)
    await service.start_race(*racers)
    await asyncio.gather(*(racer.claim(racer.state.sets()[0]) for racer in racers))
    for racer in racers:
        await racer.until(lambda s: s.over)
        assert racer.state.runs == racers[0].state.runs
        assert (await racer.history()).total == 1


async def test_on_one_table_a_set_goes_to_one_racer_and_the_rest_learn_who(service):
    racers = await service.room(4, deal=FULL, format="one")
    await service.start_race(*racers)
    cards = racers[0].state.sets()[0]
    verdicts = await asyncio.gather(*(racer.claim(cards) for racer in racers))
    (winner,) = (seat for seat, done in enumerate(verdicts, 1) if done.outcome == "set")
    assert [(done.outcome, done.by) for done in verdicts].count(("beaten", winner)) == 3
    await racers[0].end_race()
    assert sum(run.sets + run.misses for run in racers[0].state.runs.values()) == 1


async def test_the_server_measures_a_slow_line_itself_and_credits_it(service):
    (host,) = await service.room(1, deal=FULL)
    with Proxy(int(service.urls[-1].rpartition(":")[2]), delay=0.05) as proxy:
        async with Client(proxy.url) as far:
            await far.join(host.state.room.code)
            await service.start_race(host, far)
            await host.until(lambda s: s.seats[2].round_trip)
            assert host.state.seats[2].round_trip >= 98
            service.skip(SECOND)
            tapped_at = service.clock.now()
            claim = asyncio.create_task(far.claim(far.state.sets()[0]))
            await host.until(lambda s: s.runs[2].sets)
            stored_by = service.clock.now()
            await claim
            assert tapped_at + 49 - 150 <= far.state.board.taken.at <= stored_by - 49


async def test_a_race_that_everyone_left_ends_by_itself_and_is_recorded(service):
    (host,) = await service.room(1)
    await service.start_race(host)
    await service.claim(host)
    await host.close()
    await eventually(lambda: not any(node.rooms for node in service.nodes))
    service.skip(10 * MINUTE)
    await eventually(lambda: "list:races" in contents(service.folder, service.redis))

    later = await service.client(token=host.token)
    (round_,) = (await later.history()).rounds
    assert (await later.replay(round_.replay)).race.end_reason == "abandoned"


async def test_a_room_books_only_sweeps_until_it_is_empty(service):
    (host,) = await service.room(1)
    code = host.state.room.code
    sweep = await service.store.score(rooms.DEADLINES, code)
    assert sweep <= service.clock.now() + rooms.SWEEP_OCCUPIED_EVERY
    await service.start_race(host)
    await service.claim(host)
    assert await service.store.score(rooms.DEADLINES, code) == sweep

    await host.close()
    await eventually(lambda: not any(node.rooms for node in service.nodes))
    assert await service.store.score(rooms.DEADLINES, code) > service.clock.now() + 9 * MINUTE


async def test_quick_race_brings_strangers_together_and_fills_up_with_bots(service):
    first, second, late = [await service.client() for _ in range(3)]
    code = await first.quick_race()
    assert await second.quick_race() == code
    service.skip(5 * SECOND)
    await first.until(lambda s: s.race)
    assert sorted(seat.kind for seat in first.state.seats.values()) == ["bot"] * 2 + ["human"] * 2
    assert await late.quick_race() != code
    service.skip(3 * SECOND)
    for racer in (first, second):
        await racer.until(lambda s: s.racing)
        await service.finish(racer)
    await first.until(lambda s: s.over)
    assert sorted(run.place for run in first.state.runs.values()) == [1, 2, 3, 4]


async def test_watchers_of_one_table_see_everyones_misses(service):
    leader, other = await service.room(format="one")
    watcher = await service.spectator(leader)
    await service.start_race(leader, other)
    await service.claim(leader)
    await other.until(lambda s: s.board.step == 1)
    await service.claim(other, a_miss(other.state.board.cards))
    await watcher.until(lambda s: any(b.miss and b.miss.seat == 2 for b in s.boards.values()))
    assert list(watcher.state.boards) == [1]
