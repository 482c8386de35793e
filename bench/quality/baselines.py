"""Simpler scorers, run on the same cases to show what the gate is worth."""

import heapq
import math
import re
from collections.abc import Callable, Mapping, Sequence

import bm25s
import numpy as np
import snowballstemmer

from bench.data import CLOCK, Case
from bench.quality.metrics import NEAR_MISS
from memory.encoders import Embedder, passage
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


BY_WORDS = {"word overlap, age in the gate": word_overlap_with_age, "BM25 top 5, no gate": bm25_top_five}


def cosine_rankings(
    ledgers: Mapping[str | None, Sequence[MemoryRecord]], cases: Sequence[Case], embedder: Embedder
) -> dict[str, list[list[str]]]:
    """The product's own embedder as a plain vector store would use it, with one vector for each memory."""
    memories = {memory.id: memory for visible in ledgers.values() for memory in visible}
    texts = [passage(memory.subject, memory.content) for memory in memories.values()]
    vectors = dict(zip(memories, embedder.embed(texts), strict=True))
    rankings = [
        heapq.nlargest(5, ((float(vectors[one.id] @ asked), one.id) for one in ledgers[case.request.user_id]))
        for case, asked in zip(cases, embedder.embed([case.request.query for case in cases]), strict=True)
    ]
    near = [
        top[0][0] for case, top in zip(cases, rankings, strict=True) if top and case.category == NEAR_MISS
    ]
    # Chosen with the labels of the very cases it is scored on, which flatters the baseline.
    best = np.quantile(near, 1 - NEAR_MISSES_FOR_COSINE, method="higher") if near else -1

    def above(threshold: float) -> list[list[str]]:
        return [[memory_id for cosine, memory_id in top if cosine > threshold] for top in rankings]

    return {"cosine top 5, no gate": above(-1), "cosine, best threshold": above(float(best))}


def run_baselines(
    memories: Sequence[MemoryRecord], cases: Sequence[Case], embedder: Embedder | None
) -> dict[str, list[list[str]]]:
    """For each baseline, the ids that it serves for each case, of those that the case's user sees."""
    if not memories:
        return {}
    ledgers = {
        user_id: [memory for memory in memories if memory.user_id in (None, user_id)]
        for user_id in {case.request.user_id for case in cases}
    }
    served = {}
    for name, baseline in BY_WORDS.items():
        searches = {user_id: baseline(visible) for user_id, visible in ledgers.items() if visible}
        served[name] = [
            search(case.request.query) if (search := searches.get(case.request.user_id)) else []
            for case in cases
        ]
    return served | cosine_rankings(ledgers, cases, embedder) if embedder else served


def _text(memory: MemoryRecord) -> str:
    return " ".join([memory.subject, memory.content, *memory.tags])


def _raw_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
