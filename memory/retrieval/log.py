"""Stores each recall's trace, so that later edits do not rewrite what happened."""

import hashlib
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from pydantic import TypeAdapter

from memory.errors import NotFoundError
from memory.models import Ledger, LoggedFinding, RecallLog, Revision
from memory.retrieval.finding import Finding
from memory.retrieval.question import Question
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings
from memory.retrieval.trace import Trace
from memory.retrieval.verdict import Verdict

# Each recall clears a few expired logs, so that none pays for a whole backlog.
PRUNED_PER_RECALL = 20
# What stands in for a question that gave away a forgotten memory.
ERASED = "[forgotten]"

_FINDING = TypeAdapter(Finding)
_QUESTION = TypeAdapter(Question)


@transaction.atomic
def write_log(ledger: Ledger, trace: Trace) -> None:
    log = RecallLog.objects.create(
        id=trace.id,
        ledger=ledger,
        asked_by=trace.asked_by,
        clock=trace.clock,
        expires_at=timezone.now() + timedelta(days=trace.settings.log_days),
        request=_as_plain_recall(trace.request).model_dump(mode="json", exclude_defaults=True),
        settings=trace.settings.model_dump(mode="json"),
        gate_version=trace.gate_version,
        question=_QUESTION.dump_python(trace.question, mode="json"),
        unread=trace.unread,
        topic=_topic(trace),
        verdict=trace.verdict,
        abstention_reason=trace.abstention_reason or "",
    )
    revisions = _revision_keys(ledger, trace)
    LoggedFinding.objects.bulk_create(
        LoggedFinding(
            recall=log,
            revision_id=revision,
            outcome=finding.outcome,
            details=_FINDING.dump_python(finding, mode="json", exclude={"memory", "outcome"}),
        )
        for finding in trace.findings
        # A memory that was forgotten while the recall ran has no revision, and must leave no trace.
        if (revision := revisions.get((finding.memory.id, finding.memory.version)))
    )
    expired = RecallLog.objects.filter(expires_at__lte=timezone.now())
    if keys := list(expired.values_list("pk", flat=True)[:PRUNED_PER_RECALL]):
        RecallLog.objects.filter(pk__in=keys).delete()


def read_log(ledger: Ledger, recall_id: str | UUID) -> Trace:
    try:
        log = ledger.recalls.get(pk=UUID(str(recall_id)), expires_at__gt=timezone.now())
    except (ValueError, RecallLog.DoesNotExist):
        raise NotFoundError(no_such_recall(recall_id)) from None
    findings = [
        _FINDING.validate_python({**details, "memory": snapshot, "outcome": outcome})
        for details, snapshot, outcome in log.findings.values_list("details", "revision__snapshot", "outcome")
    ]
    return Trace(
        id=log.id,
        ledger_name=ledger.name,
        asked_by=log.asked_by,
        clock=log.clock,
        request=RecallRequest.parse(log.request),
        settings=RecallSettings.parse(log.settings),
        gate_version=log.gate_version,
        question=_QUESTION.validate_python(log.question),
        findings=findings,
        verdict=Verdict(log.verdict),
        abstention_reason=log.abstention_reason or None,
        unread=tuple(log.unread),
    )


def require_question(trace: Trace) -> None:
    if trace.request.query == ERASED:
        raise NotFoundError("That recall's question was erased along with a forgotten memory.")


def no_such_recall(recall_id: str | UUID) -> str:
    return f"There is no recall {str(recall_id)!r} in this ledger, or its log has expired."


def _as_plain_recall(request: RecallRequest) -> RecallRequest:
    """A subclass has other defaults, and only what differs from the defaults is stored."""
    return RecallRequest.model_construct(**dict(request))


def _topic(trace: Trace) -> str:
    terms = sorted(trace.question.weights)
    return hashlib.sha256(repr([trace.request.user_id, terms]).encode()).hexdigest() if terms else ""


def _revision_keys(ledger: Ledger, trace: Trace) -> dict[tuple[str, int], int]:
    revisions = Revision.objects.filter(
        memory__ledger=ledger, memory__public_id__in=[finding.memory.id for finding in trace.findings]
    )
    return {
        (memory_id, version): key
        for memory_id, version, key in revisions.values_list("memory__public_id", "version", "pk")
    }
