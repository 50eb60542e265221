"""Long lists are read a page at a time. What is counted is rows read from the store."""

import pytest
from msgspec.structs import replace

from attrmatch_server.records import catalog, challenges, paces, races
from attrmatch_server.records.players import player_id
from attrmatch_shared.engine.codes import long_id
from attrmatch_shared.records.record import Entrant
from tests.rooms.stage import FULL, race


@pytest.fixture
def rows_read(service, monkeypatch):
    """How many rows each call to a store returned."""
    counts = []

    def counting(read):
        async def counted(*arguments, **options):
            rows = await read(*arguments, **options)
            counts.append(len(rows))
            return rows

        return counted

    for name in ("get", "fields", "page"):
        kind = type(service.store)
        monkeypatch.setattr(kind, name, counting(getattr(kind, name)))
    return counts


def won_in(milliseconds):
    stage = race(1, deal=FULL, goal=1)
    stage.finish(1, pace=milliseconds)
    return stage.records[0]


def renumbered(record, number, **changes):
    return replace(record, config=replace(record.config, id=long_id(number)), **changes)


async def store_races(store, finished):
    for start in range(0, len(finished), 50):
        batch = finished[start : start + 50]
        await store.write([write for each in batch for write in catalog.RACES.writes(each)])


async def test_a_player_with_10_000_rounds(service, rows_read):
    player = await service.client()
    record, entrants = won_in(1000), {1: Entrant(player_id(player.token), "Ada")}
    rounds = [renumbered(record, n, started_at=record.started_at - n) for n in range(10_000)]
    await store_races(service.store, [races.Finished(each, entrants) for each in rounds])

    rows_read.clear()
    for offset, numbers in ((0, range(20)), (9990, range(9990, 10_000)), (2**40, ())):
        page = await player.history(offset=offset)
        assert page.total == 10_000
        assert [each.replay for each in page.rounds] == list(map(long_id, numbers))
    stats = await player.stats()
    assert (stats.rounds, len(stats.recent)) == (10_000, 100)
    await paces.of(service.store, player_id(player.token))
    assert 0 < sum(rows_read) < 600


async def test_a_download_of_several_pages_has_each_round_once(service):
    player = await service.client()
    record, entrants = won_in(1000), {1: Entrant(player_id(player.token), "Ada")}
    await store_races(
        service.store, [races.Finished(renumbered(record, n), entrants) for n in range(120)]
    )
    text = await player.download_data()
    assert [text.count(long_id(number)) for number in range(120)] == [1] * 120


async def test_a_challenge_with_1_000_runs(service, rows_read):
    reader = await service.client()
    await store_races(
        service.store, [races.Finished(renumbered(won_in(1), 0), {1: Entrant("m", "Run 0")})]
    )
    challenge = await challenges.make(service.store, long_id(0), "m")
    players = {n: f"p{n}" for n in range(1, 1000)} | {700: player_id(reader.token)}
    attempts = [
        races.Finished(
            renumbered(won_in(1 + n), n, challenge=challenge),
            {1: Entrant(player, f"Run {n}", True)},
        )
        for n, player in players.items()
    ]
    await store_races(service.store, attempts)

    rows_read.clear()
    page = await reader.challenge(challenge, offset=500)
    assert (page.total, page.yours.place) == (1000, 701)
    assert [(each.place, each.name) for each in page.ranking] == [
        (n + 1, f"Run {n}") for n in range(500, 520)
    ]
    await reader.take_challenge(challenge)
    assert 6 <= len(reader.state.seats) <= 8
    assert 0 < sum(rows_read) < 300
