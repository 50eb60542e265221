"""The browser deals, judges and times a round alone, and hands it in whenever it can."""

import json
import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from playwright.async_api import expect

from attrmatch_server.buckets import Allowance
from attrmatch_shared.engine.timing import DAY, HOUR, MINUTE
from attrmatch_shared.refusals import Refusal
from tests.rooms.stage import PUZZLE
from tests.support.browser import PHONE, trios
from tests.support.classes import make_class
from tests.support.history import link
from tests.support.tables import FULL_DEAL
from tests.support.uploads import played

pytestmark = pytest.mark.asyncio(loop_scope="module")

KEPT = "Kept here until the server has it."


async def go_offline(player, proxy):
    """Once it has the other screens, and has heard the server's date."""
    await player.press("Menu")
    await player.press("Close")
    await player.wait_until("() => localStorage['attribute-match:1:midnight']")
    proxy.cut()


async def rounds_of(client, player):
    await player.all_counted()
    return (await client.history()).rounds


async def test_dailies_solved_offline_show_at_once_and_count_once_for_their_days(site, proxy):
    me = await site.service.client()
    await site.skip((12 * HOUR - site.service.clock.now()) % DAY)
    player = await site.open_as(me, f"{proxy.url}/daily", PHONE)
    other_tab = await site.open(f"{proxy.url}/days", within=player.page.context)
    await go_offline(player, proxy)
    for streak in ("1 day!", "2 days!"):
        await player.from_menu("Daily")
        await player.turn_over()
        await player.play_out()
        await expect(player.results).to_contain_text(f"Daily streak: {streak}")
        await expect(player.results).to_contain_text(KEPT)
        await site.skip(DAY)
    await player.press("Review")
    await expect(player.text("Your slowest find")).to_be_visible()
    await expect(other_tab.text("A streak of 2 days")).to_be_visible()

    proxy.mend()
    assert [each.no_best for each in await rounds_of(me, player)] == [None, None]
    assert (await me.stats()).streak == 2


async def test_a_wrong_clock_brings_no_day_back_and_a_future_one_is_refused_in_sight(site, proxy):
    me, today = await site.service.client(), site.service.today()
    player = await site.open_as(me, f"{proxy.url}/daily")
    await go_offline(player, proxy)
    for days, shown in ((-3, today), (2, today + timedelta(2))):
        await player.page.evaluate(f"{{ const n = Date.now; Date.now = () => n() + {days * DAY} }}")
        await player.from_menu("Daily")
        await expect(player.by("heading", f"{shown.day} {shown:%B %Y}")).to_be_visible()
    await player.turn_over()
    await player.play_out()
    await player.from_menu("My stats")
    await expect(player.by("region", "Not counted yet")).to_contain_text(KEPT)
    proxy.mend()
    await expect(player.by("region", "Not counted")).to_contain_text("is not out yet")
    await expect(player.by("region", "Totals")).to_contain_text("Rounds0")
    await player.press("Delete")
    await expect(player.by("region", "Not counted")).to_be_hidden()


async def test_an_erasure_elsewhere_takes_the_unsent_rounds_and_says_so(site, proxy):
    me = await site.service.client()
    await me.upload_round(played(site.service, FULL_DEAL))
    player = await site.open_as(me, f"{proxy.url}/d/{PUZZLE}")
    await go_offline(player, proxy)
    await player.play_out()
    await me.erase_data()
    proxy.mend()
    await expect(player.text("1 round on this device was not counted")).to_be_visible()
    await player.page.reload()
    await player.from_menu("My stats")
    await expect(player.by("region", "Totals")).to_contain_text("Rounds0")
    assert (await me.history()).total == 0


async def test_a_round_waits_for_its_own_player_and_for_a_server_that_says_slow_down(site):
    me, solo = await site.service.client(), site.service.nodes[0].solo
    solo._uploads, generous = Allowance(1, 10**9), solo._uploads
    await (await site.service.client()).upload_round(played(site.service))
    player = await site.open_as(me, f"/d/{PUZZLE}")
    await player.play_out()
    await expect(player.results).to_contain_text(KEPT)
    await player.from_menu("Switch player")
    await player.by("textbox", "New player's name").fill("Bo")
    await player.press("Add")
    await expect(player.by("button", "Playing as Bo")).to_be_visible()
    await player.from_menu("My stats")
    await expect(player.by("region", "Totals")).to_contain_text("Rounds0")
    await player.from_menu("Switch player")
    await player.press("Player 1")
    await expect(player.by("button", "Playing as Player 1")).to_be_visible()
    await player.from_menu("My stats")
    await expect(player.by("region", "Not counted yet")).to_contain_text(KEPT)
    code = (await (await site.service.client()).make_link()).code
    await player.page.goto(f"{site.url}/link#{code}")
    await expect(player.text("What was played here (1 round)")).to_be_visible()
    solo._uploads = generous
    assert len(await rounds_of(me, player)) == 1


