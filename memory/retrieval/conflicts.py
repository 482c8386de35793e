"""Two sides of a conflict never share a bundle, and neither is served without the other being named."""

from collections import defaultdict
from dataclasses import replace

from memory.metrics import stage
from memory.records import MemoryRecord, Status
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.gate import score_outsider
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.rank import activation
from memory.retrieval.rivals import find_rivals
from memory.retrieval.score import Score

# For each memory, its rivals by id.
Rivalries = dict[str, dict[str, MemoryRecord]]


@stage("conflicts")
def resolve_conflicts(inquiry: Inquiry, findings: list[Finding]) -> list[Finding]:
    by_id = {finding.memory.id: finding for finding in findings}
    rivalries: Rivalries = defaultdict(dict)
    passed = [finding.memory.id for finding in findings if finding.served]
    for memory_id in passed:
        _meet_rivals(inquiry, memory_id, by_id, rivalries)

    for draft in sorted((by_id[memory_id] for memory_id in passed), key=lambda one: -one.relevance.value):
        for rival_id in list(rivalries[draft.memory.id]):
            if _takes_the_place_of(by_id[rival_id], draft):
                by_id[rival_id] = _stand_in(inquiry, by_id[rival_id], draft)
                _meet_rivals(inquiry, rival_id, by_id, rivalries)

    judged = [
        _judged(finding, list(rivalries[memory_id].values())) if finding.served else finding
        for memory_id, finding in by_id.items()
    ]
    return _withhold_all_if_disputed(judged)


def is_withheld(memory: MemoryRecord, rivals: list[MemoryRecord]) -> bool:
    """Only a verified memory among drafts is served in spite of its rivals."""
    return any(memory.status == Status.DRAFT or rival.status == Status.VERIFIED for rival in rivals)


def _meet_rivals(inquiry: Inquiry, memory_id: str, by_id: dict[str, Finding], rivalries: Rivalries) -> None:
    """Note each rivalry on both sides, and give each rival a finding so that the reply can quote it."""
    entry = inquiry.view.index.entry(memory_id)
    for rival in find_rivals(inquiry.view, entry, inquiry.models):
        rivalries[memory_id][rival.memory.id] = rival.memory
        rivalries[rival.memory.id][memory_id] = entry.memory
        if rival.memory.id not in by_id:
            by_id[rival.memory.id] = score_outsider(inquiry, rival)


def _judged(finding: Finding, rivals: list[MemoryRecord]) -> Finding:
    if not rivals:
        return finding
    finding = replace(finding, rivals=tuple(rival.id for rival in rivals))
    verified = ", ".join(rival.id for rival in rivals if rival.status == Status.VERIFIED)
    if finding.memory.status == Status.DRAFT and verified:
        return finding.ruled(Outcome.OVERRULED, f"It is a draft, and the verified {verified} says otherwise.")
    if is_withheld(finding.memory, rivals):
        equals = verified or ", ".join(finding.rivals)
        return finding.ruled(
            Outcome.DISPUTED, f"It is withheld until an editor settles its conflict with {equals}."
        )
    return finding


def _takes_the_place_of(rival: Finding, draft: Finding) -> bool:
    outranks = (rival.memory.status, draft.memory.status) == (Status.VERIFIED, Status.DRAFT)
    if not outranks or rival.outcome == Outcome.FILTERED:
        return False
    return not rival.served or rival.relevance.value < draft.relevance.value


def _stand_in(inquiry: Inquiry, verified: Finding, draft: Finding) -> Finding:
    relevance = Score.of(
        "max",
        "relevance",
        "Relevance",
        replace(verified.relevance, key="own_relevance"),
        Score.leaf(
            "inherited", f"Relevance of the draft it overrules, {draft.memory.id}", draft.relevance.value
        ),
    )
    tree = activation(inquiry, inquiry.view.index.entry(verified.memory.id), relevance)
    return replace(verified, relevance=relevance, tree=tree).ruled(
        Outcome.SERVED, f"It is verified, and takes the place of the conflicting draft {draft.memory.id}."
    )


def _withhold_all_if_disputed(findings: list[Finding]) -> list[Finding]:
    """When the best answer is in dispute, the next best would be taken for the answer."""
    dispute = leading_dispute(findings)
    if dispute is None:
        return findings
    reason = (
        f"It passed the gate, but the better match {dispute.memory.id} is in dispute, so nothing is served."
    )
    return [finding.ruled(Outcome.OUTSCORED, reason) if finding.served else finding for finding in findings]


def leading_dispute(findings: list[Finding]) -> Finding | None:
    contenders = [finding for finding in findings if finding.outcome in (Outcome.SERVED, Outcome.DISPUTED)]
    # On a tie the dispute leads: the undisputed memory answers no better than the withheld ones.
    best = max(contenders, key=lambda finding: (finding.relevance.value, not finding.served), default=None)
    return best if best and not best.served else None
