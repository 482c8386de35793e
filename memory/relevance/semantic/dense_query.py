"""The question as the models see it, and the memories that come closest to it."""

from dataclasses import dataclass

import numpy as np

from memory.encoders import Vectors
from memory.index import VisibleMemories
from memory.relevance.question import Question
from memory.relevance.scorer import MAX_CANDIDATES
from memory.relevance.semantic.models import Models
from memory.relevance.thresholds import Thresholds
from memory.text import correct_spelling, extract_request

CLOSEST_KEPT = 9
# In finding the likeliest memories, a full overlap of terms is worth this much cosine.
ALIGNMENT_WEIGHT = 0.25
# How many are taken by cosine, and again by terms, before the two are weighed together.
POOLED = 48


@dataclass(frozen=True)
class DenseQuery:
    vector: Vectors
    # By slot, of the likeliest memories only.
    cosines: dict[int, float]
    alignments: dict[int, float]
    # Cosine and overlap of terms together, the likeliest first.
    fused_scores: dict[int, float]
    # The best cosines, best first. Memories that could never be served are left out, so that a closer one
    # among them does not lower the scores of those that could.
    closest: list[float]


def normalise_query(query: str, visible: VisibleMemories, models: Models) -> str:
    """Cut to what it asks, if it is long. Typos are mended in English, for which there is a dictionary."""
    if not models.knows_only_english:
        return extract_request(query)
    return correct_spelling(
        extract_request(query),
        lambda term: visible.holders(term) > 0,
        visible.most_in_one_memory,
        models.embedder.dictionary,
    )


def search_dense(
    question: Question, vector: Vectors, visible: VisibleMemories, thresholds: Thresholds
) -> DenseQuery:
    index, weights = visible.index, question.weights
    covered = index.coverage(weights)
    contenders = visible.servable & (index.columns["provenance"] >= thresholds.min_top_score)
    sharing = np.flatnonzero(contenders & (covered > 0))
    by_terms = (
        sharing[np.argpartition(-covered[sharing], POOLED)[:POOLED]] if len(sharing) > POOLED else sharing
    )
    cosines = index.vectors.closest(vector, contenders, POOLED, also=by_terms, exact=thresholds.thorough)
    closest = sorted(cosines.values(), reverse=True)[:CLOSEST_KEPT]
    # What is trusted too little ever to pass goes last, so that it does not use up the readings.
    doubted = visible.servable & ~contenders
    last = (
        index.vectors.closest(vector, doubted, POOLED)
        if len(cosines) < MAX_CANDIDATES and doubted.any()
        else {}
    )
    asked = sum(weights.values()) or 1
    alignments = {slot: covered.item(slot) / asked for slot in cosines | last}
    fused_scores = _fused(cosines, alignments) | _fused(last, alignments)
    return DenseQuery(vector, cosines | last, alignments, fused_scores, closest)


def _fused(cosines: dict[int, float], alignments: dict[int, float]) -> dict[int, float]:
    fused_scores = {slot: cosine + ALIGNMENT_WEIGHT * alignments[slot] for slot, cosine in cosines.items()}
    return dict(sorted(fused_scores.items(), key=lambda item: (-item[1], item[0])))
