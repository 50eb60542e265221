"""Whole matches over sockets, with everything that can happen to a room between two moves."""

import pytest

from attrmatch_shared.engine.timing import DEAL_LEAD, MINUTE, SETTLE
from tests.support.service import Service, eventually

MATCHES = {
    "rounds": {"rounds": 3, "goal": 1},
    "knockout": {"rounds": "knockout", "goal": 1},
    "teams": {"rounds": 3, "teams": 2, "goal": 1},
    "evened": {"rounds": 3, "evened": True, "goal": 3, "cutoff": False},
}


def told(client):
    """The match, and each seat's part in it."""
    seats = client.state.seats.values()
    return client.state.match, {s.seat: (s.points, s.wins, s.terms, s.sits_out) for s in seats}


async def restart(service, clients):
    await service.stop()
    await service.start()
    for client in clients:
        await client.resume()


async def move(old, new, clients, command):
    """The same players on another store, after an export and an import."""
    file = new.folder.with_suffix(".jsonl")
    await command("export", file, on=old)
    new.skip(old.clock.skipped)
    await command("import", file, on=new)
    moved = [await new.client(token=client.token) for client in clients]
    for client in moved:
        await client.join(clients[0].state.room.code, takeover=True)
    return moved


async def finish_in_order(service, clients):
    for client in clients:
        await service.finish(client)
    for client in clients:
        await client.until(lambda s: s.over)


@pytest.mark.parametrize("kind", MATCHES)
async def test_a_match_outlasts_a_restart_a_new_host_and_a_move_to_another_store(
    kind, tmp_path, redis_url, command
):
    urls = (redis_url, None) if kind in ("rounds", "teams") else (None, redis_url)
    async with Service(tmp_path / "a", urls[0]) as old, Service(tmp_path / "b", urls[1]) as new:
        clients = await old.room(5, **MATCHES[kind])
        await old.start_race(*clients)
        await old.claim(clients[0])
        await restart(old, clients)
        await finish_in_order(old, clients)
        before = told(clients[0])
        assert before[0].played == 1
        await restart(old, clients)
        assert [told(client) for client in clients] == [before] * 5

        await clients[0].hand_over(5)
        await old.start_race(*reversed(clients))
        await old.claim(clients[0])
        before = told(clients[0])
        clients = await move(old, new, clients, command)
        assert [told(client) for client in clients] == [before] * 5
        await finish_in_order(new, clients)
        await new.start_race(*reversed(clients))
        await finish_in_order(new, clients)
        await eventually(lambda: all(map(new.is_up_to_date, clients)))

        match, _ = told(clients[0])
        assert (match.id, match.played, match.over) == (before[0].id, 3, True)
        assert [standing.seat for standing in match.standings] == [1, 2, 3, 4, 5]
        if kind == "knockout":
            assert [standing.out_in for standing in match.standings] == [None, 3, 2, 1, 1]
        else:
            assert [standing.points for standing in match.standings] == [12, 9, 6, 3, 0]
        assert len(match.teams) == (2 if kind == "teams" else 0)
        assert all(
            bool(run.terms.target) == (kind == "evened") for run in clients[0].state.runs.values()
        )
        report = await clients[4].report(match.id)
        assert [each.round for each in report.rounds] == [1, 2, 3]


async def test_a_latecomer_races_on_the_time_left_and_the_clock_runs_through_a_restart(service):
    host, guest = await service.room(2, seconds=60, rounds=3)
    await service.start_race(host, guest)
    await finish_round(service, host, guest)
    await service.start_race(host, guest)
    await service.claim(host)
    service.skip(20_000)
    late = await service.client()
    await late.join(host.state.room.code)
    service.skip(DEAL_LEAD)
    await service.claim(late)
    ends_at = late.state.race.ends_at
    await restart(service, [host, guest, late])
    await service.claim(late)
    service.skip(ends_at + SETTLE - service.clock.now())
    for client in (host, guest, late):
        await client.until(lambda s: s.over)
        assert (client.state.race.ended_at, client.state.race.end_reason) == (ends_at, "time")
        standings = client.state.match.standings
        assert [(each.seat, each.points) for each in standings] == [(3, 2), (1, 2), (2, 0)]


async def finish_round(service, winner, *others):
    await service.claim(winner)
    service.skip(MINUTE)
    for client in (winner, *others):
        await client.until(lambda s: s.over)
