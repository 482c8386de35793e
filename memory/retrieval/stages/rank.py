"""Drops the matches that trail the most relevant one, and sorts the rest by activation."""

from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext


def rank(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    best = max((finding.relevance.value for finding in findings if finding.served), default=0)
    band = context.scorer.band
    banded = [
        finding.with_outcome(Outcome.OUTSCORED, wording.outscored(finding.relevance.value, band, best))
        if finding.served and round(best - finding.relevance.value, 9) > band
        else finding
        for finding in findings
    ]
    return sorted(banded, key=lambda finding: (-finding.tree.value, finding.memory.id))
