from enum import StrEnum

from memory.retrieval.conflicts import leading_dispute
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.inquiry import Inquiry

MAX_RELATED = 3


class Verdict(StrEnum):
    ANSWERED = "answered"
    DISPUTED = "disputed"
    RELATED = "related"
    NOTHING = "nothing"


def reach_verdict(inquiry: Inquiry, findings: list[Finding]) -> tuple[Verdict, str | None]:
    """The verdict and, for an abstention, its reason. The reason is logged, so it quotes no memory."""
    if any(finding.served for finding in findings):
        return Verdict.ANSWERED, None
    if leading_dispute(findings):
        return (
            Verdict.DISPUTED,
            "The memories that answer disagree, and no editor has settled which is right.",
        )
    if any(finding.outcome == Outcome.OVERRULED for finding in findings):
        return Verdict.RELATED, "Only a draft answers, and the verified memory against it is filtered out."
    if near_misses(findings):
        return Verdict.RELATED, "Some memories come near the question, but none answers it."
    return Verdict.NOTHING, _why_nothing(inquiry)


def near_misses(findings: list[Finding]) -> list[Finding]:
    near = [
        finding
        for finding in findings
        if finding.outcome in (Outcome.FAILED_GATE, Outcome.OVERRULED) and finding.near
    ]
    return sorted(near, key=lambda finding: -finding.relevance.value)[:MAX_RELATED]


def _why_nothing(inquiry: Inquiry) -> str:
    if not inquiry.question.terms:
        has = "only function words" if inquiry.question.function_words else "no words"
        return f"The question has {has}, so there is nothing to look for."
    if not inquiry.view.visible.any():
        return "The ledger has no live memories that this recall can see."
    if inquiry.view.filters:
        return "No memory that the filters let through is about this."
    return "No stored memory is about this."
