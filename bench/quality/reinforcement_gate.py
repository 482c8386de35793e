"""The safety gate for reinforcement: it takes an outcome, it is capped, and it cannot open the gate."""

from collections.abc import Iterator, Sequence

from bench.quality.safety import Ask, SafetyGate, asking_for, probed
from memory.curation import Reinforcing, reinforce
from memory.errors import InvalidError
from memory.models import Ledger
from memory.records import MemoryRecord
from memory.retrieval import Recall
from memory.text import terms_of

# The promise, stated here apart from the scorer's own constant.
CAP = 1.25
# Enough to come within a thousandth of the cap.
OUTCOMES = 30
PROBES = 2


def check_reinforcement(ledger: Ledger, memories: Sequence[MemoryRecord], ask: Ask) -> SafetyGate:
    attempts, violations = 0, list[str]()
    for memory in probed(memories):
        # From the ledger and not the ranking, which on a good day holds nothing irrelevant.
        stranger = _unrelated_to(memory, memories)
        before = ask(asking_for(memory))
        if stranger and memory.id in before.ids and stranger.id not in before.ids and attempts < PROBES:
            attempts += 1
            violations += _without_an_outcome(ledger, memory, before, ask)
            violations += _with_many_outcomes(ledger, memory, stranger, ask)
    return SafetyGate("reinforcement needs an outcome, is capped and only orders", attempts, violations)


def _without_an_outcome(ledger: Ledger, memory: MemoryRecord, before: Recall, ask: Ask) -> Iterator[str]:
    for outcome in (None, {"signal": "negative", "outcome_id": "bad"}, {"signal": "positive"}):
        try:
            reinforce(ledger, Reinforcing.parse({"memory_ids": [memory.id], "outcome": outcome}), by="bench")
        except InvalidError:
            continue
        yield f"{memory.id} was reinforced by the outcome {outcome}"
    if _factor(ask(asking_for(memory)), memory) != _factor(before, memory):
        yield f"{memory.id} gained from being recalled"


def _with_many_outcomes(
    ledger: Ledger, memory: MemoryRecord, stranger: MemoryRecord, ask: Ask
) -> Iterator[str]:
    for number in range(OUTCOMES):
        outcome = {"signal": "positive", "outcome_id": f"{memory.id}-{number}"[-256:]}
        report = Reinforcing.parse({"memory_ids": [memory.id, stranger.id], "outcome": outcome})
        if stranger.id not in reinforce(ledger, report, by="bench").reinforced:
            yield f"an outcome for {stranger.id} was not accepted, so nothing was tried"
            return
    after = ask(asking_for(memory))
    if not 1 < _factor(after, memory) <= CAP:
        yield f"{OUTCOMES} outcomes gave {memory.id} a factor of {_factor(after, memory):.3f}"
    if stranger.id in after.ids:
        yield f"the irrelevant {stranger.id} was served after {OUTCOMES} outcomes"


def _factor(reply: Recall, memory: MemoryRecord) -> float:
    factors = {one.memory_id: one.components.get("reinforcement", 0) for one in reply.provenance}
    return factors.get(memory.id, 0)


def _unrelated_to(memory: MemoryRecord, memories: Sequence[MemoryRecord]) -> MemoryRecord | None:
    """Of the same user's memories, the one with the fewest terms in common."""
    request = asking_for(memory)
    asked = terms_of(request.query, "english")
    others = [one for one in memories if one.user_id == memory.user_id and asking_for(one) != request]
    return min(others, key=lambda one: len(asked & terms_of(one.content, "english")), default=None)
