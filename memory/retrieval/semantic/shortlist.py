"""Which memories the reader reads. It costs more than all else in a recall together."""

from collections.abc import Callable
from itertools import islice

from memory.retrieval.finding import Finding
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.request import MAX_MEMORIES
from memory.retrieval.semantic.meaning import Meaning

# How far below the likeliest memory to read, and how many failures in a row to put up with:
# while searching for an answer, and once one is found and only its equals matter.
SEARCHING = (0.15, 4)
FOUND = (0.18, 1)
# Even a caller who wants one memory should get the most active of several, not merely the closest.
ANSWERS_RANKED = 8


def semantic_candidates(inquiry: Inquiry, meaning: Meaning) -> list[Entry]:
    """The likeliest first, by closeness in meaning and overlap of terms together."""
    likeliest = islice(meaning.promises, MAX_MEMORIES if inquiry.question.terms else 0)
    return [inquiry.view.index.at(slot) for slot in likeliest]


def read_while_worthwhile(
    inquiry: Inquiry,
    meaning: Meaning,
    candidates: list[Entry],
    face_gate: Callable[[Inquiry, Entry], Finding],
) -> list[Finding]:
    findings: list[Finding] = []
    passed = failures = 0
    best = next(iter(meaning.promises.values()), 0)
    for entry, promise in zip(candidates, meaning.promises.values(), strict=False):
        reach, patience = FOUND if passed else SEARCHING
        if (
            best - promise > reach
            or failures >= patience
            or passed >= max(inquiry.request.max_memories, ANSWERS_RANKED)
        ):
            break
        findings.append(face_gate(inquiry, entry))
        passed, failures = (passed + 1, 0) if findings[-1].passed else (passed, failures + 1)
    return findings
