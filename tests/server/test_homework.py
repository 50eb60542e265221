"""Homework, the ladder and drills, as teachers and pupils use them."""

import json
from datetime import UTC, date, datetime, timedelta

import pytest

from attrmatch_client import Refused, Task, events
from attrmatch_server.config import Config, Limits
from attrmatch_server.records import learning
from attrmatch_shared.engine.timing import DAY, HOUR, SECOND
from attrmatch_shared.groups.classroom import Assignment, Classroom
from attrmatch_shared.groups.homework import due_at
from attrmatch_shared.rooms.lobby import homework as decisions
from tests.protocol.wire import wire
from tests.support.classes import make_class, picks_for, solve
from tests.support.history import link
from tests.support.service import Service

COLOR, DAILY = Task("drill", feature="color"), Task("daily")
ROUND = Task("round", goal=3)


async def assign(school, task, *names, days=7):
    """Returns the id of the new homework."""
    today = date.fromisoformat((await school.teacher.class_homework(school.code)).today)
    pupils = [school.ids[name] for name in names] or None
    due = today + timedelta(days)
    page = await school.teacher.set_homework(school.code, task, due=due, pupils=pupils)
    return max(each.id for each in page.assignments)


async def work(school, id_):
    page = await school.teacher.class_homework(school.code)
    names = {pupil.id: pupil.face.name for pupil in page.pupils}
    [found] = (each for each in page.assignments if each.id == id_)
    return {names[each.pupil]: each for each in found.work}


async def states(school, id_):
    return {name: each.state for name, each in (await work(school, id_)).items()}


async def refusal(request):
    with pytest.raises(Refused) as caught:
        await request
    return caught.value.key


@pytest.mark.parametrize(
    ("zone", "due", "in_utc"),
    [
        ("Europe/London", "2027-03-27", "2027-03-28 00:00"),
        ("Europe/London", "2027-03-28", "2027-03-28 23:00"),
        ("America/New_York", "2026-11-01", "2026-11-02 05:00"),
        ("America/Santiago", "2024-09-07", "2024-09-08 04:00"),  # Midnight is skipped.
        ("America/Santiago", "2024-04-06", "2024-04-07 04:00"),  # The last hour comes twice.
        ("America/Havana", "2024-11-02", "2024-11-03 04:00"),  # Midnight comes twice.
        ("Pacific/Kiritimati", "2027-01-01", "2027-01-01 10:00"),
    ],
)
def test_homework_is_due_when_its_day_ends_in_the_classs_zone(zone, due, in_utc):
    moment = due_at(Classroom(zone, False), Assignment(1, DAILY, date.fromisoformat(due)))
    assert f"{datetime.fromtimestamp(moment / SECOND, UTC):%F %R}" == in_utc


async def test_a_teacher_sees_done_begun_late_and_not_begun(service):
    school = await make_class(service, time_zone="Asia/Tokyo")
    id_ = await assign(school, COLOR, days=1)
    assert await assign(school, COLOR, days=1) == id_
    ada, bo = [await school.at_home(name) for name in ("Ada", "Bo")]
    firsts = [await each.question(homework=id_) for each in (ada, bo)]
    assert firsts[0].id != firsts[1].id

    service.skip(20 * SECOND)
    for _ in range(2):  # As after a lost connection.
        await ada.answer(firsts[0], picks_for(firsts[0], right=False), homework=id_)
    for _ in range(2):
        assert (await ada.answer(firsts[0], picks_for(firsts[0]), homework=id_)).solved == 1
    service.skip(HOUR)
    assert (await solve(ada, 9, homework=id_)).choices == ()
    await solve(bo, 3, homework=id_)
    assert await states(school, id_) == {"Ada": "done", "Bo": "begun", "Cy": "not_begun"}
    figures = (await work(school, id_))["Ada"]
    assert figures.misses == 1
    assert 20 * SECOND <= figures.time < HOUR

    [own] = await bo.homework()
    service.skip(own.due_at - service.clock.now())
    await school.teacher.add_pupils(school.code, ["Di"])
    assert await states(school, id_) == {"Ada": "done", "Bo": "late", "Cy": "late"}
    await solve(await school.at_home("Bo"), 7, homework=id_)
    [own] = await bo.homework()
    assert (own.work.state, bool(own.work.done_at)) == ("late", True)

    await school.teacher.move_homework(school.code, id_, date.fromisoformat(own.due) + timedelta(2))
    assert list((await states(school, id_)).values()) == ["done", "done", "not_begun", "not_begun"]
    await school.teacher.delete_homework(school.code, id_)
    assert await bo.homework() == ()
    assert await refusal(bo.question(homework=id_)) == "unknown_homework"
    assert [key async for key in service.store.keys(learning.LEARNING)] == []


