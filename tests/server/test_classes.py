"""A class through a term: lessons on shared devices, cards, teachers, and its end."""

import asyncio
import json

import pytest

from attrmatch_client import ConnectionLost, Refused, events
from attrmatch_server.records import catalog, pupils
from attrmatch_server.records.players import player_id
from attrmatch_server.store.base import StoreError
from attrmatch_shared.engine.timing import DAY, HOUR, MINUTE
from tests.protocol.wire import wire
from tests.support.classes import School, make_class
from tests.support.history import short_round
from tests.support.service import Service
from tests.support.stored import contents, damage_log, indexes, remains


def refused(key):
    return pytest.raises(Refused, check=lambda refusal: refusal.key == key)


async def ejection(client):
    async for event in client.events():
        if isinstance(event, events.Ejected):
            return event.key
    return None


def name_of(client):
    return client.state.seats[client.state.seat].name


async def sets_of(device):
    """In each of its player's rounds, the latest first."""
    return [each.sets for each in (await device.history()).rounds]


async def until_all_erased(service, room):
    await service.until_closed(room)
    async with asyncio.timeout(20):
        while await service.store.count(pupils.LEAVERS):
            service.skip(MINUTE)
            await asyncio.sleep(0.05)


async def test_pace_and_results_follow_the_pupil_and_not_the_tablet(service):
    school = await make_class(service)
    teacher, code = school.teacher, school.code
    one, two = await school.lesson("Ada", "Bo")
    rules = teacher.state.room.rules
    assert (rules.mode, rules.format, rules.seconds, rules.evened) == ("starter", "same", 120, True)
    first = await school.round({one: 8, two: 1})
    match = teacher.state.match.id
    assert [each.tally.sets for each in (await one.report(match)).racers] == [8]
    replay = await one.replay(first)
    assert (replay.you, replay.can_challenge) == (one.state.seat, False)
    targets = {seat.name: seat.terms.target for seat in teacher.state.seats.values() if seat.racing}
    assert targets["Ada"] > targets["Bo"]
    with refused("names_locked"):
        await one.rename("Rude")
    assert (await one.find_room(code)).code == code

    await teacher.end_lesson(code)
    assert (await one.find_room(code)).code is None
    assert [await ejection(each) for each in (one, two)] == ["lesson_ended"] * 2
    assert (await teacher.report(match)).match.over
    assert player_id(one.token) not in repr(contents(service.folder, service.redis))
    for ask in (one.join, one.watch, one.roll):
        with refused("no_lesson"):
            await ask(code)

    await school.lesson()
    with refused("who_are_you"):
        await one.join(code)
    await school.tap("Bo", one)
    await school.tap("Ada", two)
    await teacher.until(lambda state: sum(seat.racing for seat in state.seats.values()) == 2)
    assert {s.name: s.terms.target for s in teacher.state.seats.values() if s.racing} == targets
    assert (two.state.race, teacher.state.race, (await two.replay(first)).you) == (None,) * 3
    assert (await two.report(match)).racers == ()
    assert await school.round({one: 1, two: 2}) != first
    await two.erase_data()
    assert (await sets_of(two), await sets_of(await school.at_home("Ada"))) == ([], [2, 8])


async def test_a_name_is_one_devices_until_it_is_given_back_or_freed(service):
    school = await make_class(service)
    teacher, code, ids = school.teacher, school.code, school.ids
    [dead], spare = await school.lesson("Ada"), await service.client()
    assert [(each.face.name, each.taken) for each in (await spare.roll(code)).pupils] == [
        ("Ada", True),
        ("Bo", False),
        ("Cy", False),
    ]
    with refused("name_in_use"):
        await school.tap("Ada", spare)
    with refused("teacher_cannot_tap"):
        await teacher.tap_name(code, ids["Bo"])
    with refused("not_a_member"):
        await dead.free_name(code, ids["Ada"])
    await teacher.free_name(code, ids["Ada"])
    assert await ejection(dead) == "name_freed"
    await school.tap("Ada", spare)
    await spare.resume()
    assert name_of(spare) == "Ada"
    await spare.leave()
    await school.tap("Ada", dead)

    home = await school.at_home("Ada")
    await home.join(code, takeover=True)
    assert (name_of(home), (await dead.roll(code)).yours) == ("Ada", None)

    with refused("self_add_off"):
        await spare.add_own_name(code, "Di")
    await teacher.configure_class(code, self_add=True)
    for _ in range(2):
        roll = await spare.add_own_name(code, "Bo Surname")
    await spare.join(code, "The tablet's own name")
    assert (name_of(spare), len(roll.pupils)) == ("Bo (2)", 4)


