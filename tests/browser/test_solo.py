"""Playing alone: modes, hints, results, records, links and the daily puzzle."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import DAY
from tests.support.browser import PHONE, trios
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


async def test_a_first_visit_is_starter_and_the_next_is_the_last_mode(site):
    player = await site.open("/", PHONE)
    assert all(len(name.split()) == 3 for name in await player.settled())
    await expect(player.by("timer", "Clock")).to_have_count(0)
    await expect(player.page.locator(".cell")).to_have_count(3)

    await player.press("Full deck")
    await expect(player.by("timer", "Clock")).to_have_text("0:00.0")
    await player.take_set()
    await expect(player.by("timer", "Clock")).not_to_have_text("0:00.0")
    table = await player.settled()
    await player.page.close()

    await site.skip(3 * DAY)
    later = await site.open("/", within=player.page.context)
    assert await later.settled() == table
    await expect(later.counter).to_have_text("1 set")
    await expect(later.by("button", "Race a friend")).to_be_visible()
    await expect(later.by("timer", "Clock")).to_have_text(re.compile(r"^72:00:"))


async def test_a_cooldown_survives_a_reload(site):
    player = await site.open(f"/d/{FULL_DEAL}")
    await player.miss()
    await expect(player.text("1 miss")).to_be_visible()
    # However long the reload takes, it ends inside the cooldown.
    site.service.clock.skipped -= 60_000
    await player.page.reload()
    await expect(player.status).to_contain_text("Not a set")


async def test_puzzle_lists_its_sets_and_a_repeat_is_no_point_and_no_miss(site):
    player = await site.open("/", **CLIPBOARD)
    await player.press("Puzzle")
    found = player.by("list", "Sets found")
    await expect(found.get_by_role("listitem")).to_have_count(6)
    table = await player.settled()
    await player.tap(*await player.take_set())
    await expect(player.status).to_have_text("That set has already been found.")
    await expect(found.get_by_role("img")).to_have_count(1)
    assert await player.settled() == table
    await player.play_out()
    await expect(player.results).to_contain_text(re.compile(r"Sets6Time0:\d\d\.\dHints0Misses0"))
    await expect(player.results).to_contain_text("A new best time")

    await player.press("Share")
    shared = await player.page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(r"Attribute Match, Puzzle\n6 sets in \S+, 0 misses, 0 hints\n\S+", shared)
    await player.page.reload()
    await player.press("Play again")
    assert await player.settled() != table

    await player.page.goto(shared.split()[-1])
    assert await player.settled() == table
    await player.play_out()
    await expect(player.results).to_contain_text("seen this deal before")


async def test_hints_light_two_cards_and_clear_picks_that_lead_nowhere(site):
    player = await site.open(f"/d/{FULL_DEAL}", **CLIPBOARD)
    names = await player.settled()
    lit = player.table.get_by_role("button", name=", hint")
    await player.tap(next(name for name in names if not any(name in each for each in trios(names))))
    await player.press("Hint")
    await expect(player.status).to_have_text("That card is in no set that is left.")
    await expect(player.picked).to_have_count(0)
    for count in (1, 2):
        await player.press("Hint")
        await expect(lit).to_have_count(count)
    await player.press("Hint")
    await expect(player.status).to_have_text("The last card is yours to find.")

    await player.from_more("Give up")
    await expect(player.results).to_contain_text("Hints3Misses0")
    await player.press("Share")
    assert "\nGave up after 0 sets in " in await player.page.evaluate(
        "navigator.clipboard.readText()"
    )
    shown = await player.results.get_by_role("img").get_attribute("aria-label")
    assert set(shown.split(", ")) in map(set, trios(names))
    await player.all_counted()


async def test_the_game_link_and_a_typed_code_deal_the_same_cards(site):
    player = await site.open("/", **CLIPBOARD)
    table = await player.settled()
    await player.from_menu("Settings")
    await player.press("Game link")
    link = await player.page.evaluate("navigator.clipboard.readText()")

    friend = await site.open("/", PHONE)
    await friend.press("Full deck")
    await expect(friend.by("timer", "Clock")).to_be_visible()
    await friend.from_menu("Settings")
    await friend.by("textbox", "Deal code").fill(link.split("/")[-1].lower().replace("-", " "))
    await friend.press("Play it")
    await expect(friend.card(table[0])).to_be_visible()
    assert await friend.settled() == table


async def test_the_daily_puzzle_follows_the_servers_date_and_keeps_a_streak(site):
    today = site.service.today()
    wrong_clock = "Date.now = () => 0"
    east = await site.open("/daily", timezone_id="Pacific/Kiritimati")
    west = await site.open("/daily", timezone_id="Pacific/Pago_Pago", script=wrong_clock)
    assert await east.turn_over() == await west.turn_over()
    title = f"{today.day} {today:%B %Y}"
    await expect(west.by("heading", title)).to_be_visible()

    await west.play_out()
    await expect(west.results).to_contain_text("Daily streak: 1 day")
    await west.from_more("Past puzzles")
    await expect(west.by("link", f"{title}, solved")).to_be_visible()
    await west.press("Earlier")
    await west.page.locator(".calendar a").first.click()
    await expect(west.page).to_have_url(re.compile(r"/daily/\d{4}-\d\d-01$"))
    assert await west.turn_over() != await east.settled()


async def test_going_back_to_old_results_keeps_the_newer_round(site):
    player = await site.open("/")
    await player.take_set()
    await player.from_more("Give up")
    await player.press("Play again")
    await player.take_set()
    table = await player.settled()
    await player.page.go_back()
    await expect(player.results).to_be_visible()
    await player.page.go_forward()
    assert await player.settled() == table


async def test_a_tab_left_on_its_results_overnight_keeps_them_and_finds_the_new_daily(site):
    player = await site.open("/daily")
    table = await player.turn_over()
    await player.play_out()
    await site.service.stop()
    site.service.clock.skipped += DAY
    await site.service.start()
    await expect(player.text("A new puzzle is out.")).to_be_visible()
    await expect(player.results).to_be_visible()

    await player.from_menu("Daily")
    today = site.service.today()
    await expect(player.by("heading", f"{today.day} {today:%B %Y}")).to_be_visible()
    assert await player.turn_over() != table
