"""The list of memories. The editors' queues are views of it."""

from datetime import datetime

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.utils import timezone

from memory.models import Correction, Ledger, Link, MemoryQuerySet, Role
from memory.records import MemoryType, Status
from memory.retrieval import settings_of, stale_before
from memory.views.forms import Form, choices
from memory.views.pages import PageRequest, ledger_page, show

PAGE_SIZE = 50
# Each queue's name in the URL, with its label and the message to show when it is empty.
QUEUES = {
    "live": ("Live", "No live memories yet. Add one, import a file, or let an agent write."),
    "drafts": ("Drafts", "No drafts are waiting to be verified."),
    "proposals": ("Proposals", "No draft proposes to replace a verified memory."),
    "corrected": ("Corrections", "No agent has reported a memory as wrong."),
    "stale": ("Stale tasks", "No task has gone stale."),
    "retired": ("Out of recall", "Nothing is archived, superseded or expired."),
    "all": ("All", "This ledger is empty."),
}
SORTS = {
    "-created_at": "Newest",
    "created_at": "Oldest",
    "-updated_at": "Last changed",
    "subject": "Subject",
    "confidence": "Least confident",
}


class MemoryFilter(Form):
    q = forms.CharField(label="Search", required=False, widget=forms.SearchInput)
    status = forms.ChoiceField(choices=choices(Status, "Any"), required=False)
    type = forms.ChoiceField(choices=choices(MemoryType, "Any"), required=False)
    user_id = forms.CharField(label="User", required=False)
    sort = forms.ChoiceField(choices=list(SORTS.items()), required=False)


@ledger_page(Role.REVIEWER)
def memories(request: PageRequest, ledger: Ledger) -> HttpResponse:
    queue = request.GET.get("queue", "")
    queue = queue if queue in QUEUES else "live"
    form, now = MemoryFilter(request.GET), timezone.now()
    found = _queues(ledger, now)[queue]
    form.is_valid()
    wanted = {name: value for name, value in form.cleaned_data.items() if value}
    sort, search = wanted.pop("sort", "-created_at"), wanted.pop("q", "")
    found = found.filter(**wanted).containing(search).order_by(sort, "-pk")

    page = Paginator(found.values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "page": page,
        "memories": ledger.memories.filter(pk__in=list(page)).order_by(sort, "-pk").records(),
        "corrections": Correction.objects.waiting().filter(memory__in=list(page)).select_related("memory"),
        "queue": queue,
        "queues": {name: label for name, (label, _) in QUEUES.items()},
        "empty": "No memory here matches." if wanted or search else QUEUES[queue][1],
        "now": now,
    }
    return show(request, "memories/list.html", context)


def queue_sizes(ledger: Ledger) -> dict[str, int]:
    queues = _queues(ledger, timezone.now())
    return {name: queues[name].count() for name in ("live", "drafts", "proposals", "corrected", "stale")}


def _queues(ledger: Ledger, now: datetime) -> dict[str, MemoryQuerySet]:
    everything = ledger.memories.all()
    live = everything.live(now)
    cutoff = stale_before(settings_of(ledger), now)
    return {
        "live": live,
        "drafts": live.filter(status=Status.DRAFT),
        "proposals": live.filter(pk__in=Link.objects.filter(proposed=True).values("source")),
        "corrected": live.filter(pk__in=Correction.objects.waiting().values("memory")),
        "stale": live.filter(type=MemoryType.TASK, created_at__lt=cutoff),
        "retired": everything.exclude(pk__in=live.values("pk")),
        "all": everything,
    }
