"""Lexical relevance: the share of the question's weight that a memory covers."""

from collections.abc import Iterable

from memory.retrieval.index import Entry
from memory.retrieval.question import Question, Term
from memory.retrieval.score import Score

WORDS_NAMED = 4


def relevance(question: Question, entry: Entry) -> Score:
    if not question.terms:
        return Score.leaf("relevance", "Relevance: the question has no terms", 0)
    matched = [term for term in question.terms if term.stem in entry.terms]
    return Score.of(
        "ratio",
        "relevance",
        "Relevance: share of the question covered",
        Score.of("sum", "matched", "Weight of the terms it has", *map(_weight, matched)),
        Score.of("sum", "asked", "Weight of all the question's terms", *map(_weight, question.terms)),
    )


def alignment(question: Question, entry: Entry) -> float:
    """The value of `relevance` without its tree, for texts too long to show term by term."""
    matched = sum(term.weight for term in question.terms if term.stem in entry.terms)
    return matched / sum(question.weights.values()) if matched else 0.0


def lacks(question: Question, entry: Entry) -> str:
    missing = [term for term in question.terms if term.stem not in entry.terms]
    heaviest_first = sorted(missing, key=lambda term: -term.weight)
    return f"does not mention {quote_words(term.word for term in heaviest_first)}" if missing else ""


def quote_words(words: Iterable[str]) -> str:
    *others, last = [f"'{word}'" for word in dict.fromkeys(words)][:WORDS_NAMED]
    return f"{', '.join(others)} or {last}" if others else last


def _weight(term: Term) -> Score:
    return Score.leaf(f"term:{term.stem}", f"'{term.stem}'", term.weight)
