"""The question as the models see it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memory.encoders.embedder import Vectors
from memory.retrieval.filters import View
from memory.retrieval.semantic.models import Models
from memory.retrieval.settings import RecallSettings
from memory.text.foreign import is_foreign
from memory.text.passages import focus
from memory.text.spelling import correct_spelling

CLOSEST_KEPT = 9


@dataclass(frozen=True)
class Meaning:
    models: Models
    # The query, with its typos mended and, if it is long, cut to what it asks.
    text: str
    vector: Vectors
    # By slot; -1 for what this recall cannot see.
    cosines: NDArray[np.float32]
    # The best cosines, best first, of the memories that could be served. What cannot be must not hide them.
    closest: list[float]
    foreign: bool

    def can_read(self, text: str) -> bool:
        return not self.foreign and not is_foreign(text, self.models.embedder.dictionary)


def read_meaning(query: str, view: View, settings: RecallSettings, models: Models) -> Meaning:
    dictionary = models.embedder.dictionary
    foreign = view.index.language != "english" or is_foreign(query, dictionary)
    text = (
        query if foreign else correct_spelling(focus(query), lambda term: view.holders(term) > 0, dictionary)
    )
    [vector] = models.embedder.embed([text])
    cosines = np.where(view.visible, view.index.vectors.cosines(vector), np.float32(-1))
    contenders = cosines[view.servable & (view.index.columns["provenance"] >= settings.min_top_score)]
    closest = np.sort(contenders)[: -CLOSEST_KEPT - 1 : -1].tolist()
    return Meaning(models, text, vector, cosines, closest, foreign)
