"""The memories worth a full score."""

from functools import partial

from memory.index import Index
from memory.metrics import stage
from memory.retrieval.activation import standings
from memory.retrieval.finding import Finding
from memory.retrieval.stages.context import RecallContext

RUNNERS_UP = 4


@stage("candidates")
def find_candidates(context: RecallContext) -> list[int]:
    """Their slots in the index."""
    return context.scorer.candidates(partial(standings, context.visible.index, context.now))


def runners_up(index: Index, candidates: list[int], findings: list[Finding]) -> tuple[str, ...]:
    scored = {index.slots[finding.memory.id] for finding in findings}
    unscored = [slot for slot in candidates if slot not in scored]
    return tuple(index.at(slot).memory.id for slot in unscored[:RUNNERS_UP])
