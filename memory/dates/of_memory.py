"""When what a memory tells of happened: at a date in its text, or else when it was written."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from memory.dates.period import INSTANT, Period
from memory.dates.phrases import find_phrases
from memory.dates.tense import Tense, tense_of

_FIRST_SENTENCE = re.compile(r"(?<=\w{3})[.!?]\s")
# A request, and what is just going on, are in the present tense and yet state no standing fact.
_OF_THE_MOMENT = re.compile(
    r"(?i)\b(?:can|could|would|will) you\b.*|(?:['’](?:m|re)|\b(?:am|is|are)) just \w+ing\b"
)
# The zones furthest behind and ahead. A ledger's own lies between them.
_EXTREME_ZONES = (timezone(timedelta(hours=-12)), timezone(timedelta(hours=14)))
_DAY_IN_SECONDS = 86_400


@dataclass(frozen=True)
class MemoryTime:
    written: Period
    # The periods that its text names, read against when it was written.
    told: tuple[Period, ...]
    tense: Tense
    names_a_year: bool = False

    @property
    def periods(self) -> tuple[Period, ...]:
        """In "Booked a flight for 14 March" the booking happened when it was written."""
        only_announces = all(one.start > self.written.start for one in self.told)
        if not self.told or (only_announces and self.tense == Tense.PAST):
            return (self.written, *self.told)
        return self.told

    @property
    def moment(self) -> datetime:
        """For putting memories in order: the latest that it can have happened."""
        return min(max(one.end for one in self.periods), self.written.end)

    @property
    def is_standing(self) -> bool:
        """A fact such as "Takes 5 mg daily" goes on holding after it was written."""
        return not self.told and self.tense == Tense.PRESENT


def date_memory(content: str, created_at: datetime, zone: tzinfo) -> MemoryTime:
    # Later sentences often add remarks in the present: "Saw the vet. She is worried."
    tense = tense_of(_OF_THE_MOMENT.sub("", _FIRST_SENTENCE.split(content, 1)[0]))
    try:
        local = created_at.astimezone(zone)
        written = Period(local, local + INSTANT)
    except OverflowError:
        # It claims to be from the calendar's first or last day.
        return MemoryTime(Period(created_at, created_at), (), tense)
    # In the present tense, "on Friday" is as likely to be a routine as a date.
    phrases = [
        one for one in find_phrases(content, local, tense) if not one.is_bare or tense != Tense.PRESENT
    ]
    return MemoryTime(
        written, tuple(phrase.period for phrase in phrases), tense, any(one.has_year for one in phrases)
    )


def widest_time(time_in: Callable[[tzinfo], MemoryTime]) -> tuple[float, float, bool]:
    """Timestamps between which a memory's time lies in any zone, and whether its text gives a date.

    The index keeps these, and so need not know the ledger's zone.
    """
    time = time_in(UTC)
    if not time.told:
        return (
            time.written.start.timestamp(),
            math.inf if time.is_standing else time.written.end.timestamp(),
            False,
        )
    periods = [*time.periods, *(one for zone in _EXTREME_ZONES for one in time_in(zone).periods)]
    start, end = min(one.start.timestamp() for one in periods), max(one.end.timestamp() for one in periods)
    return start - _DAY_IN_SECONDS, end + _DAY_IN_SECONDS, True
