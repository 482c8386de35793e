"""What a query asks of time: a period, the latest or earliest of something, or a date as its answer."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from memory.dates.of_memory import MemoryTime
from memory.dates.period import Period
from memory.dates.phrases import Phrase, find_phrases
from memory.dates.tense import Tense, tense_of, tenses_in


class Order(StrEnum):
    LATEST = "latest"
    EARLIEST = "earliest"


_CLAUSE = re.compile(
    r".+?(?:[.?!;](?=\s+\D)|,(?= (?:and|but|so|what|which|who|where|when|how|can|any)\b)|$)", re.I
)
# "I went hiking last week, so which boots…" only mentions a time.
_STATEMENT = re.compile(r"(?i)\W*(?:I|we|my|our|he|she|they)\b(?!.*\?)")
_ADVICE = re.compile(r"(?i)\b(?:should|shall|might|can I|could I|recommend\w*|suggest\w*|ideas?|tips?)\b")
_QUESTION = re.compile(r"(?i)\W*(?:what|which|who|where|when|how|is|are|am|do|does|will|any)")
_ASKS_WHEN = re.compile(
    r"(?i)\b(?:when|what (?:day|date|month|year)|which (?:day|date|month|year)|how long ago|^date|the date)\b"
)
_UP_TO_NOW = re.compile(r"(?i)\b(?:past|last|ago|earlier|so far|since|recent)\b")
# Without a verb that shows a tense, these words are the sign of a command, other than one to look back.
_OBJECT = re.compile(r"(?i)^\W*\w+ (?:the|my|our|up|out)\b|\b(?:an?|some|me|us|to|for|tonight)\b")
_RANGE = re.compile(r"(?i)(?<=\d) to\b|\bfrom \w+ to\b|\ba (?:\w+ ){1,4}ago\b")
_RECAP = re.compile(
    r"(?i)^\W*(?:please )?(?:list|show|any|tell me)"
    r"|\b(?:recap|rundown|summary|summari[sz]e|sum up|everything)\b"
)
_COMPARES = re.compile(r"(?i)\b(?:or|between|order|than)\b")
_FORMERLY = re.compile(
    r"(?i)\b(?:before(?: that)?(?=\W*$)|previously|formerly|use to|(?<=the )(?:previous|former))\b"
)
_THAN = re.compile(r"(?i)\b(?:than|compared?|versus|vs)\b")
_SUBJECT = r"(?:(?<=\bI )|(?<=\bwe )|(?<=\byou )|(?<=\bhe )|(?<=\bshe )|(?<=\bthey ))"
_DETERMINER = r"(?:^|(?<=\bmy )|(?<=\bour )|(?<=\bthe ))"
_COUNTED = r" (?:\d|few|couple|two|three|four|five|ten)"
# All that "What did I get up to?" or "Give me a recap" consists of, besides function words.
_GENERAL = re.compile(
    r"(?i)get|got|go|going|went|happen\w*|recap|rundown|summary|summari[sz]e|sum|list|show|give|tell|told|say|said"
    r"|mention\w*|everything|anything|things?|stuff|events?|activit\w+|news|notes?|noted|logged|planned|plans"
    r"|schedule|scheduled|coming|do|done|doing|catch|user|like|busy|work|worked|talk|talked|discuss|discussed"
)
_ORDERS = {
    Order.LATEST: re.compile(
        rf"(?i)\b(?:most recent(?:ly)?|latest|newest|(?:the )?last time(?: that)?|{_SUBJECT}last|last(?=\W*$)"
        rf"|(?P<noun>{_DETERMINER}last(?! name|{_COUNTED})))\b"
    ),
    Order.EARLIEST: re.compile(
        rf"(?i)\b(?:earliest|(?:for )?(?:the )?(?:very )?first time(?: that)?|{_SUBJECT}first"
        rf"|(?P<noun>{_DETERMINER}(?:(?:very )?first(?: ever)?|oldest|initial)(?! name| aid|{_COUNTED})))\b"
    ),
}


@dataclass(frozen=True, slots=True)
class AskedTime:
    period: Period | None = None
    # False for a question about what is coming, or about a year before the ledger began. The day on which a
    # memory was written then says nothing against it.
    dates_by_writing: bool = True
    order: Order | None = None
    # True for "When did I…?", which the date of an event answers.
    wants_a_date: bool = False
    # True for a year before the ledger began. It was imported, so a memory's "on Monday" cannot be dated.
    predates: bool = False
    # True for "Where did I live before?", which the earlier value of a fact answers.
    wants_the_earlier: bool = False

    def surely_admits(self, time: MemoryTime) -> bool:
        return self.period is None or any(map(self.period.overlaps, time.periods))

    def admits(self, time: MemoryTime) -> bool:
        """Also what may hold in the period without being dated in it."""
        if self.period is None or self.surely_admits(time):
            return True
        if not self.dates_by_writing:
            return not (time.names_a_year if self.predates else time.told)
        return time.is_standing and time.written.start < self.period.end


def read_time(query: str, now: datetime, ledger_began: float) -> tuple[AskedTime, str]:
    """Also the query without the words that the time check stands in for, since no memory need have them."""
    asked = AskedTime(wants_a_date=bool(_ASKS_WHEN.search(query)) and tense_of(query) == Tense.PAST)
    conditions = [
        (clause.start(), *found)
        for clause in _CLAUSE.finditer(query)
        if not (_STATEMENT.match(clause[0]) and tenses_in(clause[0]))
        for found in _conditions(clause[0], now)
    ]
    # With more than one, the times are being compared, or one defines another.
    if len(conditions) == 1 and not _THAN.search(query):
        offset, phrase, is_past = conditions[0]
        predates = phrase.has_year and phrase.period.end.timestamp() < ledger_began
        asked = replace(
            asked, period=phrase.period, dates_by_writing=is_past and not predates, predates=predates
        )
        if not predates:
            query = _without(query, offset + phrase.span[0], offset + phrase.span[1])
    if not asked.period and tense_of(query) == Tense.PAST and (words := _FORMERLY.search(query)):
        return replace(asked, wants_the_earlier=True), _without(query, *words.span())
    for order, pattern in _ORDERS.items():
        if (words := pattern.search(query)) and _asks_for_one_of_a_series(query, words):
            return replace(asked, order=order), _without(query, *words.span())
    return asked, query


def has_no_topic(content_words: Iterable[str]) -> bool:
    return all(map(_GENERAL.fullmatch, content_words))


def _conditions(clause: str, now: datetime) -> list[tuple[Phrase, bool]]:
    """Each phrase that limits what is asked for, and whether it is about the past."""
    tenses = tenses_in(clause)
    # "Incidents on Friday" looks back, as a past verb does. "Book a table on Friday" does not.
    looks_back = Tense.PAST in tenses or (not tenses and not _is_a_request(clause))
    # In "Rebuild the table for last year" the time is part of the job, and limits nothing that bears on it.
    if not tenses and not looks_back and not _QUESTION.match(clause):
        return []
    found = []
    for phrase in find_phrases(clause, now, Tense.PAST if looks_back else Tense.FUTURE):
        is_over = not phrase.is_bare and (phrase.period.end <= now or _UP_TO_NOW.search(phrase.period.phrase))
        if phrase.period.start <= now and (looks_back or is_over):
            found.append((phrase, True))
        elif not phrase.is_bare and _QUESTION.match(clause) and not _ADVICE.search(clause):
            found.append((phrase, False))
    return found


def _is_a_request(clause: str) -> bool:
    words = _RANGE.sub("", clause)
    return bool(_ADVICE.search(clause) or (_OBJECT.search(words) and not _RECAP.search(clause)))


def _asks_for_one_of_a_series(query: str, words: re.Match[str]) -> bool:
    """Not "Which came first, A or B?", which needs both, nor "Where is the first aid kit?"."""
    return not _COMPARES.search(query) and not (words["noun"] and set(tenses_in(query)) == {Tense.PRESENT})


def _without(text: str, start: int, end: int) -> str:
    before, after = text[:start].rstrip(), re.sub(r"^['’]s\b", "", text[end:])
    return (before + after if before else after.lstrip(" ,:")).strip()
