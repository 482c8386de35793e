"""Adds the caller's working set after the matches. With no match it adds nothing, so it cannot answer."""

from collections.abc import Iterator
from dataclasses import replace

from memory.retrieval.assessment import Check
from memory.retrieval.conflicts import is_withheld
from memory.retrieval.filters import View, is_stale
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.gate import score_outsider
from memory.retrieval.held import Held
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.rivals import find_rivals
from memory.retrieval.score import Score
from memory.retrieval.semantic.models import Models


def still_standing(
    view: View, held: list[Held], models: Models | None
) -> Iterator[tuple[Held, Entry, list[Entry]]]:
    """Those that are live and not withheld by a conflict, each with the drafts that it overrules."""
    for one in held:
        if entry := view.entry(one.memory_id):
            rivals = find_rivals(view, entry, models)
            if not is_withheld(entry.memory, [rival.memory for rival in rivals]):
                yield one, entry, rivals


def carry_working_set(inquiry: Inquiry, findings: list[Finding], held: list[Held]) -> list[Finding]:
    served = {finding.memory.id for finding in findings if finding.served}
    if not served:
        return findings
    by_id = {finding.memory.id: finding for finding in findings}
    prior = [one for one in held if one.memory_id not in served]
    for one, entry, rivals in still_standing(inquiry.view, prior, inquiry.models):
        if inquiry.view.excluding_filters(one.memory_id):
            continue
        for rival in rivals:
            by_id[rival.memory.id] = by_id.get(rival.memory.id) or score_outsider(inquiry, rival)
        # Taken out and put back, which moves it behind everything served so far.
        finding = by_id.pop(one.memory_id, None) or _unscored(inquiry, entry)
        by_id[one.memory_id] = replace(
            finding, tree=one.tree, via="working_set", rivals=tuple(rival.memory.id for rival in rivals)
        ).ruled(Outcome.SERVED, "It comes as background: it answered an earlier question of this session.")
    return list(by_id.values())


def _unscored(inquiry: Inquiry, entry: Entry) -> Finding:
    """Asking the reader about every entry would cost more than the recall, and change nothing."""
    relevance = Score.leaf("relevance", "Relevance: not scored for this question", 0)
    return Finding(
        memory=entry.memory,
        relevance=relevance,
        checks=(Check.at_least("candidate", 0, 1),),
        tree=relevance,
        outcome=Outcome.NOT_A_CANDIDATE,
        reason="",
        lacks="",
        near=False,
        span=None,
        stale=is_stale(entry.memory, inquiry.settings, inquiry.now),
    )
