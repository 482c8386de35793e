"""A stretch of time, and the calendar's units. The arithmetic is on the wall clock of the moment's zone."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil.relativedelta import relativedelta

UNITS = {
    "hour": relativedelta(hours=1),
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
INSTANT = timedelta(seconds=1)


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime
    # The first moment after it.
    end: datetime
    # The words that it was read from. Empty for the moment at which a memory was written.
    phrase: str = ""

    @property
    def zone(self) -> tzinfo:
        return self.start.tzinfo or UTC

    def share_of(self, other: "Period") -> float:
        """How much of the other lies within this one."""
        common = min(self.end, other.end) - max(self.start, other.start)
        return common / (other.end - other.start) if common > timedelta() else 0

    def overlaps(self, other: "Period") -> bool:
        return self.start < other.end and other.start < self.end

    def part(self, first: float, last: float) -> "Period":
        """The whole days between two fractions of its length."""
        start, end = (midnight(self.start + share * (self.end - self.start)) for share in (first, last))
        return Period(start, min(end + UNITS["day"], self.end))


def midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def lasting(start: datetime, unit: str, count: int = 1) -> Period:
    return Period(start, start + count * UNITS[unit])


def calendar_unit(moment: datetime, unit: str, offset: int = 0) -> Period:
    """The day, week, month, quarter or year that holds the moment, or one so many later."""
    day = midnight(moment)
    starts = {
        "day": day,
        "week": day - timedelta(days=day.weekday()),
        "month": day.replace(day=1),
        "quarter": day.replace(month=day.month - (day.month - 1) % 3, day=1),
        "year": day.replace(month=1, day=1),
    }
    return lasting(starts[unit] + offset * UNITS[unit], unit)
