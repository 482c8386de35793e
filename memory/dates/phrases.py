"""Finds the phrases of time in a text: an expression, with the words before it that narrow or extend it."""

import re
from calendar import SATURDAY
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from memory.dates.expressions import EXPRESSIONS, SHORT_FORMS, Anchor, Expression
from memory.dates.period import UNITS, Period, lasting, midnight
from memory.dates.tense import Tense, tense_of

# What "before" reaches back to.
LONG_AGO = timedelta(days=36_525)
_PARTS = {
    **dict.fromkeys(["early", "early in", "start of", "beginning of"], (0, 0.35)),
    **dict.fromkeys(["mid", "middle of"], (0.3, 0.7)),
    **dict.fromkeys(["late", "late in", "end of"], (0.65, 1)),
    "first half of": (0, 0.5),
    "second half of": (0.5, 1),
}
_WEEKS = ("first", "second", "third", "fourth", "last")
_LEAD = re.compile(
    r"(?:\b(?:back|earlier|so far|some ?time|just) )?"
    r"(?:\b(?:(?:in|on|during|over) )?the (?P<beside>day|night|weekend|week|month) (?=before |after ))?"
    r"(?:\b(?P<word>on|in|at|during|over|within|throughout|for|from|between"
    r"|around|since|before|after|until|by) )?"
    rf"(?:\b(?:the )?(?:(?P<part>{'|'.join(_PARTS)})"
    rf"|(?:(?P<nth>{'|'.join(_WEEKS)}) )?(?P<week>week of|weekend (?:of|in)|week in))[ -])?\Z",
    re.IGNORECASE,
)
_LONGEST_LEAD = 60
_RANGE_JOINT = re.compile(r" (?:and|to|through|until|till) | ?[-–] ?")
_ONWARDS = re.compile(r" (?:onwards?|on(?=\W*$))\b")
_POSSESSIVE = re.compile(r"['’]s\b")
# With a capital in the middle of a sentence, it is the name of a song or a newspaper.
_TITLE = re.compile(r"(?<=[A-Za-z] )(?:Yesterday|Today|Tomorrow|Tonight)\b")
_GOES_SOMEWHERE = re.compile(
    r"(?i)\b(?:did|were|was) (?:\w+ )?(?:go|fly|travel|stay|visit|do|cook|eat|come)\b"
)
# What marks a bare month as a time, without a preposition: "Jul-Sep", "a recap of October".
_MONTH_RANGE = re.compile(
    r"(?i)[a-z]{3,9}[-–](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b"
)
# These are nobody's name, as in "February's bill was 90".
_ONLY_A_MONTH = re.compile("January|February|March|July|September|October|November|December")
_RECAP_OF = re.compile(r"(?i)\b(?:recap|summary|rundown|summari[sz]e|sum up)(?: of| for)? \Z")
# Every expression has one of these, so most texts are passed over after a single search.
_HINT = re.compile(
    r"(?i)\d|day|night|morning|noon|evening|morrow|hour|week|month|quarter|year|christmas|xmas|halloween|easter|thanksgiving|nye|valentine|wk|mth|yr|hr|tmrw"
    r"|\b(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spr|sum|aut|fall|win)"
)


@dataclass(frozen=True)
class Phrase:
    span: tuple[int, int]
    period: Period
    # A name such as "on Friday" or "in May" with nothing, like "last" or a year, to say which one is meant.
    is_bare: bool
    has_year: bool
    # The preposition before it, if any.
    word: str


