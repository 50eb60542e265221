"""Replays, challenges, quick races and stats."""

import json
import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import COUNTDOWN
from tests.support.browser import PHONE, trios

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_replay_plays_scrubs_and_shows_the_sets_that_were_there(site):
    ada, bo = await site.service.room(goal=3)
    await ada.rename("Ada")
    await site.service.start_race(ada, bo)
    await site.service.finish(ada)
    site.service.skip(15_000)  # Long enough to be paused, however slow the machine.
    await site.service.finish(bo)
    viewer = await site.open(f"/replay/{bo.state.race.replay}")
    await viewer.choose("Speed", "8×")
    await expect(viewer.text("Ada wins!")).to_be_visible()
    await expect(viewer.by("button", "Play")).to_be_visible()

    await viewer.choose("Speed", "0.5×")
    await viewer.press("Play")
    await viewer.press("Pause")
    await viewer.by("slider", "Position").fill("0")
    await expect(viewer.by("timer", "Clock")).to_have_text("0:00.0")
    await expect(viewer.page.locator(".counter")).to_have_text(["0 sets", "0 sets"])
    await viewer.press("Show sets")
    cards = viewer.by("group", "Ada's table").get_by_role("img")
    names = await cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")
    listed = viewer.by("list", "Sets that were there").first.get_by_role("img")
    await expect(listed).to_have_count(len(trios(names)))


async def test_a_friend_races_my_ghost_and_joins_the_ranking(site):
    player, rival = await site.room_with(goal=2)
    await player.by("textbox", "Your name").fill("Bo")
    await rival.until(lambda s: s.seats[2].name == "Bo")
    await site.start(rival)
    table = await player.settled()
    await site.service.finish(rival)
    await site.skip(30_000)
    await player.play_out()
    await player.press("Review")
    await expect(player.text("Your slowest find")).to_be_visible()
    await player.press("Close")
    await player.from_more("Challenge a friend")
    await expect(player.by("heading", "Your challenge is ready")).to_be_visible()

    friend = await site.open(player.page.url, PHONE)
    await expect(friend.by("heading", "Bo challenges you")).to_be_visible()
    await expect(friend.by("link", "Replay")).to_have_count(0)
    await friend.by("textbox", "Your name").fill("Cy")
    await site.start_from(friend)
    assert await friend.settled() == table
    await expect(friend.standings).to_contain_text("Boghost")
    await friend.page.reload()
    await friend.play_out()
    await friend.press("See the ranking")
    await expect(friend.by("region", "Ranking").locator("bdi")).to_have_text(["Cy", "Bo"])
    await expect(friend.by("link", "Replay")).to_have_count(2)


async def test_a_quick_race_finds_a_lone_visitor_rivals(site):
    player = await site.open("/", PHONE)
    await player.press("Join or watch")
    await player.press("Quick race")
    await expect(player.text("Looking for racers")).to_be_visible()
    await site.skip(5000)
    await expect(player.standings.locator(".tag")).to_have_text(["bot"] * 3)
    await site.skip(COUNTDOWN)
    await player.play_out()
    await expect(player.results.get_by_role("listitem")).to_have_count(4)
    finished = player.page.url
    await player.press("Play again")
    await expect(player.text("Looking for racers")).to_be_visible()
    assert player.page.url != finished


async def test_stats_are_paged_downloaded_and_deleted(site):
    client = await site.service.client()
    replay = await site.service.play_solo(client)
    for _ in range(20):
        await client.solo("starter")
        await client.give_up()
    script = f"localStorage['attribute-match:1:token'] = '\"{client.token}\"'"
    player = await site.open("/stats", script=script)
    await expect(player.by("region", "Totals")).to_contain_text("Rounds21")
    await expect(player.page.get_by_role("img", name="Trend")).to_be_visible()
    await expect(player.text(re.compile(r"features? different"))).to_be_visible()
    await player.press("Next")
    await expect(player.by("region", "History").get_by_role("listitem")).to_have_text(
        [re.compile("^Puzzle")]  # A list waits for the old page to go; a pattern alone fails on it.
    )

    async with player.page.expect_download() as download:
        await player.press("Download my data")
    lines = (await (await download.value).path()).read_text().splitlines()
    assert [json.loads(line)["type"] for line in lines].count("round") == 21

    rounds = "localStorage['attribute-match:1:rounds']"
    await player.page.evaluate(f'{rounds} = \'[["challenge ID", "unfinished"]]\'')
    await player.press("Delete my data")
    await player.press("Delete for good")
    await expect(player.by("dialog", "Your data has been deleted.")).to_be_visible()
    assert "challenge" not in await player.page.evaluate(rounds)
    await player.wait_until("() => localStorage['attribute-match:1:erased']")
    await player.page.goto(f"{site.url}/stats")
    await expect(player.by("region", "Totals")).to_contain_text("Rounds0")
    await player.page.goto(f"{site.url}/replay/{replay}")
    await expect(player.text("it was deleted")).to_be_visible()
