"""What the gate weighs. Nothing here knows a memory's age."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from memory.dates import Tense, tense_of
from memory.encoders import Reading, Vectors, parallel_map
from memory.index import Entry, Index, passages_of
from memory.relevance.lexical import alignment
from memory.relevance.question import Question
from memory.relevance.semantic.dense_query import CLOSEST_KEPT, DenseQuery
from memory.relevance.semantic.models import Models
from memory.text import Span, is_read_whole, searched_spans, terms_of, whole_words, window_around

WINDOWS_READ = 2
# Among a handful of memories the fourth closest is far off whatever is asked, so this stands in.
TYPICAL_LOOK_ALIKES = 0.32
# The other signals are fitted on ledgers smaller than this.
UNCROWDED = 300
# A lead in cosine over the ninth closest that chance does not give.
STANDS_OUT = 0.3
# The day on which an event was recorded answers "When did…?", so the reader is shown that it has one. It is
# the same for every memory, so that age cannot open or close the gate.
A_DATE = " That was on 5 March."


@dataclass(frozen=True)
class Signal:
    label: str
    # Whether more of it speaks for (1) or against (-1) the memory. Fitting is held to this.
    direction: int
    knots: tuple[float, ...]
    # The value that speaks neither for nor against a memory. Its curve is zero there.
    neutral: float = 0


SIGNALS = {
    "reader": Signal("The reader's margin", 1, (-6, -4, -3, -2, 0, 2, 4, 6)),
    "bears": Signal("The reader's margin that it bears on the query", 1, (-6, -4, -2, 0, 2, 5)),
    "published": Signal("The reader's search score", 1, (-12, -8, -4, 0, 4, 10), -4),
    "cosine": Signal("Closeness in meaning", 1, (0, 0.15, 0.3, 0.45, 0.7), 0.35),
    "alike": Signal("Closeness of the fourth closest", -1, (0.1, 0.25, 0.4, 0.55, 0.7), TYPICAL_LOOK_ALIKES),
    "elsewhere": Signal("Terms that only others have", -1, (0, 0.2, 0.5, 1), 0.25),
    "unknown": Signal("Terms that no memory has", -1, (0, 0.2, 0.5, 1), 0.1),
}
# Fitted after the others and apart from them, so that it changes nothing in a small ledger.
CROWD = "crowd"
CROWD_SIGNAL = Signal("Could be chance, in so large a ledger", -1, (0, 5))


def measure_signals(
    question: Question, dense: DenseQuery, index: Index, models: Models, entries: Sequence[Entry]
) -> list[tuple[dict[str, float], Span]]:
    """For each, the signals and the span of its content that comes closest to answering."""
    cosines = [_part_cosines(dense, index, models, entry) for entry in entries]
    pairs = list(zip(entries, cosines, strict=True))
    readings = parallel_map(lambda pair: _read(question, models, *pair), pairs)
    measured = []
    for (entry, by_part), reading in zip(pairs, readings, strict=True):
        known = dense.alignments.get(index.slots.get(entry.memory.id, -1))
        covered = alignment(question, entry) if known is None else known
        measured.append(
            (signals_given(question, dense, reading, float(by_part.max()), covered), reading.span)
        )
    return measured


def signals_given(
    question: Question, dense: DenseQuery, reading: Reading, cosine: float, covered: float
) -> dict[str, float]:
    return {
        "reader": reading.answers,
        "bears": reading.bears,
        "published": reading.published,
        "cosine": cosine,
        # The more memories are on the topic, the likelier that one of them seems to answer by chance.
        "alike": dense.closest[3] if len(dense.closest) == CLOSEST_KEPT else TYPICAL_LOOK_ALIKES,
        # The mark of a question about someone or something else that the ledger also knows.
        "elsewhere": max(question.known_share - covered, 0),
        "unknown": 1 - question.known_share,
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


def _part_cosines(dense: DenseQuery, index: Index, models: Models, entry: Entry) -> Vectors:
    """One for each searched part of a long memory. One that is read whole needs only the best."""
    slot = index.slots.get(entry.memory.id)
    if slot in dense.cosines and is_read_whole(entry.memory.content):
        return np.array([dense.cosines[slot]], np.float32)
    passages, stored = passages_of(entry.memory), None if slot is None else index.vectors.of(slot)
    # A retired memory is not in the index, but can still be explained. PostgreSQL may hold a later text.
    if stored is None or len(stored) != len(passages):
        stored = models.embedder.embed(passages)
    return stored @ dense.vector


def _read(question: Question, models: Models, entry: Entry, cosines: Vectors) -> Reading:
    memory, readings = entry.memory, []
    for start, end in _best_windows(question, entry, cosines):
        text = memory.content[start:end]
        is_dated_event = question.time.wants_a_date and tense_of(text) in (Tense.PAST, Tense.UNKNOWN)
        reading = models.reader.read(question.text, memory.subject, text + A_DATE * is_dated_event)
        first, last = (min(start + offset, end) for offset in reading.span)
        readings.append(replace(reading, span=whole_words(memory.content, (first, last))))
    return max(readings, key=lambda one: one.answers if question.choice.kind.seeks_an_answer else one.bears)


def _best_windows(question: Question, entry: Entry, cosines: Vectors) -> list[Span]:
    """The likeliest sentences of a long memory, each with the text around it."""
    content = entry.memory.content
    if is_read_whole(content):
        return [(0, len(content))]
    spans, weights = searched_spans(content), question.weights
    held = [terms_of(content[start:end], entry.language) for start, end in spans]
    covered = np.array([sum(weights.get(term, 0) for term in terms) for terms in held])
    windows: list[Span] = []
    for place in np.argsort(-(cosines + covered / sum(weights.values())), kind="stable"):
        first, last = spans[place]
        if not any(start <= first and last <= end for start, end in windows):
            windows.append(window_around(content, spans[place]))
        if len(windows) == WINDOWS_READ:
            break
    return windows
