"""Which memories the reader reads. It costs more than all else in a recall together."""

from collections.abc import Callable

import numpy as np

from memory.retrieval.finding import Finding
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.lexical import alignment
from memory.retrieval.request import MAX_MEMORIES
from memory.retrieval.semantic.meaning import Meaning

# In finding the likeliest memories, a full overlap of terms is worth this much cosine.
ALIGNMENT_WEIGHT = 0.25
# How far below the likeliest memory to read, and how many failures in a row to put up with:
# while searching for an answer, and once one is found and only its equals matter.
SEARCHING = (0.15, 4)
FOUND = (0.18, 1)
# Even a caller who wants one memory should get the most active of several, not merely the closest.
ANSWERS_RANKED = 8


def semantic_candidates(inquiry: Inquiry, meaning: Meaning) -> list[Entry]:
    """The likeliest first, by closeness in meaning and overlap of terms together."""
    index, weights = inquiry.view.index, inquiry.question.weights
    slots = np.flatnonzero(inquiry.view.servable)
    if not weights or not len(slots):
        return []
    promise = (meaning.cosines + ALIGNMENT_WEIGHT * index.coverage(weights) / sum(weights.values()))[slots]
    # What is trusted too little ever to pass goes last, so that it cannot use up the reader's patience.
    promise -= 4 * (index.columns["provenance"][slots] < inquiry.settings.min_top_score)
    best = np.argpartition(-promise, min(MAX_MEMORIES, len(slots)) - 1)[:MAX_MEMORIES]
    return [index.entries[slot] for slot in slots[best[np.lexsort((best, -promise[best]))]].tolist()]


def read_while_worthwhile(
    inquiry: Inquiry,
    meaning: Meaning,
    candidates: list[Entry],
    face_gate: Callable[[Inquiry, Entry], Finding],
) -> list[Finding]:
    findings: list[Finding] = []
    passed = failures = 0
    for entry in candidates:
        reach, patience = FOUND if passed else SEARCHING
        behind = _promise(inquiry, meaning, candidates[0]) - _promise(inquiry, meaning, entry)
        if (
            behind > reach
            or failures >= patience
            or passed >= max(inquiry.request.max_memories, ANSWERS_RANKED)
        ):
            break
        findings.append(face_gate(inquiry, entry))
        passed, failures = (passed + 1, 0) if findings[-1].passed else (passed, failures + 1)
    return findings


def _promise(inquiry: Inquiry, meaning: Meaning, entry: Entry) -> float:
    cosine = meaning.cosines[inquiry.view.index.slots[entry.memory.id]]
    return float(cosine) + ALIGNMENT_WEIGHT * alignment(inquiry.question, entry)