async def test_a_round_goes_on_weeks_later_on_another_device_after_a_restart(service):
    school = await make_class(service)
    id_ = await assign(school, Task("round", mode="full", goal=3), days=30)
    ada, bo = [await school.at_home(name) for name in ("Ada", "Bo")]
    await ada.play_homework(id_)
    await bo.play_homework(id_, turn_over=False)
    assert await states(school, id_) == {"Ada": "begun", "Bo": "not_begun", "Cy": "not_begun"}
    await bo.begin()
    await bo.until(lambda s: s.board)
    assert bo.state.board.cards != ada.state.board.cards
    await bo.give_up()
    await service.claim(ada)
    table = ada.state.board.cards
    await ada.close()

    await service.stop()
    service.skip(20 * DAY)
    await service.start()
    phone = await school.at_home("Ada")
    await phone.play_homework(id_)
    assert phone.state.board.cards == table
    await service.finish(phone)
    await phone.until(lambda s: s.over)
    assert await states(school, id_) == {"Ada": "done", "Bo": "begun", "Cy": "not_begun"}
    assert (await work(school, id_))["Ada"].time < HOUR
    assert [each.sets for each in (await phone.history()).rounds] == [3]
    await bo.play_homework(id_)
    assert bo.state.racing
    assert await refusal(school.teacher.play_homework(id_)) == "unknown_homework"


async def test_the_daily_counts_once_however_it_was_opened(service):
    school = await make_class(service)
    first, second = [await assign(school, DAILY, days=days) for days in (1, 2)]
    ada, bo = [await school.at_home(name) for name in ("Ada", "Bo")]
    for _ in range(2):
        await service.play_solo(ada, day="today")
        await ada.until(lambda s: s.over)
    assert [(await states(school, id_))["Ada"] for id_ in (first, second)] == ["done", "not_begun"]
    for device, day in ((bo, str(service.today())), (ada, None)):
        await device.play_homework(second)
        assert (device.state.race.day, device.state.race.rules.mode) == (day, "puzzle")
        await service.finish(device)
        await device.until(lambda s: s.over)
    assert await states(school, second) == {"Ada": "done", "Bo": "done", "Cy": "not_begun"}
    assert (await states(school, first))["Bo"] == "not_begun"


async def test_lessons_begin_where_each_pupil_stands(service):
    school = await make_class(service)
    ada, bo, cy = [await school.at_home(name) for name in school.ids]
    await solve(ada, 9)
    id_ = await assign(school, Task("lessons", step=2))
    assert [(await each.question(homework=id_)).solved for each in (ada, bo)] == [3, 0]
    await solve(bo, 6, homework=id_)
    await solve(cy, 6)
    assert await states(school, id_) == {"Ada": "not_begun", "Bo": "done", "Cy": "done"}
    assert [(await each.question()).solved for each in (ada, bo, cy)] == [9, 6, 6]


async def test_the_ladder_is_kept_with_the_player(service):
    phone, laptop = await service.client(), await service.client()
    first = await phone.question()
    await solve(phone, 7)
    await solve(laptop, 1)
    await link(phone, to=laptop)
    assert (await laptop.question()).solved == 7
    again = await laptop.question(step=1)
    assert (again.solved, again.passed, again.id == first.id) == (0, 2, False)
    assert (await laptop.question(step=12)).solved == 6
    assert (await solve(laptop, 10, drill=COLOR)).choices == ()
    assert (await laptop.question(drill=COLOR)).solved == 0
    lines = map(json.loads, (await phone.download_data()).splitlines())
    [line] = (each for each in lines if each["type"] == "learning")
    assert line["work"]["ladder"]["passed"] == 2
    question = await laptop.question()
    assert await refusal(laptop.answer(question, [99, 98, 97])) == "bad_answer"


