"""Whether a memory answers. Each faces the gate alone, and nothing here knows its age."""

from dataclasses import replace

from memory.retrieval.filters import is_stale
from memory.retrieval.finding import Check, Finding, Outcome
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.provenance import provenance
from memory.retrieval.rank import activation
from memory.retrieval.relevance import lacks, relevance

# Logged with each recall. Raise it when a change here, or to the terms, can alter what passes.
GATE_VERSION = "lexical-1"
# One term of five equal ones is 0.2 on paper; rounding must not decide such a case.
TOLERANCE = 1e-9
# A smaller ledger lacks most words, so a word that it lacks says nothing about the question.
MEMORIES_FOR_A_VOCABULARY = 30


def face_gate(inquiry: Inquiry, entry: Entry) -> Finding:
    settings, memory = inquiry.settings, entry.memory
    score = relevance(inquiry.question, entry)
    checks = (
        check("shared_terms", len(entry.terms.intersection(inquiry.question.weights)), 1),
        check("min_top_query_alignment", score.value, settings.min_top_query_alignment),
        check("min_top_score", score.value * provenance(memory).value, settings.min_top_score),
        *_coincidence_check(inquiry, entry),
    )
    finding = Finding(
        memory=memory,
        relevance=score,
        checks=checks,
        tree=activation(inquiry, entry, score),
        outcome=Outcome.SERVED,
        reason=f"It covers {score.value:.0%} of the question and passed the gate.",
        lacks=lacks(inquiry.question, entry),
        stale=is_stale(memory, settings, inquiry.now),
    )
    return finding if finding.passed else _failed(finding)


def score_outsider(inquiry: Inquiry, entry: Entry) -> Finding:
    """The finding for a visible memory that was not among the candidates."""
    finding = face_gate(inquiry, entry)
    if filters := inquiry.view.excluding_filters(entry.memory.id):
        failed = replace(finding, checks=(check("filters", 0, 1), *finding.checks))
        return failed.ruled(Outcome.FILTERED, f"The recall's filters leave it out: {', '.join(filters)}.")
    if finding.passed:
        return finding.ruled(
            Outcome.NOT_A_CANDIDATE, "It would pass the gate, but was not among the candidates."
        )
    return finding


def check(key: str, value: float, threshold: float) -> Check:
    return Check(key, float(value), float(threshold), passed=value >= threshold - TOLERANCE)


def _coincidence_check(inquiry: Inquiry, entry: Entry) -> list[Check]:
    """One shared word in a question that is otherwise foreign to the ledger is likely chance."""
    question = inquiry.question
    shared_words = {term.word for term in question.terms if term.stem in entry.terms}
    if len(shared_words) != 1 or question.memories < MEMORIES_FOR_A_VOCABULARY:
        return []
    return [check("min_known_share", question.known_share, inquiry.settings.min_known_share)]


def _failed(finding: Finding) -> Finding:
    failed = next(check for check in finding.checks if not check.passed)
    if failed.key == "shared_terms":
        return finding.ruled(Outcome.FAILED_GATE, "It shares no term with the question.")
    if failed.key == "min_top_query_alignment":
        return finding.ruled(
            Outcome.FAILED_GATE,
            f"It {finding.lacks}, so it covers {failed.value:.0%} of the question "
            f"where the gate needs {failed.threshold:.0%}.",
        )
    if failed.key == "min_known_share":
        return finding.ruled(
            Outcome.FAILED_GATE,
            f"It shares only one word, and the whole ledger knows {failed.value:.0%} of the question "
            f"where the gate then needs {failed.threshold:.0%}.",
        )
    memory = finding.memory
    weakness = (
        f"is not trusted enough for so weak a match ({memory.status}, confidence {memory.confidence:g})"
    )
    return replace(finding, lacks=" and ".join(filter(None, [finding.lacks, weakness]))).ruled(
        Outcome.FAILED_GATE,
        f"It {weakness}: relevance × provenance is {failed.value:.3f} "
        f"where the gate needs {failed.threshold:g}.",
    )
