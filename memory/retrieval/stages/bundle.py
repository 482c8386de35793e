"""Cuts what is to be served to the caller's limits, in order, never by activation per token."""

from dataclasses import replace

from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.output.budget import SHORTEST_EXCERPT, count_tokens, excerpt_within, room_left
from memory.retrieval.output.prompt import write_prompt
from memory.retrieval.trace import Trace


def fill_bundle(trace: Trace) -> Trace:
    request = trace.request
    trace = _leave_out(trace, request.max_memories, "max_memories", request.max_memories)
    if request.token_budget is None or not trace.served:
        return trace
    budget, histories = request.token_budget, {one.memory.id: one.replaces for one in trace.served}
    trace = _with(trace, *(replace(one, replaces=()) for one in trace.served))
    while len(trace.served) > 1 and _excess(trace, budget) > 0:
        trace = _leave_out(trace, len(trace.served) - 1, "token_budget", budget)
    if _excess(trace, budget) > 0:
        return _cut_to_fit(trace, budget)
    return _with_history_that_fits(trace, histories, budget)


def _excess(trace: Trace, budget: int) -> int:
    """The memories' own text must fit the budget, and so must the prompt that quotes it."""
    quoted = [one.content for one in trace.served]
    quoted += [earlier.content for one in trace.served for earlier in trace.earlier_values(one)]
    return int(max(sum(map(count_tokens, quoted)) - budget, -room_left(budget, write_prompt(trace))))


def _leave_out(trace: Trace, kept: int, limit: str, value: int) -> Trace:
    reason = wording.no_room(limit, value)
    return _with(trace, *(one.with_outcome(Outcome.NO_ROOM, reason) for one in trace.served[kept:]))


def _cut_to_fit(trace: Trace, budget: int) -> Trace:
    """The top match is served whatever the budget, cut around its answer where that is known."""
    [top], shortest = trace.served, min(budget, SHORTEST_EXCERPT)
    tokens = count_tokens(top.content)
    while tokens > shortest and (excess := _excess(trace, budget)) > 0:
        # By halves at most, since escaped characters take more room in the prompt than in the memory.
        tokens = min(max(tokens - excess, tokens // 2, shortest), budget)
        trace = _with(trace, replace(top, excerpt=excerpt_within(top.content, top.focus, tokens)))
    return trace


def _with_history_that_fits(trace: Trace, histories: dict[str, tuple[str, ...]], budget: int) -> Trace:
    """Earlier values get only the room that the served memories leave."""
    for finding in trace.served:
        for earlier_id in histories[finding.memory.id]:
            finding = replace(finding, replaces=(*finding.replaces, earlier_id))
            if _excess(longer := _with(trace, finding), budget) > 0:
                return trace
            trace = longer
    return trace


def _with(trace: Trace, *changed: Finding) -> Trace:
    by_id = {finding.memory.id: finding for finding in changed}
    return replace(trace, findings=[by_id.get(finding.memory.id, finding) for finding in trace.findings])
