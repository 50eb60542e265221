"""A class's progress, as its teacher and a pupil see it."""

import re

import pytest
from playwright.async_api import expect

from bench.progress import Term
from bench.stored import store_term
from tests.browser.test_report import violations
from tests.support.browser import PHONE
from tests.support.classes import make_class

pytestmark = pytest.mark.asyncio(loop_scope="module")

# In the order of the simulation's pupils: Ben has a weakness, and Dev is getting faster.
NAMES = ("Amara", "Ben", "美咲", "Dev", "W" * 24)


async def test_a_teacher_reads_and_downloads_a_term_on_a_phone(site):
    school = await make_class(site.service, NAMES)
    await store_term(site.service.store, school.code, Term(weeks=20))
    path = f"/k/{(await school.teacher.my_rooms())[0].id}/progress"
    small = PHONE | {"viewport": {"width": 320, "height": 568}}
    teacher = await site.open_as(school.teacher, path, small)
    ben = teacher.by("region", "Needs help").get_by_role("listitem").filter(has_text="Ben")
    await expect(ben).to_contain_text(re.compile(r"\d+ of \d+ misses on \w+"))
    await teacher.press("Set a drill: Ben")
    await expect(teacher.by("button", "Drill set: Ben")).to_be_disabled()
    [drill] = (await school.teacher.class_homework(school.code)).assignments
    assert [each.pupil for each in drill.work] == [school.ids["Ben"]]
    await expect(ben).to_contain_text(f"misses on {drill.task.feature}")
    await expect(teacher.by("region", "Improving")).to_contain_text("Dev")
    await teacher.press("Show earlier weeks")
    weeks = teacher.by("region", "Pupils by week").get_by_role("columnheader")
    await expect(weeks).to_have_count(20 + 2 * 2)
    assert not await teacher.overflows()
    assert await violations(teacher) == []
    async with teacher.page.expect_download() as download:
        await teacher.press("Download Excel")
    assert (await download.value).suggested_filename == "attribute-match-progress.xlsx"

    pupil = await site.open_as(await school.at_home("Ben"), path)
    await expect(pupil.text("Only a teacher of this class")).to_be_visible()
    await pupil.page.goto(site.url + "/stats")
    own = pupil.by("region", "Misses by feature").get_by_role("listitem")
    await own.filter(has_text="misses on color").get_by_role("link", name="Practise").click()
    await expect(pupil.page).to_have_url(re.compile("/practise/color$"))
