"""A walk through every screen, in any language."""

import json
import subprocess
from functools import cache

from playwright.async_api import expect

from attrmatch_client import Task
from attrmatch_shared.engine.timing import COUNTDOWN, MINUTE
from attrmatch_shared.records.work import LADDER_FIELD, WHOLE_LADDER, Course, Work
from bench.progress import Term
from bench.stored import store_term
from tests.support.classes import make_class, picks_for
from tests.support.processes import ROOT

# With a seed of 0 the browser asks the engine's first question as it is.
_FIRST_PATTERN = """localStorage['attribute-match:1:learning'] = JSON.stringify({
    ladder: {solved: 0, tries: 0, passed: 0, seed: 0, source: 'tour', number: 0, saves: []}})"""
_DUMP = """
import { translationsOf } from "./i18n/catalogs.js";
import { readMessages } from "./i18n/source.js";
console.log(JSON.stringify(Object.fromEntries(translationsOf(process.argv[1], readMessages()))));
"""


@cache
def catalog(language):
    command = ["node", "--input-type=module", "--eval", _DUMP, language]
    return json.loads(subprocess.check_output(command, cwd=ROOT / "client/web"))


def speaking(language):
    """A script that has a page choose this language."""
    return f"localStorage.setItem('attribute-match:1:language', '\"{language}\"')"


def _steps(site, page, language, visit):
    words = {} if language == "en" else catalog(language)

    def by(role, name):
        return page.get_by_role(role, name=words.get(name, name), exact=True).first

    async def see(name, sign):
        await expect((page.locator(sign) if isinstance(sign, str) else sign).first).to_be_visible()
        await visit(name, page)

    async def go(path, sign):
        await page.goto(site.url + path)
        await see(path, sign)

    async def open_dialog(button, sign="dialog"):
        await by("button", button).click()
        await see(button, sign)
        await page.keyboard.press("Escape")

    return by, see, go, open_dialog


async def tour(site, language, device, visit):
    """Call `visit(name, page)` on each screen. Typed names have no Latin letters."""
    service = site.service
    me, rival, *others = await service.room(4, mode="starter", goal=2, rounds=3, hints=True)
    await me.rename("Ζωή")
    await rival.rename("Юля")
    code = me.state.room.code
    kept = (await me.keep_room("Λέσχη")).room.id
    await service.start_race(me, rival, *others)

    for racer in (me, rival, *others):
        await service.finish(racer)
    replay, report = me.state.race.replay, me.state.match.id
    challenge = (await me.make_challenge(replay)).id
    secret = await rival.make_recovery()
    await me.close()
    solo = await service.client(token=me.token)
    for mode in ("full", "puzzle", "puzzle"):
        await service.play_solo(solo, mode)
    await service.play_solo(solo, day="today")

    player = await site.open_as(me, "/", device, script=speaking(language), reduced_motion="reduce")
    page = player.page
    by, see, go, open_dialog = _steps(site, page, language, visit)
    await see("first", ".card.up")
    await by("button", "Menu").click()
    await see("menu", "dialog")
    await open_dialog("Settings", "dialog select")

    await page.add_init_script(_FIRST_PATTERN)
    await go("/learn", ".choices")
    question = Course("", LADDER_FIELD, WHOLE_LADDER, Work()).question
    (wrong,) = picks_for(question, right=False)
    await page.locator(".choices .card").nth(question.choices.index(wrong)).click()
    await see("a miss", ".odd")
    await go("/help", ".prose")
    await one_screen_tour(site, page, language, visit)
    await go("/daily", ".praise")
    await open_dialog("More")
    await go("/groups", ".my-rooms")
    await go("/days", ".calendar")
    await go("/join", ".my-rooms")
    await go("/stats", ".paces")
    await open_dialog("Link a device", ".offered")
    await go(f"/link#{secret}", ".hero")
    await go(f"/k/{kept}", ".week")
    school = (await solo.create_class("Τάξη", ["Ίρις"])).room
    await solo.set_homework(school.code, Task("lessons", step=7))
    await go(f"/k/{school.id}/homework", ".assignment")
    await open_dialog("Set homework", ".due-form")
    await go(f"/c/{challenge}", ".people")
    await go(f"/m/{report}", ".tallies")
    await go(f"/replay/{replay}", ".arena")
    await go("/r/BBBBB", ".problem")
    await go("/d/F7K2-M9QX-4DRB", ".problem")

    await page.goto(f"{site.url}/r/{code}")

    await see("results", ".hero")
    await open_dialog("Review", ".chart")
    await by("button", "More").click()
    await by("button", "Change settings").click()
    await page.locator(".more-settings summary").click()
    await see("lobby", ".more-settings[open]")
    await by("button", "Next round").click()
    await expect(page.locator(".countdown")).to_be_attached()
    await site.skip(COUNTDOWN)
    await rival.until(lambda s: s.racing and s.race.phase == "running" and s.board)
    await service.finish(rival)
    await site.skip(0)
    await see("race", ".time-left")
    await by("button", "More").click()
    await see("more", ".sets-taken")
    await by("button", "Give up").click()
    await see("watching", ".watched")
    await site.skip(2 * MINUTE)
    await see("round", ".hero")
    await by("button", "More").click()
    await by("button", "End match").click()
    await see("podium", ".podium")
    await class_tour(site, page, language, visit)


async def one_screen_tour(site, page, language, visit):
    by, see, go, _ = _steps(site, page, language, visit)
    await go("/two", ".seating")
    await by("button", "Add a player").click()
    await page.locator(".footer .primary").click()
    await page.locator(".pad").first.click()
    await see("one screen", ".card.up")
    await by("button", "Pause").click()
    await see("one screen, paused", ".interval")
    await by("button", "End the game").click()
    await see("one screen's result", ".awards")


async def class_tour(site, page, language, visit):
    """The same for a class, first as a pupil and then as its second teacher."""
    by, see, go, open_dialog = _steps(site, page, language, visit)
    school = await make_class(site.service, ["Ζωή", "Юля", "Νίκος"], "Τάξη")
    await school.lesson()
    card, *_ = await school.teacher.cards(school.code)
    class_page = await school.teacher.class_page(school.code)
    await go(f"/link#{card.secret}", ".hero")
    await go(f"/r/{school.code}", ".door")
    await school.teacher.set_homework(school.code, Task("drill", feature="color"))
    await school.teacher.set_homework(school.code, Task("round", goal=5))
    await by("button", "Νίκος").click()
    await see("pupil", ".pupil-self bdi")
    await go("/homework", ".own-assignment")
    await by("link", "Begin").click()
    await see("homework", ".choices")
    await school.teacher.end_lesson(school.code)
    await expect(page).to_have_url(f"{site.url}/")
    await school.round(dict.fromkeys(await school.lesson("Юля"), 1))
    await go("/class", ".class-list")
    await school.teacher.close()
    await page.goto(f"{site.url}/r/{class_page.teacher_code}")
    await by("button", "More").click()
    await by("button", "Change settings").click()
    await see("lesson", ".not-here")
    await by("button", "End the lesson").click()
    await by("link", "Class page").click()
    await by("button", "Show who needs help").click()  # The projector may still be on.
    await see("class", ".findings")
    await open_dialog("Ζωή")
    await open_dialog("Manage")
    await by("link", "Print cards").click()
    await see("cards", ".pupil-cards")
    await store_term(site.service.store, school.code, Term(weeks=8))
    await go(f"/k/{class_page.room.id}/progress", ".progress")
