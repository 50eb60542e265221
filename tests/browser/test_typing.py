"""Codes and names from other keyboards, and in other directions."""

import zipfile

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import MINUTE
from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

DEAL = "FJTR-CJQT-TQ2C"
# As Safari sends it, once the composition is over. Returns whether it may submit a form.
CONFIRM_WORD = """field => field.dispatchEvent(new KeyboardEvent(
    'keydown', {key: 'Enter', keyCode: 229, bubbles: true, cancelable: true}))"""
# The characters of the text that holds "7B", from left to right.
AS_DRAWN = """root => {
    const walk = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
    while (!walk.nextNode().data.includes('7B'));
    const text = walk.currentNode, range = new Range()
    const left = at => {
        range.setStart(text, at), range.setEnd(text, at + 1)
        return range.getBoundingClientRect().left
    }
    return text.data.split('').map((letter, at) => [left(at), letter])
        .filter(([, letter]) => /[\\p{L}\\d]/u.test(letter))
        .sort((a, b) => a[0] - b[0]).map(([, letter]) => letter).join('')
}"""


async def test_a_code_is_read_from_a_message_and_fields_leave_typing_alone(site):
    (host,) = await site.service.room(1)
    code = host.state.room.code
    player = await site.open("/join", PHONE)
    field = player.by("textbox", "Room code")
    await field.fill("ＣＨＥＣＫ this: ｆｊｔｒーｃｊｑｔーｔｑ٢ｃ")
    await field.press("Enter")
    await expect(player.page).to_have_url(f"{site.url}/d/{DEAL}")
    await player.page.go_back()
    await field.fill("K5M2G or NQQXR")
    await field.press("Enter")
    await expect(player.page.get_by_role("alert")).to_contain_text("Both K5M2G and NQQXR")

    for name, typed in (("Room code", f"HURRY up! room {code.lower()}"), ("Your name", "美咲")):
        field = player.by("textbox", name)
        await expect(field).to_have_attribute("autocorrect", "off")
        await expect(field).to_have_attribute("spellcheck", "false")
        await field.fill(typed)
        assert not await field.evaluate(CONFIRM_WORD)
        await expect(field).to_be_focused()
        await field.press("Enter")
    await expect(field).not_to_be_focused()
    await host.until(lambda s: s.seats[2].name == "美咲")


async def test_a_name_keeps_its_own_direction_in_a_sentence_and_a_chart(site):
    player, host = await site.room_with(name="نور 7B", mode="starter", goal=2)
    heading = player.page.get_by_role("heading", level=1)
    assert await heading.evaluate(AS_DRAWN) == "7Bرونsroom"
    await site.start(host)
    await site.service.claim(host)
    label = player.page.locator(".chart .line", has_text="7B").first
    assert await label.evaluate(AS_DRAWN) == "7Bرون"


@pytest.mark.parametrize(
    ("locale", "separator", "point"),
    [("en-GB", ",", "."), ("de-DE", ";", ","), ("de-CH", ";", ".")],
)
async def test_a_report_downloads_as_this_regions_excel_reads_it(site, locale, separator, point):
    racers = await site.service.room(2, mode="starter", goal=1)
    await site.service.start_race(*racers)
    for racer in racers:
        await site.service.claim(racer)
    site.service.skip(MINUTE)
    await racers[0].until(lambda s: s.over)
    host = await site.open_as(racers[0], f"/m/{racers[0].state.match.id}", PHONE, locale=locale)

    async def download(kind):
        async with host.page.expect_download() as saving:
            await host.page.get_by_role("button", name=kind).click()
        return await (await saving.value).path()

    row = (await download("CSV")).read_text().splitlines()[1]
    assert point in row.split(separator)[7]
    with zipfile.ZipFile(await download("Excel")) as workbook:
        assert b"Seconds a set" in workbook.read("xl/sharedStrings.xml")
    assert not await host.overflows()
