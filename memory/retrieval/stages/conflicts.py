"""Two sides of a conflict never share a bundle, and neither is served without the other being named."""

from collections import defaultdict
from dataclasses import replace

from memory.index import Entry
from memory.metrics import stage
from memory.records import MemoryRecord, Status
from memory.relevance import Mode
from memory.retrieval.finding import MAX_CONFLICTS, Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.stages.gate import inherit_relevance, score_non_candidate

# For each memory, its rivals by id.
Rivalries = dict[str, dict[str, MemoryRecord]]


@stage("conflicts")
def resolve_conflicts(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    by_id = {finding.memory.id: finding for finding in findings}
    rivalries: Rivalries = defaultdict(dict)
    passed = [finding.memory.id for finding in findings if finding.served]
    for memory_id in passed:
        _record_rivals(context, memory_id, by_id, rivalries)

    for draft in sorted((by_id[memory_id] for memory_id in passed), key=lambda one: -one.relevance.value):
        for rival_id in list(rivalries[draft.memory.id]):
            if _takes_the_place_of(by_id[rival_id], draft):
                by_id[rival_id] = _served_instead_of(context, by_id[rival_id], draft)
                _record_rivals(context, rival_id, by_id, rivalries)

    judged = [
        _judged(finding, list(rivalries[memory_id].values())) if finding.served else finding
        for memory_id, finding in by_id.items()
    ]
    return _withhold_all_if_disputed(judged) if context.choice.mode == Mode.ANSWER else judged


def is_withheld(memory: MemoryRecord, rivals: list[MemoryRecord]) -> bool:
    """Only a verified memory among drafts is served in spite of its rivals."""
    return any(memory.status == Status.DRAFT or rival.status == Status.VERIFIED for rival in rivals)


def most_trusted(rivals: list[Entry]) -> list[Entry]:
    """As many as are named. Verified ones come first, since they decide what is served."""
    return sorted(rivals, key=lambda rival: rival.memory.status != Status.VERIFIED)[:MAX_CONFLICTS]


def _record_rivals(
    context: RecallContext, memory_id: str, by_id: dict[str, Finding], rivalries: Rivalries
) -> None:
    """Note each rivalry on both sides, and give each rival a finding so that the reply can quote it."""
    entry = context.entry(memory_id)
    rivals = context.relatives.rivals(entry)
    named = most_trusted(rivals)
    for rival in rivals:
        if rival in named and rival.memory.id not in by_id:
            by_id[rival.memory.id] = score_non_candidate(context, rival)
        if rival.memory.id in by_id:
            rivalries[memory_id][rival.memory.id] = rival.memory
            rivalries[rival.memory.id][memory_id] = entry.memory
    by_id[memory_id] = replace(by_id[memory_id], more_rivals=len(rivals) - len(named))


def _judged(finding: Finding, rivals: list[MemoryRecord]) -> Finding:
    if not rivals:
        return finding
    rivals = sorted(rivals, key=lambda rival: rival.status != Status.VERIFIED)[:MAX_CONFLICTS]
    finding = replace(finding, rivals=tuple(rival.id for rival in rivals))
    verified = [rival.id for rival in rivals if rival.status == Status.VERIFIED]
    if finding.memory.status == Status.DRAFT and verified:
        return finding.with_outcome(Outcome.OVERRULED, wording.overruled(verified))
    if is_withheld(finding.memory, rivals):
        return finding.with_outcome(Outcome.DISPUTED, wording.disputed(verified or finding.rivals))
    return finding


def _takes_the_place_of(rival: Finding, draft: Finding) -> bool:
    outranks = (rival.memory.status, draft.memory.status) == (Status.VERIFIED, Status.DRAFT)
    if not outranks or rival.outcome == Outcome.FILTERED:
        return False
    return not rival.served or rival.relevance.value < draft.relevance.value


def _served_instead_of(context: RecallContext, verified: Finding, draft: Finding) -> Finding:
    label = f"Relevance of the draft it overrules, {draft.memory.id}"
    return inherit_relevance(context, verified, draft, label).with_outcome(
        Outcome.SERVED, wording.served_instead_of(draft.memory.id)
    )


def _withhold_all_if_disputed(findings: list[Finding]) -> list[Finding]:
    """When the best answer is in dispute, the next best would be taken for the answer."""
    dispute = leading_dispute(findings)
    if dispute is None:
        return findings
    reason = wording.behind_a_dispute(dispute.memory.id)
    return [
        finding.with_outcome(Outcome.OUTSCORED, reason) if finding.served else finding for finding in findings
    ]


def leading_dispute(findings: list[Finding]) -> Finding | None:
    contenders = [finding for finding in findings if finding.outcome in (Outcome.SERVED, Outcome.DISPUTED)]
    # On a tie the dispute leads: the undisputed memory answers no better than the withheld ones.
    best = max(contenders, key=lambda finding: (finding.relevance.value, not finding.served), default=None)
    return best if best and not best.served else None
