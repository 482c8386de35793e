"""Relevance to an overview, such as "What do you know about me?". No one memory answers it, so none is read.

Memories are picked one at a time: each time the one that is most trusted, most on the topic, and least like
those picked before it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from memory.encoders import Embedder, Vectors
from memory.index import Entry, Mask, VisibleMemories, highest, passages_of
from memory.relevance.question import Question
from memory.relevance.scorer import MAX_CANDIDATES, Assessment, Check, Judged, Lack, Standings
from memory.relevance.thresholds import Thresholds
from memory.score import Score

THRESHOLD_NAME = "min_context_relevance"
# How many are taken by closeness, and again by standing, to pick from.
POOLED = 48
# An overview has few words to be close to, so closeness can raise a memory's fit only from 0.6 to 1.
FIT = (0, 0.4), (0.6, 1)
# By the cosine with the most similar earlier pick. A repeat fails the gate.
NOVELTY = (0.15, 0.7, 0.85), (1, 0.6, 0)
_FIRST_PERSON = {"i", "me", "my", "myself"}


@dataclass(frozen=True)
class OverviewScorer:
    question: Question
    visible: VisibleMemories
    thresholds: Thresholds
    embedder: Embedder
    vector: Vectors
    # Filled in by `candidates` and `next_batch`. By slot: the cosine with the query, the standing, and the
    # cosine with the most similar memory that was picked before it.
    _cosines: dict[int, float] = field(default_factory=dict)
    _standings: dict[int, float] = field(default_factory=dict)
    _overlaps: dict[int, float] = field(default_factory=dict)

    @property
    def band(self) -> float:
        return 1

    def candidates(self, standings: Standings) -> list[int]:
        among = self._in_scope()
        slots = np.flatnonzero(among)
        most_trusted = highest(slots, standings(slots), POOLED)
        self._cosines.update(self.visible.index.vectors.closest(self.vector, among, POOLED, most_trusted))
        pool = list(self._cosines)
        self._standings.update(zip(pool, standings(np.array(pool, np.intp)).tolist(), strict=True))
        return pool

    def narrowed(self, among: Mask) -> "OverviewScorer":
        return replace(self, visible=self.visible.narrowed(among), _cosines={}, _standings={}, _overlaps={})

    def next_batch(self, waiting: list[int], judged: Sequence[Judged], wanted: int) -> list[int]:
        """One more than is wanted, so that the reply can say whether there is more."""
        return [] if judged else list(self._pick(waiting, min(wanted + 1, MAX_CANDIDATES)))

    def assess(self, entries: Sequence[Entry]) -> list[Assessment]:
        return [self._assess(entry) for entry in entries]

    def contrast(self, entry: Entry) -> Lack | None:
        return None

    def _in_scope(self) -> Mask:
        """Those that mention whom it names or, if it is about the person asking, that person's own."""
        index, question = self.visible.index, self.question
        among = self.visible.servable & (index.columns["provenance"] >= self.thresholds.min_top_score)
        if names := _names_in(question):
            return np.asarray(among & (index.coverage(dict.fromkeys(names, 1)) > 0))
        own = among & ~index.mask("user", [""])
        return np.asarray(own if own.any() and _FIRST_PERSON & set(question.function_words) else among)

    def _pick(self, pool: list[int], count: int) -> Iterator[int]:
        vectors, left = self.visible.index.vectors, np.zeros(len(self.visible.index), np.bool_)
        left[pool] = True
        merits = _fit([self._cosines[slot] for slot in pool]) * [self._standings[slot] for slot in pool]
        for _ in range(min(count, len(pool))):
            novelties = _novelty([self._overlaps.get(slot, 0) for slot in pool])
            picked = pool[int(np.argmax(merits * novelties * left[pool]))]
            left[picked] = False
            yield picked
            # There is no vector in PostgreSQL for a memory that was forgotten a moment ago.
            for vector in vectors.of(picked)[:1]:
                for slot, cosine in vectors.closest(vector, left, len(pool)).items():
                    self._overlaps[slot] = max(self._overlaps.get(slot, 0), cosine)

    def _assess(self, entry: Entry) -> Assessment:
        slot = self.visible.index.slots.get(entry.memory.id, -1)
        cosine, overlap = self._cosines.get(slot), self._overlaps.get(slot, 0)
        if cosine is None:
            cosine = float((self.embedder.embed(passages_of(entry.memory)) @ self.vector).max())
        relevance = Score.of(
            "product",
            "relevance",
            "Relevance: what it adds to the overview",
            Score.leaf("fit", f"Fit, at a closeness in meaning of {cosine:.2f}", _fit(cosine)),
            Score.leaf(
                "novelty", f"Novelty, at a closeness of {overlap:.2f} to an earlier pick", _novelty(overlap)
            ),
        )
        check = Check.at_least(THRESHOLD_NAME, relevance.value, self.thresholds.min_context_relevance)
        return Assessment(
            relevance, (check,), THRESHOLD_NAME, None if check.passed else Lack("novelty"), near=False
        )


def _names_in(question: Question) -> list[str]:
    """The terms of capitalised words, other than the word that opens the query."""
    return [
        term.stem
        for term in question.terms
        if term.word.istitle() and not question.text.startswith(term.word)
    ]


def _fit(cosine: float | list[float]) -> Any:
    return np.interp(cosine, *FIT)


def _novelty(overlap: float | list[float]) -> Any:
    return np.interp(overlap, *NOVELTY)
