async def test_two_friends_race_while_a_third_watches(service):
    host, guest = await service.room(mode="starter")
    watcher = await service.client()
    await watcher.watch(host.state.room.code)
    await service.start_race(host, guest)
    assert host.state.board.cards == guest.state.board.cards

    assert (await service.claim(host)).outcome == "set"
    await watcher.until(lambda s: len(s.boards) == 2 and s.boards[1].step == 1)
    await guest.until(lambda s: s.runs[1].sets == 1)
    await service.finish(host)
    await service.finish(guest)

    await watcher.until(lambda s: s.over)
    assert [run.place for run in watcher.state.runs.values()] == [1, 2]
    replay = await guest.replay(watcher.state.race.replay)
    assert replay.runs == tuple(watcher.state.runs.values())
