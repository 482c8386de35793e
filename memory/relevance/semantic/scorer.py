"""Semantic relevance: the fitted probability that a memory answers.

The reader costs more than all else in a recall together, so this also chooses which memories it reads.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from memory.index import Entry, VisibleMemories
from memory.relevance.lexical import LexicalScorer
from memory.relevance.question import Question, read_question
from memory.relevance.scorer import MAX_CANDIDATES, Assessment, Check, Judged, Lack, Scorer, Standings
from memory.relevance.semantic.dense_query import DenseQuery, normalise_query, search_dense
from memory.relevance.semantic.lacking import find_contrast, find_lack
from memory.relevance.semantic.models import Models
from memory.relevance.semantic.signals import measure_signals, signals_given
from memory.relevance.thresholds import Thresholds
from memory.text import Span

# Of memories that fail, those at least this close in meaning are listed as related.
NEAR_COSINE = 0.35
# Two readings in parallel take little longer than one. It is fixed, so that no verdict depends on cores.
READ_TOGETHER = 2
# How far behind the likeliest a memory may be, and how sure the reader would be, at best: for the first
# readings, for more after failures, and for more after an answer. On the tuning halves, these lose under
# one answer in a hundred.
AT_FIRST, SEARCHING, LISTING = (0.2, 4), (0.1, 3), (0.2, 3)
MAX_FAILED_READINGS = 8
# Even a caller who wants one memory should get the most active of several, not merely the closest.
ANSWERS_RANKED = 8


@dataclass(frozen=True)
class SemanticScorer:
    question: Question
    visible: VisibleMemories
    thresholds: Thresholds
    models: Models
    dense: DenseQuery

    @property
    def band(self) -> float:
        return self.thresholds.probability_band

    def candidates(self, standings: Standings) -> list[int]:
        return list(islice(self.dense.fused_scores, MAX_CANDIDATES if self.question.terms else 0))

    def next_batch(self, waiting: list[int], judged: Sequence[Judged], wanted: int) -> list[int]:
        limits = _limits(judged, wanted)
        if limits is None:
            return []
        # The first are read whatever their chances, so that an abstention can say what came closest.
        batch = [] if judged else waiting[: MAX_FAILED_READINGS if self.thresholds.thorough else 1]
        hopeful = (slot for slot in waiting[len(batch) :] if self._stands_a_chance(slot, judged, *limits))
        return batch + list(islice(hopeful, max(READ_TOGETHER - len(batch), 0)))

    def assess(self, entries: Sequence[Entry]) -> list[Assessment]:
        readable = [
            entry for entry in entries if self.question.terms and self.models.can_read(entry.memory.content)
        ]
        measured = measure_signals(self.question, self.dense, self.visible.index, self.models, readable)
        read = {
            entry.memory.id: self._weigh(entry, *one) for entry, one in zip(readable, measured, strict=True)
        }
        by_terms = LexicalScorer(self.question, self.visible, self.thresholds, is_fallback=True)
        return [read.get(entry.memory.id) or by_terms.assess([entry])[0] for entry in entries]

    def contrast(self, entry: Entry) -> Lack | None:
        return find_contrast(self.question, entry, self.models.embedder)

    def _weigh(self, entry: Entry, signals: dict[str, float], span: Span) -> Assessment:
        relevance = self.models.gate.probability(signals)
        check = Check.at_least(
            "min_answer_probability", relevance.value, self.thresholds.min_answer_probability
        )
        if check.passed:
            return Assessment(relevance, (check,), lack=None, near=True, span=span)
        return Assessment(
            relevance, (check,), find_lack(self.question, entry), near=signals["cosine"] >= NEAR_COSINE
        )

    def _stands_a_chance(self, slot: int, judged: Sequence[Judged], reach: float, margin: float) -> bool:
        """Whether it is near enough, and its other signals would let it be served with that margin."""
        dense = self.dense
        if next(iter(dense.fused_scores.values())) - dense.fused_scores[slot] > reach:
            return False
        signals = signals_given(self.question, dense, margin, dense.cosines[slot], dense.alignments[slot])
        at_best = 1 / (1 + math.exp(-self.models.gate.log_odds(signals)))
        best = max((one.relevance for one in judged if one.passed), default=0)
        return at_best >= max(self.thresholds.min_answer_probability, best - self.band)


def semantic_scorer(models: Models, query: str, visible: VisibleMemories, thresholds: Thresholds) -> Scorer:
    """The models know only English, so terms decide for a ledger or a query in another language."""
    if visible.index.language != "english" or not models.can_read(query):
        return LexicalScorer(read_question(query, visible), visible, thresholds, is_fallback=True)
    question = read_question(normalise_query(query, visible, models), visible)
    return SemanticScorer(
        question, visible, thresholds, models, search_dense(question, visible, thresholds, models)
    )


def _limits(judged: Sequence[Judged], wanted: int) -> tuple[float, float] | None:
    """None when no more should be read."""
    passed = sum(one.passed for one in judged)
    if not judged:
        return AT_FIRST
    if not passed:
        return SEARCHING if len(judged) < MAX_FAILED_READINGS else None
    return LISTING if judged[-1].passed and passed < max(wanted, ANSWERS_RANKED) else None
