"""What is finished does not change, and every record of it says the same."""

import csv
import io

from attrmatch_client import Avatar
from attrmatch_shared.engine.timing import COUNTDOWN, DAY, SECOND
from tests.support.history import link, short_round
from tests.support.service import Service


async def named_room(service, *names, **settings):
    clients = await service.room(len(names), mode="starter", goal=1, **settings)
    for client, name in zip(clients, names, strict=True):
        await client.rename(name)
    return clients


async def play(service, host, *order):
    await service.start_race(host, *order)
    for racer in order:
        await service.claim(racer)
    if len(order) < len(host.state.runs):
        await host.end_race()
    await host.until(lambda s: s.over)
    return host.state.match.id


async def rows_of(client, match):
    return list(csv.DictReader(io.StringIO((await client.report_csv(match)).decode("utf-8-sig"))))


async def test_a_player_has_a_name_and_an_animal_of_their_own(service):
    (host,), owl = await named_room(service, "Mia"), Avatar("owl", "teal")
    mia, laptop = await service.client(avatar=owl), await service.client()
    await mia.join(host.state.room.code, "Mia")
    await play(service, host, mia)
    assert mia.state.seats[2].name == "Mia (2)"
    await short_round(service, mia)
    await laptop.set_profile(name="Laptop", avatar=Avatar("fox", "red"))

    async def recovered():
        theirs = (await (await service.client()).check_link(secret)).theirs
        return theirs.name, theirs.avatar

    secret = await mia.make_recovery()
    await link(laptop, to=mia)
    assert await recovered() == ("Mia", owl)
    await laptop.set_profile(name=" Mimi ")
    assert await recovered() == ("Mimi", owl)


async def test_next_weeks_user_of_a_tablet_changes_nothing_of_last_weeks_match(service):
    teacher, tablet = await named_room(service, "Teacher", "Mia")
    code = (await teacher.keep_room("Class")).room.code
    match = await play(service, teacher, tablet, teacher)
    replay = teacher.state.race.replay
    await teacher.end_match()
    await teacher.new_match()
    service.skip(DAY // 2)
    await tablet.rename("Rude")
    await tablet.set_avatar(Avatar("crab", "sand"))
    await play(service, teacher, tablet, teacher)
    await teacher.reset_name(2)
    await teacher.remove(2)
    assert [row["Name"] for row in await rows_of(teacher, match)] == ["Mia", "Teacher"]
    assert (await teacher.replay(replay)).seats[0].name == "Mia"
    assert [face.name for face in (await teacher.room_page(code)).matches[1].faces] == ["Mia"]


async def test_a_past_match_names_a_bot_or_a_leaver_who_won(service):
    host, guest = await named_room(service, "Ann", "Bo")
    await host.keep_room("Club")
    await play(service, host, guest)
    await host.new_match()
    await guest.leave()
    await host.add_bot("hard")
    await service.start_race(host)
    service.skip(10 * 60 * SECOND)
    await host.until(lambda s: s.over)
    bot = host.state.seats[3]
    await host.end_match()
    await host.remove(3)
    await host.new_match()
    faces = [face for match in (await host.room_page()).matches for face in match.faces]
    assert [(face.name, face.name_key) for face in faces] == [
        (bot.name, bot.name_key),
        ("Bo", None),
    ]
    assert bot.name == f"{bot.name_key.key} {bot.name_key.animal}".title()


async def test_a_report_covers_a_match_of_105_rounds(tmp_path):
    async with Service(tmp_path) as service:
        host, star = await named_room(service, "Host", "Star", teams=2)
        for _ in range(80):
            await play(service, host, star, host)
        await star.leave()
        for _ in range(25):
            match = await play(service, host, host)
        await host.end_match()
        report, (first, second) = await host.report(match), await rows_of(host, match)
    assert (report.match.standings[0].face.name, len(report.rounds)) == ("Star", 105)
    cells = ("Name", "Place", "Points", "Rounds", "Sets", "Team place", "Team points")
    assert [first[cell] for cell in cells] == ["Star", "1", "80", "80", "80", "1", "80.0"]
    assert [second[cell] for cell in cells] == ["Host", "2", "0", "105", "105", "2", "0.0"]
    assert (first["Round 1 place"], second["Round 105 place"]) == ("1", "1")


async def test_a_leader_who_is_removed_is_marked_in_the_report_as_in_the_room(service):
    host, leader, other = await named_room(service, "Ann", "Bo", "Cy")
    match = await play(service, host, leader, other, host)
    await host.remove(2)
    assert (await host.report(match)).match.standings == host.state.match.standings
    rows = [(row["Name"], row["Place"], row["Note"]) for row in await rows_of(host, match)]
    assert rows == [("Cy", "1", ""), ("Ann", "2", ""), ("Bo", "", "Removed by the host")]


async def test_a_challenge_is_a_win_only_while_history_shows_it_first(service):
    maker, taker, faster = [await service.client() for _ in range(3)]
    await maker.create(mode="starter")
    await maker.configure(goal=1)
    await service.start_race(maker)
    service.skip(20 * SECOND)
    await service.finish(maker)
    challenge = (await maker.make_challenge(maker.state.race.replay)).id
    for player, wait, place in ((taker, 10 * SECOND, (1, 2)), (faster, 0, (2, 3))):
        await player.take_challenge(challenge)
        service.skip(COUNTDOWN + wait)
        await player.until(lambda s: s.racing)
        await service.finish(player)
        stats = await taker.stats()
        assert (stats.recent[0].place, stats.recent[0].racers) == place
        assert (stats.races, stats.wins) == (1, place[0] == 1)


async def test_someone_who_never_saw_a_race_is_in_no_record_of_it(service):
    host, rival, absent = await named_room(service, "Ann", "Bo", "Cy")
    await absent.solo()
    await host.until(lambda s: s.seats[3].presence == "away")
    await service.start_race(host, rival)
    await service.claim(host)
    service.skip(30 * SECOND)
    await host.end_race()
    report = await host.report(host.state.match.id)
    assert (report.entered, report.rounds[0].racers, report.stumper.met) == (2, 2, 2)
    assert ((await absent.stats()).rounds, host.state.seats[1].points) == (0, 1)
    history = await host.history(company=True)
    assert (history.rounds[0].racers, history.company[0].rivals) == (2, ("Bo",))
