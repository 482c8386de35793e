"""Which candidates the reader reads. It costs more than all else in a recall together.

The sizes are fixed, so that no verdict depends on how many cores a machine has.
"""

from collections.abc import Sequence

from memory.relevance.scorer import Judged
from memory.relevance.semantic.dense_query import DenseQuery
from memory.relevance.semantic.gate import Purpose

# How many are read first, and how many more at a time. Two readings in parallel take little longer than one.
READ_FIRST = {Purpose.ANSWER: 2, Purpose.ITEM: 6, Purpose.PART: 6, Purpose.BACKGROUND: 6}
READ_NEXT = 2
# The items of a list need not be neighbours, so reading goes on while any of this many last ones passed.
PATIENCE = {Purpose.ANSWER: 3, Purpose.ITEM: 4, Purpose.PART: 4, Purpose.BACKGROUND: 4}
MAX_FAILED_READINGS = 12
# How far a memory's fused score may trail the likeliest one's: at first, and once the first have all failed.
REACH = {Purpose.ANSWER: 0.18, Purpose.ITEM: 0.4, Purpose.PART: 0.4, Purpose.BACKGROUND: 0.4}
REACH_AFTER_FAILURES = 0.1
# Even a caller who wants one memory should get the most active of several, not merely the closest.
MATCHES_RANKED = 8


def next_to_read(
    dense: DenseQuery,
    purpose: Purpose,
    waiting: list[int],
    judged: Sequence[Judged],
    wanted: int,
    thorough: bool,
) -> list[int]:
    passed = [one.passed for one in judged]
    if not judged:
        return (
            waiting[:MAX_FAILED_READINGS]
            if thorough
            else _within(REACH[purpose], dense, waiting[: READ_FIRST[purpose]])
        )
    if not any(passed) and len(judged) < MAX_FAILED_READINGS:
        return _within(REACH_AFTER_FAILURES, dense, waiting[:READ_NEXT])
    distinct = sum(one.passed and not one.repeats for one in judged)
    # One more than is wanted must pass before the reply can say that there is more.
    if any(passed[-PATIENCE[purpose] :]) and distinct <= max(wanted, MATCHES_RANKED):
        return _within(REACH[purpose], dense, waiting[:READ_NEXT])
    return []


def _within(reach: float, dense: DenseQuery, slots: list[int]) -> list[int]:
    likeliest = next(iter(dense.fused_scores.values()), 0)
    return [slot for slot in slots if likeliest - dense.fused_scores[slot] <= reach]
