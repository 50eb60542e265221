"""What a node reports to Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"attribute_match_{name}", meaning, registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"attribute_match_{name}", meaning, labels, registry=registry)

        self.sockets = gauge("sockets", "Open sockets.")
        self.rooms = gauge("rooms", "Rooms loaded on this node.")
        self.store_up = gauge("store_up", "1 while the store takes writes.")
        self.checkpoint_overdue_seconds = gauge(
            "checkpoint_overdue_seconds", "How long SQLite's write-ahead log has been stuck."
        )
        self.load = gauge("load", "How busy the event loop is. From 1, new rooms are refused.")
        self.races = counter("races", "Races ended by this node, without uploaded rounds.")
        self.conflicts = counter(
            "conflicts", "Decisions made again because another node was first."
        )
        self.room_errors = counter("room_errors", "Bugs and unreadable logs, each in one room.")
        self.refusals = counter("refusals", "Messages refused.", "code")
        self.cut_offs = counter("cut_offs", "Sockets refused or ended by a limit.", "limit")
        self.shed = counter(
            "shed", "What load turned away: `presence` messages and each new `room`.", "what"
        )
        self.command_seconds = Histogram(
            "attribute_match_command_seconds",
            "Time to decide, store and broadcast one step of a room.",
            buckets=_SECONDS,
            registry=registry,
        )
