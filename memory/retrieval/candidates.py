"""The memories worth a full score."""

import numpy as np

from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry

# Half as many again as the largest bundle, to leave room for those that conflicts withhold.
MAX_CANDIDATES = 48
# Memories that will fail are scored too, up to this many in all, so that people see what came close.
MIN_CANDIDATES = 10


def find_candidates(inquiry: Inquiry) -> list[Entry]:
    index, settings, weights = inquiry.view.index, inquiry.settings, inquiry.question.weights
    covered = index.coverage(weights)
    slots = np.flatnonzero((covered > 0) & inquiry.view.servable)
    alignment = covered[slots] / sum(weights.values())
    provenance, created = index.columns["provenance"][slots], index.columns["created"][slots]
    promising = (alignment >= settings.min_top_query_alignment) & (
        alignment * provenance >= settings.min_top_score
    )
    # The last key sorts first. Age only breaks exact ties, as among hundreds of like notes.
    best_first = slots[np.lexsort((-created, -provenance, -alignment, ~promising))]
    count = np.clip(promising.sum(), MIN_CANDIDATES, MAX_CANDIDATES)
    return [index.entries[slot] for slot in best_first[:count]]
