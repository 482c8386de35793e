from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django_htmx.http import push_url

from memory import demo
from memory.curation import label_of
from memory.errors import LedgerError
from memory.models import Ledger, Role
from memory.retrieval import (
    Mode,
    Outcome,
    RecallRequest,
    Trace,
    memories_at,
    models_problem,
    read_log,
    recall,
    write_reply,
)
from memory.views.pages import PageRequest, actor, ledger_page, show, wants_fragment


@ledger_page(Role.REVIEWER)
def ask(request: PageRequest, ledger: Ledger) -> HttpResponse:
    query, user_id = request.GET.get("q", ""), request.GET.get("user_id", "")
    mode, day = request.GET.get("mode") or Mode.AUTO, request.GET.get("as_of", "")
    context: dict[str, Any] = {"query": query, "user_id": user_id, "mode": mode, "as_of": day[:10]}
    if not query:
        return _show(request, context | {"suggestions": demo.suggestions(ledger)})
    try:
        # The form sends a day, which includes all that was written on it.
        as_of = f"{day}T23:59:59" if len(day) == len("2000-01-31") else day or None
        asked = RecallRequest.parse(
            {"query": query, "user_id": user_id or None, "mode": mode, "as_of": as_of}
        )
        reply = recall(ledger, asked, asked_by=actor(request))
    except LedgerError as error:
        return _show(request, context | {"error": error}, status=error.status)
    trace = read_log(ledger, reply.recall_id)
    response = _show(request, context | _describe(ledger, trace) | {"just_asked": not request.htmx})
    # The address becomes the logged recall's, so that going back or reloading does not ask again.
    return push_url(response, reply.explain_url)


@ledger_page(Role.REVIEWER)
def logged(request: PageRequest, ledger: Ledger, recall_id: UUID) -> HttpResponse:
    trace = read_log(ledger, recall_id)
    asked = trace.request
    context = {"query": asked.query, "user_id": asked.user_id or "", "mode": asked.mode, "from_log": True}
    context["log"] = ledger.recalls.filter(pk=trace.id).only("ledger", "expires_at").first()
    context["as_of"] = asked.as_of.date().isoformat() if asked.as_of else ""
    return _show(request, context | _describe(ledger, trace))


def describe_trace(trace: Trace) -> dict[str, Any]:
    """The context of `recall/_trace.html`."""
    withheld = [finding for finding in trace.findings if not finding.served]
    # An earlier value reaches the model with the later one, even if it did not pass itself.
    above = trace.served + [one for one in withheld if one.passed or one.outcome == Outcome.UPDATED]
    below = sorted((one for one in withheld if one not in above), key=lambda one: -one.relevance.value)
    return {
        "trace": trace,
        "reply": write_reply(trace),
        "options": trace.request.model_dump(
            mode="json", exclude={"query", "mode", "as_of"}, exclude_defaults=True
        ),
        "above_gate": list(enumerate(above, start=1)),
        "below_gate": list(enumerate(below, start=len(above) + 1)),
    }


def _describe(ledger: Ledger, trace: Trace) -> dict[str, Any]:
    visible = ledger.memories.visible_to(trace.request.user_id).filter(public_id__in=trace.unread)
    names = sorted(visible.values_list("public_id", flat=True), key=trace.unread.index)
    unread = list(memories_at(ledger, names, trace.clock).values())
    return describe_trace(trace) | {"label": label_of(ledger, trace), "unread": unread}


def _show(request: PageRequest, context: dict[str, Any], status: int = 200) -> HttpResponse:
    template = "recall/_result.html" if wants_fragment(request) else "recall/page.html"
    return show(request, template, context | {"models_problem": models_problem(request.ledger)}, status)
