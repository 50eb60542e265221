"""The main jobs, once each, in the engines of Safari and Firefox."""

import re
from asyncio import to_thread

import pytest

from attrmatch_shared.engine.timing import COUNTDOWN, MINUTE
from tests.support.service import Service
from tests.support.webdriver import Visitor, firefox, webkit

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Within Selenium.


@pytest.fixture(params=[webkit, firefox])
def visitor(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as driver:
        yield Visitor(driver)


async def test_a_daily_is_solved_a_friend_is_raced_and_a_race_is_watched(visitor, tmp_path):
    async with Service(tmp_path) as service:
        for job in (solve_the_daily, race_a_friend, watch_by_code):
            await job(visitor, service)


async def solve_the_daily(visitor, service):
    await to_thread(visitor.driver.get, f"{service.urls[0]}/daily")
    await to_thread(visitor.press, "Turn the cards over")
    for trio in await to_thread(visitor.sets):
        await to_thread(visitor.sets)
        await to_thread(visitor.tap, trio)
    await to_thread(visitor.by, "region", "Results")


async def race_a_friend(visitor, service):
    await to_thread(visitor.driver.get, service.urls[0])
    await to_thread(visitor.press, "Race a friend")
    code = await to_thread(visitor.until, lambda d: re.search(r"/r/(\w{5})$", d.current_url))
    friend = await service.client()
    await friend.join(code[1])
    await friend.rename("Bo")
    await to_thread(visitor.press, "Start race")
    await friend.until(lambda s: s.race)
    service.skip(COUNTDOWN)
    await to_thread(visitor.wake)
    await to_thread(visitor.tap, (await to_thread(visitor.sets))[0])
    await friend.until(lambda s: s.runs[1].sets == 1)
    await to_thread(visitor.reads, "Bo")
    service.skip(5 * MINUTE)
    await to_thread(visitor.wake)
    await to_thread(visitor.reads, "You won")


async def watch_by_code(visitor, service):
    ada, bo = await service.room(2, mode="starter", goal=1)
    await ada.rename("Ada")
    await service.start_race(ada, bo)
    await to_thread(visitor.driver.get, f"{service.urls[0]}/join")
    field = await to_thread(visitor.by, "textbox", "Room code")
    await to_thread(field.send_keys, f"join my room {ada.state.room.code.lower()}")
    await to_thread(visitor.press, "Watch")
    await to_thread(visitor.by, "group", "Ada's table")
    for racer in (ada, bo):
        await service.claim(racer)
    service.skip(MINUTE)
    await to_thread(visitor.reads, "Ada won")
