"""A player who is still racing gets no rival's cards, on any socket."""

import pytest

from tests.protocol.wire import wire


@pytest.mark.parametrize("format_", ["own", "same", "one"])
@pytest.mark.parametrize("watches_first", [True, False])
async def test_a_racers_second_socket_gets_no_tables_until_they_stop(
    service, format_, watches_first
):
    (host,), cheat = await service.room(1, format=format_), await service.client()
    code = host.state.room.code
    async with wire(service, token=cheat.token) as second:
        if watches_first:
            await second.ask("watch", code=code)
        await cheat.join(code)
        await service.start_race(host, cheat)
        if not watches_first:
            await second.ask("watch", code=code)
        fan = await service.spectator(host)
        await second.send("follow", seats=[1], tables=4)
        await service.claim(host)
        await fan.until(lambda s: any(board.taken for board in s.boards.values()))
        while not any(run["sets"] for run in (await second.next("update")).get("runs", ())):
            pass
        await second.ask("list_rooms")
        assert second.all_of("board") == []
        assert second.all_of("showing") == [{"type": "showing", "seats": [], "withheld": True}]

        await cheat.give_up()
        assert (await second.next("board"))["board"]["taken"]["seat"] == 1
        assert "withheld" not in await second.next("showing")


async def test_picks_made_while_nobody_watched_show_to_whoever_comes(service):
    host, guest = await service.room()
    await service.start_race(host, guest)
    for racer in (host, guest):  # On Redis, one on each node.
        await racer.pick(racer.state.board.cards[:2])
        await racer.ready()
    fan = await service.spectator(host)
    await fan.until(lambda s: [len(board.picks) for board in s.boards.values()] == [2, 2])
