"""A crowd is sent its updates in batches. Those must add up to the room as it is."""

import random

from tests.rooms.stage import a_miss
from tests.support.service import eventually

CROWD = 20  # More than a few on each of two nodes.


async def test_a_crowd_hears_its_own_moves_at_once_and_all_the_rest_in_the_end(service):
    racers = await service.room(CROWD, goal=5)
    spectators = [await service.spectator(racers[0]) for _ in range(CROWD)]
    await service.start_race(*racers)
    luck, sets = random.Random(0), dict.fromkeys(racers, 0)

    for turn in range(70):
        racer = luck.choice([each for each in racers if each.state.racing])
        if turn % 25 == 24:
            await racer.rename(f"Racer {turn}")
            assert racer.state.seats[racer.state.seat].name == f"Racer {turn}"
        elif luck.random() < 0.2:
            cards = a_miss(racer.state.board.cards)
            await service.claim(racer, cards)
            assert set(racer.state.board.miss.cards) == set(cards)
        else:
            await service.claim(racer)
            sets[racer] += 1
        assert racer.state.runs[racer.state.seat].sets == racer.state.board.step == sets[racer]

    await eventually(lambda: all(map(service.is_up_to_date, (*racers, *spectators))))
    assert [racers[0].state.runs[each.state.seat].sets for each in racers] == [*sets.values()]
    leaders = sorted(run.sets for run in spectators[0].state.runs.values())
    assert leaders == sorted(sets.values())[-5:]
