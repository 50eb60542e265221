"""Which day's puzzle it is."""

from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import Final

from attrmatch_shared.engine import codes
from attrmatch_shared.engine.timing import SECOND, Millis
from attrmatch_shared.protocol.routes import FIRST_DAY
from attrmatch_shared.refusals import Refusal

from ..cluster.clock import Clock

EARLIEST: Final = date.fromisoformat(FIRST_DAY)


class Calendar:
    def __init__(self, clock: Clock, time_zone: tzinfo | None) -> None:
        self._clock = clock
        self._time_zone = time_zone
        for ordinal in _days_to(self.today()):  # Tens of milliseconds, best spent before play.
            _daily_deal(ordinal)

    def today(self) -> date:
        return self.day_at(self._clock.now())

    def day_at(self, moment: Millis) -> date:
        return datetime.fromtimestamp((moment - self._clock.skew) / SECOND, self._time_zone).date()

    def next_day_at(self) -> Millis:
        midnight = datetime.combine(self.today() + timedelta(days=1), time(), self._time_zone)
        return round(midnight.timestamp()) * SECOND + self._clock.skew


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


def day_of(deal: str, today: date) -> date | None:
    """The day whose puzzle this deal is, if it is one that is out."""
    if codes.mode_of(deal) != "puzzle":
        return None
    return next((date.fromordinal(n) for n in _days_to(today) if _daily_deal(n) == deal), None)


def _days_to(today: date) -> range:
    return range(today.toordinal(), EARLIEST.toordinal() - 1, -1)


@cache
def _daily_deal(ordinal: int) -> str:
    return codes.daily_deal_code(date.fromordinal(ordinal))
