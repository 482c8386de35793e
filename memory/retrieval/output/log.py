"""Stores each recall's trace, so that later edits do not rewrite what happened."""

import hashlib
import json
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from pydantic import TypeAdapter

from memory.db import block_deletions, execute_each, select_rows
from memory.errors import NotFoundError
from memory.metrics import stage
from memory.models import KEPT_FOR_GOOD, Ledger, RecallLog, read_snapshot
from memory.relevance import Question
from memory.retrieval.finding import Finding
from memory.retrieval.output.log_size import (
    ROW_BYTES,
    compressed_findings,
    decompressed,
    shortened_question,
    shortened_request,
)
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings
from memory.retrieval.trace import Trace, Verdict

# Each recall clears a few old logs, so that none pays for a whole backlog.
PRUNED_PER_RECALL = 50
# What stands in for a question that gave away a forgotten memory.
ERASED = "[forgotten]"

_ASKING_WORDS = frozenset(["who", "whom", "whose", "when", "where", "why", "how", "many", "much", "not"])
_FINDING = TypeAdapter(Finding)
_QUESTION = TypeAdapter(Question)


_LOGGED_SO_FAR = "SELECT COALESCE(MAX(bytes_so_far), 0) FROM memory_recalllog WHERE ledger_id = %s"
_ADD_RECALL = """
    INSERT INTO memory_recalllog (id, ledger_id, clock, expires_at, bytes_so_far, asked_by, request, settings,
                                  gate_version, question, unread, topic, verdict, abstention_reason, warnings)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
"""
# A memory that was forgotten while the recall ran has no revision, and so leaves no trace.
_ADD_FINDING = """
    INSERT INTO memory_loggedfinding (recall_id, outcome, compressed, revision_id)
    SELECT %s, %s, %s, revision.id
    FROM memory_memory memory JOIN memory_revision revision ON revision.memory_id = memory.id
    WHERE memory.ledger_id = %s AND memory.public_id = %s AND memory.user_id = %s AND revision.version = %s
    ORDER BY revision.id DESC LIMIT 1
"""
_ANY_TO_PRUNE = """
    SELECT 1 WHERE EXISTS (SELECT 1 FROM memory_recalllog WHERE expires_at <= %s)
    OR EXISTS (SELECT 1 FROM memory_recalllog WHERE ledger_id = %s AND bytes_so_far < %s AND expires_at <> %s)
"""


@stage("log")
def write_log(ledger: Ledger, trace: Trace) -> None:
    now, texts, findings = timezone.now(), _texts_of(trace), compressed_findings(trace)
    size = len("".join(texts).encode()) + 3 * ROW_BYTES + sum(len(one) + ROW_BYTES for _, one in findings)
    rows = [
        (
            trace.id,
            str(one.outcome),
            details,
            ledger.pk,
            one.memory.id,
            one.memory.user_id or "",
            one.memory.version,
        )
        for one, details in findings
    ]
    expiry = now + timedelta(days=trace.settings.log_days)
    with transaction.atomic():
        block_deletions()
        [(logged,)] = select_rows(_LOGGED_SO_FAR, ledger.pk)
        execute_each(_ADD_RECALL, [(trace.id, ledger.pk, trace.clock, expiry, logged + size, *texts)])
        execute_each(_ADD_FINDING, rows)
        _prune(ledger, now, kept_from=logged + size - trace.settings.log_megabytes * 1024**2)


def _texts_of(trace: Trace) -> tuple[str, ...]:
    return (
        trace.asked_by,
        shortened_request(trace.request).model_dump_json(exclude_defaults=True),
        trace.settings.model_dump_json(),
        trace.gate_version,
        _QUESTION.dump_json(shortened_question(trace.question), exclude_defaults=True).decode(),
        json.dumps(trace.unread, ensure_ascii=False),
        _topic(trace),
        str(trace.verdict),
        trace.abstention_reason or "",
        json.dumps(trace.warnings),
    )


def _prune(ledger: Ledger, now: datetime, kept_from: int) -> None:
    if not select_rows(_ANY_TO_PRUNE, now, ledger.pk, kept_from, KEPT_FOR_GOOD):
        return
    over_the_size = ledger.recalls.filter(bytes_so_far__lt=kept_from).exclude(expires_at=KEPT_FOR_GOOD)
    for recalls in (RecallLog.objects.filter(expires_at__lte=now), over_the_size):
        keys = recalls.select_for_update(skip_locked=True).values_list("pk", flat=True)[:PRUNED_PER_RECALL]
        RecallLog.objects.filter(pk__in=list(keys)).delete()


def read_log(ledger: Ledger, recall_id: str | UUID) -> Trace:
    try:
        log = ledger.recalls.get(pk=UUID(str(recall_id)), expires_at__gt=timezone.now())
    except (ValueError, RecallLog.DoesNotExist):
        raise NotFoundError(no_such_recall(recall_id)) from None
    rows = log.findings.values_list("details", "compressed", "revision__snapshot", "outcome")
    findings = [
        _FINDING.validate_python(
            {
                **(details or decompressed(compressed or b"")),
                "memory": read_snapshot(snapshot),
                "outcome": outcome,
            }
        )
        for details, compressed, snapshot, outcome in rows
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
        warnings=tuple(log.warnings),
    )


def require_question(trace: Trace) -> None:
    if trace.request.query == ERASED:
        raise NotFoundError("That recall's question was erased along with a forgotten memory.")


def no_such_recall(recall_id: str | UUID) -> str:
    return f"There is no recall {str(recall_id)!r} in this ledger, or its log has expired."


def _topic(trace: Trace) -> str:
    question = trace.question
    # "Who approved it?" and "When was it approved?" have the same terms, and are different questions.
    asking = _ASKING_WORDS.intersection(question.function_words)
    time = {question.time.period.phrase.lower()} if question.time.period else set()
    terms = sorted({*question.weights, *asking, *time, *filter(None, [question.time.order])})
    return hashlib.sha256(repr([trace.request.user_id, terms]).encode()).hexdigest() if terms else ""
