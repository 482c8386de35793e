from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from memory import access, demo
from memory.errors import LedgerError, NotFoundError
from memory.models import Ledger
from memory.retrieval import RecallRequest, recall
from memory.retrieval.log import read_log
from memory.retrieval.reply import write_reply
from memory.retrieval.semantic.models import loader
from memory.retrieval.settings import Profile, RecallSettings
from memory.retrieval.trace import Trace
from memory.views.session import PageRequest, signed_in


@require_safe
@signed_in
@vary_on_headers("HX-Request")
def ask(request: PageRequest, name: str) -> HttpResponse:
    ledger = access.ledger_for(request.user, name)
    query, user_id = request.GET.get("q", ""), request.GET.get("user_id", "")
    context: dict[str, Any] = {"query": query, "user_id": user_id}
    if not query:
        return _render(request, ledger, context | {"suggestions": demo.suggestions(ledger)})
    try:
        asked = RecallRequest.parse({"query": query, "user_id": user_id or None})
        reply = recall(ledger, asked, asked_by=request.user.get_username())
    except LedgerError as error:
        return _render(request, ledger, context | {"error": error}, status=error.status)
    return _render(request, ledger, context | _result(read_log(ledger, reply.recall_id)))


@require_safe
@signed_in
def logged(request: PageRequest, name: str, recall_id: UUID) -> HttpResponse:
    ledger = access.ledger_for(request.user, name)
    try:
        trace = read_log(ledger, recall_id)
    except NotFoundError as error:
        raise Http404(str(error)) from None
    asked = {"query": trace.request.query, "user_id": trace.request.user_id or "", "from_log": True}
    return _render(request, ledger, asked | _result(trace))


def _result(trace: Trace) -> dict[str, Any]:
    withheld = [finding for finding in trace.findings if not finding.served]
    failed = [finding for finding in withheld if not finding.passed]
    return {
        "trace": trace,
        "reply": write_reply(trace),
        "above_gate": trace.served + [finding for finding in withheld if finding.passed],
        "below_gate": sorted(failed, key=lambda finding: -finding.relevance.value),
    }


def _render(request: PageRequest, ledger: Ledger, context: dict[str, Any], status: int = 200) -> HttpResponse:
    partial = request.htmx and not request.htmx.history_restore_request
    template = "recall/_result.html" if partial else "recall/page.html"
    wants_models = RecallSettings.parse(ledger.settings).profile == Profile.SEMANTIC
    context = {"ledger": ledger, "models_problem": wants_models and loader.problem, **context}
    return render(request, template, context, status=status)
