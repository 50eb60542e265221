"""Our histogram must read exactly as the library's would."""

from prometheus_client import CollectorRegistry, Histogram, generate_latest

from attrmatch_server.metrics import Durations

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


def lines_of(histogram):
    registry = CollectorRegistry()
    registry.register(histogram)
    for seconds in (0, 0.001, 0.0011, 0.3, 5, 60):
        histogram.observe(seconds)
    lines = generate_latest(registry).decode().splitlines()
    return [line.split()[0] if line.startswith("t_created") else line for line in lines]


def test_durations_are_a_prometheus_histogram():
    theirs = Histogram("t", "Time.", buckets=BUCKETS, registry=None)
    assert lines_of(Durations("t", "Time.")) == lines_of(theirs)


def test_the_created_series_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("PROMETHEUS_DISABLE_CREATED_SERIES", "True")
    assert "t_created" not in lines_of(Durations("t", "Time."))
