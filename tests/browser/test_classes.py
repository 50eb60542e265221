"""A class in the browser: a first lesson, a school tablet's term, and a card at home."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import COUNTDOWN
from tests.support.browser import PHONE
from tests.support.classes import make_class

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAMES = (
    "Amara Ben Chloe Dev Elif Finn Grace Hugo Isla Jamal Kira Leo Maya Noah Olivia Pablo Quinn "
    "Rosa Sam Tara Umar Vera Will Xena Yusuf Zoe Arlo Bea"
).split()
_KEPT = "JSON.stringify([localStorage, sessionStorage, history.state, document.title])"


async def confirm(player, dialog):
    await player.by("dialog", dialog).locator("[type=submit]").click()


async def test_five_taps_and_a_paste_start_a_class_of_28(site):
    teacher = await site.open(timezone_id="Asia/Tokyo", permissions=["clipboard-write"])
    rows = "\n".join(f"{n}\tSmith\t{name}" for n, name in enumerate(NAMES, 1))
    await teacher.page.evaluate(
        "text => navigator.clipboard.writeText(text)", f"No.\tSurname\tFirst name\n{rows}"
    )
    await teacher.press("Menu")
    await teacher.press("Host a class")
    await expect(teacher.by("textbox", "Class list")).to_be_focused()
    await teacher.page.keyboard.press("ControlOrMeta+V")
    await expect(teacher.by("list", "Pupils").get_by_role("listitem")).to_have_text(NAMES)
    await teacher.press("Create class")
    await expect(teacher.by("button", "Save a recovery link")).to_be_visible()
    await teacher.press("Start a lesson")
    await expect(teacher.page).to_have_url(re.compile(r"/r/\w{5}$"))
    code, pupil = teacher.page.url[-5:], await site.service.client()
    await expect(teacher.page.locator(".not-here")).to_contain_text("Amara")
    await pupil.tap_name(code, (await pupil.roll(code)).pupils[0].id)
    await pupil.join(code)
    await expect(teacher.page.locator(".not-here")).not_to_contain_text("Amara")
    await expect(teacher.by("radio", "Club night")).to_have_count(0)
    await teacher.press("Start race")
    await pupil.until(lambda state: state.race)
    await site.skip(COUNTDOWN)
    await pupil.until(lambda state: state.race.phase == "running" and state.board)

    await site.service.claim(pupil)
    await teacher.press("End race")
    await expect(teacher.results).to_be_visible()
    await teacher.from_more("End match")
    await expect(teacher.page.locator("main .primary")).to_have_text(["End the lesson"])
    await teacher.from_more("Pupils")
    await teacher.by("button", "Amara here now").click()
    await teacher.press("Free the name")
    await confirm(teacher, "Free the name")
    await expect(teacher.by("heading", "28 pupils · 0 here")).to_be_visible()
    await teacher.by("dialog", "Pupils").get_by_role("button", name="Close").click()
    await expect(teacher.by("button", "New match")).to_be_visible()
    await teacher.press("Close")
    await teacher.press("End the lesson")
    await expect(teacher.by("heading", "No lesson is open")).to_be_visible()
    await teacher.press("Pupils")
    await teacher.press("Amara")
    await teacher.press("Put a wrong tap right")
    await teacher.by("combobox", "Who tapped Amara?").select_option(label="Zoe")
    await teacher.press("Put it right")
    await expect(teacher.by("dialog", "Amara")).to_be_hidden()
    await teacher.press("Close")
    await teacher.by("link", "Report").click()
    await expect(teacher.page.locator(".tallies")).to_contain_text("Zoe")
    await expect(teacher.by("button", "Save a recovery link")).to_be_visible()
    await teacher.page.go_back()

    await teacher.from_menu("Groups")
    await expect(teacher.by("button", "Start a lesson")).to_be_visible()
    await teacher.by("link", "My class").click()
    await expect(teacher.by("region", "Needs help")).to_be_visible()
    await teacher.press("Ben")
    await teacher.press("Remove Ben")
    await confirm(teacher, "Remove Ben")
    await teacher.press("Zoe")
    await teacher.press("Merge with another pupil")
    await teacher.by("combobox", "The same child as").select_option(label="Bea")
    await teacher.press("Merge")
    await expect(teacher.by("heading", "26 pupils")).to_be_visible()
    await teacher.press("Add pupils")
    await teacher.by("textbox", "Class list").fill("Ivy, Jo, Kit")
    await teacher.press("Add")
    await expect(teacher.by("heading", "29 pupils")).to_be_visible()
    await teacher.press("Manage")
    await expect(teacher.text("Homework is due in Asia/Tokyo time.")).to_be_visible()
    await teacher.press("Delete the class")
    await confirm(teacher, "Delete the class")
    await expect(teacher.page).to_have_url(f"{site.url}/groups")
    await site.service.until_closed(code)


async def test_a_school_tablet_forgets_each_pupil(site):
    school = await make_class(site.service, ["Adaeze", "Bogdan", "Cyril"])
    teacher, code = school.teacher, school.code
    tablet = await site.open("/join", PHONE)
    page = tablet.page
    await tablet.by("textbox", "Room code").fill(code.lower())
    await tablet.press("Join")
    await expect(tablet.by("heading", "Waiting for your teacher")).to_be_visible()
    await school.lesson("Cyril")
    await expect(tablet.by("button", "Cyril")).to_be_disabled()
    await tablet.press("Bogdan")
    await tablet.press("That is not me")
    await tablet.press("Adaeze")
    await expect(tablet.by("button", "Ready")).to_be_visible()
    await page.reload()
    await expect(page.locator(".pupil-self")).to_contain_text("Adaeze")
    await expect(tablet.by("textbox", "Your name")).to_be_hidden()
    assert not re.search("Adaeze|Bogdan|animal", await page.evaluate(_KEPT))
    await tablet.hide(True)
    await expect(page.locator(".pupil-self")).to_be_hidden()
    await tablet.hide(False)
    await expect(page.locator(".pupil-self")).to_be_visible()

    second = await site.open("/", within=page.context)
    await second.press("Menu")
    await expect(second.by("dialog", "Menu")).to_contain_text("Adaeze")
    await expect(second.by("dialog", "Menu")).to_contain_text("Back to room")
    await teacher.end_lesson(code)
    await expect(tablet.by("heading", "The lesson is over")).to_be_visible()
    await expect(second.by("dialog", "Menu")).to_be_hidden()
    await expect(second.by("button", "Back to room")).to_be_hidden()
    await second.page.close()
    await page.go_back()
    await expect(page).to_have_url(f"{site.url}/")
    assert code not in await page.evaluate("JSON.stringify(localStorage)")

    # Next week it is another child's, and is closed before the lesson ends.
    await school.lesson()
    await page.goto(f"{site.url}/r/{code}")
    await tablet.press("Bogdan")
    await expect(page.locator(".pupil-self")).to_contain_text("Bogdan")
    await page.close()
    await teacher.end_lesson(code)
    await school.lesson()
    tablet = await site.open("/", within=page.context)
    await tablet.wait_until(f"() => !JSON.stringify(localStorage).includes('{code}')")
    await tablet.page.goto(f"{site.url}/r/{code}")
    names = tablet.by("list", "Who are you?").get_by_role("button")
    await expect(names).to_have_text(["Adaeze", "Bogdan", "Cyril"])
    await teacher.configure_class(code, self_add=True)
    await tablet.by("textbox", "First name").fill("Dilys")
    await tablet.press("Add my name")
    await expect(tablet.page.locator(".pupil-self")).to_contain_text("Dilys")


async def test_printed_cards_add_pupils_to_a_familys_device(site):
    school = await make_class(site.service)
    class_page = await school.teacher.class_page(school.code)
    teacher = await site.open_as(school.teacher, f"/k/{class_page.room.id}")
    await teacher.by("link", "Print cards").click()
    printed = teacher.page.locator(".pupil-cards code")
    await expect(printed).to_have_count(3)
    lost = await printed.nth(1).inner_text()
    await teacher.page.go_back()
    await teacher.press("Bo")
    await teacher.press("Replace the card")
    await confirm(teacher, "Replace the card")
    await expect(printed).to_have_count(1)
    typed = await printed.inner_text()
    assert typed != lost
    scanned = f"/link#{(await school.teacher.cards(school.code))[0].secret}"

    home = await site.open(scanned, PHONE)
    await home.press("Yes, that is me")
    await home.press("Join or watch")
    await home.by("textbox", "Room code").fill(typed)
    await home.press("Join")
    await home.press("Yes, that is me")
    await home.by("link", "My group").click()
    await expect(home.page.locator("main")).to_have_text(re.compile("^BoHomeworkMy stats$"))

    await home.page.goto(site.url + scanned)
    await home.press("Yes, that is me")
    await expect(home.by("link", "My group")).to_be_visible()
    await home.from_menu("Switch player")
    await expect(home.by("list", "Players").get_by_role("button")).to_have_text(["Ada", "Bo"])
    await school.lesson()
    await home.page.goto(f"{site.url}/r/{school.code}")
    await expect(home.page.locator(".pupil-self")).to_have_text("Ada")
