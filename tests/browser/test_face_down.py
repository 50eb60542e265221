"""A daily puzzle and a solo challenge lie face down until the first tap."""

from datetime import date

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.codes import daily_deal_code
from attrmatch_shared.engine.timing import MINUTE
from tests.support.browser import PHONE
from tests.support.proxy import Proxy

pytestmark = pytest.mark.asyncio(loop_scope="module")

TURN = "Turn the cards over"


async def test_a_daily_that_is_left_face_down_costs_nothing(site):
    player = await site.open(f"/d/{daily_deal_code(date(2024, 3, 1))}", PHONE)
    await expect(player.page).to_have_url(f"{site.url}/daily/2024-03-01")
    await expect(player.status).to_have_text("The clock starts when the cards turn up.")
    await player.press("Starter")
    await player.settled()
    await player.page.go_back()
    await player.page.reload()
    await expect(player.by("button", TURN)).to_be_visible()
    await site.skip(20 * MINUTE)
    await expect(player.cards).to_have_count(0)
    await expect(player.by("timer", "Clock")).to_have_text("0:00.0")

    await player.by("button", TURN).tap(position={"x": 40, "y": 20})  # Any card will do.
    table = await player.settled()
    await expect(player.picked).to_have_count(0)
    await expect(player.status).to_have_text("Pick three cards.")
    await player.page.reload()
    assert await player.settled() == table
    await player.play_out()
    await expect(player.text("A new best time!")).to_be_visible()


async def test_a_key_turns_the_cards_and_leaves_the_focus_on_them(site):
    player = await site.open("/daily")
    await player.by("button", TURN).focus()
    await player.page.keyboard.press("Enter")
    await expect(player.cards.first).to_be_focused()


async def test_a_deal_that_has_a_challenge_lies_face_down(site):
    maker = await site.service.client()
    challenge = await maker.make_challenge(await site.service.play_solo(maker))
    friend = await site.open(f"/d/{challenge.deal}")
    assert len(await friend.turn_over()) == 12


async def test_a_tap_without_the_server_starts_no_challenge_later(site):
    maker = await site.service.client()
    challenge = await maker.make_challenge(await site.service.play_solo(maker))
    with Proxy(int(site.url.rpartition(":")[2])) as proxy:
        player = await site.open(f"{proxy.url}/c/{challenge.id}")
        await player.press("Start race")
        await expect(player.by("button", TURN)).to_be_visible()
        proxy.cut()
        await expect(player.status).to_contain_text("The round has not started.")
        await player.press(TURN)
        proxy.mend()
        await expect(player.status).to_have_text("The clock starts when the cards turn up.")
        assert len(await player.turn_over()) == 12


async def test_a_solo_challenge_ranks_after_going_back_and_marks_its_senders_look(site):
    maker = await site.service.client()
    challenge = await maker.make_challenge(await site.service.play_solo(maker))
    friend = await site.open(f"/c/{challenge.id}")
    await friend.press("Start race")
    await expect(friend.by("button", TURN)).to_be_visible()
    await friend.page.go_back()
    await friend.press("Start race")
    await friend.turn_over()
    await friend.play_out()
    await friend.press("See the ranking")
    lines = friend.by("region", "Ranking").get_by_role("listitem")
    await expect(lines).to_have_count(2)
    await expect(lines.filter(has_text="saw the cards first")).to_have_count(1)
