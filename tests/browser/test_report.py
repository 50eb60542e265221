"""A match's report, as its host and as a pupil see it."""

import csv
import json
import re

import pytest
from playwright.async_api import expect

from attrmatch_client import is_set
from tests.support.browser import PHONE, card_of
from tests.support.processes import ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")

NAMES = ("Ann", "=1+1", "美咲", "W" * 24)
AXE = ROOT / "client/web/node_modules/axe-core/axe.min.js"


def as_player(client):
    return f"localStorage['attribute-match:1:token'] = {json.dumps(json.dumps(client.token))}"


async def violations(player):
    await player.page.evaluate(AXE.read_text())
    return await player.page.evaluate("async () => (await axe.run()).violations.map(v => v.id)")


async def test_the_host_reviews_a_match_with_the_class_and_shares_it(site):
    service = site.service
    teacher, *pupils = await service.room(11, mode="starter", goal=1)
    await teacher.take_part(False)
    for pupil, name in zip(pupils, NAMES, strict=False):
        await pupil.rename(name)
    for _ in range(2):
        await service.start_race(teacher, *pupils)
        for pupil in pupils:
            await service.claim(pupil)
        service.skip(1000)
        await teacher.until(lambda s: s.over)
    await teacher.end_match()

    host = await site.open("/stats", script=as_player(teacher), reduced_motion="reduce")
    await host.by("region", "Matches I hosted").get_by_role("link", name="Report").click()
    await expect(host.by("heading", "Ann is the champion")).to_be_visible()
    rows = host.by("region", "Racers").get_by_role("rowheader")
    await expect(rows).to_have_count(5)
    await host.page.emulate_media(media="print")
    await expect(rows).to_have_count(10)
    await host.page.emulate_media(media="screen")
    await host.press("Show all 10 racers")
    await expect(rows).to_have_count(10)

    async with host.page.expect_download() as download:
        await host.press("Download CSV")
    text = (await (await download.value).path()).read_bytes().decode()
    names = [row[0] for row in csv.reader(text.removeprefix("\ufeff").splitlines())]
    assert (text[:2], names[:4]) == ('\ufeff"', ["Name", "Ann", "'=1+1", "美咲"])

    await host.press("Show it large")
    dialog = host.page.get_by_role("dialog")
    for feature in ("number", "shape", "color"):
        await expect(dialog.get_by_role("listitem").last).to_have_text("Color ?")
        await host.by("button", f"Reveal the {feature}").press("Enter")
    await host.by("button", "Show the set").press("Enter")
    left = dialog.get_by_role("img", name=re.compile("^(?!.*ruled out)"))
    await expect(left).to_have_count(3)
    labels = await left.evaluate_all("cards => cards.map(card => card.ariaLabel)")
    assert is_set([*map(card_of, labels)])
    assert await violations(host) == []
    await host.page.go_back()
    await expect(dialog).to_have_count(0)

    small = PHONE | {"viewport": {"width": 320, "height": 568}}
    last = await site.open(
        f"/m/{teacher.state.match.id}", small, script=as_player(pupils[-1]), color_scheme="dark"
    )
    own = last.by("region", "Your figures")
    await expect(own.get_by_role("row")).to_have_count(3)
    await expect(own).not_to_contain_text("10th")
    await expect(last.by("region", "Racers")).to_have_count(0)
    await host.by("checkbox", "Share everyone's figures").check()
    await expect(host.text("Anyone with the link")).to_be_visible()
    await last.page.reload()
    await last.by("region", "Racers").get_by_role("button", name="W" * 24).click()
    assert not await last.overflows()
    assert await violations(last) == []
    await last.by("link", "Replay of round 2").click()
    await expect(last.page).to_have_url(re.compile("/replay/"))
