from memory.encoders import QueryKind
from memory.retrieval.finding import Finding, Outcome, near_misses
from memory.retrieval.output import wording
from memory.retrieval.stages.conflicts import leading_dispute
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.trace import Verdict


def reach_verdict(context: RecallContext, findings: list[Finding]) -> tuple[Verdict, str | None]:
    """The verdict and, for an abstention, its reason. The reason is logged, so it quotes no memory."""
    if any(finding.served for finding in findings):
        return Verdict.ANSWERED, None
    if leading_dispute(findings):
        return (Verdict.DISPUTED, wording.ANSWERS_DISAGREE)
    if any(finding.outcome == Outcome.OVERRULED for finding in findings):
        return Verdict.RELATED, wording.ONLY_A_DRAFT_ANSWERS
    if any(finding.outcome == Outcome.OUT_OF_PERIOD and finding.near for finding in findings):
        return Verdict.RELATED, wording.ONLY_AT_ANOTHER_TIME
    if near_misses(findings):
        return Verdict.RELATED, wording.only_near_misses(context.choice)
    return Verdict.NOTHING, _why_nothing(context)


def _why_nothing(context: RecallContext) -> str:
    if context.time.period and context.visible.mask.any():
        return wording.NOTHING_IN_THE_PERIOD
    if not context.scorer.question.terms and context.choice.kind != QueryKind.OVERVIEW:
        return wording.nothing_to_look_for(context.scorer.question)
    if not context.visible.mask.any():
        return wording.NOTHING_VISIBLE
    if context.visible.filters:
        return wording.NOTHING_WITHIN_FILTERS
    return wording.NOTHING_STORED
