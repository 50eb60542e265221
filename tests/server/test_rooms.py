import asyncio

from attrmatch_client import events
from attrmatch_shared.engine.timing import DAY, HOUR, SECOND
from tests.rooms.stage import FULL, refused
from tests.support.service import eventually
from tests.support.stored import contents


async def next_of(client, kind):
    return await anext(event async for event in client.events() if isinstance(event, kind))


def nothing_is_loaded(service):
    return not any(node.rooms or node.tasks for node in service.nodes)


async def test_three_tabs_of_one_browser(service):
    (first,) = await service.room(1)
    code = first.state.room.code
    second, third = [await service.client(token=first.token) for _ in range(2)]
    await third.watch(code)
    with refused("seat_in_use"):
        await second.join(code)
    await first.ready()

    await second.join(f"http://example.org/r/{code.lower()}", takeover=True)
    assert (await next_of(first, events.Ejected)).why == "replaced"
    await first.resume()
    assert first.state.room is None
    await second.start()
    await third.until(lambda s: s.race and s.seats[1].presence == "here")


async def test_the_hosts_changes_are_seen_live_and_enforced(service):
    host, guest, other = await service.room(3)
    code = host.state.room.code
    await other.rename("Rude Word")
    await host.reset_name(3)
    await host.configure(mode="puzzle", hints=True, locked=True, hide_code=True)
    await guest.until(lambda s: s.room.locked)
    assert guest.state.room == host.state.room
    assert guest.state.seats[3].name != "Rude Word"
    stranger = await service.client()
    with refused("room_locked"):
        await stranger.join(code)

    await host.remove(3)
    assert (await next_of(other, events.Ejected)).why == "removed"
    with refused("removed"):
        await (await service.client(token=other.token)).join(code)
    await guest.until(lambda s: set(s.seats) == {1, 2})

    await host.hand_over(2)
    with refused("not_host"):
        await host.start()
    await guest.close()
    await host.until(lambda s: s.seats[2].presence == "away")
    service.skip(20 * SECOND)
    await host.until(lambda s: s.room.host == 1)


async def test_a_class_of_200_joins_at_once_from_one_address_and_races(service):
    (teacher,) = await service.room(1, mode="starter", goal=1)
    await teacher.take_part(False)
    code = teacher.state.room.code
    pupils = [await service.client() for _ in range(200)]
    await asyncio.gather(*(pupil.join(code, "Sam") for pupil in pupils))
    with refused("room_full"):
        await (await service.client()).join(code)
    await service.start_race(teacher, *pupils)
    await asyncio.gather(*(pupil.claim(pupil.state.sets()[0]) for pupil in pupils))

    for client in (teacher, *pupils):
        await client.until(lambda s: s.over)
    places = {seat: run.place for seat, run in teacher.state.runs.items()}
    for pupil in pupils:
        assert pupil.state.seat in pupil.state.runs
        assert {(seat, run.place) for seat, run in pupil.state.runs.items()} <= places.items()
    assert [run.status for run in teacher.state.runs.values()] == ["finished"] * 200
    assert len({seat.name for seat in teacher.state.seats.values()}) == 201


async def test_spectators_are_counted_and_see_picks_and_whom_they_follow(service):
    host, *guests = await service.room(3, hints=True)
    watcher = await service.spectator(host)
    await host.until(lambda s: s.room.watching == 1)
    await service.start_race(host, *guests)
    await watcher.until(lambda s: s.showing == (1, 2))
    picks = host.state.board.cards[:2]
    await host.pick(picks)
    await watcher.until(lambda s: s.boards[1].picks == picks)
    service.skip(12_000)
    await host.hint()
    await watcher.until(lambda s: s.boards[1].lit)
    assert watcher.state.boards[1].picks == picks
    await service.claim(host)
    await watcher.until(lambda s: s.boards[1].step == 1)
    assert watcher.state.boards[1].picks == ()

    await service.claim(guests[1])
    await watcher.until(lambda s: s.showing == (1, 3))
    await watcher.follow([2], tables=1)
    await watcher.until(lambda s: set(s.boards) == {2})
    await watcher.leave()
    await host.until(lambda s: s.room.watching == 0)


async def test_a_finisher_watches_the_others_and_a_spectator_sits_down_for_the_next_race(service):
    host, guest = await service.room(goal=1)
    watcher = await service.spectator(host)
    await service.start_race(host, guest)
    await service.finish(host)
    await host.resume()
    assert set(host.state.boards) == {1, 2}

    await watcher.join(host.state.room.code)
    with refused("not_racing"):
        await watcher.claim(guest.state.sets()[0])
    await service.finish(guest)
    await service.start_race(host, guest, watcher)
    assert watcher.state.racing


