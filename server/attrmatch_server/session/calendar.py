"""Which day's puzzle it is."""

from datetime import date, datetime, time, timedelta, tzinfo

from attrmatch_shared.engine.timing import SECOND, Millis

from ..cluster.clock import Clock


class Calendar:
    def __init__(self, clock: Clock, time_zone: tzinfo | None) -> None:
        self._clock = clock
        self._time_zone = time_zone

    def today(self) -> date:
        return datetime.fromtimestamp(self._clock.wall_time() / SECOND, self._time_zone).date()

    def next_day_at(self) -> Millis:
        midnight = datetime.combine(self.today() + timedelta(days=1), time(), self._time_zone)
        return round(midnight.timestamp()) * SECOND
