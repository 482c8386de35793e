"""Two sides of a conflict never share a bundle, and neither is served without the other being named."""

from dataclasses import replace

from memory.records import MemoryRecord, Status
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.gate import score_outsider
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.rank import activation
from memory.retrieval.rivals import find_rivals
from memory.retrieval.score import Score


def resolve_conflicts(inquiry: Inquiry, findings: list[Finding]) -> list[Finding]:
    by_id = {finding.memory.id: finding for finding in findings}
    passed = [finding.memory.id for finding in findings if finding.served]
    for memory_id in passed:
        _confront(inquiry, by_id, memory_id)

    overruled = [by_id[memory_id] for memory_id in passed if by_id[memory_id].outcome == Outcome.OVERRULED]
    for draft in sorted(overruled, key=lambda finding: -finding.relevance.value):
        for rival in (by_id[rival_id] for rival_id in draft.rivals):
            if _takes_the_place_of(rival, draft):
                by_id[rival.memory.id] = _stand_in(inquiry, rival, draft)
                _confront(inquiry, by_id, rival.memory.id)
    return _withhold_all_if_disputed(list(by_id.values()))


def _confront(inquiry: Inquiry, by_id: dict[str, Finding], memory_id: str) -> None:
    """Judge one memory against its rivals, and give each rival a finding so that the reply can quote it."""
    rivals = find_rivals(inquiry.view, inquiry.view.index.entry(memory_id))
    by_id[memory_id] = _judged(by_id[memory_id], [rival.memory for rival in rivals])
    for rival in rivals:
        if rival.memory.id not in by_id:
            by_id[rival.memory.id] = score_outsider(inquiry, rival)


def _judged(finding: Finding, rivals: list[MemoryRecord]) -> Finding:
    if not rivals:
        return finding
    finding = replace(finding, rivals=tuple(rival.id for rival in rivals))
    verified = ", ".join(rival.id for rival in rivals if rival.status == Status.VERIFIED)
    if finding.memory.status == Status.DRAFT and verified:
        return finding.ruled(Outcome.OVERRULED, f"It is a draft, and the verified {verified} says otherwise.")
    if finding.memory.status == Status.DRAFT or verified:
        equals = verified or ", ".join(finding.rivals)
        return finding.ruled(
            Outcome.DISPUTED, f"It is withheld until an editor settles its conflict with {equals}."
        )
    return finding


def _takes_the_place_of(rival: Finding, draft: Finding) -> bool:
    if rival.memory.status != Status.VERIFIED or rival.outcome == Outcome.FILTERED:
        return False
    in_play = rival.outcome in (Outcome.SERVED, Outcome.DISPUTED)
    return not in_play or rival.relevance.value < draft.relevance.value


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
