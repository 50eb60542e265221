"""What each kind of viewer gets of a private room, and who may enter and run one."""

import re

import pytest
from playwright.async_api import expect

from attrmatch_shared.engine.timing import COUNTDOWN
from attrmatch_shared.rooms.lobby.hosting import HOST_GRACE
from tests.support.browser import PHONE

pytestmark = pytest.mark.asyncio(loop_scope="module")

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
LEADERS = ("Ada", "Bo", "Cy", "Di", "Eve")
BEHIND = tuple(f"Slow {letter}" for letter in "ABCDEFGH")


async def a_class(site, **settings):
    """A teacher who only watches, on a projector. Returns that page, the code and the pupils."""
    (owner,) = await site.service.room(1, **{"goal": 5, "rounds": 3, "cutoff": False} | settings)
    await owner.rename("Teacher")
    await owner.take_part(False)
    code = owner.state.room.code
    pupils = [await site.service.client() for _ in LEADERS + BEHIND]
    for pupil, name in zip(pupils, LEADERS + BEHIND, strict=True):
        await pupil.join(code, name=name)
    await owner.close()
    teacher = await site.open_as(owner, f"/r/{code}")
    await expect(teacher.page.locator(".tile")).to_have_count(len(pupils))
    return teacher, code, pupils


async def start(site, teacher, pupils):
    await site.start_from(teacher)
    for pupil in pupils:
        await pupil.until(lambda s: s.race and s.race.phase == "running" and s.board)


async def score(site, *pupils):
    for pupil in pupils:
        await site.service.claim(pupil)
    await site.skip(0)


async def a_group(site):
    """Its owner is out. Returns them, and their page."""
    (owner,) = await site.service.room(1)
    page = await owner.keep_room("Chess club")
    await owner.leave(stay_member=True)
    return owner, page


async def test_a_class_sees_its_leaders_and_no_screen_shows_who_is_behind(site):
    teacher, code, pupils = await a_class(site, spectators="tables", rounds=0)
    pupil = await site.open(f"/r/{code}", PHONE)
    stranger = await site.open(f"/w/{code}")
    await expect(stranger.by("region", "People")).to_contain_text("14 racers")
    await expect(stranger.text("Slow")).to_have_count(0)
    await start(site, teacher, pupils)
    for screen in (teacher, stranger):
        await expect(screen.text("Who will find the first set?")).to_be_visible()
        await expect(screen.standings.get_by_role("listitem")).to_contain_text(["14 racers"])
        await expect(screen.page.locator(".watched")).to_have_count(0)

    await score(site, *pupils[:2])
    await expect(teacher.standings.get_by_role("listitem")).to_contain_text(
        ["Ada", "Bo", "12 more"]
    )
    await expect(teacher.text("Together: 2 sets")).to_be_visible()
    await expect(stranger.standings).to_contain_text("12 more")
    await expect(stranger.text("Together")).to_have_count(0)
    await expect(stranger.by("combobox", "Follow a racer").get_by_role("option")).to_have_count(3)
    await teacher.by("combobox", "Follow a racer").select_option(label="Slow A")
    await expect(teacher.by("group", "Slow A's table")).to_be_visible()

    await pupil.take_set()
    await expect(pupil.by("heading", "3rd of 14")).to_be_visible()
    # With six ahead of them, and the sixth unseen, the pupil's place is not known.
    await score(site, *pupils[:6], *pupils[:6], pupils[0])
    await expect(pupil.by("heading", "Race")).to_be_visible()
    await teacher.press("End race")

    await expect(pupil.results).to_contain_text("Ada won with 4 sets")
    await expect(pupil.by("region", "Series")).to_contain_text("And 8 more racers")
    await expect(stranger.results).to_contain_text("won with 4 sets")
    await expect(teacher.results.get_by_role("rowheader")).to_contain_text(list(LEADERS))
    await expect(stranger.text("Ada")).to_have_count(0)
    for screen in (teacher, pupil, stranger):
        await expect(screen.text("Slow")).to_have_count(0)
    await pupil.press("Review")
    rows = pupil.by("region", "Places").get_by_role("row")
    await expect(rows.nth(1).get_by_role("cell").last).to_have_text("–")
    await expect(rows.last.get_by_role("cell")).to_have_text(["7", "1", "–", "0"])
    await pupil.press("Replay")
    await expect(pupil.text("The other racers' runs are private.")).to_be_visible()
    await expect(pupil.standings).to_contain_text("9 more")


async def test_a_crowd_that_ties_on_nothing_is_on_no_podium(site):
    teacher, code, pupils = await a_class(site)
    pupil = await site.open(f"/r/{code}", PHONE)
    await expect(teacher.page.locator(".tile")).to_have_count(14)
    await start(site, teacher, pupils)
    await pupil.settled()
    await score(site, pupils[0])
    await teacher.press("End race")
    await teacher.from_more("End match")
    for screen in (teacher, pupil):
        await expect(screen.results).to_contain_text("Ada is the champion")
        await expect(screen.by("list", "Podium").get_by_role("listitem")).to_have_count(1)


async def test_the_host_chooses_what_spectators_get(site):
    teacher, code, _ = await a_class(site)
    stranger = await site.open(f"/w/{code}")
    await expect(stranger.page.locator(".tile")).to_have_count(13)
    await expect(stranger.text("Ada")).to_have_count(0)
    await teacher.switch("Spectators see typed names")
    await expect(stranger.text("Ada")).to_be_visible()
    await teacher.choose("Spectators", "See nothing")
    await expect(stranger.text("The host keeps this room hidden")).to_be_visible()
    await expect(teacher.text("Spectators see typed names")).to_have_count(0)
    await stranger.press("Take a seat")
    await expect(stranger.by("region", "People")).to_contain_text("Ada")


