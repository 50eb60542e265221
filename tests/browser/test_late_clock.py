"""A page that is shown a race late runs its clock late too."""

import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_delayed_race_starts_from_zero_on_a_spectators_clock(site):
    ada, bo = await site.service.room(2, delay=30)
    await ada.rename("Ada")
    watcher = await site.open(f"/w/{ada.state.room.code}")
    await site.start(ada, bo)
    table = watcher.by("group", "Ada's table")
    await expect(table).to_have_count(0)
    await site.skip(31_000)
    await expect(table.get_by_role("img").first).to_be_visible()
    await expect(watcher.by("timer", "Clock")).to_have_text(re.compile(r"^0:[01]\d"))
