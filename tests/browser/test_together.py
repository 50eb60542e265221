"""Partners on different screens, and team tables on a projector."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import MINUTE
from tests.support.browser import PHONE, trios
from tests.support.classes import make_class

pytestmark = pytest.mark.asyncio(loop_scope="module")

ARRANGEMENT = """cards => cards.map(card => ['offsetLeft', 'offsetTop'].map(
    edge => new Set(cards.map(each => each[edge]).filter(at => at < card[edge])).size))"""


async def test_a_family_plays_together_on_a_laptop_and_a_phone(site):
    ada = await site.open()
    code = await ada.open_room("Starter", None)
    await ada.by("radio", "Together").click()
    await ada.switch("Against the clock")
    bo = await site.open(f"/r/{code}", PHONE)
    await expect(bo.text("Each set needs two people")).to_be_visible()
    await site.start_from(ada)
    names = await ada.settled()
    await expect(bo.by("button", "Hint")).to_be_visible()
    assert names == await bo.settled()
    assert await ada.cards.evaluate_all(ARRANGEMENT) == await bo.cards.evaluate_all(ARRANGEMENT)

    *pair, third = trios(names)[0]
    other = next(name for name in names if name not in (*pair, third))
    await bo.tap(other)
    await ada.tap(*pair, third)
    await expect(ada.status).to_contain_text("You found one! Leave the last card for")
    await ada.page.reload()
    await expect(ada.picked).to_have_count(2)
    await expect(bo.text("That card does not go with")).to_be_visible()
    await expect(bo.table.locator(".picked-by .avatar")).to_have_count(2)
    await bo.tap(third)
    for player in (ada, bo):
        await expect(player.counter).to_have_text("1 set")
    await expect(bo.card(other)).to_have_attribute("aria-pressed", "true")

    await site.skip(2 * MINUTE)
    await expect(bo.results).to_contain_text("A new best!1 set together!")
    await expect(bo.by("list", "Everyone's part")).to_contain_text("You Finished the first set")

    await ada.from_more("Change settings")
    await ada.by("radio", "Take turns").click()
    await site.start_from(ada)
    names = await bo.settled()
    await bo.tap(*names[1:3])
    await expect(bo.picked).to_have_count(1)
    await expect(ada.card(names[2]).locator(".picked-by")).to_be_visible()
    await ada.page.keyboard.press("1")
    await expect(bo.card(names[0]).locator(".picked-by")).to_be_visible()
    await ada.page.keyboard.press("Escape")
    await ada.take_set()
    await expect(bo.status).to_contain_text("It is your turn.")


async def test_a_class_page_has_the_best_and_no_names(site):
    school = await make_class(site.service)
    ada, bo = await school.lesson("Ada", "Bo")
    await school.teacher.configure(mode="starter", format="together", seconds=60)
    await site.service.start_race(school.teacher, ada, bo)
    cards = ada.state.sets()[0]
    await ada.select(cards[:2])
    await bo.claim(cards)
    site.service.skip(MINUTE)
    await ada.until(lambda state: state.over)
    page = await site.open_as(school.teacher, f"/k/{school.teacher.state.room.kept}")
    bests = page.by("region", "Best together")
    await expect(bests).to_contain_text(re.compile("Starter · 1 minute · In pairs.*1 set"))
    await expect(bests).not_to_contain_text("Ada")


async def test_a_projector_has_a_lane_for_each_of_seven_tables(site):
    host, *pupils = await site.service.room(29, format="teams", goal=1, teamwork="free")
    await host.take_part(False)
    await pupils[-1].close()
    pupil = await site.open_as(pupils[-1], f"/r/{host.state.room.code}", PHONE)
    projector = await site.open(f"/w/{host.state.room.code}")
    await expect(pupil.by("textbox", "Your name")).to_be_visible()
    await site.start(host, *pupils[:-1])
    lanes = projector.standings.get_by_role("listitem")
    await expect(lanes).to_have_count(7)
    await expect(lanes.first.locator(".avatar")).to_have_count(4)

    await pupil.take_set()
    await expect(lanes.first).to_contain_text("1 of 1 set")
    await host.end_race()
    await expect(pupil.results).to_contain_text("Your team won!")
    await expect(projector.by("list", "Team standings").get_by_role("listitem")).to_have_count(7)
