from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, Q
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from bench.quality import ENOUGH_OF_EACH, MAX_CASES_RUN, export_suite, labels_left_out, try_labels
from memory.curation import remove_label
from memory.models import TOKEN_ACTOR, Ledger, Role, rows_of_user
from memory.views import WRITE, Form, PageRequest, as_seen, go_back, ledger_page, show

PAGE_SIZE = 50
FIGURES = {
    "top_5": "Answerable, and found",
    "top_1": "Found first",
    "near_miss_answered": "Unanswerable, yet answered",
}


class LabelFilter(Form):
    user_id = forms.CharField(label="User", required=False)
    agent = forms.CharField(label="Asked or labelled by", required=False)


@ledger_page(Role.REVIEWER)
def labels(request: PageRequest, ledger: Ledger) -> HttpResponse:
    form = LabelFilter(request.GET)
    found = ledger.labels.prefetch_related("relevant").annotate(asked_by=F("recall__asked_by"))
    wanted = form.cleaned_data if form.is_valid() else {}
    if user_id := wanted.get("user_id"):
        found = rows_of_user(found, "options", user_id)
    if agent := wanted.get("agent"):
        names = [agent, TOKEN_ACTOR + agent]
        found = found.filter(Q(labelled_by__in=names) | Q(recall__asked_by__in=names))
    page = Paginator(found.order_by("-labelled_at"), PAGE_SIZE).get_page(request.GET.get("page"))
    return show(request, "labels/list.html", {"page": page, "form": form})


@ledger_page(Role.REVIEWER)
def trial(request: PageRequest, ledger: Ledger) -> HttpResponse:
    context = {
        "trial": try_labels(ledger),
        "left_out": labels_left_out(ledger),
        "figures": FIGURES,
        "needed": ENOUGH_OF_EACH,
        "limit": MAX_CASES_RUN,
    }
    return show(request, "labels/trial.html", context)


@ledger_page(Role.REVIEWER)
def export(request: PageRequest, ledger: Ledger) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=f"{ledger.name}-suite.zip")
    return HttpResponse(export_suite(ledger), "application/zip", headers={"Content-Disposition": disposition})


@ledger_page(Role.REVIEWER, WRITE)
def remove(request: PageRequest, ledger: Ledger, label_key: int) -> HttpResponse:
    labelled_at = ledger.labels.filter(pk=label_key).values_list("labelled_at", flat=True)
    with as_seen(request, ledger, "The label", labelled_at.first):
        remove_label(ledger, label_key)
    messages.success(request, "Label removed.")
    return go_back(request, "labels", ledger.name)
