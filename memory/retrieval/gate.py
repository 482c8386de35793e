"""Whether a memory answers. Each faces the whole gate, and nothing here knows its age."""

from collections.abc import Sequence
from dataclasses import replace

from memory.metrics import stage
from memory.retrieval import lexical
from memory.retrieval.assessment import Assessment, Check
from memory.retrieval.filters import is_stale
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.provenance import provenance
from memory.retrieval.rank import activation
from memory.retrieval.semantic import answering
from memory.retrieval.semantic.shortlist import read_while_worthwhile


@stage("gate")
def apply_gate(inquiry: Inquiry, candidates: list[int]) -> list[Finding]:
    """Terms are cheap, so all face the gate. The reader is not, so it stops when the rest look hopeless."""
    if inquiry.meaning:
        return read_while_worthwhile(inquiry, inquiry.meaning, candidates, face_gate_together)
    return face_gate_together(inquiry, [inquiry.view.index.at(slot) for slot in candidates])


def face_gate(inquiry: Inquiry, entry: Entry) -> Finding:
    return face_gate_together(inquiry, [entry])[0]


def face_gate_together(inquiry: Inquiry, entries: Sequence[Entry]) -> list[Finding]:
    """Each gets the verdict that it would get alone, but the reader can take them side by side."""
    meaning, read = inquiry.meaning, {}
    if meaning and inquiry.question.terms:
        readable = {entry.memory.id: entry for entry in entries if meaning.can_read(entry.memory.content)}
        read = dict(zip(readable, answering.assess(inquiry, meaning, list(readable.values())), strict=True))
    return [
        _judge(inquiry, entry, read.get(entry.memory.id) or _by_terms(inquiry, entry)) for entry in entries
    ]


def _judge(inquiry: Inquiry, entry: Entry, assessed: Assessment) -> Finding:
    settings, memory = inquiry.settings, entry.memory
    strength = assessed.relevance.value * provenance(memory).value
    finding = Finding(
        memory=memory,
        relevance=assessed.relevance,
        checks=(*assessed.checks, Check.at_least("min_top_score", strength, settings.min_top_score)),
        tree=activation(inquiry, entry, assessed.relevance),
        outcome=Outcome.SERVED,
        reason=assessed.reason,
        lacks=assessed.lacks,
        near=assessed.near,
        span=assessed.span,
        stale=is_stale(memory, settings, inquiry.now),
    )
    if finding.passed:
        return finding
    if not all(check.passed for check in assessed.checks):
        return finding.ruled(Outcome.FAILED_GATE, assessed.reason)
    weakness = f"is not trusted enough for this match ({memory.status}, confidence {memory.confidence:g})"
    return replace(finding, lacks=weakness).ruled(
        Outcome.FAILED_GATE,
        f"It {weakness}: relevance × provenance is {strength:.3f} "
        f"where the gate needs {settings.min_top_score:g}.",
    )


def score_outsider(inquiry: Inquiry, entry: Entry) -> Finding:
    """The finding for a visible memory that was not among the candidates."""
    finding = face_gate(inquiry, entry)
    if filters := inquiry.view.excluding_filters(entry.memory.id):
        failed = replace(finding, checks=(Check.at_least("filters", 0, 1), *finding.checks))
        return failed.ruled(Outcome.FILTERED, f"The recall's filters leave it out: {', '.join(filters)}.")
    if finding.passed:
        return finding.ruled(
            Outcome.NOT_A_CANDIDATE, "It would pass the gate, but was not among the candidates."
        )
    return finding


def gate_version(inquiry: Inquiry) -> str:
    return inquiry.models.gate.version if inquiry.models else lexical.VERSION


def _by_terms(inquiry: Inquiry, entry: Entry) -> Assessment:
    by_terms = lexical.assess(inquiry, entry)
    if inquiry.models and inquiry.question.terms:
        return replace(by_terms, reason=f"The reader knows only English, so terms decide. {by_terms.reason}")
    return by_terms
