"""Whether two statements disagree, judged by their words alone."""

import regex

from memory.text import read_words, terms_of

# Relations that take many values at once. Withholding two true allergies is worse than a missed conflict.
_MANY_VALUED = regex.compile(
    r"(?i)\b(?:allergic|allerg(?:y|ies)|intolerant|interested in|hobby|hobbies|friends? (?:of|with)"
    r"|(?:dis)?likes?|loves?|enjoys?|hates?|avoids?|speaks?|plays|owns|knows|visited|attended"
    r"|includes|contains|supports|accepts|offers|sells)\b"
)
# Function words to a search, but values to a statement.
_POLES = regex.compile(r"(?i)\b(?:before|after|above|below)\b|\b(?:on|off|up|down)(?=\W*$)|(?<!\w)[-−](?=\d)")


def denies(first: str, second: str, language: str) -> bool:
    """The statements differ only by a negation."""
    same_terms = terms_of(first, language) == terms_of(second, language)
    return same_terms and _negations(first, language) % 2 != _negations(second, language) % 2


def takes_many_values(first: str, second: str) -> bool:
    return bool(_MANY_VALUED.search(first) and _MANY_VALUED.search(second))


def gives_another_value(first: str, second: str, language: str) -> bool:
    """Each has words that the other lacks, and no more of them than they share."""
    if takes_many_values(first, second) or _negations(first, language) != _negations(second, language):
        return False
    ours, theirs = whole_terms(first, language), whole_terms(second, language)
    if ours == theirs:
        return _poles(first) != _poles(second)
    shared = ours & theirs
    return all(0 < len(side - shared) <= len(shared) for side in (ours, theirs))


def whole_terms(statement: str, language: str) -> set[str]:
    """An identifier is one value, however many parts it has."""
    return {word.terms[0] for word in read_words(statement, language) if word.terms}


def _poles(statement: str) -> set[str]:
    return set(_POLES.findall(statement.lower()))


def _negations(statement: str, language: str) -> int:
    return sum(word.negates for word in read_words(statement, language))
