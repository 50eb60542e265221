"""Rooms as a class and its teacher use them."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import HOUR
from attrmatch_shared.rooms.lobby.hosting import HOST_GRACE
from tests.support.browser import PHONE
from tests.support.service import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")

AWKWARD_NAMES = [
    "<img src=x onerror=a()>",
    "W" * 24,
    "مرحبا\u202e بكم",
    "👩‍👩‍👧‍👦 さくら",
    "Z\u0301\u0302\u0303\u0304\u0305" * 4,
]


async def test_the_host_manages_the_room(site):
    host = await site.open("/")
    code = await host.open_room()
    guest = await site.open(f"/r/{code}", PHONE)
    await guest.by("textbox", "Your name").fill("Rude")
    await guest.press("Ready")
    people = host.by("region", "People")
    await expect(people).to_contain_text("Rudeready")
    await expect(guest.by("region", "Settings")).to_have_count(0)

    await host.choose("Format", "Same tables")
    await expect(guest.text("Same tables · 10 tables")).to_be_visible()
    await expect(host.by("option", "Puzzle")).to_be_disabled()

    await host.by("checkbox", "Hide the code").click()
    await expect(guest.page).to_have_url(re.compile("/r/-$"))
    await guest.page.reload()
    await guest.press("Invite")
    await expect(guest.text("hidden the room code")).to_be_visible()
    assert code not in await guest.page.content()
    await guest.press("Close")

    await host.press("Manage Rude")
    await host.press("Reset name")
    await expect(guest.by("textbox", "Your name")).not_to_have_value("Rude")
    await people.get_by_role("button", name="Manage").click()
    await host.press("Remove from room")
    await expect(guest.text("The host removed you")).to_be_visible()
    await guest.page.reload()
    await expect(guest.text("The host removed you")).to_be_visible()
    await host.text("1 removed").click()
    await people.get_by_role("button", name="Readmit").click()
    await expect(host.text("can join again")).to_be_visible()
    await guest.press("Try again")
    await guest.by("textbox", "Your name").fill("rude")
    await expect(guest.page.locator(".toast")).to_contain_text("name")

    await host.by("checkbox", "Lock the room").click()
    await expect(host.text("The room is locked")).to_be_visible()
    await guest.page.evaluate("localStorage.clear()")
    await guest.page.goto(f"{site.url}/r/{code}")
    await expect(guest.text("has locked this room")).to_be_visible()
    await guest.press("Watch")
    await expect(host.text("1 watching")).to_be_visible()


async def test_the_role_passes_on_and_an_empty_room_expires(site):
    player, host = await site.room_with()
    await host.close()
    await expect(player.by("region", "People")).to_contain_text("away")
    await site.skip(HOST_GRACE)
    await expect(player.by("button", "Start race")).to_be_visible()

    code = player.page.url[-5:]
    await player.from_more("Leave room")
    await eventually(lambda: not site.service.is_loaded(code))
    await site.skip(3 * HOUR)
    await site.service.until_closed(code)
    await player.press("Join or watch")
    await player.by("textbox", "Room code").fill(f"Come! {site.url}/r/{code.lower()}")
    await player.press("Join")
    await expect(player.page.get_by_role("alert")).to_contain_text("has expired")


async def test_names_stay_text_and_break_no_layout(site):
    small = {**PHONE, "viewport": {"width": 320, "height": 568}}
    player, *rivals = await site.room_with(len(AWKWARD_NAMES), small)
    for rival, name in zip(rivals, AWKWARD_NAMES, strict=True):
        await rival.rename(name)
    await player.by("textbox", "Your name").fill("w" * 30)
    await player.page.keyboard.press("Enter")
    await expect(player.by("textbox", "Your name")).to_have_value("w" * 20 + " (2)")
    await expect(player.text(AWKWARD_NAMES[0])).to_be_visible()
    assert not await player.overflows()

    await site.start(*rivals)
    await site.service.claim(rivals[1])
    await expect(player.standings).to_contain_text("W" * 24)
    assert not await player.overflows()
    await rivals[0].end_race()
    await player.press("Review")
    await expect(player.page.get_by_role("dialog")).to_contain_text(AWKWARD_NAMES[0])
    await expect(player.page.locator(".chart")).to_be_visible()
    assert not await player.overflows()
    await expect(player.page.locator("img[src=x]")).to_have_count(0)


async def test_reactions_show_until_muted(site):
    player, rival = await site.room_with()
    await rival.react("fire")
    await expect(player.page.locator(".cheers")).to_have_text("Ada")
    await expect(player.page.locator(".cheers img")).to_have_attribute("src", "/pictures/fire.svg")
    await player.press("Applause")
    async for event in rival.events():
        if getattr(event, "reaction", None) == "clap":
            break
    await player.from_menu("Settings")
    await player.by("checkbox", "Show reactions").uncheck()
    await expect(player.page.locator(".cheers span, .reactions")).to_have_count(0)


async def test_a_public_room_is_listed_under_generated_names(site):
    (host,) = await site.service.room(1)
    await host.rename("Private Name")
    await host.configure(public=True, seconds=60, evened=True, rounds=5, teams=2)
    alias = host.state.seats[1].name
    player = await site.open("/join", PHONE)
    await expect(player.text("1 minute · evened out · 5 rounds · 2 teams")).to_be_visible()
    await player.by("link", f"Join {alias}'s room").click()
    await expect(player.by("region", "People")).to_contain_text(alias)
    assert "Private Name" not in await player.page.content()


async def test_someone_reading_a_replay_is_called_back_for_the_rematch(site):
    player, host = await site.room_with(goal=1)
    await site.start(host)
    await player.play_out()
    await site.service.finish(host)
    await expect(player.by("region", "Series")).to_contain_text("You 1 – 0 Ada")
    await player.open_replay()
    await expect(player.by("slider", "Position")).to_be_visible()
    await host.start()
    await expect(player.table).to_be_visible()
