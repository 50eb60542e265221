"""Every kind of result has one primary action, and at most three others in sight."""

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import MINUTE
from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def offers(player, *others, primary):
    assert len(others) <= 3
    await expect(player.results).to_be_visible()
    actions = player.page.locator("main").locator("button, a").filter(visible=True)
    await expect(actions).to_have_text([*others, primary])
    await expect(player.page.locator("main .primary")).to_have_text([primary])


async def test_alone(site):
    me = await site.service.client()
    for _ in range(4):
        replay = await site.service.play_solo(me)
    await site.service.play_solo(me, day="today")
    challenge = await me.make_challenge(replay)

    player = await site.open_as(me, "/daily", PHONE)
    await player.press("More")
    await expect(player.by("button", "Save a recovery link")).to_be_visible()
    await player.press("Close")
    await offers(player, "Review", "Play again", "More", primary="Share")

    await player.page.goto(f"{site.url}/c/{challenge.id}")
    await player.press("Race for fun")
    await player.turn_over()
    await player.from_more("Give up")
    await offers(player, "Review", "Share", "More", primary="See the ranking")


async def test_in_a_room(site):
    service = site.service
    ada, bo = await service.room(mode="starter", goal=5)
    code = ada.state.room.code
    await service.start_race(ada, bo)
    await service.finish(ada)
    service.skip(MINUTE // 3)
    await service.claim(bo)
    await ada.end_race()
    await ada.close()
    await bo.close()
    host, guest = [await site.open_as(each, f"/r/{code}", PHONE) for each in (ada, bo)]
    await offers(host, "Review", "Even it out", "More", primary="Rematch")
    await offers(guest, "Review", "Share", "More", primary="Rematch")

    await host.from_more("End match")
    await offers(host, "Review", "Report", "More", primary="New match")
    await guest.from_more("Leave room")
    await offers(host, "Review", "Race alone", "More", primary="Invite")


async def test_on_a_projector(site):
    service = site.service
    teacher, ada, bo = await service.room(3, mode="starter", goal=5, rounds=3)
    await teacher.take_part(False)
    await service.start_race(teacher, ada, bo)
    await service.finish(ada)
    service.skip(MINUTE // 3)
    await service.claim(bo)
    await teacher.end_race()
    await teacher.close()
    board = await site.open_as(teacher, f"/r/{ada.state.room.code}")
    await offers(board, "Even it out", "More", "Hide controls", primary="Next round")
    await board.press("Even it out")
    await offers(board, "Review", "More", "Hide controls", primary="Next round")
    await board.from_more("End match")
    await offers(board, "Report", "More", "Hide controls", primary="New match")


async def test_a_crowds_host_saves_a_recovery_link_that_the_projector_never_shows(site):
    host, *racers = await site.service.room(4, mode="starter", goal=1, rounds=3)
    await host.take_part(False)
    await site.service.start_race(host, *racers)
    for racer in racers:
        await site.service.finish(racer)
    await host.close()
    board = await site.open_as(host, f"/r/{racers[0].state.room.code}")
    await board.from_more("End match")
    async with board.page.expect_download() as download:
        await board.press("Save a recovery link")
    assert "/link#" in (await (await download.value).path()).read_text()
    await offers(board, "Report", "More", "Hide controls", primary="New match")
    await expect(board.page.get_by_role("dialog")).to_have_count(0)
