"""Why one memory was served or not, for any memory that a recall could see."""

from dataclasses import replace
from datetime import datetime

from django.utils import timezone

from memory.index import Entry
from memory.models import Ledger
from memory.records import MemoryRecord, Status
from memory.relevance import Check
from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.output import wording
from memory.retrieval.output.explanation import Explanation, explanation_of
from memory.retrieval.output.log import read_log, require_question
from memory.retrieval.stages.context import open_context
from memory.retrieval.stages.gate import gate_one, score_non_candidate
from memory.retrieval.trace import Trace


def explain(ledger: Ledger, recall_id: str, memory_id: str, *, now: datetime | None = None) -> Explanation:
    trace = read_log(ledger, recall_id)
    logged = trace.finding_of(memory_id)
    finding = logged or score_now(ledger, trace, memory_id, now or timezone.now())
    return explanation_of(finding, trace.question, as_of=trace.clock.isoformat() if logged else "now")


def score_now(ledger: Ledger, trace: Trace, memory_id: str, now: datetime) -> Finding:
    """Put the logged request, with its settings, to one memory as it stands today."""
    require_question(trace)
    settings = trace.settings
    memory = ledger.memories.visible_to(trace.request.user_id).named(memory_id).record()
    # In the mode that was used then, which an earlier release or other models may have chosen differently.
    request = trace.request_at_its_time.model_copy(update={"mode": trace.mode, "profile": settings.profile})
    context = open_context(ledger, request, settings, now)
    if entry := context.visible.entry(memory_id):
        finding = score_non_candidate(context, entry)
        return (
            replace(finding, reason=wording.unread(finding.reason)) if memory_id in trace.unread else finding
        )
    finding = gate_one(context, Entry(memory, settings.language))
    return replace(finding, checks=(Check.at_least("live", 0, 1), *finding.checks)).with_outcome(
        *_why_not_live(memory, context.now if request.as_of else None)
    )


def _why_not_live(memory: MemoryRecord, as_of: datetime | None) -> tuple[Outcome, str]:
    if as_of:
        return Outcome.FILTERED, wording.not_live_then(memory, as_of)
    if memory.superseded_by:
        return Outcome.SUPERSEDED, wording.superseded(memory.superseded_by)
    if memory.valid_until and memory.status != Status.ARCHIVED:
        return Outcome.EXPIRED, wording.expired(memory.valid_until)
    return Outcome.ARCHIVED, wording.ARCHIVED
