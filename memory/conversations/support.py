"""Whether a turn supports a fact that a model drew from it. A doubtful one is dropped."""

import regex

from memory.text import read_words, squash, terms_of, unsupported_specifics
from memory.validation import is_storable

LONGEST_FACT, LONGEST_QUOTE = 300, 2000
# The only words that a fact may add.
_THE_WRITER = terms_of("user user's", "english")
_CLAUSE_END = regex.compile(r"[.,;:!?](?=\s|$)|\b(?:and|but|so|because)\b")
# A negation or a condition reaches further: "I do not drink, smoke or eat meat".
_STATEMENT_END = regex.compile(r"[.;!?](?=\s|$)|\b(?:but|and(?= (?:i|we|my|our)\b))\b")
# Small words that a search passes over, and that change what is claimed.
_QUALIFIERS = regex.compile(
    r"\b(?:over|under|above|below|before|after|until|since|more|less|off|without|against|from|was|were"
    r"|if|unless|whether|would|might|may|could|should|will|he|she|they|him|her|his|their)\b"
)
_FIRST_PERSON = regex.compile(r"\b(?:i|im|me|my|mine|we|us|our)\b")
_CONDITIONS = regex.compile(r"\b(?:if|unless|whether|suppose|imagine|pretend)\b")


def why_unsupported(fact: str, quote: str, turn: str) -> str | None:
    """None if the turn supports it. The reasons go to the log, so they quote nothing."""
    if not (terms := _terms(fact)):
        return "one says nothing"
    if len(fact) > LONGEST_FACT or len(quote) > LONGEST_QUOTE or not is_storable(fact):
        return "one is no short sentence"
    before, quote, _ = squash(turn).partition(squash(quote) or "\0")
    if not quote:
        return "a quote is not in the turn"
    # With the words before it, since "eat meat" is a true quote of "I do not eat meat".
    clause, statement = (_since_the_last(end, before, quote) for end in (_CLAUSE_END, _STATEMENT_END))
    if unsupported_specifics(fact, [turn]) or not terms <= _terms(clause):
        return "one has a value or a word that its quote lacks"
    if _THE_WRITER & terms_of(fact, "english") and not _FIRST_PERSON.search(statement):
        return "one is about the user, and its quote is not"
    claim = _around(terms, clause)
    if not _terms(claim) <= terms or _found(_QUALIFIERS, fact) != _found(_QUALIFIERS, claim):
        return "one leaves out or changes part of what was said"
    if _negates(fact) != _negates(statement) or _found(_CONDITIONS, fact) != _found(_CONDITIONS, statement):
        return "one differs from its quote by a negation or a condition"
    return None


def _around(terms: frozenset[str], text: str) -> str:
    """From the start of the clause that has the first of the terms, to the last of them."""
    words = [word for word in read_words(text, "english") if terms.intersection(word.terms)]
    return _since_the_last(_CLAUSE_END, text[: words[0].start], text[words[0].start : words[-1].end])


def _since_the_last(boundary: regex.Pattern[str], before: str, words: str) -> str:
    ends = [match.end() for match in boundary.finditer(before + words) if match.end() <= len(before)]
    return before[max(ends, default=0) :] + words


def _terms(text: str) -> frozenset[str]:
    return terms_of(text, "english") - _THE_WRITER


def _found(pattern: regex.Pattern[str], text: str) -> set[str]:
    return set(pattern.findall(squash(text)))


def _negates(text: str) -> bool:
    return any(word.negates for word in read_words(text, "english"))
