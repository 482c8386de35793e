"""Stores each recall's trace, so that later edits do not rewrite what happened."""

import hashlib
import json
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from pydantic import TypeAdapter

from memory.db import block_deletions, execute_each, select_rows
from memory.errors import NotFoundError
from memory.metrics import stage
from memory.models import Ledger, RecallLog, read_snapshot
from memory.relevance import Question
from memory.retrieval.finding import Finding
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings
from memory.retrieval.trace import Trace, Verdict

# Each recall clears a few expired logs, so that none pays for a whole backlog.
PRUNED_PER_RECALL = 20
# What stands in for a question that gave away a forgotten memory.
ERASED = "[forgotten]"

_ASKING_WORDS = frozenset(["who", "whom", "whose", "when", "where", "why", "how", "many", "much", "not"])
_FINDING = TypeAdapter(Finding)
_QUESTION = TypeAdapter(Question)


_ADD_RECALL = """
    INSERT INTO memory_recalllog (id, ledger_id, asked_by, clock, expires_at, request, settings, gate_version,
                                  question, unread, topic, verdict, abstention_reason)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
"""
# A memory that was forgotten while the recall ran has no revision, and so leaves no trace.
_ADD_FINDING = """
    INSERT INTO memory_loggedfinding (recall_id, outcome, details, revision_id)
    SELECT %s, %s, %s, revision.id
    FROM memory_memory memory JOIN memory_revision revision ON revision.memory_id = memory.id
    WHERE memory.ledger_id = %s AND memory.public_id = %s AND memory.user_id = %s AND revision.version = %s
    ORDER BY revision.id DESC LIMIT 1
"""
_ANY_EXPIRED = "SELECT 1 FROM memory_recalllog WHERE expires_at <= %s LIMIT 1"


@stage("log")
def write_log(ledger: Ledger, trace: Trace) -> None:
    now = timezone.now()
    recall = (
        *(trace.id, ledger.pk, trace.asked_by, trace.clock, now + timedelta(days=trace.settings.log_days)),
        _as_plain_recall(trace.request).model_dump_json(exclude_defaults=True),
        *(trace.settings.model_dump_json(), trace.gate_version, _QUESTION.dump_json(trace.question).decode()),
        *(json.dumps(trace.unread), _topic(trace), str(trace.verdict), trace.abstention_reason or ""),
    )
    findings = [
        (
            trace.id,
            str(one.outcome),
            _details(one),
            ledger.pk,
            one.memory.id,
            one.memory.user_id or "",
            one.memory.version,
        )
        for one in trace.findings
    ]
    with transaction.atomic():
        block_deletions()
        execute_each(_ADD_RECALL, [recall])
        execute_each(_ADD_FINDING, findings)
        if select_rows(_ANY_EXPIRED, now):
            expired = RecallLog.objects.filter(expires_at__lte=now).select_for_update(skip_locked=True)
            RecallLog.objects.filter(
                pk__in=list(expired.values_list("pk", flat=True)[:PRUNED_PER_RECALL])
            ).delete()


def read_log(ledger: Ledger, recall_id: str | UUID) -> Trace:
    try:
        log = ledger.recalls.get(pk=UUID(str(recall_id)), expires_at__gt=timezone.now())
    except (ValueError, RecallLog.DoesNotExist):
        raise NotFoundError(no_such_recall(recall_id)) from None
    findings = [
        _FINDING.validate_python({**details, "memory": read_snapshot(snapshot), "outcome": outcome})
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
    question = trace.question
    # "Who approved it?" and "When was it approved?" have the same terms, and are different questions.
    asking = _ASKING_WORDS.intersection(question.function_words)
    time = {question.time.period.phrase.lower()} if question.time.period else set()
    terms = sorted({*question.weights, *asking, *time, *filter(None, [question.time.order])})
    return hashlib.sha256(repr([trace.request.user_id, terms]).encode()).hexdigest() if terms else ""


def _details(finding: Finding) -> str:
    return _FINDING.dump_json(finding, exclude={"memory", "outcome"}).decode()
