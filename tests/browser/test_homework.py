"""Homework, from the teacher's form to a pupil's phone and back."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_client import Task
from tests.support.browser import PHONE
from tests.support.classes import make_class
from tests.support.classes import solve as solve_as
from tests.support.lessons import solve

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_teacher_sets_a_drill_and_a_round_and_sees_them_done(site):
    school = await make_class(site.service)
    [room] = await school.teacher.my_rooms()
    teacher = await site.open_as(school.teacher, f"/k/{room.id}/homework")
    await teacher.press("Set homework")
    await teacher.choose("Task", "Drill")
    await teacher.choose("Who", "Chosen pupils")
    await teacher.confirm("Save")
    await expect(teacher.page.get_by_role("alert")).to_have_text("Choose at least one pupil.")
    await teacher.by("checkbox", "Ada").check()
    await teacher.confirm("Save")
    await expect(teacher.text("Not begun 1")).to_be_visible()
    await school.teacher.set_homework(school.code, Task("round", goal=1))

    ada = await school.at_home("Ada")
    await solve_as(ada, 9, homework=1)
    pupil = await site.open_as(ada, "about:blank", PHONE)
    await pupil.page.clock.install()
    await pupil.page.goto(site.url)
    await pupil.page.get_by_role("link", name=re.compile("^Homework for ")).click()
    await pupil.by("link", "Go on").click()
    await solve(pupil, 9, 10)
    await expect(pupil.results).to_contain_text("Homework done!")
    await pupil.by("link", "My homework").click()
    await pupil.by("link", "Begin").click()
    await pupil.turn_over()
    await expect(pupil.counter).to_have_text("0 of 1")
    await pupil.take_set()
    await expect(pupil.results).to_contain_text("Homework done!")

    await teacher.page.reload()
    await teacher.text("Starter · 1 set").click()
    rows = teacher.by("region", "Homework").get_by_role("listitem")
    await expect(rows).to_have_text([re.compile(each) for each in ("Ada.*Done", "Bo.*Not", "Cy")])
    await teacher.press("Delete")
    await expect(teacher.text("Starter · 1 set")).to_have_count(0)


async def test_a_school_tablet_plays_a_round_and_forgets_it_with_the_lesson(site):
    school = await make_class(site.service)
    await school.teacher.set_homework(school.code, Task("round", goal=3))
    await school.lesson()
    tablet = await site.open(f"/r/{school.code}", PHONE)
    await tablet.press("Ada")
    await expect(tablet.by("button", "Ready")).to_be_visible()
    await tablet.page.goto(f"{site.url}/homework")
    await tablet.by("link", "Begin").click()
    await tablet.turn_over()
    await tablet.take_set()
    await expect(tablet.counter).to_have_text("1 of 3")
    assert "animal" not in await tablet.page.evaluate("JSON.stringify(localStorage)")
    await school.teacher.end_lesson(school.code)
    await expect(tablet.page).to_have_url(f"{site.url}/")
