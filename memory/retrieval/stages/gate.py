"""Whether a memory is relevant enough. Each must pass every check, and nothing here knows its age."""

from collections.abc import Sequence
from dataclasses import replace

from memory.encoders import QueryKind
from memory.index import Entry
from memory.metrics import stage
from memory.provenance import provenance
from memory.relevance import Assessment, Check, Judged
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.stages.filters import is_stale


@stage("gate")
def apply_gate(context: RecallContext, candidates: list[int]) -> list[Finding]:
    """The scorer chooses each batch, and may stop before every candidate has been assessed."""
    findings, judged, waiting = list[Finding](), list[Judged](), candidates
    while batch := context.scorer.next_batch(waiting, judged, context.request.max_memories):
        findings += gate_batch(context, [context.visible.index.at(slot) for slot in batch])
        judged = [Judged(finding.relevance.value, finding.passed) for finding in findings]
        waiting = [slot for slot in waiting if slot not in batch]
    return findings


def gate_one(context: RecallContext, entry: Entry) -> Finding:
    return gate_batch(context, [entry])[0]


def gate_batch(context: RecallContext, entries: Sequence[Entry]) -> list[Finding]:
    assessments = context.scorer.assess(entries)
    return [_judge(context, entry, assessed) for entry, assessed in zip(entries, assessments, strict=True)]


def _judge(context: RecallContext, entry: Entry, assessed: Assessment) -> Finding:
    settings, memory = context.settings, entry.memory
    strength = assessed.relevance.value * provenance(memory).value
    least = settings.least_strength(assessed.threshold_name, assessed.relevance.value)
    finding = Finding(
        memory=memory,
        relevance=assessed.relevance,
        checks=(*assessed.checks, Check.at_least("min_top_score", strength, least)),
        tree=context.activation_of(entry, assessed.relevance),
        outcome=Outcome.SERVED,
        reason=wording.gate_reason(
            assessed.checks,
            assessed.lack,
            fell_back=assessed.fell_back,
            as_part=context.choice.kind == QueryKind.SEVERAL,
        ),
        lacks=wording.lacks(assessed.lack),
        near=assessed.near,
        span=assessed.span,
        focus=assessed.focus,
        stale=is_stale(memory, settings, context.now),
    )
    if finding.passed:
        return finding
    if not all(check.passed for check in assessed.checks):
        return replace(finding, outcome=Outcome.FAILED_GATE)
    return replace(finding, lacks=wording.lacks_trust(memory)).with_outcome(
        Outcome.FAILED_GATE, wording.distrusted(memory, finding.checks[-1])
    )


def score_non_candidate(context: RecallContext, entry: Entry) -> Finding:
    """The finding for a visible memory that was not among the candidates."""
    finding = gate_one(context, entry)
    if filters := context.visible.excluding_filters(entry.memory.id):
        failed = replace(finding, checks=(Check.at_least("filters", 0, 1), *finding.checks))
        return failed.with_outcome(Outcome.FILTERED, wording.filtered(filters))
    if finding.passed:
        return finding.with_outcome(Outcome.NOT_A_CANDIDATE, wording.NOT_A_CANDIDATE)
    return finding
