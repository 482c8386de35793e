"""Adds the few memories that editors linked to the served matches."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from memory.index import Entry
from memory.metrics import stage
from memory.records import LinkKind
from memory.retrieval.finding import Finding, Outcome, Step
from memory.retrieval.output import wording
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.stages.gate import gate_one
from memory.score import Score

FOLLOWED = {LinkKind.SUPPORTS, LinkKind.RELATES}
MAX_HOPS = 2
MAX_LINKED = 2
DECAY_PER_HOP = 0.5


@stage("graph")
def expand_graph(context: RecallContext, findings: list[Finding]) -> list[Finding]:
    if not context.request.expand:
        return findings
    matches = [finding for finding in findings if finding.served]
    linked = [_linked(context, *reached) for reached in islice(_walk(context, matches), MAX_LINKED)]
    linked.sort(key=lambda finding: -finding.tree.value)
    linked_ids = {finding.memory.id for finding in linked}
    return [finding for finding in findings if finding.memory.id not in linked_ids] + linked


def _walk(
    context: RecallContext, matches: list[Finding]
) -> Iterator[tuple[Entry, Finding, tuple[Step, ...]]]:
    """Breadth first from the best match down, along links in either direction."""
    visible = context.visible
    seen = {memory_id for match in matches for memory_id in (match.memory.id, *match.restated_by)}
    frontier = [(match.memory, match, tuple[Step, ...]()) for match in matches]
    for _ in range(MAX_HOPS):
        sources, frontier = frontier, []
        for memory, match, path in sources:
            for link in memory.links:
                neighbour_id = link.other_end(memory.id)
                if link.kind not in FOLLOWED or neighbour_id in seen:
                    continue
                seen.add(neighbour_id)
                entry = visible.entry(neighbour_id)
                if entry and _may_be_linked_in(context, entry):
                    longer = (*path, Step(link.source, link.kind, link.target))
                    frontier.append((entry.memory, match, longer))
                    yield entry, match, longer


def _may_be_linked_in(context: RecallContext, entry: Entry) -> bool:
    """A side of a conflict, or an outdated value, that did not answer has no claim to be served."""
    relatives = context.relatives
    return context.may_serve(entry) and not relatives.rivals(entry) and not relatives.later_values(entry)


def _linked(context: RecallContext, entry: Entry, match: Finding, path: tuple[Step, ...]) -> Finding:
    decay = Score.of(
        "power",
        "hop_decay",
        "Decay over the links",
        Score.leaf("per_hop", "Per hop", DECAY_PER_HOP),
        Score.leaf("hops", "Hops", len(path)),
    )
    source = Score.leaf("source", f"Activation of {match.memory.id}", match.tree.value)
    tree = Score.of("product", "activation", "Activation", source, decay)
    return replace(gate_one(context, entry), tree=tree, via="graph", path=path).with_outcome(
        Outcome.SERVED, wording.linked(path)
    )