async def test_reactions_reach_the_room_and_a_flood_of_them_does_not(service):
    host, guest = await service.room()
    watcher = await service.spectator(host)
    await watcher.react("wow")
    assert await next_of(guest, events.Reacted) == events.Reacted(None, "wow")
    for _ in range(40):
        await host.react("clap")
    assert await next_of(guest, events.Reacted) == events.Reacted(1, "clap")
    await host.configure(locked=True)
    claps = 0
    async for event in guest.events():
        claps += event == events.Reacted(1, "clap")
        if isinstance(event, events.Update) and event.room and event.room.locked:
            break
    assert claps < 20


async def test_only_public_rooms_with_someone_in_them_are_listed_open_ones_first(service):
    await service.room(1)
    (running,) = await service.room(1, public=True)
    (waiting,) = await service.room(1, public=True)
    await running.start()
    visitor = await service.client()
    listed = [(room.code, room.running) for room in await visitor.list_rooms()]
    assert listed == [(waiting.state.room.code, False), (running.state.room.code, True)]
    await waiting.leave()
    await running.configure(public=False)
    assert await visitor.list_rooms() == ()


async def test_expiry_frees_every_task_and_key(service):
    await eventually(lambda: nothing_is_loaded(service))
    tasks_before = len(asyncio.all_tasks())
    host, guest = await service.room(public=True)
    code = host.state.room.code
    await host.add_bot()
    watcher = await service.spectator(host)
    loner = await service.client()
    await loner.solo()
    for client in (host, guest, watcher, loner):
        await client.close()
    await eventually(lambda: nothing_is_loaded(service))
    assert f"log:{code}" in contents(service.folder, service.redis)

    service.skip(2 * HOUR)
    traces = {"list:expired", "map:tombstones", "list:tombstones-by-age"}
    await eventually(lambda: set(contents(service.folder, service.redis)) == traces)
    with refused("room_expired"):
        await (visitor := await service.client()).join(code)
    await visitor.close()
    service.skip(401 * DAY)
    await eventually(lambda: contents(service.folder, service.redis) == {})
    await eventually(lambda: nothing_is_loaded(service))
    await eventually(lambda: len(asyncio.all_tasks()) <= tasks_before)
    assert not any(node.clients for node in service.nodes)


async def test_rematches_do_not_pile_up_in_a_rooms_log(service):
    (host,) = await service.room(1)
    sizes = []
    for _ in range(23):  # A room remembers the ids of its last 20 races.
        await host.configure(deal=FULL)  # A deal that opens with extra cards would be larger.
        await host.start()
        await host.end_race()
        log = await service.store.read(host.state.room.code, 0, "no map")
        sizes.append(sum(map(len, [log.checkpoint, *log.entries])))
    assert sizes[-1] == sizes[20]


async def test_a_stopped_server_costs_the_owner_nothing(service):
    teacher, pupil = await service.room()
    code = teacher.state.room.code
    for client in (teacher, pupil):
        await client.close()
    await service.stop()
    service.skip(24 * SECOND)
    await service.start()
    pupil = await service.client(token=pupil.token)
    await pupil.join(code, takeover=True)
    assert pupil.state.room.host == 1

    service.skip(21 * SECOND)
    await pupil.until(lambda s: s.room.host == 2)
    await service.stop()
    await service.start()
    with refused("not_host"):
        await pupil.remove(1)
    await (await service.client(token=teacher.token)).join(code)
    await pupil.until(lambda s: s.room.host == 1)


async def test_a_race_that_was_called_off_is_in_no_history(service):
    host, guest = await service.room()
    await host.start()
    await host.end_race()
    assert host.state.race.called_off
    assert (await guest.replay(host.state.race.replay)).round is None
    assert (await guest.stats()).rounds == 0


async def test_a_ready_seat_is_held_for_whoever_asks_after_the_room(service):
    host, ready, idle = await service.room(3)
    code = host.state.room.code
    await ready.ready()
    for guest in (ready, idle):
        await guest.solo()
    await host.until(lambda s: s.seats[3].presence == "away")
    for _ in range(3):
        service.skip(70 * SECOND)
        found = [await guest.find_room(code) for guest in (ready, idle)]
    assert [(each.code, each.waits) for each in found] == [(code, "seat"), (code, None)]
    await host.start()
    assert set(host.state.runs) == {1, 2}
    assert (await ready.find_room(code)).waits == "race"

    stranger = await service.client()
    assert (await stranger.find_room(code)).code is None
    assert (await stranger.find_room(code, watching=True)).code == code
    assert (await idle.find_room()).code == code
    await idle.join(code)
    await idle.leave()
    assert [(await idle.find_room(each)).code for each in (code, None)] == [None, None]
