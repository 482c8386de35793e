"""Two questions about a logged recall: why not this memory, and what if the settings were different."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.utils import timezone

from memory.errors import UnavailableError
from memory.models import Ledger, Role
from memory.retrieval import (
    RecallSettings,
    Trace,
    read_log,
    score_now,
    settings_of,
    trace_recall,
    what_would_change,
)
from memory.views.forms import Form
from memory.views.pages import PageRequest, ledger_page, show
from memory.views.setting_fields import trial_fields

MATCHES_OFFERED = 8


class WhatIfForm(Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= trial_fields(sliders=True)


@ledger_page(Role.REVIEWER)
def why_not(request: PageRequest, ledger: Ledger, recall_id: UUID) -> HttpResponse:
    trace, search = read_log(ledger, recall_id), request.GET.get("find", "")
    visible = ledger.memories.visible_to(trace.request.user_id)
    context: dict[str, Any] = {"trace": trace, "search": search}
    if memory_id := request.GET.get("memory"):
        logged = trace.finding_of(memory_id)
        finding = logged or score_now(ledger, trace, memory_id, timezone.now())
        context |= {"finding": finding, "scored_now": not logged, "advice": what_would_change(finding, trace)}
    else:
        context["matches"] = visible.containing(search).order_by("-created_at")[:MATCHES_OFFERED]
    return show(request, "recall/why_not.html", context)


@ledger_page(Role.REVIEWER)
def what_if(request: PageRequest, ledger: Ledger, recall_id: UUID) -> HttpResponse:
    logged, saved = read_log(ledger, recall_id), settings_of(ledger)
    # The call's own threshold would override the sliders.
    asked = logged.request_at_its_time.model_copy(update={"profile": None, "threshold": None})
    # Both sides run now, so that only the settings differ between them.
    current = trace_recall(ledger, asked, saved)
    form = WhatIfForm(current.settings.model_dump(mode="json") | request.GET.dict())
    tried: Trace | None = None
    if form.is_valid():
        settings = RecallSettings.parse(dict(saved) | form.cleaned_data)
        try:
            tried = trace_recall(ledger, asked.model_copy(update={"profile": settings.profile}), settings)
        except UnavailableError:
            form.add_error("profile", "The semantic models are not loaded.")
    served = [{finding.memory.id for finding in side.served} for side in (current, tried or current)]
    context = {
        "trace": logged,
        "form": form,
        "current": current,
        "tried": tried,
        "changed": served[0] ^ served[1],
    }
    return show(request, "recall/what_if.html", context)
