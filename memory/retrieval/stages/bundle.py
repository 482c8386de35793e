"""Cuts what is to be served to the caller's limits, in order, never by activation per token."""

import math
from dataclasses import replace

from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.request import RecallRequest

CHARACTERS_PER_TOKEN = 4


def count_tokens(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN)


def fill_bundle(request: RecallRequest, findings: list[Finding]) -> list[Finding]:
    budget = request.token_budget
    filled, places, tokens = [], 0, 0
    for finding in findings:
        if finding.served:
            places += 1
            tokens += count_tokens(finding.content)
            if places > request.max_memories:
                finding = _left_out(finding, "max_memories", request.max_memories)
            elif budget is not None and tokens > budget:
                finding = _cut(finding, budget) if places == 1 else _left_out(finding, "token_budget", budget)
        filled.append(finding)
    return filled if budget is None else _with_history_that_fits(filled, budget)


def _with_history_that_fits(findings: list[Finding], budget: int) -> list[Finding]:
    """Earlier values get only the room that the served memories leave."""
    sizes = {finding.memory.id: count_tokens(finding.content) for finding in findings}
    room = budget - sum(sizes[finding.memory.id] for finding in findings if finding.served)
    return [
        replace(finding, replaces=tuple(one for one in finding.replaces if (room := room - sizes[one]) >= 0))
        if finding.served
        else finding
        for finding in findings
    ]


def _left_out(finding: Finding, limit: str, value: int) -> Finding:
    return finding.with_outcome(Outcome.NO_ROOM, wording.no_room(limit, value))


def _cut(finding: Finding, budget: int) -> Finding:
    """The top match is served whatever the budget, cut around its answer where that is known."""
    return replace(finding, excerpt=excerpt_within(finding.content, finding.focus, budget))


def excerpt_within(content: str, span: tuple[int, int] | None, budget: int) -> tuple[int, int]:
    length = budget * CHARACTERS_PER_TOKEN
    first, last = span or (0, 0)
    centred = min(first, (first + last - length) // 2)
    start = max(0, min(centred, len(content) - length))
    return start, start + length
