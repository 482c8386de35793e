"""A guess at a sentence's tense, from its first verb that shows one."""

import re
from enum import StrEnum


class Tense(StrEnum):
    PAST = "past"
    PRESENT = "present"
    FUTURE = "future"
    # No verb shows it, as in "Dinner with Jo".
    UNKNOWN = "unknown"


_IRREGULAR = """
    ate became began been bought broke brought built came caught chose did didn['’]?t done drank drew drove
    eaten fed fell felt flew forgot found gave given gone got grew had heard held hung kept left lent lost
    made met paid quit ran rebuilt rewrote rode said sang sat saw seen sent slept sold spent spoke stole swam
    taken taught threw told took was wasn['’]?t went were woke won wore written wrote
"""
# Not "need" or "bed", nor a participle that describes: "is called", "the required field".
_REGULAR = (
    r"(?<!\bis )(?<!\bare )(?<!\bam )(?<!\bbe )(?<!['’][sm] )(?<!\bthe )(?<!\ba )(?<!\bmy )"
    r"(?!hundred|named|called|based|shed)[a-z]{2,}(?<!e)ed"
)
_PAST = "|".join([*_IRREGULAR.split(), _REGULAR, "agreed"])
_PRESENT = """
    is isn['’]?t are aren['’]?t am do does don['’]?t doesn['’]?t has have must should can
    (?:what|who|that)['’]?s (?:where|when|how|it|he|she|there)['’]s i['’]m \\w+['’]re
    always never usually every each
    avoids costs drives eats goes hates keeps likes lives loves needs owns pays prefers requires speaks takes
    teaches uses wants works
"""
_MARKS = re.compile(
    r"\b(?:(?P<future>will|won['’]t|\w+['’]ll|going to|(?:plans?|planning) to|upcoming|due)"
    rf"|(?P<past>(?:have|has) (?:I|we|you)|(?:(?:have|has) (?:\w+ )?)?(?:{_PAST}))"
    rf"|(?P<present>{'|'.join(_PRESENT.split())}))\b",
    re.IGNORECASE,
)


def tenses_in(text: str) -> list[Tense]:
    return [Tense(str(mark.lastgroup)) for mark in _MARKS.finditer(text)]


def tense_of(text: str) -> Tense:
    mark = _MARKS.search(text)
    return Tense(str(mark.lastgroup)) if mark else Tense.UNKNOWN
