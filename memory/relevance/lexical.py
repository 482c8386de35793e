"""Lexical relevance: the share of the question's weight that a memory covers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from memory.dates import AskedTime
from memory.index import Entry, Mask, VisibleMemories, highest
from memory.relevance.modes import Mode, choose_mode
from memory.relevance.question import Question, Term, read_question
from memory.relevance.scorer import MAX_CANDIDATES, Assessment, Check, Judged, Lack, Standings
from memory.relevance.thresholds import Thresholds, band_in
from memory.score import Score

# Logged with each recall. Raise it when a change here, or to the terms, can alter what passes.
LEXICAL_VERSION = "lexical-2"
# A smaller ledger lacks most words, so a word that it lacks says nothing about the question.
MEMORIES_FOR_A_VOCABULARY = 30
# Memories that will fail are scored too, up to this many in all, so that people see what came close.
MIN_CANDIDATES = 10
# Of a long query, the tree names the heaviest terms and sums up the others.
TERMS_NAMED = 16
THRESHOLD_NAME = "min_top_query_alignment"


@dataclass(frozen=True)
class LexicalScorer:
    question: Question
    visible: VisibleMemories
    thresholds: Thresholds
    # True when it works for the semantic profile, on text that the models cannot read.
    is_fallback: bool = False

    @property
    def band(self) -> float:
        return band_in(self.question.choice.mode, self.thresholds.relevance_band)

    def candidates(self, standings: Standings) -> list[int]:
        index, thresholds, weights = self.visible.index, self.thresholds, self.question.weights
        covered = index.coverage(weights)
        slots = np.flatnonzero((covered > 0) & self.visible.servable)
        shares = covered[slots] / sum(weights.values())
        trust = index.columns["provenance"][slots]
        passing = (shares >= thresholds.min_top_query_alignment) & (
            shares * trust >= thresholds.least_strength(THRESHOLD_NAME, shares)
        )
        count = np.clip(passing.sum(), MIN_CANDIDATES, MAX_CANDIDATES)
        most_relevant = slots[np.lexsort((-trust, -shares, ~passing))[:count]]

        # Among hundreds of like notes, the ones that will rank first need not be the most relevant.
        close = passing & (shares >= shares.max(initial=0, where=passing) - self.band)
        activations = shares[close] * standings(slots[close])
        most_active = highest(slots[close], activations, MAX_CANDIDATES)
        return list(dict.fromkeys([*most_relevant.tolist(), *most_active.tolist()]))

    def narrowed(self, among: Mask) -> "LexicalScorer":
        return replace(self, visible=self.visible.narrowed(among))

    def next_batch(self, waiting: list[int], judged: Sequence[Judged], wanted: int) -> list[int]:
        """Terms are cheap to compare, so all are assessed at once."""
        return waiting

    def assess(self, entries: Sequence[Entry]) -> list[Assessment]:
        return [self._assess(entry) for entry in entries]

    def contrast(self, entry: Entry) -> Lack | None:
        return None

    def _assess(self, entry: Entry) -> Assessment:
        question, thresholds = self.question, self.thresholds
        matched = [term for term in question.terms if term.stem in entry.terms]
        relevance = _relevance(question, matched)
        checks = [
            Check.at_least("shared_terms", len(matched), 1),
            Check.at_least(THRESHOLD_NAME, relevance.value, thresholds.min_top_query_alignment),
        ]
        # One shared word in a question that is otherwise unknown to the ledger is likely chance. A task
        # is another matter, since most of its words are about what is to be done.
        if (
            question.choice.kind.seeks_an_answer
            and len({term.word for term in matched}) == 1
            and question.memories >= MEMORIES_FOR_A_VOCABULARY
        ):
            checks.append(Check.at_least("min_known_share", question.known_share, thresholds.min_known_share))
        return Assessment(
            relevance,
            tuple(checks),
            THRESHOLD_NAME,
            unmentioned(question, entry),
            near=bool(matched),
            fell_back=self.is_fallback and bool(question.terms),
        )


def lexical_scorer(
    query: str, mode: Mode, time: AskedTime, visible: VisibleMemories, thresholds: Thresholds
) -> LexicalScorer:
    return LexicalScorer(read_question(query, visible, choose_mode(mode, {}), time), visible, thresholds)


def alignment(question: Question, entry: Entry) -> float:
    """Lexical relevance without its tree."""
    matched = sum(term.weight for term in question.terms if term.stem in entry.terms)
    return matched / sum(question.weights.values()) if matched else 0.0


def unmentioned(question: Question, entry: Entry) -> Lack | None:
    missing = [term for term in question.terms if term.stem not in entry.terms]
    heaviest_first = sorted(missing, key=lambda term: -term.weight)
    return Lack("words", tuple(dict.fromkeys(term.word for term in heaviest_first))) if missing else None


def _relevance(question: Question, matched: list[Term]) -> Score:
    if not question.terms:
        return Score.leaf("relevance", "Relevance: the question has no terms", 0)
    return Score.of(
        "ratio",
        "relevance",
        "Relevance: share of the question covered",
        Score.of("sum", "matched", "Weight of the terms it has", *_weights(matched)),
        Score.of("sum", "asked", "Weight of all the question's terms", *_weights(question.terms)),
    )


def _weights(terms: Sequence[Term]) -> list[Score]:
    named = {term.stem for term in sorted(terms, key=lambda term: -term.weight)[:TERMS_NAMED]}
    leaves = [
        Score.leaf(f"term:{one.stem}", f"'{one.stem}'", one.weight) for one in terms if one.stem in named
    ]
    if others := [term.weight for term in terms if term.stem not in named]:
        leaves.append(Score.leaf("other_terms", f"{len(others)} other terms", math.fsum(others)))
    return leaves