async def test_what_a_browser_judged_counts_once_and_the_further_device_holds(service):
    school = await make_class(service)
    id_ = await assign(school, Task("lessons", step=2))
    ada = await school.at_home("Ada")
    async with wire(service, token=ada.token) as browser:

        async def save(source, number, start, solved, **more):
            fields = {"source": source, "number": number, "start": start, "solved": solved}
            answer = await browser.ask("save_learning", misses=1, time=500, **fields, **more)
            return answer.get("code") or (answer["solved"], answer["passed"])

        assert [await save("phone", 2, 0, 4, passed=1) for _ in "ab"] == [(4, 1)] * 2
        assert await save("phone", 1, 0, 1) == (4, 1)
        assert (await states(school, id_))["Ada"] == "not_begun"
        assert await save("laptop", 1, 0, 2) == (4, 1)
        assert await save("laptop", 2, 2, 7, passed=2) == (7, 2)
        assert (await states(school, id_))["Ada"] == "done"
        assert await save("laptop", 3, 7, 0) == (0, 2)
        assert await save("phone", 3, 0, 9, drill={"kind": "drill", "feature": "color"}) == (9, 2)
        assert await save("phone", 4, 0, 37) == "malformed"
        assert await save("phone", 4, 0, 1, drill={"kind": "daily"}) == "bad_settings"
    lines = map(json.loads, (await ada.download_data()).splitlines())
    [ladder] = (each["work"]["ladder"] for each in lines if each["type"] == "learning")
    assert (ladder["misses"], ladder["time"]) == (4, 2000)


async def test_homework_follows_pupils_who_are_merged_or_leave(service):
    school = await make_class(service)
    teacher, code, ids = school.teacher, school.code, school.ids
    for_bo, for_cy = [await assign(school, COLOR, name) for name in ("Bo", "Cy")]
    ada, bo, cy = [await school.at_home(name) for name in ids]
    assert await ada.homework() == ()
    assert await refusal(ada.question(homework=for_bo)) == "unknown_homework"
    await solve(bo, 4, homework=for_bo)
    await solve(cy, 4, homework=for_cy)
    await teacher.merge_pupils(code, ids["Bo"], ids["Ada"])
    assert await states(school, for_bo) == {"Ada": "begun"}
    assert [(await each.question(homework=for_bo)).solved for each in (ada, bo)] == [4, 4]
    await cy.erase_data()
    assert [each.id for each in (await teacher.class_homework(code)).assignments] == [for_bo]
    await teacher.remove_pupil(code, ids["Ada"])
    assert (await teacher.class_homework(code)).total == 0
    assert [key async for key in service.store.keys(learning.LEARNING)] == []


async def test_a_school_tablet_does_homework_for_a_lesson_and_shows_no_past(service):
    school = await make_class(service)
    done, due = [await assign(school, COLOR, days=days) for days in (1, 2)]
    await solve(await school.at_home("Ada"), 10, homework=done)
    service.skip(SECOND)
    [tablet] = await school.lesson("Ada")
    here = {"code": school.code}
    assert [each.id for each in await tablet.homework(**here)] == [due]
    await solve(tablet, 2, homework=due, **here)
    assert (await states(school, due))["Ada"] == "begun"
    assert await tablet.homework() == ()
    await school.teacher.end_lesson(school.code)
    assert await tablet.homework(**here) == ()
    assert await refusal(tablet.question(homework=due, **here)) == "unknown_homework"


