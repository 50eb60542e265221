"""What the fixtures hold: some finished games, and some that are still going on."""

from contextlib import suppress
from types import SimpleNamespace

from msgspec.structs import replace

from attrmatch_client import Refused, events
from attrmatch_shared.engine.avatars import Avatar
from attrmatch_shared.engine.race import MAX_HINTS, Move
from attrmatch_shared.engine.tasks import Task
from attrmatch_shared.engine.terms import Terms
from attrmatch_shared.engine.timing import DAY, MINUTE
from attrmatch_shared.protocol import classes, devices, homework, kept, progress, reports
from attrmatch_shared.protocol import requests as r
from attrmatch_shared.protocol import solo as solo_messages
from attrmatch_shared.rooms.inputs import CloseRoom, ManageClass
from tests.rooms.stage import FULL, PUZZLE, Stage, a_miss, attempt_at, lobby, solo
from tests.support.classes import make_class, solve
from tests.support.history import link, short_round

ID = "2345789CDFGHJKMNPQRT"
FOX = Avatar("fox", "teal")
SOLO_ROUND = solo_messages.SoloRound(
    "golden", PUZZLE, 2**41, 900, (solo_messages.SoloMove("hint", 500),), pauses=1
)
REQUESTS = [
    *(r.Hello(1, "a-token-of-22-letters_", "tab", 1), r.Ping(1), r.Pick((0, 80))),
    *(r.Follow((2,), 3), r.React("clap"), r.Create(1, "Zoë 🦊", FOX, True, "full", 60, False)),
    *(r.Join(2, "K5M2G", "Bo", True, FOX, True), r.Watch(3, "K5M2G")),
    *(r.Solo(4, "round", "full", FULL, "today", "Bo", FOX, 60), r.Quick(5, FOX, True)),
    r.TakeChallenge(6, ID, "round", "Bo", FOX, True),
    *(r.Exit(7), r.Begin(8), r.Claim(9, (29, 40, 51), 1)),
    *(r.Hint(10, (29,), 1), r.GiveUp(11, 1), r.Rename(12, "Cy"), r.Ready(13, False)),
    *(r.TakePart(14, False), r.Leave(15, True)),
    r.Configure(16, "full", "same", 5, True, FULL, "progress", True, True, True),
    r.Configure(16, seconds=60, evened=True, cutoff=False, delay=10, teams=2, names="locked"),
    *(r.Configure(16, rounds=3), r.Configure(16, rounds="knockout")),
    *(r.Start(17), r.EndRace(18), r.AddBot(19, "hard"), r.Remove(20, 2), r.ResetName(21, 2)),
    *(r.HandOver(22, 2), r.ListRooms(23), r.GetReplay(24, ID, (1, 2), True)),
    r.MakeChallenge(25, ID, "Ada"),
    *(
        r.GetChallenge(26, ID, 20, "round"),
        r.GetStats(27),
        r.GetHistory(28, 20, True),
        r.GetData(29, 50),
    ),
    *(r.SetAvatar(30, FOX), r.SetTerms(31, 2, 3, True, 1, True), r.NewMatch(32), r.EndMatch(33)),
    *(r.Readmit(34, 2), r.SetName(35, 2, "Bo")),
    *(reports.GetReport(36, ID), reports.ShareReport(37, ID, False)),
    *(reports.GetReportCsv(38, ID, True), reports.GetMatches(39, 20)),
    *(kept.KeepRoom(40, "K5M2G", "Club"), kept.GetRoomPage(41, "K5M2G"), kept.GetMyRooms(42)),
    *(kept.ChangeCode(43, "K5M2G"), kept.DeleteRoom(44, "K5M2G")),
    *(kept.RemoveMember(51, "K5M2G", 2), kept.LeaveKeptRoom(52, "K5M2G")),
    *(kept.AskToJoin(54, "K5M2G", "Bo", FOX), kept.AnswerRequest(55, "K5M2G", 2, True)),
    r.Configure(16, spectator_names=True),
    devices.SetProfile(53, "Mia", FOX),
    *(devices.MakeLink(45, "Phone"), devices.MakeRecovery(46, "Phone"), devices.GetDevices(47)),
    *(devices.CheckLink(48, ID), devices.UseLink(49, ID, "Laptop"), devices.SignOut(50, ID)),
    *(r.ReadCode(70, "room k5m2g"), reports.GetReportXlsx(71, ID)),
    reports.GetReportCsv(38, ID, semicolons=True),
    classes.PreviewNames(80, "Smith, Anna", True),
    classes.CreateClass(81, "Year 5", ("Anna",), "Europe/Paris", "Ms Roy", FOX, "once"),
    *(classes.GetClassPage(82, "K5M2G"), classes.ConfigureClass(83, "K5M2G", True, "UTC")),
    *(classes.AddPupils(84, "K5M2G", ("Bo",), "once"), classes.RenamePupil(85, "K5M2G", ID, "Bo")),
    *(classes.MergePupils(86, "K5M2G", ID, ID), classes.RemovePupil(87, "K5M2G", ID)),
    *(classes.GetCards(88, "K5M2G"), classes.ReplaceCard(89, "K5M2G", ID)),
    *(classes.StartLesson(90, "K5M2G"), classes.EndLesson(91, "K5M2G")),
    *(classes.FreeName(92, "K5M2G", ID), classes.CorrectTap(93, "K5M2G", ID, ID, "once")),
    *(classes.GetRoll(94, "K5M2G"), classes.TapName(95, "K5M2G", ID)),
    classes.AddOwnName(96, "K5M2G", "Cy"),
    homework.SetHomework(120, "K5M2G", Task("round", mode="full", goal=5), "2027-01-31", (ID,)),
    homework.MoveHomework(121, "K5M2G", 1, "2027-02-01"),
    *(homework.DeleteHomework(122, "K5M2G", 1), homework.GetClassHomework(123, "K5M2G", 20)),
    *(homework.GetHomework(124, code="K5M2G"), homework.GetQuestion(125, 2, homework=1)),
    homework.AnswerQuestion(126, ID, (14,), 1, drill=Task("drill", feature="color")),
    solo_messages.UploadRound(128, SOLO_ROUND, "Bo", FOX),
    solo_messages.FindRound(129, PUZZLE, "round"),
    homework.SaveLearning(127, "source", 1, 2, 4, 1, 1, 3, 9000),
    *(progress.GetProgress(120, "K5M2G"), progress.GetProgressCsv(121, "K5M2G", True, True)),
    progress.GetProgressXlsx(122, "K5M2G"),
    *(r.GetSetsTaken(56), kept.GetMyRooms(57, "today")),
    r.FindRoom(56, "K5M2G", True),
    *(r.Select(130, (29, 40), 1), r.Configure(16, format="together", teamwork="turns")),
    r.EraseMe(2**48),
]


