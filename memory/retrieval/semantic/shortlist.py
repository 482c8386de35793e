"""Which memories the reader reads. It costs more than all else in a recall together."""

import math
from collections.abc import Callable, Sequence
from itertools import islice

from memory.retrieval.finding import Finding
from memory.retrieval.index import Entry
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.request import MAX_MEMORIES
from memory.retrieval.semantic.meaning import Meaning
from memory.retrieval.semantic.signals import signals_given

# Two readings side by side take little longer than one. It is fixed, so that no verdict depends on cores.
READ_TOGETHER = 2
# How far behind the likeliest a memory may be, and how sure the reader would be, at best: for the first
# readings, for more after failures, and for more after an answer. On the tuning halves, these lose under
# one answer in a hundred.
AT_FIRST, SEARCHING, LISTING = (0.2, 4), (0.1, 3), (0.2, 3)
PATIENCE = 8
# Even a caller who wants one memory should get the most active of several, not merely the closest.
ANSWERS_RANKED = 8


def semantic_candidates(inquiry: Inquiry, meaning: Meaning) -> list[int]:
    """Their slots, the likeliest first."""
    return list(islice(meaning.promises, MAX_MEMORIES if inquiry.question.terms else 0))


def read_while_worthwhile(
    inquiry: Inquiry,
    meaning: Meaning,
    candidates: list[int],
    face_gate: Callable[[Inquiry, Sequence[Entry]], list[Finding]],
) -> list[Finding]:
    findings: list[Finding] = []
    # Read whatever their chances, so that an abstention can say what came closest.
    chosen = candidates[: PATIENCE if inquiry.settings.thorough else 1]
    waiting = candidates[len(chosen) :]
    while limits := _limits(inquiry, findings):
        hopeful = (slot for slot in waiting if _stands_a_chance(inquiry, meaning, slot, findings, *limits))
        chosen += islice(hopeful, max(READ_TOGETHER - len(chosen), 0))
        if not chosen:
            break
        findings += face_gate(inquiry, [inquiry.view.index.at(slot) for slot in chosen])
        chosen, waiting = [], [slot for slot in waiting if slot not in chosen]
    return findings


def _limits(inquiry: Inquiry, findings: list[Finding]) -> tuple[float, float] | None:
    """None when no more should be read."""
    passed = sum(finding.passed for finding in findings)
    if not findings:
        return AT_FIRST
    if not passed:
        return SEARCHING if len(findings) < PATIENCE else None
    wanted = max(inquiry.request.max_memories, ANSWERS_RANKED)
    return LISTING if findings[-1].passed and passed < wanted else None


def _stands_a_chance(
    inquiry: Inquiry, meaning: Meaning, slot: int, findings: list[Finding], reach: float, margin: float
) -> bool:
    """Whether it is near enough, and its other signals would let it be served with that margin."""
    if next(iter(meaning.promises.values())) - meaning.promises[slot] > reach:
        return False
    settings = inquiry.settings
    signals = signals_given(
        inquiry.question, meaning, margin, meaning.cosines[slot], meaning.alignments[slot]
    )
    at_best = 1 / (1 + math.exp(-meaning.models.gate.log_odds(signals)))
    best = max((finding.relevance.value for finding in findings if finding.passed), default=0)
    return at_best >= max(settings.min_answer_probability, best - settings.band)
