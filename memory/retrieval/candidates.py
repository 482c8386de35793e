"""The memories worth a full score."""

import numpy as np

from memory.metrics import stage
from memory.retrieval.finding import Finding
from memory.retrieval.index import Index
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.rank import standings
from memory.retrieval.request import MAX_MEMORIES
from memory.retrieval.semantic.shortlist import semantic_candidates

# Memories that will fail are scored too, up to this many in all, so that people see what came close.
MIN_CANDIDATES = 10
RUNNERS_UP = 4


@stage("candidates")
def find_candidates(inquiry: Inquiry) -> list[int]:
    """Their slots in the index."""
    if inquiry.meaning:
        return semantic_candidates(inquiry, inquiry.meaning)
    return _lexical_candidates(inquiry)


def runners_up(index: Index, candidates: list[int], findings: list[Finding]) -> tuple[str, ...]:
    scored = {index.slots[finding.memory.id] for finding in findings}
    unscored = [slot for slot in candidates if slot not in scored]
    return tuple(index.at(slot).memory.id for slot in unscored[:RUNNERS_UP])


def _lexical_candidates(inquiry: Inquiry) -> list[int]:
    index, settings, weights = inquiry.view.index, inquiry.settings, inquiry.question.weights
    covered = index.coverage(weights)
    slots = np.flatnonzero((covered > 0) & inquiry.view.servable)
    alignment = covered[slots] / sum(weights.values())
    provenance = index.columns["provenance"][slots]
    promising = (alignment >= settings.min_top_query_alignment) & (
        alignment * provenance >= settings.min_top_score
    )
    count = np.clip(promising.sum(), MIN_CANDIDATES, MAX_MEMORIES)
    most_relevant = slots[np.lexsort((-provenance, -alignment, ~promising))[:count]]

    # Among hundreds of like notes, the ones that will rank first need not be the most relevant.
    close = promising & (alignment >= alignment.max(initial=0, where=promising) - settings.relevance_band)
    activations = alignment[close] * standings(index, slots[close], inquiry.now)
    most_active = slots[close][np.argsort(-activations, kind="stable")[:MAX_MEMORIES]]
    return list(dict.fromkeys([*most_relevant.tolist(), *most_active.tolist()]))
