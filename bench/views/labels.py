from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from bench.quality import ENOUGH_OF_EACH, MAX_CASES_RUN, export_suite, try_labels
from memory.curation import remove_label
from memory.models import Ledger, Role
from memory.views import WRITE, PageRequest, go_back, ledger_page, show

PAGE_SIZE = 50
FIGURES = {
    "top_5": "Answerable, and found",
    "top_1": "Found first",
    "near_miss_answered": "Unanswerable, yet answered",
}


@ledger_page(Role.REVIEWER)
def labels(request: PageRequest, ledger: Ledger) -> HttpResponse:
    newest_first = ledger.labels.prefetch_related("relevant").order_by("-labelled_at")
    return show(
        request,
        "labels/list.html",
        {"page": Paginator(newest_first, PAGE_SIZE).get_page(request.GET.get("page"))},
    )


@ledger_page(Role.REVIEWER)
def trial(request: PageRequest, ledger: Ledger) -> HttpResponse:
    context = {
        "trial": try_labels(ledger),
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
    remove_label(ledger, label_key)
    messages.success(request, "Label removed.")
    return go_back(request, "labels", ledger.name)
