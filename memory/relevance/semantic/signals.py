"""What the gate weighs. Nothing here knows a memory's age."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memory.encoders import Reading, Vectors, parallel_map
from memory.index import Entry, Index, passages_of
from memory.relevance.lexical import alignment
from memory.relevance.question import Question
from memory.relevance.semantic.dense_query import CLOSEST_KEPT, DenseQuery
from memory.relevance.semantic.models import Models
from memory.text import Span, terms_of, windows

WINDOWS_READ = 2
# Among a handful of memories the fourth closest is far off whatever is asked, so this stands in.
NEUTRAL_LEAD = 0.1
# The other signals are fitted on ledgers smaller than this.
UNCROWDED = 300
# A lead in cosine over the ninth closest that chance does not give.
STANDS_OUT = 0.3


@dataclass(frozen=True)
class Signal:
    label: str
    # Whether more of it speaks for (1) or against (-1) the memory. Fitting is held to this.
    direction: int
    knots: tuple[float, ...]


SIGNALS = {
    "reader": Signal("The reader's margin", 1, (-8, -4, -2, 0, 2, 4, 7)),
    "cosine": Signal("Closeness in meaning", 1, (0, 0.15, 0.3)),
    "lag": Signal("Behind the closest memory by", -1, (0, 0.05, 0.15, 0.4)),
    "lead": Signal("Ahead of the fourth closest by", 1, (-0.1, 0, 0.15, 0.4)),
    "elsewhere": Signal("Terms that only others have", -1, (0, 0.2, 0.5, 1)),
}
# Fitted after the others and apart from them, so that it changes nothing in a small ledger.
CROWD = "crowd"
CROWD_SIGNAL = Signal("Could be chance, in so large a ledger", -1, (0, 5))


def measure_signals(
    question: Question, dense: DenseQuery, index: Index, models: Models, entries: Sequence[Entry]
) -> list[tuple[dict[str, float], Span]]:
    """For each, the signals and the span of its content that comes closest to answering."""
    cosines = [_window_cosines(dense, index, models, entry) for entry in entries]
    pairs = list(zip(entries, cosines, strict=True))
    readings = parallel_map(lambda pair: _read_best_windows(question, models, *pair), pairs)
    measured = []
    for (entry, by_window), reading in zip(pairs, readings, strict=True):
        known = dense.alignments.get(index.slots.get(entry.memory.id, -1))
        covered = alignment(question, entry) if known is None else known
        signals = signals_given(question, dense, reading.margin, float(by_window.max()), covered)
        measured.append((signals, reading.span))
    return measured


def signals_given(
    question: Question, dense: DenseQuery, margin: float, cosine: float, covered: float
) -> dict[str, float]:
    return {
        "reader": margin,
        "cosine": cosine,
        "lag": max([cosine, *dense.closest]) - cosine,
        "lead": cosine - dense.closest[3] if len(dense.closest) == CLOSEST_KEPT else NEUTRAL_LEAD,
        # The mark of a question about someone or something else that the ledger also knows.
        "elsewhere": max(question.known_share - covered, 0),
        CROWD: _crowding(question.memories, covered, cosine, dense.closest),
    }


def _crowding(memories: int, covered: float, cosine: float, closest: list[float]) -> float:
    """The more memories, the likelier that one looks right by chance.

    That counts against a memory as far as it lacks the question's words and does not stand out.
    """
    if memories <= UNCROWDED or len(closest) < CLOSEST_KEPT:
        return 0
    blends_in = min(max(1 - (cosine - closest[-1]) / STANDS_OUT, 0), 1)
    return math.log10(memories / UNCROWDED) * (1 - covered) * blends_in


def _window_cosines(dense: DenseQuery, index: Index, models: Models, entry: Entry) -> Vectors:
    passages = passages_of(entry.memory)
    slot = index.slots.get(entry.memory.id)
    if slot in dense.cosines and len(passages) == 1:
        return np.array([dense.cosines[slot]], np.float32)
    stored = None if slot is None else index.vectors.of(slot)
    # A retired memory is not in the index, but can still be explained. PostgreSQL may hold a later text.
    if stored is None or len(stored) != len(passages):
        stored = models.embedder.embed(passages)
    return stored @ dense.vector


def _read_best_windows(question: Question, models: Models, entry: Entry, cosines: Vectors) -> Reading:
    memory, spans = entry.memory, windows(entry.memory.content)
    if len(spans) > WINDOWS_READ:
        weights = question.weights
        held = [terms_of(memory.content[start:end], "english") for start, end in spans]
        covered = np.array([sum(weights.get(term, 0) for term in terms) for terms in held])
        # The rest of a window blurs its vector, so the words asked for count for more here.
        fused = cosines + covered / sum(weights.values())
        spans = [spans[place] for place in np.argsort(-fused, kind="stable")[:WINDOWS_READ]]

    readings = []
    for start, end in spans:
        reading = models.reader.read(question.text, memory.subject, memory.content[start:end])
        readings.append(Reading(reading.margin, (start + reading.span[0], start + reading.span[1])))
    return max(readings, key=lambda reading: reading.margin)
