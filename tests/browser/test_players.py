"""One device holds several players, and never mixes them up."""

import json

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")


def keys(**values):
    return {
        f"attribute-match:1:{name}": json.dumps(value, separators=(",", ":"))
        for name, value in values.items()
    }


async def reloading(player, button):
    async with player.page.expect_event("load"):
        await player.press(button)


async def is_called(player, name):
    await player.page.goto(player.page.url.rpartition("/")[0] + "/stats")
    await expect(player.by("textbox", "Your name")).to_have_value(name)


async def test_format_1_is_the_first_player_and_a_second_shares_nothing(site):
    ada = await site.service.client()
    await ada.solo("puzzle", round="kept")
    await ada.claim(ada.state.sets()[0])
    code = await ada.create()
    await ada.close()
    old = keys(token=ada.token, name="Ada", mode="puzzle", rounds=[["puzzle", "kept"]], knows=True)
    items = [{"name": name, "value": value} for name, value in old.items()]
    browser = await site.browser(
        PHONE, storage_state={"origins": [{"origin": site.url, "localStorage": items}]}
    )
    first = await site.open("/", within=browser)
    await expect(first.counter).to_have_text("1 set")
    tab = await site.open(f"/r/{code}", within=browser)
    await tab.from_menu("Switch player")
    await tab.by("textbox", "New player's name").fill("Bo")
    await reloading(tab, "Add")
    await expect(tab.by("button", "Starter")).to_have_attribute("aria-pressed", "true")
    await expect(tab.by("button", "Playing as Bo")).to_be_visible()
    await expect(tab.by("button", "Back to room")).to_be_hidden()
    await tab.page.evaluate("history.back()")
    await expect(tab.page).to_have_url("about:blank")

    await first.page.reload()
    await expect(first.counter).to_have_text("1 set")
    await is_called(first, "Ada")
    bo = await site.open("/", within=browser)
    await is_called(bo, "Bo")
    await first.from_menu("Switch player")
    await reloading(first, "Bo")
    await first.from_menu("Switch player")
    await first.press("Take Bo off this device")
    await expect(first.text("will be lost for good")).to_be_visible()
    await reloading(first, "Take off for good")
    for each in (first, bo):
        await expect(each.text("A player was taken off this device.")).to_be_visible()
        await expect(each.by("list", "Players").get_by_role("button")).to_contain_text(["Ada"])
    left = await first.page.evaluate("({...localStorage})")
    del old["attribute-match:1:rounds"]  # The browser has taken that round over.
    assert left.items() >= old.items()
    assert [name for name in left if name.count(":") > 2] == []


async def test_a_linked_player_is_added_beside_another_and_taken_off_again(site):
    ada, bo = [await site.service.client() for _ in range(2)]
    for client, name in ((ada, "Ada"), (bo, "Bo")):
        await site.service.play_solo(client, name=name)
    tablet = await site.open_as(ada, f"/link#{(await bo.make_link()).secret}")
    await tablet.press("Add as another player")
    await expect(tablet.by("textbox", "Your name")).to_have_value("Bo")
    assert [len((await each.devices()).devices) for each in (ada, bo)] == [1, 2]
    assert [(await each.history()).total for each in (ada, bo)] == [1, 1]

    await tablet.from_menu("Switch player")
    await tablet.press("Take Bo off this device")
    await reloading(tablet, "Take off")
    await expect(tablet.by("list", "Players").get_by_role("button")).to_have_count(1)
    assert len((await bo.devices()).devices) == 1


async def test_a_tabs_second_player_of_format_1_is_kept_up_to_the_limit(site):
    (cy,) = await site.service.room(1)
    await cy.close()
    others = keys(token="t" * 32, **{f"token:{n}": f"{n:032}" for n in range(10)})
    guest = keys(**{"guest": cy.token, "guest-name": "Cy"})
    script = f"Object.assign(localStorage, {others}); Object.assign(sessionStorage, {guest})"
    player = await site.open("/join", script=script)
    await player.press("Back to room")
    await expect(player.by("button", "Start race")).to_be_visible()
    await player.from_menu("Switch player")
    await expect(player.by("button", "Cy")).to_have_attribute("aria-current", "true")
    await expect(player.text("This device holds 12 players at most")).to_be_visible()
    await expect(player.by("button", "Add")).to_have_count(0)
