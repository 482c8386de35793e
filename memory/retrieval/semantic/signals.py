"""What the gate weighs. Nothing here knows a memory's age."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memory.encoders.cores import side_by_side
from memory.encoders.embedder import Vectors
from memory.encoders.reader import Reading
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.lexical import alignment
from memory.retrieval.question import Question
from memory.retrieval.semantic.meaning import CLOSEST_KEPT, Meaning
from memory.retrieval.vector_store import passages_of
from memory.text.passages import Span, windows
from memory.text.terms import terms_of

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
    inquiry: Inquiry, meaning: Meaning, entries: Sequence[Entry]
) -> list[tuple[dict[str, float], Span]]:
    """For each, the signals and the span of its content that comes closest to answering."""
    cosines = [_window_cosines(inquiry, meaning, entry) for entry in entries]
    pairs = list(zip(entries, cosines, strict=True))
    readings = side_by_side(lambda pair: _read_best_windows(inquiry, meaning, *pair), pairs)
    question, slots, measured = inquiry.question, inquiry.view.index.slots, []
    for (entry, by_window), reading in zip(pairs, readings, strict=True):
        known = meaning.alignments.get(slots.get(entry.memory.id, -1))
        covered = alignment(question, entry) if known is None else known
        signals = signals_given(question, meaning, reading.margin, float(by_window.max()), covered)
        measured.append((signals, reading.span))
    return measured


def signals_given(
    question: Question, meaning: Meaning, margin: float, cosine: float, covered: float
) -> dict[str, float]:
    return {
        "reader": margin,
        "cosine": cosine,
        "lag": max([cosine, *meaning.closest]) - cosine,
        "lead": cosine - meaning.closest[3] if len(meaning.closest) == CLOSEST_KEPT else NEUTRAL_LEAD,
        # The mark of a question about someone or something else that the ledger also knows.
        "elsewhere": max(question.known_share - covered, 0),
        CROWD: _crowding(question.memories, covered, cosine, meaning.closest),
    }


def _crowding(memories: int, covered: float, cosine: float, closest: list[float]) -> float:
    """The more memories, the likelier that one looks right by chance.

    That counts against a memory as far as it lacks the question's words and does not stand out.
    """
    if memories <= UNCROWDED or len(closest) < CLOSEST_KEPT:
        return 0
    blends_in = min(max(1 - (cosine - closest[-1]) / STANDS_OUT, 0), 1)
    return math.log10(memories / UNCROWDED) * (1 - covered) * blends_in


def _window_cosines(inquiry: Inquiry, meaning: Meaning, entry: Entry) -> Vectors:
    index, passages = inquiry.view.index, passages_of(entry.memory)
    slot = index.slots.get(entry.memory.id)
    if slot in meaning.cosines and len(passages) == 1:
        return np.array([meaning.cosines[slot]], np.float32)
    stored = None if slot is None else index.vectors.of(slot)
    # A retired memory is not in the index, but can still be explained. PostgreSQL may hold a later text.
    if stored is None or len(stored) != len(passages):
        stored = meaning.models.embedder.embed(passages)
    return stored @ meaning.vector


def _read_best_windows(inquiry: Inquiry, meaning: Meaning, entry: Entry, cosines: Vectors) -> Reading:
    memory, spans = entry.memory, windows(entry.memory.content)
    if len(spans) > WINDOWS_READ:
        weights = inquiry.question.weights
        held = [terms_of(memory.content[start:end], "english") for start, end in spans]
        covered = np.array([sum(weights.get(term, 0) for term in terms) for terms in held])
        # The rest of a window blurs its vector, so the words asked for count for more here.
        promise = cosines + covered / sum(weights.values())
        spans = [spans[place] for place in np.argsort(-promise, kind="stable")[:WINDOWS_READ]]

    readings = []
    for start, end in spans:
        reading = meaning.models.reader.read(inquiry.question.text, memory.subject, memory.content[start:end])
        readings.append(Reading(reading.margin, (start + reading.span[0], start + reading.span[1])))
    return max(readings, key=lambda reading: reading.margin)