async def test_a_school_tablet_plays_a_round_until_the_lesson_ends(service):
    school = await make_class(service)
    code, id_, daily = school.code, await assign(school, ROUND), await assign(school, DAILY)
    [tablet] = await school.lesson("Ada")
    await tablet.play_homework(daily, code=code)
    await service.claim(tablet)
    assert len(await tablet.sets_taken()) == 1
    await service.finish(tablet)
    await tablet.until(lambda s: s.over)
    assert await refusal(tablet.play_homework(daily, code=code)) == "homework_has_no_round"
    await tablet.play_homework(id_, code=code)
    await service.claim(tablet)
    table = tablet.state.board.cards

    await school.teacher.end_lesson(code)
    service.skip(3 * SECOND)
    await anext(each async for each in tablet.events() if isinstance(each, events.Ejected))
    assert await refusal(tablet.play_homework(id_, code=code)) == "unknown_homework"
    assert (await tablet.history()).rounds == ()

    [other] = await school.lesson("Ada")
    await other.play_homework(id_, code=code)
    assert other.state.board.cards == table
    await service.finish(other)
    await other.until(lambda s: s.over)
    assert [(await states(school, each))["Ada"] for each in (id_, daily)] == ["done", "done"]
    assert (await (await school.at_home("Ada")).history()).total == 2


async def test_a_corrected_tap_moves_that_lessons_homework(service, command):
    school = await make_class(service)
    teacher, code, ids = school.teacher, school.code, school.ids
    begun, fresh = [await assign(school, COLOR, days=days) for days in (1, 2)]
    played, running = [await assign(school, ROUND, days=days) for days in (1, 2)]
    homes = {name: await school.at_home(name) for name in ids}
    await solve(homes["Ada"], 4, homework=begun)
    [tablet] = await school.lesson("Ada")
    await solve(tablet, 6, homework=begun, code=code)
    await solve(tablet, 10, homework=fresh, code=code)
    await solve(tablet, 3, code=code)
    await tablet.play_homework(played, code=code)
    await service.finish(tablet)
    await tablet.until(lambda s: s.over)
    await tablet.play_homework(running, code=code)

    for wrong, right in (("Ada", "Bo"), ("Bo", "Cy"), ("Cy", "Ada")):
        await teacher.correct_tap(code, ids[wrong], ids[right])
        for id_, state in ((fresh, "done"), (played, "done"), (running, "begun")):
            assert await states(school, id_) == dict.fromkeys(ids, "not_begun") | {right: state}
        for name, home in homes.items():
            figures = (await home.history()).total, (await home.question()).passed
            assert figures == ((1, 1) if name == right else (0, 0))
            assert (await home.question(homework=begun)).solved == (4 if name == "Ada" else 0)
    await command("check", on=service)


async def test_a_class_that_only_sets_homework_does_not_expire(service):
    school = await make_class(service)
    service.skip(360 * DAY)
    id_ = await assign(school, COLOR, days=30)
    service.skip(20 * DAY)
    assert (await states(school, id_))["Ada"] == "not_begun"


async def test_an_address_can_begin_only_so_many_courses(tmp_path):
    async with Service(tmp_path, config=Config(limits=Limits(max_new_rounds=1))) as service:
        await solve(await service.client(), 2)
        assert await refusal(solve(await service.client())) == "too_many_new_rounds"


async def test_bad_homework_is_refused_and_the_oldest_makes_room(tmp_path, monkeypatch):
    monkeypatch.setattr(decisions, "MAX_ASSIGNMENTS", 2)
    async with Service(tmp_path) as service:
        school = await make_class(service)
        for task, options, key in (
            (Task("lessons", step=13), {}, "bad_step"),
            (Task("drill"), {}, "bad_drill"),
            (Task("drill", feature="fill", differences=2), {}, "bad_drill"),
            (Task("round", goal=7), {}, "bad_goal"),
            (DAILY, {"due": "Friday"}, "not_a_date"),
            (DAILY, {"due": "2020-01-01"}, "bad_due_date"),
            (DAILY, {"due": "9999-12-31"}, "bad_due_date"),
            (DAILY, {"pupils": []}, "no_pupil_chosen"),
            (DAILY, {"pupils": ["nobody"]}, "unknown_pupil"),
        ):
            assert await refusal(school.teacher.set_homework(school.code, task, **options)) == key
        for days in (0, 5):
            await assign(school, DAILY, days=days)
        assert await refusal(assign(school, COLOR)) == "too_much_homework"
        service.skip(DAY)
        page = await school.teacher.set_homework(school.code, Task("drill", feature="fill"))
        assert [(each.id, each.task.mode) for each in page.assignments] == [
            (3, "full"),
            (2, "puzzle"),
        ]