async def test_a_round_that_a_node_cannot_take_is_kept_and_holds_up_no_other(site, proxy):
    me, solo = await site.service.client(), site.service.nodes[0].solo
    player = await site.open_as(me, f"{proxy.url}/d/{PUZZLE}")
    await go_offline(player, proxy)
    await player.play_out()
    await player.press("Play again")
    await player.play_out()

    def as_an_older_node(round_, started_at, config=solo._config):
        if round_.deal == PUZZLE:
            raise Refusal.UNREADABLE(detail="an unknown type")
        return config(round_, started_at)

    with patch.object(solo, "_config", as_an_older_node):
        proxy.mend()
        await player.from_more("Replay")
    await player.page.reload()
    assert len(await rounds_of(me, player)) == 2


async def test_a_school_tablet_plays_alone_while_it_cannot_ask_whose_it_is(site, proxy):
    school, device = await make_class(site.service, ["Adaeze"]), await site.service.client()
    await school.lesson()
    tablet = await site.open_as(device, f"{proxy.url}/r/{school.code}", PHONE)
    await tablet.press("Adaeze")
    await tablet.wait_until("() => localStorage['attribute-match:1:tapped']?.length > 2")
    await tablet.press("Menu")
    proxy.cut()
    for hidden in (True, False):
        await tablet.hide(hidden)
    await expect(tablet.page.get_by_text("Adaeze").filter(visible=True)).to_have_count(0)
    await tablet.by("link", "Play on my own").click()
    await tablet.press("Puzzle")
    await tablet.play_out()
    await expect(tablet.results).to_contain_text("counts for this device, and not for a pupil")
    proxy.mend()
    assert len(await rounds_of(device, tablet)) == 1


async def test_a_pause_covers_the_cards_stops_the_clock_and_is_told_everywhere(site):
    player = await site.open(f"/d/{PUZZLE}", permissions=["clipboard-read", "clipboard-write"])
    await player.take_set()
    table, clock = await player.settled(), player.by("timer", "Clock")
    await player.from_more("Pause")
    await expect(player.by("button", "Resume")).to_be_focused()
    await expect(player.page.locator("main .face")).to_have_count(0)
    stopped_at = await clock.text_content()
    await site.skip(HOUR)
    await player.page.reload()
    await expect(clock).to_have_text(stopped_at)
    await expect(player.counter).to_have_text("1 set")
    await player.press("Resume")
    assert await player.settled() == table
    await player.play_out()
    await expect(player.results).to_contain_text(re.compile(r"Time0:\d\d.\dHints0Misses0Pauses1"))
    await expect(player.results).to_contain_text("A round with a pause sets no best.")
    await player.press("Share")
    assert ", 1 pause\n" in await player.page.evaluate("navigator.clipboard.readText()")
    await player.from_more("Replay")
    await expect(player.text("This round was paused")).to_be_visible()
    await player.from_menu("My stats")
    await expect(player.by("region", "History")).to_contain_text("1 pause")
    await player.from_menu("Home")
    await site.service.stop()
    await player.from_menu("My stats")
    await expect(player.by("region", "History")).to_contain_text("1 pause")


async def test_a_reload_is_no_pause_and_a_clock_set_back_meanwhile_is_one(site):
    player = await site.open(f"/d/{FULL_DEAL}")
    await player.take_set()
    await site.skip(10 * MINUTE)
    await player.page.reload()
    await expect(player.by("timer", "Clock")).to_have_text(re.compile("^10:"))
    await player.settled()
    # An open page ignores a clock that slips back, and so does a reload of it.
    slip = "{ const n = Date.now; Date.now = () => n() - 60000 }"
    await player.page.evaluate(slip)
    await player.page.add_init_script(slip)
    await player.take_set()
    await player.page.reload()
    await player.settled()
    await expect(player.by("button", "Resume")).to_be_hidden()
    await player.page.add_init_script(f"{{ const n = Date.now; Date.now = () => n() - {HOUR} }}")
    await player.page.reload()
    await expect(player.by("button", "Resume")).to_be_visible()
    await expect(player.by("timer", "Clock")).to_have_text(re.compile("^10:"))