@pytest.mark.parametrize("is_over", [False, True])
async def test_a_wrong_tap_is_put_right_with_its_results(service, is_over):
    school = await make_class(service)
    teacher, code, ids = school.teacher, school.code, school.ids
    homes = [await school.at_home(name) for name in ids]
    [earlier] = await school.lesson("Ada")
    await school.round({earlier: 1})
    await teacher.end_lesson(code)

    quick, slow = await school.lesson("Ada", "Bo")
    replay = await school.round({quick: 8, slow: 2})
    if is_over:
        await teacher.end_lesson(code)
    await teacher.correct_tap(code, ids["Ada"], ids["Bo"])
    assert [await sets_of(each) for each in homes] == [[2, 1], [8], []]
    async with wire(service, token=teacher.token) as resending:
        for _ in range(2):
            await resending.ask(
                "correct_tap", code=code, pupil=ids["Ada"], really=ids["Cy"], once="a"
            )
    assert [await sets_of(each) for each in homes] == [[1], [8], [2]]
    report = await teacher.report(teacher.state.match.id)
    names = {seat.seat: seat.name for seat in report.seats}
    assert {names[each.seat]: each.tally.sets for each in report.racers} == {"Bo": 8, "Cy": 2}
    assert {seat.name for seat in (await teacher.replay(replay)).seats} == {"Bo", "Cy"}
    assert [each.face.name for each in teacher.state.match.standings] == ["Bo", "Cy"]
    if is_over:
        return

    await service.start_race(teacher, quick, slow)
    assert (name_of(quick), name_of(slow)) == ("Bo", "Cy")
    await service.claim(slow)
    assert len(await slow.sets_taken()) == 1
    await teacher.correct_tap(code, ids["Cy"], ids["Ada"])
    await service.claim(slow)
    await teacher.end_race()
    assert [await sets_of(each) for each in homes] == [[2, 2, 1], [0, 8], []]


async def test_a_card_makes_a_new_device_the_pupils_until_it_is_replaced(service):
    school = await make_class(service)
    teacher, code = school.teacher, school.code
    card, *_ = cards = await teacher.cards(code)
    assert await teacher.cards(code) == cards
    home, parent = await service.client(), await service.client()
    typed = card.code.lower().replace("-", " ").replace("5", "s")
    assert (await home.read_code(typed)).startswith("/link#")
    preview = await home.check_link(typed)
    assert (preview.theirs.name, preview.class_title) == ("Ada", "Year 5")
    for _ in range(2):
        await home.use_link(typed)
    await short_round(service, home)
    page = await home.class_page(code)
    assert ([each.face.name for each in page.pupils], page.teacher_code) == (["Ada"], None)
    assert [room.role for room in await home.my_rooms()] == ["pupil"]
    lines = list(map(json.loads, (await home.download_data()).splitlines()))
    assert [line["role"] for line in lines if line["type"] == "group"] == ["pupil"]
    for ask in (home.cards, home.room_page, home.delete_room, home.leave_kept_room):
        with refused("not_teacher"):
            await ask(code)

    await short_round(service, parent)
    with refused("card_needs_new_player"):
        await parent.use_link(card.secret)
    for asking in (home.make_link(), home.use_link((await parent.make_link()).code)):
        with refused("pupil_uses_card"):
            await asking

    new = await teacher.replace_card(code, card.pupil)
    with pytest.raises((ConnectionLost, Refused)):
        await home.stats()
    fresh = await service.client()
    for old in (card.code, card.secret):
        with refused("unknown_card"):
            await fresh.use_link(old)
    await fresh.use_link(f"http://192.168.1.9:8000/link#{new.secret}")
    assert await sets_of(fresh) == [1]


async def test_pupils_are_added_renamed_merged_and_removed(service, command):
    school = await make_class(service, ["Ada", "Bo", "Adda"])
    teacher, code, ids = school.teacher, school.code, school.ids
    twin, bo = await school.at_home("Adda"), await school.at_home("Bo")
    one, two = await school.lesson("Adda", "Bo")
    await school.round({one: 3, two: 1})
    card = (await teacher.cards(code))[0]
    await teacher.merge_pupils(code, ids["Adda"], ids["Ada"])
    assert (await teacher.cards(code))[0] == card
    assert [await sets_of(each) for each in (twin, await school.at_home("Ada"))] == [[3], [3]]
    await school.tap("Ada", one)
    assert one.state.seats[one.state.seat].points == 1

    await teacher.rename_pupil(code, ids["Bo"], "Marked")
    await school.round({one: 1, two: 1})
    await teacher.remove_pupil(code, ids["Bo"])
    assert "Marked" not in repr(contents(service.folder, service.redis))
    assert (await sets_of(bo), await ejection(two)) == ([], "unseated")
    page = await teacher.add_pupils(code, ["ada", "Él"])
    assert [each.face.name for each in page.pupils] == ["Ada", "ada (2)", "Él"]
    with refused("too_many_pupils"):
        await teacher.add_pupils(code, ["Jo"] * 198)
    with refused("bad_time_zone"):
        await teacher.configure_class(code, time_zone="Mars/Olympus")
    await command("check", on=service)


