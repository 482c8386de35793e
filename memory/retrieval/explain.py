"""Why one memory was served or not, for any memory that a recall could see."""

from dataclasses import replace
from datetime import datetime

from django.utils import timezone
from pydantic import BaseModel

from memory.models import Ledger
from memory.records import MemoryRecord, Status
from memory.retrieval.assessment import Check
from memory.retrieval.finding import Finding, Outcome, Step
from memory.retrieval.gate import face_gate, score_outsider
from memory.retrieval.index import Entry
from memory.retrieval.index_cache import ready_index
from memory.retrieval.inquiry import open_inquiry
from memory.retrieval.log import read_log, require_question
from memory.retrieval.score import Score
from memory.retrieval.trace import Trace


class Explanation(BaseModel):
    memory_id: str
    passed: bool
    outcome: Outcome
    reason: str
    checks: list[Check]
    tree: Score
    path: list[Step]
    # The recall's clock, or "now" for a memory that it did not score.
    as_of: str


def explain(ledger: Ledger, recall_id: str, memory_id: str, *, now: datetime | None = None) -> Explanation:
    trace = read_log(ledger, recall_id)
    logged = trace.finding_of(memory_id)
    finding = logged or score_now(ledger, trace, memory_id, now or timezone.now())
    return Explanation(
        memory_id=memory_id,
        passed=finding.passed,
        outcome=finding.outcome,
        reason=finding.reason,
        checks=list(finding.checks),
        tree=finding.tree,
        path=list(finding.path),
        as_of=trace.clock.isoformat() if logged else "now",
    )


def score_now(ledger: Ledger, trace: Trace, memory_id: str, now: datetime) -> Finding:
    """Put the logged request, with its settings, to one memory as it stands today."""
    require_question(trace)
    settings = trace.settings
    memory = ledger.memories.visible_to(trace.request.user_id).named(memory_id).record()
    index, models = ready_index(ledger, settings, settings.profile)
    inquiry = open_inquiry(index, trace.request, settings, now, models)
    if entry := inquiry.view.entry(memory_id):
        finding = score_outsider(inquiry, entry)
        skipped = " The recall did not ask the reader about it, since likelier memories were far ahead."
        return replace(finding, reason=finding.reason + skipped) if memory_id in trace.unread else finding
    finding = face_gate(inquiry, Entry(memory, settings.language))
    return replace(finding, checks=(Check.at_least("live", 0, 1), *finding.checks)).ruled(
        *_why_not_live(memory)
    )


def _why_not_live(memory: MemoryRecord) -> tuple[Outcome, str]:
    if memory.superseded_by:
        return Outcome.SUPERSEDED, f"It has been superseded by {memory.superseded_by}."
    if memory.valid_until and memory.status != Status.ARCHIVED:
        return Outcome.EXPIRED, f"It expired on {memory.valid_until:%Y-%m-%d at %H:%M} UTC."
    return Outcome.ARCHIVED, "It is archived, and archived memories are never recalled."
