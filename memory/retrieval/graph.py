"""Adds the few memories that editors linked to the served matches."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from memory.metrics import stage
from memory.records import LinkKind
from memory.retrieval.finding import Finding, Outcome, Step
from memory.retrieval.gate import face_gate
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.provenance import provenance
from memory.retrieval.rivals import find_rivals
from memory.retrieval.score import Score

FOLLOWED = {LinkKind.SUPPORTS, LinkKind.RELATES}
MAX_HOPS = 2
MAX_LINKED = 2
DECAY_PER_HOP = 0.5


@stage("graph")
def expand_graph(inquiry: Inquiry, findings: list[Finding]) -> list[Finding]:
    if not inquiry.request.expand:
        return findings
    matches = [finding for finding in findings if finding.served]
    linked = [_linked(inquiry, *reached) for reached in islice(_walk(inquiry, matches), MAX_LINKED)]
    linked.sort(key=lambda finding: -finding.tree.value)
    linked_ids = {finding.memory.id for finding in linked}
    return [finding for finding in findings if finding.memory.id not in linked_ids] + linked


def _walk(inquiry: Inquiry, matches: list[Finding]) -> Iterator[tuple[Entry, Finding, tuple[Step, ...]]]:
    """Breadth first from the best match down, along links in either direction."""
    view = inquiry.view
    seen = {match.memory.id for match in matches}
    frontier = [(match.memory, match, tuple[Step, ...]()) for match in matches]
    for _ in range(MAX_HOPS):
        sources, frontier = frontier, []
        for memory, match, path in sources:
            for link in memory.links:
                neighbour_id = link.other_end(memory.id)
                if link.kind not in FOLLOWED or neighbour_id in seen:
                    continue
                seen.add(neighbour_id)
                entry = view.entry(neighbour_id)
                if entry and _may_ride_along(inquiry, entry):
                    longer = (*path, Step(link.source, link.kind, link.target))
                    frontier.append((entry.memory, match, longer))
                    yield entry, match, longer


def _may_ride_along(inquiry: Inquiry, entry: Entry) -> bool:
    return (
        not inquiry.view.excluding_filters(entry.memory.id)
        # A link is no way in for what is trusted too little ever to be a match.
        and provenance(entry.memory).value >= inquiry.settings.min_top_score
        # A side of a conflict that did not answer has no claim to be served.
        and not find_rivals(inquiry.view, entry, inquiry.models)
    )


def _linked(inquiry: Inquiry, entry: Entry, match: Finding, path: tuple[Step, ...]) -> Finding:
    decay = Score.of(
        "power",
        "hop_decay",
        "Decay over the links",
        Score.leaf("per_hop", "Per hop", DECAY_PER_HOP),
        Score.leaf("hops", "Hops", len(path)),
    )
    source = Score.leaf("source", f"Activation of {match.memory.id}", match.tree.value)
    tree = Score.of("product", "activation", "Activation", source, decay)
    links = ", ".join(f"{step.source} {step.kind} {step.target}" for step in path)
    return replace(face_gate(inquiry, entry), tree=tree, via="graph", path=path).ruled(
        Outcome.SERVED, f"It comes as background, whatever the gate says, by its link to a match: {links}."
    )
