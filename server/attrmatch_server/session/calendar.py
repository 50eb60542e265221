"""Which day's puzzle it is."""

from datetime import date, datetime, time, timedelta, tzinfo
from typing import Final

from attrmatch_shared.engine.timing import SECOND, Millis
from attrmatch_shared.protocol.routes import FIRST_DAY
from attrmatch_shared.refusals import Refusal

from ..cluster.clock import Clock

EARLIEST: Final = date.fromisoformat(FIRST_DAY)


class Calendar:
    def __init__(self, clock: Clock, time_zone: tzinfo | None) -> None:
        self._clock = clock
        self._time_zone = time_zone

    def today(self) -> date:
        return datetime.fromtimestamp(self._clock.wall_time() / SECOND, self._time_zone).date()

    def next_day_at(self) -> Millis:
        midnight = datetime.combine(self.today() + timedelta(days=1), time(), self._time_zone)
        return round(midnight.timestamp()) * SECOND


def read_day(typed: str, today: date) -> date:
    try:
        day = today if typed == "today" else date.fromisoformat(typed)
    except ValueError:
        raise Refusal.NOT_A_DATE(today=today.isoformat()) from None
    if day > today:
        raise Refusal.FUTURE_DATE(day=day.isoformat(), today=today.isoformat())
    if day < EARLIEST:
        raise Refusal.DATE_TOO_EARLY(first=FIRST_DAY)
    return day
