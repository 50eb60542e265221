"""People keep their place through Back, a reload, a second tab and midnight."""

import re
from datetime import timedelta

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import DAY
from tests.support.browser import PHONE
from tests.support.tables import FULL_DEAL

pytestmark = pytest.mark.asyncio(loop_scope="module")


def day_name(day):
    return f"{day.day} {day:%B %Y}"


async def test_each_tab_keeps_its_cards_from_before_the_first_tap(site):
    first = await site.open("/")
    table = await first.settled()
    await first.page.reload()
    assert await first.settled() == table
    await first.from_menu("Learn")
    await first.press("How to play")
    await first.page.reload()
    await first.press("Back to the game")
    await first.page.go_back()
    assert await first.settled() == table

    second = await site.open("/", within=first.page.context)
    other = await second.settled()
    await first.take_set()
    await first.clock_runs()
    await second.tap(other[0])
    await second.clock_runs()
    await second.from_more("Puzzle")
    await first.page.reload()
    await expect(first.counter).to_have_text("1 set")
    await first.page.close()
    third = await site.open("/", within=second.page.context)
    await third.press("Starter")
    await expect(third.counter).to_have_text("1 set")


async def test_a_deal_is_one_round_however_it_is_spelled(site):
    player = await site.open(f"/d/{FULL_DEAL}")
    await player.take_set()
    await player.settled()
    await player.page.goto(f"{site.url}/d/{FULL_DEAL.lower().replace('-', '')}).")
    await expect(player.counter).to_have_text("1 set")
    await expect(player.page).to_have_url(f"{site.url}/d/{FULL_DEAL}")


async def test_midnight_changes_an_untouched_puzzle_and_the_calendar_but_not_a_begun_one(site):
    today = site.service.today()
    begun, untouched, calendar = [await site.open(at) for at in ("/daily", "/daily", "/days")]
    await begun.turn_over()
    await begun.take_set()
    await begun.clock_runs()
    await expect(untouched.by("button", "Turn the cards over")).to_be_visible()
    await site.skip(DAY)
    tomorrow = day_name(today + timedelta(1))
    await expect(untouched.by("heading", tomorrow)).to_be_visible()
    await expect(calendar.by("link", tomorrow)).to_have_attribute("aria-current", "date")
    await begun.page.reload()
    await expect(begun.counter).to_have_text("1 set")
    await expect(begun.by("heading", day_name(today))).to_be_visible()
    await begun.from_menu("Daily")
    await expect(begun.by("heading", tomorrow)).to_be_visible()


async def test_the_calendar_keeps_its_month_marks_late_days_and_stops_at_the_first(site):
    client = await site.service.client()
    await site.service.play_solo(client, day="2020-01-05")
    script = f"localStorage['attribute-match:1:token'] = '\"{client.token}\"'"
    player = await site.open("/days", PHONE, script=script)
    await player.by("button", "Earlier").evaluate(
        """async (earlier) => {
            for (let month = 0; month < 2000 && !earlier.disabled; month++) await earlier.click()
        }"""
    )
    await expect(player.by("heading", "January 2020")).to_be_visible()
    await expect(player.by("link", "5 January 2020, solved late")).to_have_class("late")
    await player.by("link", "6 January 2020").click()
    await player.turn_over()
    await player.page.go_back()
    await expect(player.by("heading", "January 2020")).to_be_visible()


async def test_back_closes_the_menu_and_then_finds_the_results(site):
    player = await site.open("about:blank")
    await player.page.goto(f"{site.url}/help")
    await player.press("Back to the game")
    await player.take_set()
    await player.from_more("Give up")
    await expect(player.results).to_be_visible()
    await player.from_more("Puzzle")
    table = await player.settled()
    await player.press("Menu")
    await expect(player.by("dialog", "Menu")).to_be_visible()
    await player.page.go_back()
    await expect(player.by("dialog", "Menu")).to_be_hidden()
    assert await player.settled() == table
    await player.page.go_back()
    await expect(player.results).to_contain_text("You gave up")


async def test_a_seat_is_kept_with_a_way_back_and_a_start_closes_the_menu(site):
    player, host = await site.room_with(device=PHONE, hide_code=True)
    await player.press("Menu")
    await expect(player.by("dialog", "Menu")).to_be_visible()
    await site.start(host)
    await expect(player.by("dialog", "Menu")).to_be_hidden()
    await host.end_race()
    await expect(player.results).to_be_visible()
    await player.from_more("Daily puzzle")
    await expect(player.by("button", "Back to room")).to_be_visible()
    await player.page.reload()
    await player.press("Back to room")
    await expect(player.by("button", "Rematch")).to_be_visible()
    await expect(player.page).to_have_url(f"{site.url}/r/-")

    await host.remove(2)
    await player.press("Enter a code")
    await player.by("textbox", "Room code").fill(host.state.room.code)
    await player.press("Join")
    await player.press("Enter a code")
    await expect(player.by("textbox", "Room code")).to_be_visible()
    await player.page.goto(f"{site.url}/r/-")
    await expect(player.page.get_by_role("alert")).to_contain_text("the host has hidden")


async def test_back_from_a_quick_lobby_gives_up_the_seat(site):
    player = await site.open("/join")
    rival = await site.service.client()
    await expect(player.by("button", "Quick race")).to_be_visible()
    await rival.quick_race()
    site.service.clock.skipped -= 60_000  # However slow the page is, the lobby is still open.
    await player.press("Quick race")
    await expect(player.text("Looking for racers")).to_be_visible()
    await rival.until(lambda s: len(s.seats) == 2)
    await player.page.go_back()
    await rival.until(lambda s: len(s.seats) == 1)


async def test_a_spectator_keeps_their_racer_and_stops_watching_by_leaving(site):
    host, *guests = await site.service.room(3, public=True, hide_code=True)
    await site.start(host, *guests)
    viewer = await site.open("/join", PHONE)
    watch = viewer.page.get_by_role("link", name="Watch")
    await expect(watch).to_have_attribute("href", "/w/-")
    await watch.click()
    name = host.state.seats[3].name
    await viewer.standings.get_by_role("button", name=name).click()
    tables = viewer.page.get_by_role("group", name=re.compile("'s table"))
    await expect(tables).to_have_count(1)
    await viewer.page.reload()
    await expect(viewer.by("group", f"{name}'s table")).to_be_visible()
    await host.end_race()
    await expect(viewer.results).to_be_visible()
    await site.start(host, *guests)
    await expect(viewer.by("group", f"{name}'s table")).to_be_visible()

    await host.until(lambda s: s.room.watching == 1)
    await viewer.from_menu("My stats")
    await host.until(lambda s: s.room.watching == 0)


async def test_a_second_player_names_their_attempt_and_goes_back_to_its_results(site):
    maker = await site.service.client()
    challenge = await maker.make_challenge(await site.service.play_solo(maker))
    script = f"sessionStorage['attribute-match:1:guest'] = '\"{'g' * 32}\"'"
    guest = await site.open(f"/c/{challenge.id}", script=script)
    await guest.by("textbox", "Your name").fill("Cy")
    await guest.press("Start race")
    await guest.turn_over()
    await guest.play_out()
    await guest.open_replay()
    await guest.page.go_back()
    await guest.press("See the ranking")
    await expect(guest.by("region", "Ranking")).to_contain_text("Cy")
