"""Lexical relevance: the share of the question's weight that a memory covers."""

from collections.abc import Iterable

from memory.retrieval.assessment import Assessment, Check
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.question import Question, Term
from memory.retrieval.score import Score

# Logged with each recall. Raise it when a change here, or to the terms, can alter what passes.
VERSION = "lexical-1"
# A smaller ledger lacks most words, so a word that it lacks says nothing about the question.
MEMORIES_FOR_A_VOCABULARY = 30
WORDS_NAMED = 4


def assess(inquiry: Inquiry, entry: Entry) -> Assessment:
    question, settings = inquiry.question, inquiry.settings
    matched = [term for term in question.terms if term.stem in entry.terms]
    relevance, missing = _relevance(question, matched), unmentioned(question, entry)
    checks = [
        Check.at_least("shared_terms", len(matched), 1),
        Check.at_least("min_top_query_alignment", relevance.value, settings.min_top_query_alignment),
    ]
    # One shared word in a question that is otherwise foreign to the ledger is likely chance.
    if len({term.word for term in matched}) == 1 and question.memories >= MEMORIES_FOR_A_VOCABULARY:
        checks.append(Check.at_least("min_known_share", question.known_share, settings.min_known_share))
    return Assessment(relevance, tuple(checks), _reason(checks, missing), missing, near=bool(matched))


def alignment(question: Question, entry: Entry) -> float:
    """Lexical relevance without its tree."""
    matched = sum(term.weight for term in question.terms if term.stem in entry.terms)
    return matched / sum(question.weights.values()) if matched else 0.0


def unmentioned(question: Question, entry: Entry) -> str:
    missing = [term for term in question.terms if term.stem not in entry.terms]
    heaviest_first = sorted(missing, key=lambda term: -term.weight)
    return f"does not mention {quote_words(term.word for term in heaviest_first)}" if missing else ""


def quote_words(words: Iterable[str]) -> str:
    *others, last = [f"'{word}'" for word in dict.fromkeys(words)][:WORDS_NAMED]
    return f"{', '.join(others)} or {last}" if others else last


def _relevance(question: Question, matched: list[Term]) -> Score:
    if not question.terms:
        return Score.leaf("relevance", "Relevance: the question has no terms", 0)
    return Score.of(
        "ratio",
        "relevance",
        "Relevance: share of the question covered",
        Score.of("sum", "matched", "Weight of the terms it has", *map(_weight, matched)),
        Score.of("sum", "asked", "Weight of all the question's terms", *map(_weight, question.terms)),
    )


def _weight(term: Term) -> Score:
    return Score.leaf(f"term:{term.stem}", f"'{term.stem}'", term.weight)


def _reason(checks: list[Check], missing: str) -> str:
    shared, covered, *known = checks
    if not shared.passed:
        return "It shares no term with the question."
    if not covered.passed:
        return (
            f"It {missing}, so it covers {covered.value:.0%} of the question "
            f"where the gate needs {covered.threshold:.0%}."
        )
    if known and not known[0].passed:
        return (
            f"It shares only one word, and the whole ledger knows {known[0].value:.0%} of the question "
            f"where the gate then needs {known[0].threshold:.0%}."
        )
    return f"It covers {covered.value:.0%} of the question and passed the gate."
