"""Simpler scorers, run on the same cases to show what the gate is worth."""

import math
import re
from collections.abc import Callable, Sequence

import bm25s
import numpy as np
import snowballstemmer

from bench.data import CLOCK, Case
from bench.quality.metrics import NEAR_MISS
from memory.encoders import Embedder
from memory.index import passages_of
from memory.provenance import provenance
from memory.records import MemoryRecord
from memory.retrieval import DECAY_PER_HOUR, HOUR

NEAR_MISSES_FOR_COSINE = 0.2

Baseline = Callable[[str], list[str]]


def word_overlap_with_age(memories: Sequence[MemoryRecord]) -> Baseline:
    """Every word counts alike, unstemmed, and age multiplies into the score that faces the gate."""
    min_overlap, min_score = 0.2, 0.08
    words = [_raw_words(_text(memory)) for memory in memories]
    standings = [
        provenance(memory).value
        * math.exp(-DECAY_PER_HOUR[memory.type] * ((CLOCK - memory.created_at) / HOUR))
        for memory in memories
    ]

    def search(query: str) -> list[str]:
        asked = _raw_words(query)
        overlaps = [len(asked & known) / max(len(asked), 1) for known in words]
        scores = {
            memory.id: overlap * standing
            for memory, overlap, standing in zip(memories, overlaps, standings, strict=True)
            if overlap >= min_overlap and overlap * standing >= min_score
        }
        return sorted(scores, key=scores.__getitem__, reverse=True)[:5]

    return search


def bm25_top_five(memories: Sequence[MemoryRecord]) -> Baseline:
    """The bm25s library with its English stop words and a Snowball stemmer. No gate."""

    def tokenize(texts: list[str]) -> list[list[str]]:
        stemmer = snowballstemmer.stemmer("english")
        tokens: list[list[str]] = bm25s.tokenize(
            texts, stemmer=stemmer, return_ids=False, show_progress=False
        )
        return tokens

    retriever = bm25s.BM25()
    retriever.index(tokenize([_text(memory) for memory in memories]), show_progress=False)

    def search(query: str) -> list[str]:
        found, _ = retriever.retrieve(tokenize([query]), k=min(5, len(memories)), show_progress=False)
        return [memories[position].id for position in found[0]]

    return search


def cosine_rankings(
    memories: Sequence[MemoryRecord], cases: Sequence[Case], embedder: Embedder
) -> dict[str, list[list[str]]]:
    """The product's own embedder, as a plain vector store would use it."""
    vectors = embedder.embed([passages_of(memory)[0] for memory in memories])
    cosines = embedder.embed([case.request.query for case in cases]) @ vectors.T
    near = [row.max() for case, row in zip(cases, cosines, strict=True) if case.category == NEAR_MISS]
    # Chosen with the labels of the very cases it is scored on, which flatters the baseline.
    best = np.quantile(near, 1 - NEAR_MISSES_FOR_COSINE, method="higher") if near else -1

    def top_five(threshold: float) -> list[list[str]]:
        return [
            [memories[place].id for place in np.argsort(-row)[:5] if row[place] > threshold]
            for row in cosines
        ]

    return {"cosine top 5, no gate": top_five(-1), "cosine, best threshold": top_five(float(best))}


def run_baselines(
    memories: Sequence[MemoryRecord], cases: Sequence[Case], embedder: Embedder | None
) -> dict[str, list[list[str]]]:
    """For each baseline, the ids that it serves for each case."""
    if not memories:
        return {}
    searches = {
        "word overlap, age in the gate": word_overlap_with_age(memories),
        "BM25 top 5, no gate": bm25_top_five(memories),
    }
    served = {name: [search(case.request.query) for case in cases] for name, search in searches.items()}
    return served | cosine_rankings(memories, cases, embedder) if embedder else served


def _text(memory: MemoryRecord) -> str:
    return " ".join([memory.subject, memory.content, *memory.tags])


def _raw_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
