"""Whether two statements disagree, judged by their words alone."""

from memory.text.terms import read_words, terms_of

# Relations that take many values at once. Withholding two true allergies is worse than a missed conflict.
_MANY_VALUED = terms_of(
    """allergic allergy intolerant likes loves enjoys dislikes hates avoids interested hobby speaks plays
    owns knows visited attended includes contains supports accepts offers sells friend""",
    "english",
)


def denies(first: str, second: str, language: str) -> bool:
    """The statements differ only by a negation."""
    same_terms = terms_of(first, language) == terms_of(second, language)
    return same_terms and _is_negated(first, language) != _is_negated(second, language)


def gives_another_value(first: str, second: str, language: str) -> bool:
    """Each has terms that the other lacks, and no more of them than they share."""
    ours, theirs = terms_of(first, language), terms_of(second, language)
    shared = ours & theirs
    if shared & _MANY_VALUED or _is_negated(first, language) or _is_negated(second, language):
        return False
    return all(0 < len(side - shared) <= len(shared) for side in (ours, theirs))


def _is_negated(statement: str, language: str) -> bool:
    return any(word.negates for word in read_words(statement, language))