async def test_a_daily_goes_on_on_a_linked_laptop_and_stays_solved(site):
    one, other = await site.service.client(), await site.service.client()
    await site.skip((12 * HOUR - site.service.clock.now()) % DAY)
    await link(other, to=one)
    phone, laptop = await site.open_as(one, "/daily", PHONE), await site.open_as(other, "/daily")
    await expect(laptop.by("button", "Turn the cards over")).to_be_visible()
    table = await phone.turn_over()
    await phone.take_set()
    deal = played(site.service, day=site.service.today()).deal
    while not ((found := await one.find_round(deal)).round and found.round.moves):
        await phone.settled()
    await laptop.press("Turn the cards over")
    await expect(laptop.counter).to_have_text("1 set")
    for trio in trios(table)[1:]:
        await laptop.tap(*trio)
    assert [each.no_best for each in await rounds_of(one, laptop)] == [None]

    await site.skip(3 * HOUR)
    for device in (phone, laptop):
        await device.page.reload()
        await expect(device.results).to_contain_text("Sets6")
    await laptop.from_more("Solve it again")
    await expect(laptop.status).to_contain_text("this attempt gets no place")
    await laptop.turn_over()
    await laptop.from_menu("Daily")
    await expect(laptop.results).to_contain_text("Sets6")


async def test_a_day_of_a_broken_streak_opens_on_its_result_and_celebrates_nothing(site):
    me, today = await site.service.client(), site.service.today()
    for ago in (5, 0):
        await me.upload_round(played(site.service, day=today - timedelta(ago), ago=ago * DAY))
    player = await site.open_as(me, "/daily")
    await expect(player.results).to_contain_text("Daily streak: 1 day!")
    await player.page.goto(f"{site.url}/daily/{today - timedelta(5)}")
    await expect(player.results).to_contain_text("Your best is")
    await expect(player.results).not_to_contain_text(re.compile("streak|new best"))


async def test_a_replay_warns_before_it_uses_up_the_daily(site):
    friend = await site.service.client()
    answer = await friend.upload_round(played(site.service, day=site.service.today()))
    player = await site.open(f"/replay/{answer.counted.replay}")
    await expect(player.text("If you watch it, your own attempt gets no place.")).to_be_visible()
    await player.by("link", "Play it").click()
    await expect(player.status).to_have_text("The clock starts when the cards turn up.")
    await player.page.go_back()
    await player.press("Watch")
    await expect(player.by("button", "Show sets")).to_be_visible()
    await player.from_menu("Daily")
    await expect(player.status).to_contain_text("You have met these cards before")


async def test_choosing_a_minute_deals_a_fresh_one_and_a_mode_has_no_limit(site):
    me = await site.service.client()
    player, minute = await site.open_as(me), "Against the clock, 1 min"
    await player.press("Against the clock")
    await player.press("1 minute")
    await player.take_set()
    await player.from_more("Puzzle")
    await player.press("Against the clock")
    await player.confirm("Starter")
    await player.press("1 minute")
    await expect(player.counter).to_have_text("0 sets")
    await player.take_set()
    await player.from_more(minute)
    await player.press("1 minute")
    await expect(player.counter).to_have_text("0 sets")

    await player.take_set()
    await player.page.close()
    await site.skip(5 * MINUTE)
    player = await site.open("/", within=player.page.context)
    clock = player.by("timer", "Clock")
    await expect(clock).to_have_text("1:00")
    await player.take_set()
    await site.skip(MINUTE)
    await expect(player.results).to_contain_text("A new best against the clock!")
    assert [each.no_best for each in await rounds_of(me, player)] == [None, *["partial"] * 3]
    await player.from_more("Full deck")
    await expect(clock).to_have_text("0:00.0")
    await expect(player.by("button", minute)).to_have_count(0)


async def test_the_lessons_pause_a_round_and_lead_back_to_it(site):
    player = await site.open("/")
    await player.press("Full deck")
    await player.take_set()
    table = await player.settled()
    await player.from_menu("Learn")
    await player.press("How to play")
    await player.by("link", "Learn to play").click()
    await site.skip(HOUR)
    await player.press("Skip")
    await expect(player.by("timer", "Clock")).to_have_text(re.compile("^0:"))
    await player.press("Resume")
    assert await player.settled() == table

    maker = await site.service.client()
    challenge = await maker.make_challenge(await site.service.play_solo(maker))
    newcomer = await site.open(f"/c/{challenge.id}")
    await newcomer.by("link", "Learn to play").click()
    await newcomer.press("How to play")
    await newcomer.by("link", "Learn to play").click()
    await newcomer.from_menu("Learn")
    await newcomer.press("Skip")
    await expect(newcomer.by("region", "Ranking")).to_be_visible()


async def test_a_round_that_an_earlier_release_left_on_the_server_goes_on(site):
    me = await site.service.client()
    await me.solo("puzzle", round="unfinished")
    await site.service.claim(me)
    saved = {"rounds": [["puzzle", "unfinished"]], "mode": "puzzle"}
    script = "".join(
        f"localStorage['attribute-match:1:{name}'] ??= '{json.dumps(value)}';"
        for name, value in saved.items()
    )
    player = await site.open_as(me, script=script)
    await expect(player.counter).to_have_text("1 set")
    await player.play_out()
    await expect(player.results).to_contain_text("A new best time!")
    assert [each.sets for each in await rounds_of(me, player)] == [6]
