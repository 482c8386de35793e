"""The days of named holidays. Where countries differ, the United States' date is used."""

from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta, weekday

FirstDay = Callable[[int], date]


def _fixed(month: int, day: int) -> FirstDay:
    return lambda year: date(year, month, day)


def _on_weekday(month: int, day: int, following: weekday, days_later: int = 0) -> FirstDay:
    return lambda year: date(year, month, day) + relativedelta(weekday=following) + timedelta(days_later)


def _from_easter(days: int) -> FirstDay:
    return lambda year: easter(year) + timedelta(days)


# Each one's first day in a year, and its number of days. Names have no apostrophes here.
HOLIDAYS: dict[str, tuple[FirstDay, int]] = {
    "new year": (_fixed(12, 31), 2),
    "new years": (_fixed(12, 31), 2),
    "new years eve": (_fixed(12, 31), 1),
    "nye": (_fixed(12, 31), 1),
    "new years day": (_fixed(1, 1), 1),
    "valentines": (_fixed(2, 14), 1),
    "valentines day": (_fixed(2, 14), 1),
    "st patricks day": (_fixed(3, 17), 1),
    "good friday": (_from_easter(-2), 1),
    "easter": (_from_easter(-2), 4),
    "easter weekend": (_from_easter(-2), 4),
    "easter sunday": (_from_easter(0), 1),
    "easter monday": (_from_easter(1), 1),
    "memorial day": (_on_weekday(5, 25, MO), 1),
    "memorial day weekend": (_on_weekday(5, 25, MO, -2), 3),
    "independence day": (_fixed(7, 4), 1),
    "labor day": (_on_weekday(9, 1, MO), 1),
    "labor day weekend": (_on_weekday(9, 1, MO, -2), 3),
    "halloween": (_fixed(10, 31), 1),
    "bonfire night": (_fixed(11, 5), 1),
    "thanksgiving": (_on_weekday(11, 22, TH, -1), 5),
    "thanksgiving day": (_on_weekday(11, 22, TH), 1),
    "black friday": (_on_weekday(11, 22, TH, 1), 1),
    "cyber monday": (_on_weekday(11, 22, TH, 4), 1),
    "christmas": (_fixed(12, 24), 3),
    "xmas": (_fixed(12, 24), 3),
    "christmas eve": (_fixed(12, 24), 1),
    "christmas day": (_fixed(12, 25), 1),
    "boxing day": (_fixed(12, 26), 1),
    "christmas holidays": (_fixed(12, 20), 14),
    "christmas break": (_fixed(12, 20), 14),
}
