"""Two questions about a logged recall: why not this memory, and what if the settings were different."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import urlencode

from memory.errors import UnavailableError
from memory.models import Ledger, Role
from memory.records import MemoryRecord
from memory.retrieval import (
    RecallSettings,
    Trace,
    memories_at,
    read_log,
    request_for_trying,
    score_now,
    settings_of,
    settings_that_serve,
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
        # Advice from "Why not?" may need these too.
        self.fields["min_known_share"] = forms.FloatField(min_value=0, max_value=1, widget=forms.HiddenInput)
        self.fields["thorough"] = forms.BooleanField(required=False, widget=forms.HiddenInput)


@ledger_page(Role.REVIEWER)
def why_not(request: PageRequest, ledger: Ledger, recall_id: UUID) -> HttpResponse:
    trace, search = read_log(ledger, recall_id), request.GET.get("find", "")
    context: dict[str, Any] = {"trace": trace, "search": search}
    if memory_id := request.GET.get("memory"):
        context |= _about_one(
            ledger, trace, ledger.memories.visible_to(trace.request.user_id).named(memory_id).record()
        )
    else:
        found = ledger.memories.containing(search).order_by("-created_at")
        others = found.exclude(user_id__in=["", trace.request.user_id or ""]) if search else found.none()
        context["matches"] = found.visible_to(trace.request.user_id)[:MATCHES_OFFERED]
        context["of_others"] = others.exists()
    return show(request, "recall/why_not.html", context)


def _about_one(ledger: Ledger, trace: Trace, memory: MemoryRecord) -> dict[str, Any]:
    logged, then = trace.finding_of(memory.id), memories_at(ledger, [memory.id], trace.clock).get(memory.id)
    if not (logged or then):
        return {"memory": memory, "is_new": True}
    finding = logged or score_now(ledger, trace, memory.id, timezone.now())
    context = {"memory": memory, "finding": finding, "scored_now": not logged}
    if then and not then.equals_apart_from_links(memory):
        # Advice would be about a memory that this recall never met.
        return context | {"then": then}
    settings = settings_that_serve(ledger, trace, finding)
    return context | {
        "advice": what_would_change(finding, trace, settings),
        "settings": urlencode({name: str(value) for name, value in settings.items()}),
    }


@ledger_page(Role.REVIEWER)
def what_if(request: PageRequest, ledger: Ledger, recall_id: UUID) -> HttpResponse:
    logged, saved = read_log(ledger, recall_id), settings_of(ledger)
    asked = request_for_trying(logged)
    if logged.request.profile:
        saved = saved.model_copy(update={"profile": logged.settings.profile})
    # Both sides run now, so that only the settings differ between them.
    current = trace_recall(ledger, asked, saved)
    start = current.settings.model_dump(mode="json") | {"profile": logged.settings.profile}
    form = WhatIfForm(start | request.GET.dict())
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
