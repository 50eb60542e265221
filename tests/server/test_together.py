"""Partners over real sockets: across nodes, under load, through a restart, and in the records."""

from attrmatch_shared.engine.timing import MINUTE
from tests.support.service import Service, eventually


def picks(state):
    return [partner.picks for partner in state.board.side.partners]


async def take_as_pair(service, first, second):
    service.skip(3000)
    cards, step = first.state.sets()[0], first.state.board.step
    await first.select(cards[:2])
    await second.until(lambda state: cards[:2] in picks(state))
    assert (await second.select(cards[2:])).outcome == "set"
    await first.until(lambda state: state.board.step > step)


async def test_picks_and_their_credit_outlast_shedding_and_a_restart(service):
    ada, bo = await service.room(format="together", goal=2)
    watcher = await service.spectator(ada)
    await service.start_race(ada, bo, watcher)
    for node in service.nodes:
        node.load.level = 1
    await take_as_pair(service, ada, bo)

    service.skip(3000)
    cards = bo.state.sets()[0]
    await bo.select(cards[:2])
    await watcher.until(
        lambda state: any(each.picks == cards[:2] for each in state.boards.values())
    )
    await bo.close()
    await service.stop()
    await service.start()
    await ada.resume()
    assert picks(ada.state) == [(), cards[:2]]
    assert (await ada.select(cards[2:])).outcome == "set"
    await ada.until(lambda state: state.over)
    assert [(len(run.part.took), run.part.helped) for run in ada.state.runs.values()] == [
        (1, 1)
    ] * 2

    stats, history = await ada.stats(), await ada.history(company=True)
    assert (stats.rounds, stats.races, stats.wins, stats.bests, stats.paces) == (1, 0, 0, (), ())
    assert history.company[0].rivals == (ada.state.seats[2].name,)
    assert len((await ada.replay(history.rounds[0].replay)).tracks) == 1


async def test_a_late_spectator_sees_whose_picks_and_whose_turn_they_were(service):
    ada, bo = await service.room(format="together", teamwork="turns", delay=30)
    watcher = await service.spectator(ada)
    await service.start_race(ada, bo)
    card = bo.state.board.cards[0]
    await bo.select([card])

    def has_shown():
        service.skip(5000)
        return any(each.side.partners[1].picks for each in watcher.state.boards.values())

    picked_at = service.clock.now()
    await eventually(has_shown)
    (board,) = watcher.state.boards.values()
    assert (board.picks, board.side.turn) == ((card,), 1)
    assert service.clock.now() >= picked_at + 30_000


async def test_a_group_keeps_its_best_through_an_erasure_and_an_export(
    service, command, tmp_path_factory
):
    ada, bo = await service.room(format="together", seconds=60)
    await service.start_race(ada, bo)
    await take_as_pair(service, ada, bo)
    service.skip(MINUTE)
    await ada.until(lambda state: state.over)
    (best,) = (await ada.keep_room("Family")).bests
    assert (best.sets, [face.seat for face in best.faces], ada.state.race.new_best) == (
        1,
        [1, 2],
        True,
    )
    assert "shared_bests" in await bo.download_data()

    await bo.erase_data()
    page = await ada.room_page()
    assert [(each.sets, len(each.faces)) for each in page.bests] == [(1, 1)]
    folder = tmp_path_factory.mktemp("copy")
    await command("export", folder / "backup.jsonl", on=service)
    await command("import", folder / "backup.jsonl", "--data", folder)
    async with Service(folder) as copy:
        assert (
            await (await copy.client(token=ada.token)).room_page(page.room.code)
        ).bests == page.bests


async def test_a_crowd_at_team_tables_gets_its_partners_picks_and_a_report(service):
    host, *pupils = await service.room(13, format="teams", goal=1, rounds=3)
    await host.take_part(False)
    await service.start_race(host, *pupils)
    tables = [[p for p in pupils if p.state.runs[p.state.seat].side == team] for team in (1, 2, 3)]
    for table in tables:
        await take_as_pair(service, *table[:2])
    await host.until(lambda state: state.over)
    report = await host.report(host.state.match.id)
    assert [team.points for team in report.match.teams] == [20, 10, 0]
    assert sorted(racer.tally.sets for racer in report.racers) == [0] * 6 + [1] * 6
    assert [racer.seat for racer in (await pupils[0].report(report.match.id)).racers] == [2]
    assert [(await table[3].stats()).wins for table in tables] == [1, 0, 0]
