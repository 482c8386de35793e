"""The people whom a ledger has memories of. They are the agents' users, not the dashboard's members."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from memory.curation import forget_user
from memory.errors import InvalidError
from memory.models import Ledger, Role, rows_of_user
from memory.retrieval import Mode, RecallRequest, settings_of, trace_recall, write_reply
from memory.views.pages import WRITE, PageRequest, actor, ledger_page, show
from memory.views.staleness import as_seen

PAGE_SIZE, SHOWN = 50, 10
OVERVIEW = "What do you know about me?"


@ledger_page(Role.REVIEWER)
def users(request: PageRequest, ledger: Ledger) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    counted = ledger.memories.filter(user_id__icontains=search).counted_by_user()
    page = Paginator(counted, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"page": page, "search": search, "shared": ledger.memories.filter(user_id="").count()}
    return show(request, "users/list.html", context)


@ledger_page(Role.REVIEWER)
def user(request: PageRequest, ledger: Ledger, user_id: str) -> HttpResponse:
    asked = RecallRequest.parse({"query": OVERVIEW, "user_id": user_id, "mode": Mode.CONTEXT})
    own, now = ledger.memories.filter(user_id=user_id), timezone.now()
    recalls = rows_of_user(ledger.recalls.filter(expires_at__gt=now), "request", user_id)
    context = {
        "user_id": user_id,
        "overview": OVERVIEW,
        "reply": write_reply(trace_recall(ledger, asked, settings_of(ledger))),
        "count": own.count(),
        "memories": own.live(now).order_by("-created_at")[:SHOWN],
        "recalls": recalls.defer("settings", "question").order_by("-clock")[:SHOWN],
    }
    return show(request, "users/detail.html", context)


@ledger_page(Role.EDITOR, WRITE)
def forget(request: PageRequest, ledger: Ledger, user_id: str) -> HttpResponse:
    if request.POST.get("confirm", "").strip() != user_id:
        raise InvalidError(f"Type {user_id} to confirm. Nothing was forgotten.")
    with as_seen(
        request, ledger, f"What is stored for {user_id}", ledger.memories.filter(user_id=user_id).count
    ):
        count = forget_user(ledger, user_id, by=actor(request))
    # Messages are kept for a while, so this one does not name the person.
    messages.success(request, f"The user is forgotten. Memories deleted: {count}.")
    return redirect("users", ledger.name)
