"""The projector through a match, with every size of screen and of room, and as a stream."""

import pytest
from playwright.async_api import expect

from attrmatch_client import is_set
from tests.support.browser import PHONE, card_of
from tests.support.layout import PROJECTORS, faults_at

pytestmark = pytest.mark.asyncio(loop_scope="module")

WIDEST = "W" * 24
NAMES = ("Maximiliana Featherstone", "Christopher", WIDEST, "Mohammed Al-Rashid", "Li")


async def check(projector, phase):
    for size in PROJECTORS:
        faults = await faults_at(projector.page, *size)
        # The widest name there can be may end in an ellipsis, but must overprint nothing.
        assert [each for each in faults if each != f"cut off: {WIDEST}"] == [], (phase, size)


async def seat_people(site, code, names):
    people = [await site.service.client() for _ in names]
    for person, name in zip(people, names, strict=True):
        await person.join(code, name=name)
    return people


async def begin(site, *people):
    """Skip to the end of the countdown of a race that has just been started."""
    await people[0].until(lambda s: s.race and not s.over)
    await site.skip_to(max(people[0].state.race.starts_at, site.service.clock.now()))
    for person in people:
        await person.until(lambda s: s.race.phase == "running" and s.racing and s.board)


@pytest.mark.parametrize(
    ("racers", "settings"),
    [
        (2, {}),
        (8, {"evened": True, "spectators": "progress"}),
        (28, {"teams": 4}),
        (200, {"rounds": "knockout", "spectators": "progress"}),
    ],
)
async def test_every_phase_fits_every_projector(site, racers, settings):
    usual = {"goal": 5, "rounds": 3, "cutoff": False, "spectators": "tables"}
    (host,) = await site.service.room(1, spectator_names=True, **usual | settings)
    await host.take_part(False)
    people = await seat_people(site, host.state.room.code, NAMES[:racers])
    for _ in range(racers - len(people)):
        await host.add_bot("easy")
    projector = await site.open(f"/w/{host.state.room.code}")
    await expect(projector.by("region", "People")).to_contain_text(f"{racers} racers")
    await expect(projector.page.locator(".tile")).to_have_count(racers if racers < 200 else 16)
    await check(projector, "lobby")

    await site.start_and_hold(host)
    await expect(projector.page.locator(".countdown b")).to_have_text("3")
    await check(projector, "countdown")
    await begin(site, *people)
    for person in people[1:]:
        await site.service.claim(person)
    await site.service.finish(people[0])
    await site.skip(0)
    await expect(projector.standings).to_contain_text("finished")
    assert await projector.standings.get_by_role("listitem").count() <= 8
    await check(projector, "race")

    if racers == 200:  # So that a crowd goes through, and not as many as the machine is slow.
        await site.skip(60_000)
    await host.end_race()
    await expect(projector.results).to_contain_text(f"{NAMES[0]} won")
    assert await projector.results.get_by_role("row").count() <= 1 + (8 if racers <= 8 else 5)
    await check(projector, "between rounds")
    await host.end_match()
    await expect(projector.by("list", "Podium")).to_be_visible()
    if teams := settings.get("teams"):
        await expect(projector.by("list", "Podium").get_by_role("listitem")).to_have_count(teams)
    await check(projector, "podium")


async def test_a_teacher_runs_a_match_from_the_projector(site):
    teacher = await site.open("/")
    code = await teacher.open_room(mode="Starter", finish="Most sets in 1 minute")
    await (await teacher.setting("checkbox", "I will only watch")).click()
    await expect(teacher.text("Names show here as people join")).to_be_visible()
    await teacher.choose("Rounds", "Knockout")
    ada, bo, cy, *_ = await seat_people(site, code, ["Ada", "Bo", "Cy", *NAMES] + [""] * 19)
    pupil = await site.open(f"/r/{code}", PHONE)
    await expect(teacher.page.locator(".tile")).to_have_count(28)
    await check(teacher, "lobby")
    await teacher.page.locator(".tile button").last.click()
    await teacher.by("checkbox", "On the bench").click()
    await teacher.press("Close")
    await expect(teacher.text("On the bench:")).to_be_visible()

    await teacher.press("Start race")
    await expect(pupil.status).to_contain_text("You are on the bench")
    await begin(site, ada, bo, cy)
    for person in (ada, bo, ada, cy):
        await site.service.claim(person)
    await expect(teacher.text("Together: 4 sets")).to_be_visible()
    await check(teacher, "race")
    # The check itself: it must see a count that is printed over its racer's name.
    score = teacher.page.locator(".lanes .score").first
    await score.evaluate("s => Object.assign(s.style, { gridColumn: 1, textAlign: 'left' })")
    assert "overprint: Ada / 2" in await faults_at(teacher.page, *PROJECTORS[0])

    await site.skip(61_000)
    await expect(teacher.by("region", "Still in")).to_contain_text("Ada")
    await expect(teacher.by("button", "Next round")).to_be_visible()
    await check(teacher, "between rounds")
    await teacher.from_more("End match")
    await expect(teacher.results).to_contain_text("Ada is the champion")
    await expect(teacher.by("link", "Report")).to_be_visible()
    await check(teacher, "podium")
    await teacher.press("New match")
    await expect(teacher.by("button", "Start race")).to_be_visible()


async def test_a_stream_is_clean_and_shows_sets_only_when_delayed(site):
    ada, bo = await site.service.room(2)
    await ada.rename("Ada")
    stream = await site.open(f"/w/{ada.state.room.code}", has_touch=True)
    await site.start(ada, bo)
    table = stream.by("group", "Ada's table")
    await expect(table).to_be_visible()
    await expect(stream.by("button", "Show sets")).to_have_count(0)
    await ada.end_race()
    await ada.configure(delay=30)

    await ada.start()
    await expect(stream.text("The racers start 30 s before you see them")).to_be_visible()
    await begin(site, ada, bo)
    await site.skip(35_000)
    await stream.press("Show sets")
    await stream.press("Hide controls")
    await stream.page.reload()
    sets = stream.by("list", "Sets that were there").first.get_by_role("listitem")
    await expect(sets).to_have_count(len(ada.state.sets()))
    names = await sets.first.get_by_role("img").get_attribute("aria-label")
    assert is_set([*map(card_of, names.split(", "))])
    await expect(stream.text("Delayed 30 s")).to_be_visible()
    for name in ("Menu", "Take a seat", "Show sets", "Applause"):
        await expect(stream.by("button", name)).to_be_hidden()
    await check(stream, "clean")

    await stream.page.keyboard.press("Escape")
    await stream.by("button", "Hide controls").press("Enter")
    await expect(stream.by("button", "Show controls")).to_be_focused()
    await stream.page.touchscreen.tap(300, 300)
    await expect(stream.by("button", "Menu")).to_be_visible()
