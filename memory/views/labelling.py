from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from memory.curation import keep_recall, label_recall
from memory.errors import InvalidError
from memory.models import TOKEN_ACTOR, Judgement, Ledger, Role
from memory.retrieval import ERASED, read_log
from memory.views.forms import Form
from memory.views.pages import WRITE, PageRequest, actor, ledger_page, show


class LabelForm(Form):
    judgement = forms.ChoiceField(choices=Judgement.choices, required=False)
    memory = forms.CharField(required=False)


@ledger_page(Role.REVIEWER, WRITE)
def label(request: PageRequest, ledger: Ledger, recall_id: UUID) -> HttpResponse:
    form, trace = LabelForm(request.POST), read_log(ledger, recall_id)
    if not form.is_valid():
        raise InvalidError(f"should be one of {', '.join(Judgement.values)}", field="judgement")
    # The button beside a candidate sends only its id, which means that it should have been returned.
    judgement = Judgement(form.cleaned_data["judgement"] or Judgement.SHOULD_RETURN)
    made = label_recall(ledger, trace, judgement, form.cleaned_data["memory"], by=actor(request), adding=True)
    if request.htmx:
        return show(request, "recall/_label_status.html", {"label": made})
    messages.success(request, f"Labelled: {judgement.label.lower()}.")
    return redirect("logged_recall", ledger.name, recall_id)


@ledger_page(Role.REVIEWER, WRITE)
def keep(request: PageRequest, ledger: Ledger, recall_id: UUID) -> HttpResponse:
    kept = "release" not in request.POST
    keep_recall(ledger, read_log(ledger, recall_id), kept=kept)
    messages.success(request, "This recall is kept." if kept else "This recall will expire.")
    return redirect("logged_recall", ledger.name, recall_id)


@ledger_page(Role.REVIEWER)
def next_unlabelled(request: PageRequest, ledger: Ledger) -> HttpResponse:
    """Go to the newest recall, before the current one, whose question no person has labelled."""
    labelled = (
        ledger.labels.filter(recall__isnull=False)
        .exclude(labelled_by__startswith=TOKEN_ACTOR)
        .values("recall__topic")
    )
    waiting = (
        ledger.recalls.filter(expires_at__gt=timezone.now())
        .exclude(topic__in=labelled)
        .exclude(request__query=ERASED)
    )
    try:
        leaving = ledger.recalls.filter(pk=UUID(request.GET.get("after", ""))).first()
    except ValueError:
        leaving = None
    older = waiting.filter(clock__lt=leaving.clock).exclude(topic=leaving.topic) if leaving else waiting
    if found := older.order_by("-clock").values_list("pk", flat=True).first():
        return redirect("logged_recall", ledger.name, found)
    messages.success(request, "No older recall is waiting for a label.")
    return redirect("labels", ledger.name)