async def tell(service):
    in_class = await _lesson(service)
    ada, bo, cy = await service.room(3, mode="starter")
    await ada.rename("Zoë 🦊")
    replays = []
    for format_, goal in (("own", 2), ("same", 5), ("one", 2)):
        await ada.configure(format=format_, goal=goal)
        await service.start_race(ada, bo, cy)
        await service.claim(bo)
        await service.claim(bo, a_miss(bo.state.board.cards))
        await cy.give_up()
        await ada.until(lambda s: s.runs[3].status == "gave_up")
        await service.claim(ada)
        await ada.end_race()
        replays.append(ada.state.race.replay)

    ada_alone, bo_alone = [await service.client(token=each.token) for each in (ada, bo)]
    replays.append(await service.play_solo(ada_alone, day="today", name="Zoë 🦊"))
    challenge = (await ada.make_challenge(replays[-1])).id
    await bo_alone.take_challenge(challenge, name="Bo")
    await bo_alone.begin()
    await service.finish(bo_alone)
    await ada.challenge(challenge)  # She has now seen his attempt.
    club = await _club_night(service, ada.token, bo.token)
    await bo_alone.take_challenge(challenge, round="unfinished", name="Bo")
    await service.claim(bo_alone)
    await ada_alone.solo(deal=PUZZLE, round="unfinished")
    await service.claim(ada_alone)

    code = ada.state.room.code
    passer_by, pest = await service.client(), await service.client()
    await passer_by.join(code)
    await passer_by.leave()
    await pest.join(code)
    await ada.remove(pest.state.seat)
    await ada.configure(format="own", goal=3, deal=FULL, hints=True, public=True)
    await ada.add_bot("easy")
    await bo.ready()
    await service.start_race(ada, bo, cy)
    await service.finish(cy)
    await cy.close()
    await service.claim(ada)
    await service.claim(ada, a_miss(ada.state.board.cards))
    service.skip(12_000)
    await ada.hint()
    await ada.hand_over(2)

    questions = [("get_replay", {"id": replay, "seats": [1]}) for replay in replays]
    questions += [("get_challenge", {"id": challenge}), ("get_stats", {}), ("get_history", {})]
    people = {"ada": ada.token, "bo": bo.token, "room": code, "challenge": challenge}
    people["ada's table"] = ada.state.board.cards
    return SimpleNamespace(
        player=ada,
        clients=[ada, bo, cy, pest, *club.clients, *in_class],
        people=people | club.people,
        questions=questions + club.questions,
        replays=replays,
    )


