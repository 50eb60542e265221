"""The load generator reads the wire by hand, so a change there could quietly break it."""

from dataclasses import astuple

from bench import servers
from bench.load import Load, play
from bench.stall import SERVER_OPTIONS, stall


def test_generated_racers_get_verdicts_and_spectators_see_their_moves():
    with servers.on_sqlite() as service:
        result = play(service, Load(rooms=1, racers=10, rate=10, seconds=2, spectators=2))
    assert result.claims_per_second > 0
    assert 0 < result.p50_ms <= result.p99_ms <= result.max_ms
    assert result.spectator_p50_ms > 0
    assert result.picks_per_claim > 1


def test_the_probe_sees_every_step_of_a_small_class():
    with servers.on_sqlite(*SERVER_OPTIONS) as service:
        figures = stall(service, "same", people=3)
    *readings, drops = astuple(figures)
    assert (min(readings) > 0, drops) == (True, 0)
