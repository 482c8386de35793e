from datetime import datetime
from time import perf_counter
from uuid import uuid4

from django.utils import timezone

from memory.metrics import count_recall
from memory.models import Ledger
from memory.retrieval.output.log import write_log
from memory.retrieval.output.reply import Recall, write_reply
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings, settings_of
from memory.retrieval.stages.bundle import fill_bundle
from memory.retrieval.stages.candidates import find_candidates, runners_up
from memory.retrieval.stages.conflicts import resolve_conflicts
from memory.retrieval.stages.context import open_context
from memory.retrieval.stages.contrast import name_contrasts
from memory.retrieval.stages.gate import apply_gate
from memory.retrieval.stages.graph import expand_graph
from memory.retrieval.stages.rank import rank
from memory.retrieval.stages.restatements import fold_restatements
from memory.retrieval.stages.times import order_by_time, search_other_times
from memory.retrieval.stages.updates import follow_updates
from memory.retrieval.stages.verdict import reach_verdict
from memory.retrieval.stages.warnings import gather_warnings
from memory.retrieval.stages.working_set import add_working_set, load_working_set
from memory.retrieval.trace import Trace


def recall(
    ledger: Ledger,
    request: RecallRequest | str,
    *,
    asked_by: str = "python",
    now: datetime | None = None,
) -> Recall:
    """Return the memories that answer the request or bear on it, or abstain, and log why."""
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
    now = now or timezone.now()
    context = open_context(ledger, request, settings, now)
    held = load_working_set(ledger, request.session_key, request.user_id, now)

    scorer, candidates = find_candidates(context)
    findings = apply_gate(context, scorer, candidates)
    findings = search_other_times(context, findings)
    findings = follow_updates(context, findings)
    findings = resolve_conflicts(context, findings)
    findings = fold_restatements(context, findings)
    findings = rank(context, findings)
    findings = order_by_time(context, findings)
    findings = expand_graph(context, findings)
    findings = add_working_set(context, findings, held)
    findings = name_contrasts(context, findings)
    verdict, reason = reach_verdict(context, findings)

    trace = Trace(
        id=uuid4(),
        ledger_name=ledger.name,
        asked_by=asked_by,
        clock=now,
        request=request,
        settings=context.settings,
        gate_version=context.engine.version,
        question=context.scorer.question,
        findings=findings,
        verdict=verdict,
        abstention_reason=reason,
        unread=runners_up(context.visible.index, candidates, findings),
        warnings=gather_warnings(context, findings),
    )
    return fill_bundle(trace)