async def _lesson(service):
    """A class with a round behind it, a tapped name, and homework. Returns two clients."""
    school = await make_class(service, time_zone="Europe/Paris")
    await school.teacher.preview_names("Smith, Anna")
    ada = await school.at_home("Ada")
    await school.teacher.set_homework(
        school.code, Task("lessons", step=2), pupils=[school.ids["Ada"]]
    )
    await solve(ada, 4, homework=1)
    await ada.homework()
    await school.round(dict.fromkeys(await school.lesson("Ada", "Bo"), 1))
    await school.teacher.roll(school.code)
    await school.teacher.progress(school.code)
    return school.teacher, ada


async def _club_night(service, *tokens):
    """A kept room with a match of teams behind it and an evened one under way, and two devices."""
    ada, bo = [await service.client(token=token) for token in tokens]
    eve, robot, laptop = (
        await service.client(),
        await service.client(bot=True),
        await service.client(),
    )
    code = await ada.create("Zoë 🦊", mode="starter", cutoff=False)
    await ada.set_avatar(FOX)
    await ada.keep_room("Zoë's club")
    code = (await ada.change_code()).room.code
    for guest, name in ((bo, "Bo"), (eve, "=1+1"), (robot, "Robo")):
        await guest.join(code, name)
    await ada.reset_name(4)
    await ada.configure(goal=1, rounds=3, teams=2, delay=10, names="locked")
    await ada.set_terms(3, hints=True, team=1)
    watcher = await service.spectator(ada)
    for _ in range(3):
        await service.start_race(ada, bo, eve, robot)
        await service.claim(eve, a_miss(eve.state.board.cards))
        for racer in (bo, ada, eve, robot):
            await service.finish(racer)
        await ada.until(lambda s: s.over)
    match = ada.state.match.id
    await ada.share_report(match)

    await ada.configure(seconds=60, evened=True, rounds=5, teams=0, delay=0)
    await ada.set_terms(3, target=2)
    await ada.set_terms(4, benched=True)
    await ada.add_bot("matched")
    await service.start_race(ada, bo, eve)
    for racer in (ada, bo, eve, eve):
        await service.claim(racer)
    service.skip(MINUTE)
    await ada.until(lambda s: s.over)
    timed = ada.state.race.replay

    await short_round(service, laptop, seconds=60)
    await link(laptop, to=ada)
    recovery = await ada.make_recovery(label="Phone")
    questions = [("get_report", {"id": match}), ("get_report_csv", {"id": match})]
    questions += [
        ("get_matches", {}),
        ("get_history", {"company": True}),
        ("get_replay", {"id": timed, "seats": [1]}),
    ]
    people = {"club": code, "match": match, "laptop": laptop.token, "recovery": recovery}
    return SimpleNamespace(clients=[ada, eve, watcher], people=people, questions=questions)


