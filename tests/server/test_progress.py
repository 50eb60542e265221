"""A class's progress, from rounds that its pupils play."""

import csv
from datetime import UTC, datetime, timedelta
from itertools import combinations

from attrmatch_shared.engine.cards import spoilers
from attrmatch_shared.engine.timing import COOLDOWN, DAY, SECOND
from tests.support.classes import make_class

COLOR = 4


async def miss_on_color(service, device, times):
    """Each time on other cards. A set is taken where the table has no more such."""
    tried = set()
    while len(tried) < times:
        trios = combinations(sorted(device.state.board.cards), 3)
        trio = next((each for each in trios if spoilers(each) == COLOR and each not in tried), None)
        tried |= {trio} - {None}
        service.skip(COOLDOWN)
        await service.claim(device, trio)


async def test_a_teacher_learns_of_a_weakness_and_the_pupil_sees_it_too(service):
    school = await make_class(service, ["Bo", "Ada", "=Cy"], time_zone="Pacific/Auckland")
    teacher, code = school.teacher, school.code
    empty = await teacher.progress(code)
    assert (empty.weeks, empty.needs_help, len(empty.pupils)) == ((), (), 3)

    # Sunday afternoon in UTC is Monday in the class's zone.
    now = datetime.fromtimestamp(service.clock.now() / SECOND, UTC)
    sunday = now.replace(hour=15) + timedelta(13 - now.weekday())
    service.skip((sunday - now) // timedelta(milliseconds=1))
    ada, bo = await school.lesson("Ada", "Bo")
    await teacher.configure(mode="starter", seconds=300, goal=0, evened=False)
    await service.start_race(teacher, ada, bo)
    await miss_on_color(service, ada, 7)
    await service.claim(bo)
    await teacher.end_race()

    progress = await teacher.progress(code)
    pupils = {each.face.name: each for each in progress.pupils}
    assert progress.weeks == ((sunday + timedelta(1)).date().isoformat(),)
    assert (progress.needs_help, progress.improving) == ((school.ids["Ada"],), ())
    assert [pupils[name].rounds for name in ("Ada", "Bo", "=Cy")] == [(1,), (1,), (0,)]
    assert [each.kind for each in pupils["Bo"].paces] == list(progress.kinds)
    stats = await (await school.at_home("Ada")).stats()
    for told in (pupils["Ada"], stats):
        counts = [(each.feature, each.misses, each.of) for each in told.misses]
        assert counts == [("number", 0, 7), ("shape", 0, 7), ("color", 7, 7)]
        assert told.weakness == "color"

    text = (await teacher.progress_csv(code)).decode("utf-8-sig")
    rows = {row["Name"]: row for row in csv.DictReader(text.splitlines())}
    assert set(rows) == {"Ada", "Bo", "'=Cy"}
    assert [rows["Ada"][each] for each in ("Weakness", "Misses on color")] == ["color", "7"]
    assert rows["Bo"][f"Week of {progress.weeks[0]} rounds"] == "1"
    assert (await teacher.progress_xlsx(code)).startswith(b"PK")

    await teacher.remove_pupil(code, school.ids["Ada"])
    assert (await teacher.progress(code)).needs_help == ()
    for _ in range(2):  # A class lasts a year from its last visit.
        service.skip(200 * DAY)
        await teacher.start_lesson(code)
    assert (await teacher.progress(code)).weeks == ()


async def test_a_teacher_under_a_delay_learns_of_a_round_late(service):
    school = await make_class(service)
    [ada] = await school.lesson("Ada")
    await school.teacher.configure(delay=30)
    await service.start_race(school.teacher, ada)
    await service.claim(ada)
    await school.teacher.end_race()
    assert (await school.teacher.progress(school.code)).weeks == ()
    service.skip(31 * SECOND)
    assert len((await school.teacher.progress(school.code)).weeks) == 1
