"""The list of memories. The editors' queues are views of it."""

from collections import defaultdict
from datetime import datetime

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.utils import timezone

from memory.curation import fill_queues, open_conflicts
from memory.models import TOKEN_ACTOR, Correction, Ledger, Link, Memory, MemoryQuerySet, Revision, Role
from memory.records import MemoryRecord, MemoryType, Status
from memory.retrieval import settings_of, stale_before
from memory.views.bulk import latest_report
from memory.views.forms import Form, choices
from memory.views.pages import PageRequest, ledger_page, show

PAGE_SIZE = 50
# Each queue's name in the URL, with its label and the message to show when it is empty.
QUEUES = {
    "live": ("Live", "No live memories yet. Add one, import a file, or let an agent write."),
    "drafts": ("Drafts", "No drafts are waiting to be verified."),
    "proposals": ("Proposals", "No draft proposes to replace a verified memory."),
    "corrected": (
        "Corrections",
        "No agent has reported a memory as wrong, or asked for one to be forgotten.",
    ),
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
    agent = forms.CharField(label="Written by", required=False)
    sort = forms.ChoiceField(choices=list(SORTS.items()), required=False)


@ledger_page(Role.REVIEWER)
def memories(request: PageRequest, ledger: Ledger) -> HttpResponse:
    queue = request.GET.get("queue", "")
    queue = queue if queue in QUEUES else "live"
    if queue == "drafts":
        fill_queues(ledger)
    form, now = MemoryFilter(request.GET), timezone.now()
    found = _queues(ledger, now)[queue]
    form.is_valid()
    wanted = {name: value for name, value in form.cleaned_data.items() if value}
    sort, search = wanted.pop("sort", "-created_at"), wanted.pop("q", "")
    if agent := wanted.pop("agent", ""):
        added = Revision.objects.filter(action="added", actor__in=[agent, TOKEN_ACTOR + agent])
        found = found.filter(Q(source_agent=agent) | Q(pk__in=added.values("memory")))
    found = found.filter(**wanted).containing(search).order_by(sort, "-pk")

    page = Paginator(found.values_list("pk", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    records = ledger.memories.filter(pk__in=list(page)).order_by(sort, "-pk").records_by_key()
    context = {
        "form": form,
        "page": page,
        "memories": list(records.values()),
        "rows": _rows(ledger, records),
        "latest_report": latest_report(ledger),
        "corrections": Correction.objects.waiting().filter(memory__in=list(page)).select_related("memory"),
        "queue": queue,
        "queues": {name: label for name, (label, _) in QUEUES.items()},
        "empty": "No memory here matches." if wanted or search or agent else QUEUES[queue][1],
        "now": now,
    }
    return show(request, "memories/list.html", context)


def _rows(ledger: Ledger, records: dict[int, MemoryRecord]) -> list[tuple[MemoryRecord, str, list[Memory]]]:
    """Each memory, with who wrote it and the memories that it conflicts with."""
    keys = list(records)
    writers = dict(Revision.objects.filter(memory__in=keys, action="added").values_list("memory", "actor"))
    rivals = defaultdict(list)
    for pair in (
        open_conflicts(ledger)
        .filter(Q(first__in=keys) | Q(second__in=keys))
        .select_related("first", "second")
    ):
        rivals[pair.first_id].append(pair.second)
        rivals[pair.second_id].append(pair.first)
    return [(one, one.source_agent or writers.get(key, ""), rivals[key]) for key, one in records.items()]


def queue_sizes(ledger: Ledger) -> dict[str, int]:
    queues = _queues(ledger, timezone.now())
    return {name: queues[name].count() for name in ("live", "drafts", "proposals", "corrected", "stale")}


def _queues(ledger: Ledger, now: datetime) -> dict[str, MemoryQuerySet]:
    everything = ledger.memories.all()
    live = everything.live(now)
    cutoff, reports = stale_before(settings_of(ledger), now), Correction.objects.waiting()
    return {
        "live": live,
        "drafts": live.filter(status=Status.DRAFT),
        "proposals": live.filter(pk__in=Link.objects.filter(proposed=True).values("source")),
        "corrected": live.filter(pk__in=reports.values("memory"))
        | everything.filter(pk__in=reports.filter(asks_to_forget=True).values("memory")),
        "stale": live.filter(type=MemoryType.TASK, created_at__lt=cutoff),
        "retired": everything.exclude(pk__in=live.values("pk")),
        "all": everything,
    }