async def events_sent(told):
    """All that the clients were sent, after asking for the kinds that the story lacks."""
    ada = told.player
    await ada.react("clap")
    await ada.list_rooms()
    await ada.find_room()
    await ada.replay(told.replays[1], [1])
    await ada.challenge(told.people["challenge"])
    await ada.stats()
    await ada.upload_round(SOLO_ROUND)
    await ada.find_round(PUZZLE, round="unfinished")
    await ada.history(company=True)
    await ada.download_data()
    await ada.report(told.people["match"])
    await ada.report_csv(told.people["match"])
    await ada.report_xlsx(told.people["match"])
    await ada.read_code("room k5m2g")
    await ada.matches()
    await ada.my_rooms(day="today")
    await ada.sets_taken()
    await ada.room_page(told.people["club"])
    await ada.devices()
    await told.clients[1].check_link((await ada.make_link()).code)
    with suppress(Refused):
        await ada.start()
    await ada.resume()
    sent = [events.Pong(1, ada.now())]
    for client in told.clients:
        await client.close()
        sent += [event async for event in client.events()]
    return sent


def every_fact():
    """The whole lives of several rooms, one after the other."""
    stage = lobby(3, deal=FULL, format="one", goal=2, hints=True)
    stage.send(3, r.Leave)
    stage.send(2, r.Ready)
    stage.send(1, r.AddBot, "easy")
    stage.start().hint(1)
    stage.miss(2)
    stage.finish(1)
    stage.send(1, r.Configure, format="own", goal=1)
    stage.start().finish(2)
    stage.drop(1)
    stage.wait(2 * DAY)
    alone = solo(PUZZLE)
    alone.finish(1)
    alone.wait(2 * DAY)
    others = _stand_in_facts() + _ghost_facts(alone.records[0]) + _match_facts() + _class_facts()
    return stage.facts + alone.facts + others + _partner_facts()


def _partner_facts():
    """One partner completes the other's picks."""
    stage = lobby(2, deal=FULL, format="together", goal=1).start()
    stage.wait(1000)
    stage.claim(1)
    stage.claim(2)
    stage.wait(2 * DAY)
    return stage.facts


def _class_facts():
    """A class has one lesson, to which nobody comes, and expires."""
    stage = Stage()
    for command in (classes.CreateClass(1, "Year 5", ("Anna",)), classes.StartLesson(2, "")):
        stage.bring(ManageClass("p1", "p1", command))
    stage.wait(366 * DAY)
    return stage.facts


def _match_facts():
    """A kept room plays a round in teams, then an evened race against the clock."""
    stage = lobby(4, deal=FULL, goal=1, rounds=3, teams=2)
    stage.keep("Club")
    stage.send(1, r.Remove, 4)
    stage.send(1, r.Readmit, 4)
    stage.join("p4")
    stage.play_round(2, 1, 3)
    stage.send(1, r.NewMatch)
    stage.send(1, r.Configure, delay=10)
    stage.send(1, r.Configure, deal=FULL, seconds=60, evened=True, teams=0)
    stage.send(1, r.SetTerms, 3, target=1)
    stage.send(1, r.SetTerms, 4, benched=True)
    stage.drop(2)
    stage.start()
    for seat in (1, 3, 1):
        stage.wait(1000)
        stage.claim(seat)
    stage.wait(2 * MINUTE)
    stage.bring(CloseRoom())
    return stage.facts


def _ghost_facts(record):
    """Someone with a target of their own races a ghost that is beyond the limit on hints."""
    (run,) = record.runs
    hints = (Move("hint", record.started_at),) * (MAX_HINTS + 2)
    stage = attempt_at(replace(record, runs=(replace(run, moves=hints + run.moves),)))
    stage.enter(1, Terms(target=2))
    stage.send(1, r.Begin)
    stage.claim(1)
    stage.finish(1)
    stage.wait(2 * DAY)
    return stage.facts


def _stand_in_facts():
    """A stand-in calls one race off, and the owner returns to remove the leader of the next."""
    stage = lobby(3, deal=FULL)
    stage.drop(1)
    stage.wait(MINUTE)
    stage.send(2, r.Start)
    stage.send(2, r.EndRace)
    stage.start().claim(3)
    stage.join("p1")
    stage.send(1, r.Remove, 3)
    stage.send(1, r.EndRace)
    stage.wait(2 * DAY)
    return stage.facts