async def test_a_second_teacher_has_the_whole_class_until_removed(service):
    school = await make_class(service)
    first, code = school.teacher, school.code
    [ada] = await school.lesson("Ada")
    replay = await school.round({ada: 2})
    match, link = first.state.match.id, (await first.class_page(code)).teacher_code
    with refused("last_teacher"):
        await first.leave_kept_room(code)
    with refused("not_teacher"):
        await first.hand_over(ada.state.seat)
    await first.leave()
    service.skip(5 * MINUTE)
    with refused("not_host"):
        await ada.start()

    school.teacher = second = await service.client()
    await second.join(f"https://school.example/r/{link}", "Mr Two")
    assert second.state.room.host == second.state.seat
    assert [each.tally.sets for each in (await second.report(match)).racers] == [2]
    await school.round({ada: 1})
    assert [each.tally.sets for each in (await first.report(match)).racers] == [3]

    await second.remove_member(1)
    assert (await first.report(match)).racers == ()
    assert "Ada" not in {seat.name for seat in (await first.replay(replay)).seats}
    with refused("who_are_you"):
        await first.join(link)


@pytest.mark.parametrize(("stays", "wait"), [(False, 18 * MINUTE), (True, 2 * HOUR)])
async def test_a_lesson_that_is_forgotten_ends_by_itself(service, stays, wait):
    school = await make_class(service)
    [tablet] = await school.lesson("Ada")
    watcher = await service.spectator(tablet)
    if not stays:
        await school.teacher.leave()
    service.skip(wait)
    assert [await ejection(each) for each in (tablet, watcher)] == ["lesson_ended"] * 2


@pytest.mark.parametrize("end", ["deleted", "cut off", "expired", "teacher erased", "damaged"])
async def test_a_class_takes_its_pupils_data_with_it(service, monkeypatch, command, end):
    school = await make_class(service)
    teacher, code = school.teacher, school.code
    home = await school.at_home("Ada")
    await short_round(service, home)
    await school.round(dict.fromkeys(await school.lesson("Ada", "Bo"), 1))
    await teacher.end_lesson(code)
    await teacher.leave()
    await home.close()

    async def fail(*_):
        raise StoreError

    if end == "deleted":
        await teacher.delete_room(code)
    elif end == "cut off":
        with monkeypatch.context() as patch, refused("store_unavailable"):
            patch.setattr(catalog, "erase", fail)
            await teacher.delete_room(code)
    elif end == "expired":
        service.skip(366 * DAY)
    elif end == "damaged":
        damage_log(service.folder, service.redis, code)
        await command("rooms", "close", code, on=service)
    else:
        await teacher.erase_data()
    await until_all_erased(service, code)
    # A race that the teacher saw from the room is theirs to erase.
    own = ("list:expired", f"map:seen/{player_id(teacher.token)}")
    assert [key for key in remains(service) if key not in own and "-of/" not in key] == []


async def test_an_older_backup_revives_no_pupil_of_a_deleted_class(service, command, tmp_path):
    """Not even one who had nothing left to erase, as after a corrected tap or under a retention."""
    school = await make_class(service, ["Marked", "Bo"])
    await school.round(dict.fromkeys(await school.lesson("Marked"), 1))
    await command("export", tmp_path / "backup", on=service)
    await school.teacher.correct_tap(school.code, school.ids["Marked"], school.ids["Bo"])
    await school.teacher.delete_room(school.code)
    await service.stop()
    await command("import", tmp_path / "backup", on=service)
    assert "Marked" not in repr(contents(service.folder, service.redis))


async def test_a_class_outlives_its_address_and_its_store(service, command, tmp_path):
    """At a new address every browser has lost its token."""
    school = await make_class(service, time_zone="Asia/Tokyo")
    teacher, code = school.teacher, school.code
    await school.at_home("Ada")
    [tablet] = await school.lesson("Ada")
    await school.round({tablet: 2})
    recovery = f"{service.urls[0]}/link#{await teacher.make_recovery()}"
    page, cards = await teacher.class_page(code), await teacher.cards(code)
    await command("export", tmp_path / "backup", on=service)
    assert "127.0.0.1" not in (tmp_path / "backup").read_text()
    async with Service(tmp_path / "moved") as moved:
        await command("import", tmp_path / "backup", on=moved)
        assert (
            indexes(moved.folder, None)["map:cards"]
            == indexes(service.folder, service.redis)["map:cards"]
        )
        by_link, by_code, home = [await moved.client() for _ in range(3)]
        await by_link.use_link(recovery)
        await by_code.join(page.teacher_code.lower())
        for back in (by_link, by_code):
            assert await back.cards(code) == cards
            assert (await back.class_page(code)).time_zone == "Asia/Tokyo"
        await home.use_link(cards[0].code)
        assert await sets_of(home) == [2]
        assert name_of(await School(moved, by_link, page).tap("Bo")) == "Bo"


async def test_a_class_is_made_once_and_counts_as_a_kept_room(service):
    async with wire(service) as teacher:
        for once in ("a", *"abcdefghij"):
            assert (await teacher.ask("create_class", title="T", once=once))["self_add"]
        assert len((await teacher.ask("get_my_rooms"))["rooms"]) == 10
        assert (await teacher.ask("create_class", title="T"))["key"] == "too_many_kept_rooms"
        longest = await teacher.ask("preview_names", text="あ" * 10_000)
        assert longest["type"] == "name_list"
