"""The question as the models see it, and the memories that come closest to it."""

from dataclasses import dataclass

import numpy as np

from memory.encoders.embedder import Vectors
from memory.retrieval.filters import View
from memory.retrieval.question import Question
from memory.retrieval.request import MAX_MEMORIES
from memory.retrieval.semantic.models import Models
from memory.retrieval.settings import RecallSettings
from memory.text.foreign import is_foreign
from memory.text.passages import focus
from memory.text.spelling import correct_spelling

CLOSEST_KEPT = 9
# In finding the likeliest memories, a full overlap of terms is worth this much cosine.
ALIGNMENT_WEIGHT = 0.25
# How many are taken by cosine, and again by terms, before the two are weighed together.
POOLED = 48


@dataclass(frozen=True)
class Meaning:
    models: Models
    vector: Vectors
    # By slot, of the likeliest memories only.
    cosines: dict[int, float]
    alignments: dict[int, float]
    # Cosine and overlap of terms together, the likeliest first.
    promises: dict[int, float]
    # The best cosines, best first, of the memories that could be served. What cannot be must not hide them.
    closest: list[float]

    def can_read(self, text: str) -> bool:
        return not is_foreign(text, self.models.embedder.dictionary)


def is_readable(query: str, view: View, models: Models) -> bool:
    return view.index.language == "english" and not is_foreign(query, models.embedder.dictionary)


def tidy(query: str, view: View, models: Models) -> str:
    """With its typos mended and, if it is long, cut to what it asks."""
    return correct_spelling(
        focus(query), lambda term: view.holders(term) > 0, view.most_in_one_memory, models.embedder.dictionary
    )


def read_meaning(question: Question, view: View, settings: RecallSettings, models: Models) -> Meaning:
    index, weights = view.index, question.weights
    [vector] = models.embedder.embed([question.text])
    covered = index.coverage(weights)
    contenders = view.servable & (index.columns["provenance"] >= settings.min_top_score)
    sharing = np.flatnonzero(contenders & (covered > 0))
    by_terms = (
        sharing[np.argpartition(-covered[sharing], POOLED)[:POOLED]] if len(sharing) > POOLED else sharing
    )
    cosines = index.vectors.closest(vector, contenders, POOLED, also=by_terms, exact=settings.thorough)
    closest = sorted(cosines.values(), reverse=True)[:CLOSEST_KEPT]
    # What is trusted too little ever to pass goes last, so that it cannot use up the reader's patience.
    doubted = view.servable & ~contenders
    last = (
        index.vectors.closest(vector, doubted, POOLED)
        if len(cosines) < MAX_MEMORIES and doubted.any()
        else {}
    )
    asked = sum(weights.values()) or 1
    alignments = {slot: covered.item(slot) / asked for slot in cosines | last}
    promises = _by_promise(cosines, alignments) | _by_promise(last, alignments)
    return Meaning(models, vector, cosines | last, alignments, promises, closest)


def _by_promise(cosines: dict[int, float], alignments: dict[int, float]) -> dict[int, float]:
    promises = {slot: cosine + ALIGNMENT_WEIGHT * alignments[slot] for slot, cosine in cosines.items()}
    return dict(sorted(promises.items(), key=lambda item: (-item[1], item[0])))
