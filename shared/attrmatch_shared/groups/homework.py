"""When homework is due, and whom it is for."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from ..engine.timing import SECOND, Millis
from .classroom import Assignment, Classroom
from .membership import Member


def today(classroom: Classroom, now: Millis) -> date:
    return datetime.fromtimestamp(now // SECOND, ZoneInfo(classroom.time_zone)).date()


def due_at(classroom: Classroom, assignment: Assignment) -> Millis:
    """The first moment of the next day, also where the clocks skip or repeat midnight."""
    zone = ZoneInfo(classroom.time_zone)
    return int(datetime.combine(assignment.due + timedelta(1), time(), zone).timestamp()) * SECOND


def is_for(member: Member, classroom: Classroom, assignment: Assignment) -> bool:
    """Nobody is late with what was due before they joined."""
    if assignment.chosen:
        return assignment.id in member.homework
    return member.role == "pupil" and member.since < due_at(classroom, assignment)
