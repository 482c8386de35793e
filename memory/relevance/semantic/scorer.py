"""Semantic relevance: the fitted probability that a memory answers the query, or bears on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from memory.dates import AskedTime
from memory.encoders import QueryKind
from memory.index import Entry, Mask, VisibleMemories
from memory.relevance.lexical import LexicalScorer, lexical_scorer
from memory.relevance.modes import Mode, choose_mode
from memory.relevance.question import Question, read_question
from memory.relevance.scorer import MAX_CANDIDATES, Assessment, Check, Judged, Lack, Scorer, Standings
from memory.relevance.semantic.dense_query import DenseQuery, normalise_query, search_dense
from memory.relevance.semantic.gate import Purpose, purpose_of
from memory.relevance.semantic.lacking import find_contrast, find_lack
from memory.relevance.semantic.models import Models
from memory.relevance.semantic.overview import OverviewScorer
from memory.relevance.semantic.reading_order import next_to_read
from memory.relevance.semantic.signals import measure_signals
from memory.relevance.thresholds import Thresholds, band_in
from memory.text import Span

# Of memories that fail, those at least this close in meaning are listed as related.
NEAR_COSINE = 0.35
_LABELS = {
    Purpose.ANSWER: "Relevance: probability that it answers",
    Purpose.ITEM: "Relevance: probability that it is on the list asked for",
    Purpose.PART: "Relevance: probability that the answer needs it",
    Purpose.BACKGROUND: "Relevance: probability that it bears on the query",
}


@dataclass(frozen=True)
class SemanticScorer:
    question: Question
    visible: VisibleMemories
    thresholds: Thresholds
    models: Models
    dense: DenseQuery

    @property
    def band(self) -> float:
        if self.purpose == Purpose.ITEM:
            # A sure item does not make another item doubtful.
            return 1
        return band_in(self.question.choice.mode, self.thresholds.probability_band)

    @cached_property
    def purpose(self) -> Purpose:
        time = self.question.time
        if self.question.choice.mode == Mode.ANSWER and (time.period or time.order):
            # The time picks one event from a series of like ones, so the text need only be of that series.
            return Purpose.BACKGROUND
        return purpose_of(self.question.choice)

    def candidates(self, standings: Standings) -> list[int]:
        return list(islice(self.dense.fused_scores, MAX_CANDIDATES if self.question.terms else 0))

    def narrowed(self, among: Mask) -> "SemanticScorer":
        visible = self.visible.narrowed(among)
        dense = search_dense(self.question, self.dense.vector, visible, self.thresholds)
        return replace(self, visible=visible, dense=replace(dense, closest=self.dense.closest))

    def next_batch(self, waiting: list[int], judged: Sequence[Judged], wanted: int) -> list[int]:
        return next_to_read(self.dense, self.purpose, waiting, judged, wanted, self.thresholds.thorough)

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
        relevance = self.models.gate.formulas[self.purpose.formula].probability(
            signals, _LABELS[self.purpose]
        )
        name = (
            "min_answer_probability" if self.question.choice.kind.seeks_an_answer else "min_context_relevance"
        )
        check = Check.at_least(name, relevance.value, getattr(self.thresholds, name))
        if check.passed:
            answering = span if self.question.choice.mode == Mode.ANSWER and span[0] < span[1] else None
            return Assessment(relevance, (check,), name, lack=None, near=True, span=answering, focus=span)
        lack = (
            find_lack(self.question, entry) if self.question.choice.kind.seeks_an_answer else Lack("bearing")
        )
        return Assessment(relevance, (check,), name, lack, near=signals["cosine"] >= NEAR_COSINE)


def semantic_scorer(
    models: Models, query: str, mode: Mode, time: AskedTime, visible: VisibleMemories, thresholds: Thresholds
) -> Scorer:
    """Terms decide for a query in a language that the models do not know."""
    if not models.can_read(query):
        return replace(lexical_scorer(query, mode, time, visible, thresholds), is_fallback=True)
    text = normalise_query(query, visible, models)
    vector, kinds = models.embedder.embed_query(text)
    choice = choose_mode(mode, kinds)
    asks_for_a_list = choice.kind == QueryKind.QUESTION and models.gate.lists.asks_for_a_list(vector)
    question = read_question(text, visible, replace(choice, asks_for_a_list=asks_for_a_list), time)
    if question.choice.kind == QueryKind.OVERVIEW:
        return OverviewScorer(question, visible, thresholds, models.embedder, vector)
    dense = search_dense(question, vector, visible, thresholds)
    return SemanticScorer(question, visible, thresholds, models, dense)
