"""What each English expression of time means, such as "last night", "in March" or "about a month ago".

Date libraries that search a text return an instant, where a question needs the whole period that is meant.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from dateutil.parser import parserinfo

from memory.dates.holidays import HOLIDAYS
from memory.dates.period import UNITS, Period, calendar_unit, lasting, midnight
from memory.dates.tense import Tense

_NAMES = parserinfo()
_MONTH = "|".join(name for names in _NAMES.MONTHS for name in reversed(names))
_WEEKDAY = "|".join(name for names in _NAMES.WEEKDAYS for name in reversed(names))
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
# The least and the most that a count may mean.
_COUNTS = {
    **{word: (number, number) for number, word in enumerate(_NUMBERS, 1)},
    **{"a": (1, 1), "an": (1, 1), "couple": (2, 3), "few": (2, 5), "several": (3, 8)},
}
_HOURS = {"morning": (0, 13), "afternoon": (12, 24), "evening": (16, 24), "night": (16, 30)}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
    *("eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth"),
    *("eighteenth", "nineteenth", "twentieth"),
)
_HOLIDAY = "|".join(re.sub(r"s\b", "['’]?s", name) for name in sorted(HOLIDAYS, key=len, reverse=True))
SHORT_FORMS = {
    "wk": "week",
    "mth": "month",
    "yr": "year",
    "hr": "hour",
    "tmrw": "tomorrow",
    "yday": "yesterday",
}
_PIECES = {
    "which": r"(?:(?P<which>this past|this coming|last|this|next) )?",
    "month": rf"(?P<month>{_MONTH})\b\.?",
    "day": r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b",
    "year": r"(?:(?:,? |,| of )(?P<year>(?:19|20)\d\d|(?:last|this|next) year)\b)?",
    "count": rf"(?:a (?=couple|few))?(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})(?: of)?",
    "unit": rf"(?P<unit>{'|'.join(UNITS)}|wk|mth|yr|hr)s?",
    "calendar unit": r"(?P<unit>week|month|quarter|year|wk|mth|yr)",
    "last day": r"(?:(?: ?[-–] ?| to )(?P<last_day>[0-3]?\d)(?:st|nd|rd|th)?\b)?",
    "hours": rf"(?P<hours>{'|'.join(_HOURS)})",
}
_OFFSETS = {"last": -1, "this": 0, "next": 1}

Found = dict[str, str]


@dataclass(frozen=True)
class Anchor:
    """When something was said, and the tense that tells a past Friday from a coming one."""

    now: datetime
    tense: Tense

    def choose(self, repeated: Callable[[int], Period], which: str = "") -> Period:
        """One occurrence of what repeats. `repeated(0)` is the one in the present week, month or year."""
        near = [repeated(offset) for offset in (-2, -1, 0, 1)]
        if which in ("last", "this past"):
            return [one for one in near if one.end <= self.now][-1]
        if which in ("next", "this coming"):
            return next(one for one in near if one.start > self.now)
        if self.tense == Tense.PAST:
            # On 1 January, "in January" is the one that is over. "This January" is not.
            begun = [one for one in near if one.start <= self.now]
            passed, left = self.now - begun[-1].start, begun[-1].end - self.now
            is_barely_begun = passed < timedelta(days=1) and left > timedelta(weeks=3)
            return begun[-2] if is_barely_begun and not which else begun[-1]
        if self.tense == Tense.FUTURE:
            return next(one for one in near if one.end > self.now)
        return repeated(0) if which else min(near, key=lambda one: abs(one.start - self.now))

    def yearly(self, found: Found, month: int, day: int, unit: str, count: int = 1) -> Period:
        def in_year(offset: int) -> Period:
            first = midnight(self.now).replace(year=self.now.year + offset, month=month, day=1)
            return lasting(first + timedelta(days=day - 1), unit, count)

        # This raises for a day that the month never has.
        datetime(2000, month, day, tzinfo=self.now.tzinfo)
        return self.in_its_year(found, in_year)

    def in_its_year(self, found: Found, in_year: Callable[[int], Period]) -> Period:
        if year := found.get("year"):
            return in_year(int(year) - self.now.year if year.isdigit() else _OFFSETS[year.split()[0]])
        return self.choose(in_year, found.get("which", ""))


@dataclass(frozen=True)
class Expression:
    pattern: re.Pattern[str]
    meaning: Callable[[Found, Anchor], Period]
    # True if its words are also names or describe routines. It is then a time only after "on", "last" etc.
    is_name: bool


EXPRESSIONS: list[Expression] = []
Meaning = Callable[[Found, Anchor], Period]


def _expression(*patterns: str, is_name: bool = False) -> Callable[[Meaning], Meaning]:
    def register(meaning: Meaning) -> Meaning:
        for pattern in patterns:
            filled = re.sub(r"«(.+?)»", lambda piece: _PIECES[piece[1]], pattern)
            compiled = re.compile(rf"(?<![\w/.:])(?<!\d-){filled}(?![\w/]|[.:-]\d)", re.IGNORECASE)
            EXPRESSIONS.append(Expression(compiled, meaning, is_name))
        return meaning

    return register


@_expression(
    r"(?P<day>today|yesterday|yday|tomorrow|tmrw)(?: «hours»)?",
    r"(?:the )?day (?P<day>before yesterday|after tomorrow)",
    r"(?P<day>this) (?P<hours>morning|afternoon|evening)",
    r"(?P<day>to|last )(?P<hours>night)",
)
def _near_day(found: Found, anchor: Anchor) -> Period:
    offsets = {"before yesterday": -2, "yesterday": -1, "last ": -1, "tomorrow": 1, "after tomorrow": 2}
    return _hours_of(calendar_unit(anchor.now, "day", offsets.get(found["day"], 0)), found)


@_expression(
    rf"«which»(?P<weekday>{_WEEKDAY})(?: «hours»)?(?: (?:of )?(?P<week>last|this|next) week)?",
    rf"(?P<week>last|this|next) week,? (?:on )?(?P<weekday>{_WEEKDAY})",
    is_name=True,
)
def _weekday(found: Found, anchor: Anchor) -> Period:
    def in_week(offset: int) -> Period:
        monday = calendar_unit(anchor.now, "week", offset).start
        return lasting(monday + timedelta(days=_NAMES.weekday(found["weekday"]) or 0), "day")

    week = found.get("week")
    return _hours_of(
        in_week(_OFFSETS[week]) if week else anchor.choose(in_week, found.get("which", "")), found
    )


@_expression(
    r"(?:the )?«which»weekend(?! (?:of|before|after))", r"the weekend (?P<week>before last)", is_name=True
)
def _weekend(found: Found, anchor: Anchor) -> Period:
    def in_week(offset: int) -> Period:
        week = calendar_unit(anchor.now, "week", offset)
        return Period(week.start + timedelta(days=4, hours=18), week.end)

    if "week" in found:
        return lasting(anchor.choose(in_week, "last").start - UNITS["week"], "hour", 54)
    return anchor.choose(in_week, found.get("which", ""))


@_expression(
    r"(?P<which>last|this|next|the previous) «calendar unit»(?: so far)?",
    r"the «calendar unit» (?P<which>before last)",
    r"(?P<which>my|our|the) «calendar unit» so far",
)
def _calendar_unit(found: Found, anchor: Anchor) -> Period:
    offset = (_OFFSETS | {"the previous": -1, "before last": -2}).get(found["which"], 0)
    return calendar_unit(anchor.now, found["unit"], offset)


@_expression(
    r"(?:the|this|these) (?P<which>past|last|next|coming) "
    r"(?:«count» )?«unit»(?: or (?P<more>so|two))?(?! of)",
    r"(?P<which>past|last|next) «count» «unit»",
    r"(?P<which>past) «unit»",
    r"(?P<which>recent) (?P<unit>day|week|month)s",
)
def _up_to_now(found: Found, anchor: Anchor) -> Period:
    most = _COUNTS["several"][1] if found["which"] == "recent" else _count(found)[1]
    length = (most + ("more" in found)) * UNITS[found["unit"]]
    if found["which"] in ("next", "coming"):
        return Period(anchor.now, anchor.now + length)
    start = anchor.now - length
    return Period(start if found["unit"] == "hour" else midnight(start), anchor.now + timedelta(minutes=1))


@_expression(
    r"(?:(?P<vague>about|around|roughly|approximately|maybe|some|like|nearly|almost)"
    r" |(?:just|a little|a bit|slightly) (?P<side>over|under|more than|less than) )?"
    r"«count» «unit»(?P<more> or (?:so|two))? (?:ago|back)",
    r"(?P<ahead>in) «count» «unit»(?:['’]s?)? time",
    r"«count» «unit» (?P<ahead>from now)",
)
def _ago(found: Found, anchor: Anchor) -> Period:
    """People round: three weeks ago may be eighteen days, and "about" widens that again."""
    (least, most), unit, sign = _count(found), found["unit"], 1 if "ahead" in found else -1
    early, late = sorted(anchor.now + sign * count * UNITS[unit] for count in (least, most))
    one = anchor.now + UNITS[unit] - anchor.now
    slack = one * (0 if unit == "day" else 0.5)
    if "side" in found:
        slack = max(one * most * 0.35, timedelta(days=1))
        is_earlier = found["side"] in ("over", "more than")
        start = early - slack * (1 if is_earlier else 0.2)
        return Period(midnight(start), midnight(start + slack * 1.2) + UNITS["day"])
    if "vague" in found or "more" in found:
        slack = max(one * most * 0.25, slack or one)
    if unit == "hour":
        return Period(early - slack, late + slack)
    return Period(midnight(early - slack), midnight(late + slack) + UNITS["day"])


@_expression(r"(?:about |around )?this time last (?P<unit>week|month|year)")
def _this_time_last(found: Found, anchor: Anchor) -> Period:
    then = anchor.now - UNITS[found["unit"]]
    slack = (anchor.now - then) / 8
    return Period(midnight(then - slack), midnight(then + slack) + UNITS["day"])


@_expression(r"the other (?P<unit>day|night|week)")
def _the_other_day(found: Found, anchor: Anchor) -> Period:
    today = midnight(anchor.now)
    return Period(today - timedelta(days=35 if found["unit"] == "week" else 10), today)


@_expression(
    rf"(?:(?:{_WEEKDAY}),? )?(?:the )?«day»«last day» (?:of )?«month»«year»",
    rf"(?:the )?(?P<day>{'|'.join(_ORDINALS)}) of «month»«year»",
    r"(?P<day>[0-3]?\d)\.(?P<month>[01]?\d)\.(?P<year>(?:19|20)\d\d)",
    rf"(?:{_WEEKDAY}),? (?P<month>1[0-2]|0?\d)/(?P<day>[0-3]?\d)",
    rf"(?:(?:{_WEEKDAY}),? )?«month» (?:the )?«day»«last day»«year»",
    r"(?P<year>(?:19|20)\d\d)[-/](?P<month>[01]?\d)[-/](?P<day>[0-3]?\d)(?:T[\d:.]+Z?)?",
)
def _date(found: Found, anchor: Anchor) -> Period:
    day = _ordinal(found["day"])
    days = max(int(found.get("last_day", 0)) - day, 0) + 1
    return anchor.yearly(found, _month(found["month"]), day, "day", days)


@_expression(r"(?P<first>[0-3]?\d)/(?P<second>[0-3]?\d)(?:/(?P<year>(?:19|20)\d\d))?", is_name=True)
def _date_with_slashes(found: Found, anchor: Anchor) -> Period:
    """The month comes first unless it cannot, as in dateutil."""
    first, second = int(found["first"]), int(found["second"])
    month, day = (first, second) if first <= 12 else (second, first)
    return anchor.yearly(found, month, day, "day")


@_expression(
    r"the (?P<day>[0-3]?\d)(?:st|nd|rd|th)(?=\s*(?:$|[^\w\s]|(?:at|and|to|for|with)\b))", is_name=True
)
def _day_of_month(found: Found, anchor: Anchor) -> Period:
    later = timedelta(days=int(found["day"]) - 1)
    return anchor.choose(
        lambda offset: lasting(calendar_unit(anchor.now, "month", offset).start + later, "day")
    )


@_expression(r"«which»«month»«year»", r"(?P<month>[01]\d)/(?P<year>(?:19|20)\d\d)", is_name=True)
def _whole_month(found: Found, anchor: Anchor) -> Period:
    return anchor.yearly(found, _month(found["month"]), 1, "month")


@_expression(rf"(?:the )?«which»(?P<season>{'|'.join(_SEASONS)})«year»", is_name=True)
def _season(found: Found, anchor: Anchor) -> Period:
    return anchor.yearly(found, _SEASONS[found["season"]], 1, "month", 3)


@_expression(
    r"«which»Q(?P<quarter>[1-4])«year»",
    r"(?:the )?(?P<quarter>1st|2nd|3rd|4th|first|second|third|fourth) quarter(?: of the year)?«year»",
    is_name=True,
)
def _quarter(found: Found, anchor: Anchor) -> Period:
    return anchor.yearly(found, 3 * _ordinal(found["quarter"]) - 2, 1, "quarter")


@_expression(r"H(?P<half>[12])«year»", is_name=True)
def _half_year(found: Found, anchor: Anchor) -> Period:
    return anchor.yearly(found, 6 * int(found["half"]) - 5, 1, "month", 6)


@_expression(rf"(?:the )?«which»(?P<holiday>{_HOLIDAY})«year»", is_name=True)
def _holiday(found: Found, anchor: Anchor) -> Period:
    first_day, days = HOLIDAYS[re.sub("['’]", "", found["holiday"])]

    def in_year(offset: int) -> Period:
        return lasting(
            datetime.combine(first_day(anchor.now.year + offset), time(), anchor.now.tzinfo), "day", days
        )

    return anchor.in_its_year(found, in_year)


@_expression(
    r"the (?P<end>first|last|final) «count» «unit» of (?P<year>the year|(?:last|this) year|(?:19|20)\d\d)"
)
def _end_of_a_year(found: Found, anchor: Anchor) -> Period:
    year = anchor.yearly({"year": found["year"].replace("the ", "this ")}, 1, 1, "year")
    count = _count(found)[1]
    start = year.start if found["end"] == "first" else year.end - count * UNITS[found["unit"]]
    return lasting(start, found["unit"], count)


@_expression(r"(?P<whole>(?:19|20)\d\d)", r"the (?P<unit>week|month|quarter|year)(?! of)", is_name=True)
def _whole_year_or_present_unit(found: Found, anchor: Anchor) -> Period:
    offset = int(found.get("whole", anchor.now.year)) - anchor.now.year
    return calendar_unit(anchor.now, found.get("unit", "year"), offset)


def _hours_of(day: Period, found: Found) -> Period:
    first, last = _HOURS.get(found.get("hours", ""), (0, 24))
    return Period(day.start + timedelta(hours=first), day.start + timedelta(hours=last))


def _count(found: Found) -> tuple[int, int]:
    count = found.get("count", "one")
    return (int(count), int(count)) if count.isdigit() else _COUNTS[count]


def _ordinal(written: str) -> int:
    return _ORDINALS.index(written) + 1 if written.isalpha() else int(written.rstrip("stndrh"))


def _month(written: str) -> int:
    return int(written) if written.isdigit() else _NAMES.month(written) or 0
