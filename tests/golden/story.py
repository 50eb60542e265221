"""What the fixtures hold: some finished games, and some that are still going on."""

from contextlib import suppress
from types import SimpleNamespace

from msgspec.structs import replace

from attrmatch_client import Refused, events
from attrmatch_shared.engine.race import MAX_HINTS, Move
from attrmatch_shared.engine.rules import Terms
from attrmatch_shared.engine.timing import DAY, MINUTE
from attrmatch_shared.protocol import requests as r
from tests.rooms.stage import FULL, PUZZLE, a_miss, attempt_at, lobby, solo

ID = "2345789CDFGHJKMNPQRT"
REQUESTS = [
    *(r.Hello(1, "a-token-of-22-letters_", "tab"), r.Ping(1), r.Pick((0, 80))),
    *(r.Follow((2,), 3), r.React("clap"), r.Create(1, "Zoë 🦊"), r.Join(2, "K5M2G", "Bo", True)),
    *(r.Watch(3, "K5M2G"), r.Solo(4, "round", "full", FULL, "today", "Bo"), r.Quick(5)),
    *(r.TakeChallenge(6, ID, "round", "Bo"), r.Exit(7), r.Begin(8), r.Claim(9, (29, 40, 51), 1)),
    *(r.Hint(10, (29,), 1), r.GiveUp(11, 1), r.Rename(12, "Cy"), r.Ready(13, False)),
    *(r.TakePart(14, False), r.Leave(15)),
    r.Configure(16, "full", "same", 5, True, FULL, "progress", True, True, True),
    *(r.Start(17), r.EndRace(18), r.AddBot(19, "hard"), r.Remove(20, 2), r.ResetName(21, 2)),
    *(
        r.HandOver(22, 2),
        r.ListRooms(23),
        r.GetReplay(24, ID, (1, 2)),
        r.MakeChallenge(25, ID, "Ada"),
    ),
    *(r.GetChallenge(26, ID, 20, "round"), r.GetStats(27), r.GetHistory(28, 20), r.GetData(29, 50)),
    r.EraseMe(2**48),
]


async def tell(service):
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
        player=ada, clients=[ada, bo, cy, pest], people=people, questions=questions, replays=replays
    )


async def events_sent(told):
    """All that the clients were sent, after asking for the kinds that the story lacks."""
    ada = told.player
    await ada.react("clap")
    await ada.list_rooms()
    await ada.replay(told.replays[1], [1])
    await ada.challenge(told.people["challenge"])
    await ada.stats()
    await ada.history()
    await ada.download_data()
    with suppress(Refused):
        await ada.start()
    await ada.resume()
    sent = [events.Pong(1, ada.now())]
    for client in told.clients:
        await client.close()
        sent += [event async for event in client.events()]
    return sent


def every_fact():
    """The whole lives of four rooms, one after the other."""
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
    return stage.facts + alone.facts + _stand_in_facts() + _ghost_facts(alone.records[0])


def _ghost_facts(record):
    """Someone with a target of their own races a ghost that is beyond the limit on hints."""
    (run,) = record.runs
    hints = (Move("hint", record.started_at),) * (MAX_HINTS + 2)
    stage = attempt_at(replace(record, runs=(replace(run, moves=hints + run.moves),)))
    stage.enter(1, Terms(target=2))
    stage.claim(1)
    stage.finish(1)
    stage.wait(2 * DAY)
    return stage.facts


def _stand_in_facts():
    """A stand-in calls one race off and removes the leader of the next."""
    stage = lobby(3, deal=FULL)
    stage.drop(1)
    stage.wait(MINUTE)
    stage.send(2, r.Start)
    stage.send(2, r.EndRace)
    stage.start().claim(3)
    stage.send(2, r.Remove, 3)
    stage.join("p1")
    stage.send(1, r.EndRace)
    stage.wait(2 * DAY)
    return stage.facts
