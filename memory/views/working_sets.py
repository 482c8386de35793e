from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from memory.agent import clear_working_set, consolidate, read_working_set
from memory.errors import InvalidError
from memory.models import Ledger, Role
from memory.views.pages import WRITE, PageRequest, actor, ledger_page, show, show_receipt
from memory.views.staleness import require_as_seen

PAGE_SIZE = 10


@ledger_page(Role.REVIEWER)
def working_sets(request: PageRequest, ledger: Ledger) -> HttpResponse:
    live = ledger.working_sets.filter(expires_at__gt=timezone.now()).order_by("-excited_at")
    page = Paginator(live, PAGE_SIZE).get_page(request.GET.get("page"))
    sessions = [(one, read_working_set(ledger, one.session_key, user_id=one.user_id)) for one in page]
    return show(request, "working_sets/list.html", {"page": page, "sessions": sessions})


@ledger_page(Role.EDITOR, WRITE)
def act(request: PageRequest, ledger: Ledger) -> HttpResponse:
    action, session_key, user_id = (
        request.POST.get(name, "") for name in ("action", "session_key", "user_id")
    )
    turns = ledger.working_sets.filter(session_key=session_key, user_id=user_id).values_list(
        "excited_at", flat=True
    )
    require_as_seen(request, "The working set", turns.first())
    if action == "consolidate":
        receipt = consolidate(ledger, session_key, user_id=user_id, by=actor(request))
        show_receipt(request, "Consolidated." if receipt.created else "It was consolidated already.", receipt)
        return redirect("memory", ledger.name, receipt.memory.id)
    if action != "clear":
        raise InvalidError("should be consolidate or clear", field="action")
    clear_working_set(ledger, session_key, user_id=user_id)
    messages.success(request, "Working set cleared.")
    return redirect("working_sets", ledger.name)
