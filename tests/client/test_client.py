import asyncio

import pytest

from attrmatch_client import Client, ConnectionLost, events
from attrmatch_client.state import advance
from tests.rooms.stage import FULL, refused
from tests.support.processes import free_port
from tests.support.proxy import Proxy
from tests.support.service import Service, eventually


@pytest.fixture
def proxy(service):
    with Proxy(int(service.urls[-1].rpartition(":")[2])) as proxy:
        yield proxy


async def test_a_server_that_cannot_be_reached_is_named():
    url = f"127.0.0.1:{free_port()}"
    with pytest.raises(ConnectionLost, match=url):
        async with Client(f"http://{url}"):
            pass


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_loopback_is_not_sent_through_a_proxy(tmp_path, monkeypatch, host):
    monkeypatch.setenv("ws_proxy", f"http://127.0.0.1:{free_port()}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    async with (
        Service(tmp_path) as service,
        Client(service.urls[0].replace("127.0.0.1", host)) as client,
    ):
        assert await client.create()


async def test_withheld_follows_showing_and_is_reset_by_a_snapshot(service):
    (client,) = await service.room(1)
    snapshot = await anext(e async for e in client.events() if isinstance(e, events.Snapshot))
    for reset in (snapshot, events.Showing((1,)), events.Ejected("closed", "", "")):
        advance(client.state, events.Showing((), withheld=True))
        assert client.state.withheld
        advance(client.state, reset)
        assert not client.state.withheld


async def test_bad_arguments_are_refused_and_the_client_goes_on(service):
    with refused("malformed"):
        await service.client(token="too short")
    (client,) = await service.room(1)
    with refused("malformed"):
        await client.claim([1, 2, 99])
    with refused("bad_code"):
        await client.join("?")
    assert client.state.room is None
    assert await client.create() == client.state.room.code


async def test_events_come_in_order_across_a_resume_and_end_with_the_connection(service):
    client = await service.client()

    async def collect():
        return [type(event) async for event in client.events()]

    collecting = asyncio.create_task(collect())
    waiting = asyncio.create_task(client.until(lambda s: s.race))
    await client.create()
    await client.resume()
    await client.start()
    await waiting
    await client.close()
    entering = [events.Welcome, events.Snapshot, events.Entered]
    told = [kind for kind in await collecting if kind is not events.Update]
    assert told == [*entering, *entering, events.Done]
    with pytest.raises(ConnectionLost):
        await client.ready()
    with pytest.raises(ConnectionLost):
        await client.until(lambda s: s.over)


async def test_a_claim_whose_answer_was_lost_counts_once(service, proxy):
    (host,) = await service.room(1, deal=FULL)
    async with Client(proxy.url) as guest:
        await guest.join(host.state.room.code)
        await service.start_race(host, guest)
        proxy.delay = 0.2
        claim = asyncio.create_task(guest.claim(guest.state.sets()[0]))
        await host.until(lambda s: s.runs[2].sets)
        proxy.delay = 0
        proxy.drop()
        assert (await claim).outcome == "set"
        await guest.give_up()
        assert (guest.state.runs[2].sets, guest.state.runs[2].misses) == (1, 0)


async def test_what_is_asked_while_the_line_is_down_arrives_in_order(service, proxy):
    (host,) = await service.room(1)
    async with Client(proxy.url) as guest:
        await guest.join(host.state.room.code)
        proxy.cut()
        asked = asyncio.gather(*(guest.rename(f"Name {number}") for number in range(5)))
        await host.until(lambda s: 2 in s.seats and s.seats[2].presence == "away")
        proxy.mend()
        await asked
        assert guest.state.seats[2].name == "Name 4"


async def test_a_client_removed_while_it_was_away_is_told(service, proxy):
    (host,) = await service.room(1)
    async with Client(proxy.url) as guest:
        await guest.join(host.state.room.code)
        proxy.cut()
        await host.remove(2)
        proxy.mend()
        ejection = await anext(e async for e in guest.events() if isinstance(e, events.Ejected))
        assert (ejection.why, guest.state.room) == ("removed", None)


async def test_a_client_gives_up_when_the_server_stays_away(service):
    client = await service.client(reconnect_for=0.05)
    await client.create()
    await service.stop()
    with pytest.raises(ConnectionLost):
        await client.ready()


async def test_the_clock_is_the_servers_and_not_this_machines(service):
    service.skip(3_600_000)
    before = service.clock.now()
    client = await service.client()
    error_bound = service.clock.now() - before + 2
    assert before - error_bound <= client.now() <= service.clock.now() + error_bound


async def test_closing_leaves_no_task_behind(service):
    before = len(asyncio.all_tasks())
    async with Client(service.next_url()) as client:
        await client.resume()
        assert (await client.stats()).rounds == 0
    await eventually(lambda: len(asyncio.all_tasks()) <= before)


async def test_an_oversized_request_is_refused_and_not_sent_for_ever(service):
    (client,) = await service.room(1)
    with refused("malformed"):
        await client.rename("x" * 40_000)
    await client.rename("Ada")
    assert client.state.seats[1].name == "Ada"


async def test_a_client_goes_along_when_it_changes_its_kept_rooms_code(service):
    host, guest = await service.room(2)
    old = (await host.keep_room("Club")).room.code
    new = (await host.change_code()).room.code
    assert (host.state.room.code, host.state.seat) == (new, 1) != (old, 1)
    await guest.until(lambda s: s.room is None)
    with refused("not_in_room"):
        await guest.room_page()
    assert (await guest.room_page(new)).room.title == "Club"
    assert [room.code for room in await guest.my_rooms()] == [new]
    await host.delete_room()
    assert await guest.my_rooms() == ()