def find_phrases(text: str, now: datetime, tense: Tense) -> list[Phrase]:
    """In the order of the text. Of two that overlap, the longer is kept."""
    if not _HINT.search(text):
        return []
    matches = [(match, one) for one in EXPRESSIONS for match in one.pattern.finditer(text)]
    phrases, position = list[Phrase](), 0
    for match, expression in sorted(matches, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() < position:
            continue
        opening = phrases[-1] if phrases and _joins_a_range(text, phrases[-1], match.start()) else None
        try:
            phrase = _read(match, expression, Anchor(now, tense), position, opening)
        except (ValueError, OverflowError, IndexError, StopIteration):
            # It looks like a date, but the calendar has no such day.
            continue
        if phrase:
            phrases[len(phrases) - bool(opening) :], position = [phrase], match.end()
    return list(_with_their_words(text, phrases))


def _joins_a_range(text: str, before: Phrase, start: int) -> bool:
    joint = text[before.span[1] : start]
    return bool(_RANGE_JOINT.fullmatch(joint)) and (joint == " and ") == (before.word == "between")


def _read(
    match: re.Match[str], expression: Expression, anchor: Anchor, position: int, opening: Phrase | None
) -> Phrase | None:
    found = {
        name: SHORT_FORMS.get(value.lower(), value.lower())
        for name, value in match.groupdict().items()
        if value
    }
    lead = _LEAD.search(match.string, max(position, match.start() - _LONGEST_LEAD), match.start())
    assert lead, "Every part of the pattern is optional."
    word, has_year = (lead["word"] or "").lower(), (found.get("year") or found.get("whole", "")).isdigit()
    is_bare = expression.is_name and not found.keys() & {"which", "week", "year"}
    if _TITLE.match(match.string, match.start()):
        return None
    opens_a_report = (
        match.start() == 0 and _ONLY_A_MONTH.fullmatch(match[0]) and tense_of(match.string) == Tense.PAST
    )
    if is_bare and not (opening or opens_a_report or _names_a_time(match, lead, found)):
        return None
    is_occasion = word == "for" and "holiday" in found
    # "Moved the party to 3 May" is in the past tense, and names a day to come.
    looks_ahead = word in ("for", "by", "until") or match.string.endswith(" to ", 0, lead.start())
    if looks_ahead and not (opening or is_occasion) and anchor.tense != Tense.UNKNOWN:
        anchor = replace(anchor, tense=Tense.FUTURE)
    period = _narrowed(expression.meaning(found, anchor), lead)
    if opening:
        start = opening.period.start - (opening.period.start >= period.end) * UNITS["year"]
        return Phrase((opening.span[0], match.end()), Period(start, period.end), False, has_year, "")
    onwards = _ONWARDS.match(match.string, match.end())
    if lead["beside"] and word in ("before", "after"):
        period = _beside(period, lead["beside"].lower(), word)
    else:
        period = _extended(period, "since" if onwards else word, anchor.now)
    return Phrase((lead.start(), (onwards or match).end()), period, is_bare and not has_year, has_year, word)


def _names_a_time(match: re.Match[str], lead: re.Match[str], found: dict[str, str]) -> bool:
    """Whether "May", "Friday" or "2019" is used as a time here."""
    if _POSSESSIVE.match(match.string, match.end()):
        return False
    if "holiday" in found and lead["word"]:
        # "Where did we go for Easter?" names a time, and "What did I buy for Easter?" only a purpose.
        return lead["word"].lower() != "for" or bool(_GOES_SOMEWHERE.search(match.string))
    if "unit" in found:
        return bool(lead["part"])
    if "weekday" in found and match[0].lower().endswith(("day", "morning", "noon", "evening", "night")):
        return not re.search(r"(?i)\b(?:every|each|a|an|the|my|our|or) \Z", match.string[: match.start()])
    if _MONTH_RANGE.match(match.string, match.start()) or _RECAP_OF.search(match.string[: match.start()]):
        return True
    # Not a fraction such as 1/2, nor 24/7.
    if "second" in found and int(found["second"]) > 12:
        return True
    return bool(lead["part"] or lead["week"] or (lead["word"] or "for").lower() not in ("for", "by"))


def _narrowed(period: Period, lead: re.Match[str]) -> Period:
    if lead["part"]:
        return period.part(*_PARTS[lead["part"].lower()])
    if not lead["week"]:
        return period
    nth = (lead["nth"] or "first").lower()
    start = period.end - UNITS["week"] if nth == "last" else period.start + _WEEKS.index(nth) * UNITS["week"]
    if not lead["week"].lower().startswith("weekend"):
        return lasting(start, "week")
    # A weekend may be named by its Sunday.
    return _weekend_from(start if lead["nth"] else start - UNITS["day"])


def _weekend_from(moment: datetime) -> Period:
    """The first whose Saturday is on that day or after it. It starts on Friday evening."""
    saturday = midnight(moment) + timedelta(days=(SATURDAY - moment.weekday()) % 7)
    return Period(saturday - timedelta(hours=6), saturday + timedelta(days=2))


def _beside(period: Period, unit: str, word: str) -> Period:
    """As in "the week before Christmas"."""
    if unit == "weekend":
        return _weekend_from(period.end if word == "after" else period.start - UNITS["week"])
    unit = "day" if unit == "night" else unit
    if word == "after":
        return lasting(period.end, unit)
    # A week may be the seven days before, or the calendar's week before.
    return Period(period.start - UNITS[unit] - timedelta(days=3 * (unit == "week")), period.start)


def _extended(period: Period, word: str, now: datetime) -> Period:
    today_ends = now + UNITS["day"]
    if word in ("since", "after"):
        return Period(
            period.start if word == "since" else period.end, max(today_ends, period.end + UNITS["day"])
        )
    if word == "before":
        return Period(period.start - LONG_AGO, period.start)
    if word == "around":
        slack = min(max((period.end - period.start) / 2, timedelta(days=3)), timedelta(days=15))
        return Period(period.start - slack, period.end + slack)
    return period


def _with_their_words(text: str, phrases: list[Phrase]) -> Iterator[Phrase]:
    for phrase in phrases:
        yield replace(phrase, period=replace(phrase.period, phrase=text[slice(*phrase.span)]))