async def test_a_stand_in_is_offered_only_what_they_may_do(site):
    guest, owner = await site.room_with(1)
    await owner.close()
    await expect(guest.text("Waiting for the host, Ada, who is away.")).to_be_visible()
    await site.skip(HOST_GRACE)
    await guest.press("Add a bot")
    await guest.choose("Mode", "Puzzle")
    await guest.choose("Hints", "On")
    for name in ("Rounds", "Teams", "Spectators", "Delay", "Names"):
        await expect(guest.by("combobox", name)).to_have_count(0)
    await expect(guest.by("checkbox", "Lock the room")).to_have_count(0)
    await guest.page.get_by_role("button", name=re.compile("^Manage ")).click()
    choices = guest.page.get_by_role("dialog").get_by_role("button", name=re.compile("^(?!Close)"))
    await expect(choices).to_have_text(["Remove from room"])
    await guest.press("Close")
    await site.start_from(guest)
    await guest.from_menu("End race")
    await expect(guest.by("button", "Rematch")).to_be_visible()
    await guest.press("More")
    await expect(guest.by("button", "New match")).to_have_count(0)


async def test_nobody_stands_in_for_a_teacher(site):
    teacher, code, _ = await a_class(site)
    pupil = await site.open(f"/r/{code}", PHONE)
    await expect(pupil.by("button", "Ready")).to_be_visible()
    await teacher.page.close()
    await expect(pupil.text("Waiting for the host, Teacher, who is away.")).to_be_visible()
    await site.skip(2 * HOST_GRACE)
    await pupil.press("Ready")
    await expect(pupil.by("button", "Ready")).to_have_attribute("aria-pressed", "true")
    await expect(pupil.text("Waiting for the host, Teacher, who is away.")).to_be_visible()


@pytest.mark.parametrize("button", ["Join", "Watch"])
async def test_a_newcomer_asks_and_gets_in_once_the_owner_says_yes(site, button):
    owner, page = await a_group(site)
    newcomer = await site.open("/join", PHONE)
    await newcomer.by("textbox", "Room code").fill(page.room.code)
    await newcomer.press(button)
    await newcomer.by("textbox", "Your name").fill("Noor")
    await newcomer.press("Ask to join")
    await expect(newcomer.by("heading", "You have asked to join")).to_be_visible()
    assert "Chess" not in await newcomer.page.content()
    await (await site.service.client()).ask_to_join(page.room.code, "Stranger")

    keeper = await site.open_as(owner, "/join", PHONE)
    await expect(keeper.by("region", "My rooms")).to_contain_text("Asking to join: 2")
    await keeper.by("link", "Chess club").click()
    await keeper.press("Decline: Stranger")
    await expect(keeper.text("Stranger")).to_have_count(0)
    await keeper.press("Let in: Noor")
    await expect(keeper.by("region", "Head to head")).to_contain_text("Noor")
    await expect(newcomer.by("heading", "Chess club")).to_be_visible()


async def test_an_invitation_admits_and_is_never_on_show(site):
    owner, page = await a_group(site)
    code, secret = page.room.code, page.invitation
    keeper = await site.open_as(owner, f"/r/{code}", **CLIPBOARD)
    await keeper.switch("I will only watch")
    await keeper.press("Share invite")
    await expect(keeper.text("Invite link copied.")).to_be_visible()
    link = await keeper.page.evaluate("navigator.clipboard.readText()")
    assert link.endswith(f"/r/{code}#{secret}")
    assert secret not in await keeper.page.content()
    stranger = await site.open(f"/w/{code}")
    qr = await stranger.page.locator(".join-board svg").inner_html()
    assert await keeper.page.locator(".join-board svg").inner_html() == qr
    await keeper.page.close()
    await stranger.page.close()
    while (await owner.my_rooms())[0].here:
        pass

    by_link = await site.open(f"/r/{code}#{secret}", PHONE)
    by_field = await site.open("/join", PHONE)
    await by_field.by("textbox", "Room code").fill(f"Come and play: {link}!")
    await by_field.press("Join")
    for newcomer in (by_link, by_field):
        await expect(newcomer.by("heading", "Chess club")).to_be_visible()
        await expect(newcomer.page).to_have_url(f"{site.url}/r/{code}")


async def test_a_challenge_leads_to_its_senders_run_alone(site):
    sender, rival = await site.service.room(2, goal=1, mode="starter")
    await sender.rename("Sender")
    await site.service.start_race(sender, rival)
    for racer in (sender, rival):
        await site.service.finish(racer)
    await sender.until(lambda s: s.over)
    challenge = await sender.make_challenge(sender.state.race.replay)
    taker = await site.open(f"/c/{challenge.id}")
    await taker.press("Start race")
    await expect(taker.page.locator(".countdown")).to_be_attached()
    await site.skip(COUNTDOWN)
    await taker.play_out()
    await taker.press("See the ranking")
    ranking = taker.by("region", "Ranking").get_by_role("listitem")
    await ranking.filter(has_text="Sender").get_by_role("link", name="Replay").click()
    await expect(taker.page).to_have_url(f"{site.url}/replay/{challenge.id}")
    await expect(taker.standings.get_by_role("listitem")).to_contain_text(["Sender"])
    await expect(taker.standings.get_by_role("listitem")).to_have_count(1)
