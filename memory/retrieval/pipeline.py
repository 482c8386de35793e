from datetime import datetime
from time import perf_counter
from uuid import uuid4

from django.utils import timezone

from memory.metrics import count_recall
from memory.models import Ledger
from memory.retrieval.bundle import fill_bundle
from memory.retrieval.candidates import find_candidates, runners_up
from memory.retrieval.carry import carry_working_set
from memory.retrieval.conflicts import resolve_conflicts
from memory.retrieval.gate import apply_gate, gate_version
from memory.retrieval.graph import expand_graph
from memory.retrieval.held import held_by
from memory.retrieval.index_cache import ready_index
from memory.retrieval.inquiry import open_inquiry
from memory.retrieval.log import write_log
from memory.retrieval.rank import rank
from memory.retrieval.reply import Recall, write_reply
from memory.retrieval.request import RecallRequest
from memory.retrieval.semantic.contrast import name_contrasts
from memory.retrieval.semantic.models import profile_of
from memory.retrieval.settings import RecallSettings, settings_of
from memory.retrieval.trace import Trace
from memory.retrieval.verdict import reach_verdict


def recall(
    ledger: Ledger,
    request: RecallRequest | str,
    *,
    asked_by: str = "python",
    now: datetime | None = None,
) -> Recall:
    """Return the memories that answer the request, or abstain, and log why."""
    started = perf_counter()
    request = RecallRequest.parse({"query": request}) if isinstance(request, str) else request
    trace = trace_recall(ledger, request, settings_of(ledger), asked_by=asked_by, now=now)
    write_log(ledger, trace)
    reply = write_reply(trace)
    count_recall(reply.profile, reply.verdict, perf_counter() - started)
    return reply


def trace_recall(
    ledger: Ledger,
    request: RecallRequest,
    settings: RecallSettings,
    *,
    asked_by: str = "",
    now: datetime | None = None,
) -> Trace:
    """The recall itself. Called directly to try other settings, which leaves no log."""
    index, models = ready_index(ledger, settings, request.profile)
    settings = settings.model_copy(update={"profile": profile_of(models)})
    inquiry = open_inquiry(index, request, settings, now or timezone.now(), models)
    held = held_by(ledger, request.session_key, request.user_id, inquiry.now)

    candidates = find_candidates(inquiry)
    findings = apply_gate(inquiry, candidates)
    findings = resolve_conflicts(inquiry, findings)
    findings = rank(inquiry, findings)
    findings = expand_graph(inquiry, findings)
    findings = carry_working_set(inquiry, findings, held)
    findings = fill_bundle(request, findings)
    findings = name_contrasts(inquiry, findings)
    verdict, reason = reach_verdict(inquiry, findings)

    return Trace(
        id=uuid4(),
        ledger_name=ledger.name,
        asked_by=asked_by,
        clock=inquiry.now,
        request=request,
        settings=settings,
        gate_version=gate_version(inquiry),
        question=inquiry.question,
        findings=findings,
        verdict=verdict,
        abstention_reason=reason,
        unread=runners_up(index, candidates, findings),
    )
