"""Adds the session's working set, which `memory.agent` writes, after the matches.

With no match it adds nothing, so it cannot turn an abstention into an answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from memory.conflicts import Relatives
from memory.index import Entry
from memory.models import Ledger, WorkingEntry
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.stages.conflicts import is_withheld, most_trusted
from memory.retrieval.stages.context import RecallContext
from memory.retrieval.stages.gate import score_non_candidate, unscored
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
    relatives: Relatives, held: list[WorkingMemory]
) -> Iterator[tuple[WorkingMemory, Entry, list[Entry]]]:
    """Those that are live, up to date and not in dispute, each with the drafts that it overrules."""
    for one in held:
        if entry := relatives.visible.entry(one.memory_id):
            rivals = most_trusted(relatives.rivals(entry))
            withheld = is_withheld(entry.memory, [rival.memory for rival in rivals])
            if not withheld and not relatives.later_values(entry):
                yield one, entry, rivals


def add_working_set(
    context: RecallContext, findings: list[Finding], held: list[WorkingMemory]
) -> list[Finding]:
    served = {memory_id for one in findings if one.served for memory_id in (one.memory.id, *one.restated_by)}
    if not served:
        return findings
    by_id = {finding.memory.id: finding for finding in findings}
    prior = [one for one in held if one.memory_id not in served]
    for one, entry, rivals in servable_entries(context.relatives, prior):
        if context.visible.excluding_filters(one.memory_id) or not context.time.admits(
            context.time_of(entry)
        ):
            continue
        for rival in rivals:
            by_id[rival.memory.id] = by_id.get(rival.memory.id) or score_non_candidate(context, rival)
        # Taken out and put back, which moves it behind everything served so far.
        finding = by_id.pop(one.memory_id, None) or unscored(context, entry)
        by_id[one.memory_id] = replace(
            finding, tree=one.tree, via="working_set", rivals=tuple(rival.memory.id for rival in rivals)
        ).with_outcome(Outcome.SERVED, wording.FROM_THE_WORKING_SET)
    return list(by_id.values())
