"""Adds the session's working set, which `memory.agent` writes, after the matches.

With no match it adds nothing, so it cannot turn an abstention into an answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from memory.index import Entry, VisibleMemories
from memory.models import Ledger, WorkingEntry
from memory.relevance import Check
from memory.retrieval.engine import Engine
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.conflicts import is_withheld
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.stages.filters import is_stale
from memory.retrieval.stages.gate import score_non_candidate
from memory.score import Score

FADE_PER_TURN = 0.8


@dataclass(frozen=True, slots=True)
class WorkingMemory:
    memory_id: str
    # Turns since it was last a match, with its activation and the span that answered then.
    idle_turns: int
    activation: float
    span: tuple[int, int] | None

    @property
    def tree(self) -> Score:
        fade = Score.of(
            "power",
            "fade",
            "Fade",
            Score.leaf("per_turn", "Per turn", FADE_PER_TURN),
            Score.leaf("idle_turns", "Turns since it was a match", self.idle_turns),
        )
        promoted = Score.leaf("promoted", "Activation when it was last a match", self.activation)
        return Score.of("product", "activation", "Activation", promoted, fade)


def load_working_set(
    ledger: Ledger, session_key: str | None, user_id: str | None, now: datetime
) -> list[WorkingMemory]:
    """The latest match first."""
    if not session_key:
        return []
    entries = WorkingEntry.objects.filter(
        working_set__ledger=ledger,
        working_set__session_key=session_key,
        working_set__user_id=user_id or "",
        working_set__expires_at__gt=now,
    )
    return [
        WorkingMemory(memory_id, current - turn, activation, (span[0], span[1]) if span else None)
        for memory_id, current, turn, activation, span in entries.values_list(
            "memory__public_id", "working_set__turn", "turn", "activation", "span"
        )
    ]


def servable_entries(
    visible: VisibleMemories, held: list[WorkingMemory], engine: Engine
) -> Iterator[tuple[WorkingMemory, Entry, list[Entry]]]:
    """Those that are live and not withheld by a conflict, each with the drafts that it overrules."""
    for one in held:
        if entry := visible.entry(one.memory_id):
            rivals = engine.find_rivals(visible, entry)
            if not is_withheld(entry.memory, [rival.memory for rival in rivals]):
                yield one, entry, rivals


def add_working_set(
    context: RecallContext, findings: list[Finding], held: list[WorkingMemory]
) -> list[Finding]:
    served = {finding.memory.id for finding in findings if finding.served}
    if not served:
        return findings
    by_id = {finding.memory.id: finding for finding in findings}
    prior = [one for one in held if one.memory_id not in served]
    for one, entry, rivals in servable_entries(context.visible, prior, context.engine):
        if context.visible.excluding_filters(one.memory_id):
            continue
        for rival in rivals:
            by_id[rival.memory.id] = by_id.get(rival.memory.id) or score_non_candidate(context, rival)
        # Taken out and put back, which moves it behind everything served so far.
        finding = by_id.pop(one.memory_id, None) or _unscored(context, entry)
        by_id[one.memory_id] = replace(
            finding, tree=one.tree, via="working_set", rivals=tuple(rival.memory.id for rival in rivals)
        ).with_outcome(Outcome.SERVED, wording.FROM_THE_WORKING_SET)
    return list(by_id.values())


def _unscored(context: RecallContext, entry: Entry) -> Finding:
    """Asking the reader about every entry would cost more than the recall, and change nothing."""
    relevance = Score.leaf("relevance", "Relevance: not scored for this question", 0)
    return Finding(
        memory=entry.memory,
        relevance=relevance,
        checks=(Check.at_least("candidate", 0, 1),),
        tree=relevance,
        outcome=Outcome.NOT_A_CANDIDATE,
        reason="",
        lacks="",
        near=False,
        span=None,
        stale=is_stale(entry.memory, context.settings, context.now),
    )
