"""Other languages: choosing one, what is fetched for it, and that every screen fits."""

import pytest
from playwright.async_api import expect

from tests.rooms.stage import FULL, PUZZLE
from tests.support.browser import PHONE
from tests.support.tour import catalog, speaking, tour

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}

# The pseudo-language has no plain letters. Dates and lists come from `Intl`, in English.
FAULTS = r"""() => {
    const months = /\b(Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w*/g
    const others = /\b(and|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Attribute Match|Chrome|Linux)\b/g
    const isEnglish = text => /[a-z]{2}/.test(text.replace(months, '').replace(others, ''))
    const top = document.querySelector('dialog[open]') ?? document.body, faults = []
    if (document.documentElement.scrollWidth > innerWidth) faults.push('scrolls sideways')
    for (const each of top.querySelectorAll('*'))
        for (const text of [each.ariaLabel, each.title, each.placeholder])
            if (isEnglish(text ?? '')) faults.push(`English: ${text}`)
    const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT)
    for (let text; text = texts.nextNode(); ) {
        const element = text.parentElement, range = new Range()
        if (element.closest('noscript, option[lang], code, kbd, .address, .offered bdi')) continue
        if (isEnglish(text.data)) faults.push(`English: ${text.data}`)
        // A name may end in an ellipsis.
        if (element.closest('.unseen, bdi, option, .scrolls')) continue
        if (element.closest('details:not([open]) > :not(summary)')) continue
        range.selectNode(text)
        for (let up = element; up != top; up = up.parentElement) {
            const isBox = up.matches('button, .button, .cell, .panel')
            if (!isBox && getComputedStyle(up).overflow != 'hidden') continue
            const frame = up.getBoundingClientRect()
            for (const line of range.getClientRects()) {
                const slack = line.height * .25
                if (line.left < frame.left - 1 || line.right > frame.right + 1
                    || line.top + slack < frame.top || line.bottom - slack > frame.bottom)
                    faults.push(`cut off: ${text.data}`)
            }
        }
    }
    return [...new Set(faults)]
}"""


async def test_no_screen_has_text_cut_off_or_left_in_english(site):
    faults = {}

    async def check(screen, page):
        if found := await page.evaluate(FAULTS):
            faults[screen] = found

    await tour(site, "en-XA", SMALL_PHONE, check)
    assert not faults, "\n".join(f"{screen}: {found}" for screen, found in faults.items())


async def test_the_arabic_calendar_is_the_gregorian_one(site):
    player = await site.open("/daily/2024-03-01", locale="ar-SA-u-ca-islamic")
    await expect(player.page.locator("h1")).to_have_text("1 مارس 2024")


async def test_a_long_date_fits_beside_the_clock(site):
    player = await site.open("/daily/2024-09-28", SMALL_PHONE, locale="es")
    await expect(player.page.locator(".turn-over")).to_be_visible()
    assert [each for each in await player.page.evaluate(FAULTS) if "English" not in each] == []


async def test_that_check_can_fail(site):
    player = await site.open("/", SMALL_PHONE, script=speaking("en-XA"))
    await expect(player.page.locator(".card.up")).not_to_have_count(0)
    tab = player.page.locator(".tabs button").first
    await tab.evaluate("tab => { tab.textContent = 'Left over' }")
    await tab.evaluate("tab => { tab.style.cssText = 'flex: 0 0 9px; min-width: 0' }")
    assert await player.page.evaluate(FAULTS) == ["English: Left over", "cut off: Left over"]


async def test_the_browser_chooses_until_the_menu_does_and_only_that_is_fetched(site):
    player = await site.open("about:blank", locale="pt-BR")
    fetched = []
    player.page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    await player.page.goto(site.url)
    portuguese, japanese = catalog("pt"), catalog("ja")
    await player.page.locator(".card.up").first.click()
    await player.press(portuguese["Hint"])
    status = player.page.locator(".status")
    await expect(status).not_to_have_text(portuguese["Pick two more cards."])
    said = await status.text_content()
    await player.press(portuguese["Menu"])
    await player.press(portuguese["Settings"])
    await player.by("combobox", portuguese["Language"]).select_option(label="日本語")
    await expect(player.by("dialog", japanese["Settings"])).to_be_visible()
    (message,) = (key for key, text in portuguese.items() if text == said)
    await expect(status).to_have_text(japanese[message])
    assert {name[:2] for name in fetched if "-first-" in name or "-rest-" in name} == {"pt", "ja"}

    await player.page.goto(f"{site.url}/daily/2019-01-01")
    await expect(player.page.locator("html")).to_have_attribute("lang", "ja")
    refusal = japanese["refusal date_too_early|Daily puzzles go back to {first}, and no further."]
    await expect(player.page.get_by_role("alert")).to_have_text(
        refusal.replace("{first}", "2020-01-01")
    )


@pytest.mark.parametrize(
    ("locale", "asked", "shown"),
    [
        (
            "de",
            f"{PUZZLE}-1min",
            "Der Modus „Rätsel“ hat nur 6 Sets, darum gibt es kein Rennen gegen die Uhr.",
        ),
        (
            "de",
            f"{FULL}-7min",
            "Die Dauer in Sekunden muss einer dieser Werte sein: 60, 120, 180 oder 300.",
        ),
        (
            "en",
            f"{PUZZLE}-1min",
            "Puzzle has only 6 sets, so it has no race against the clock.",
        ),
    ],
    ids=["title", "list", "english"],
)
async def test_a_refusal_is_shown_with_its_values_translated(site, locale, asked, shown):
    player = await site.open(f"/d/{asked}", locale=locale)
    await expect(player.page.get_by_role("alert")).to_have_text(shown)


async def test_people_in_one_room_each_read_their_own_over_the_same_cards(site, stack_deck):
    stack_deck([0, 13, 26, 4], size=27)
    (host,) = await site.service.room(1, mode="starter")
    address = f"/r/{host.state.room.code}"
    pages = {tag: (await site.open(address, PHONE, locale=tag)).page for tag in ("de", "fr", "ar")}
    await host.until(lambda s: len(s.seats) == 4)
    for page in pages.values():
        await expect(page.locator(".person")).to_have_count(4)
        await expect(page.locator(".roster")).not_to_contain_text(host.state.seats[1].name)
    await site.start(host)

    places, names = [], {}
    for tag, page in pages.items():
        cards = page.locator(".play button.card.up")
        await expect(cards).to_have_count(9)
        places.append(await cards.evaluate_all("all => all.map(card => card.offsetLeft)"))
        names[tag] = [await cards.nth(slot).get_attribute("aria-label") for slot in (0, 3)]
    assert places[0] == places[1] == places[2]
    await expect(pages["ar"].locator("html")).to_have_attribute("dir", "rtl")
    assert names["de"] == ["1 blauer Kreis", "2 blaue Dreiecke"]
    assert names["fr"] == ["1 cercle bleu", "2 triangles bleus"]
    assert "زرقاء" in names["ar"][0]
    assert "أزرقان" in names["ar"][1]
