"""Verify, archive, forget or dismiss the reports on one memory or many."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from memory.curation import MemoryChanges, dismiss_corrections, edit_memory, forget_memory
from memory.errors import InvalidError, NotFoundError, VersionConflictError
from memory.models import Ledger, Role
from memory.records import Status
from memory.views.forms import is_whole_number
from memory.views.pages import WRITE, PageRequest, actor, go_back, ledger_page, show

ACTIONS = {
    "verify": "Verified",
    "archive": "Archived",
    "forget": "Forgot",
    "dismiss": "Dismissed the reports on",
}
STATUSES = {"verify": Status.VERIFIED, "archive": Status.ARCHIVED}


@ledger_page(Role.EDITOR, WRITE)
def act(request: PageRequest, ledger: Ledger) -> HttpResponse:
    action, chosen = request.POST.get("action", ""), _chosen(request)
    if action not in ACTIONS:
        raise InvalidError(f"should be one of {', '.join(ACTIONS)}", field="action")
    if not chosen:
        messages.warning(request, "Select some memories first.")
        return go_back(request, "memories", ledger.name)
    if action == "forget" and "confirmed" not in request.POST:
        memories = ledger.memories.filter(public_id__in=chosen).records()
        return show(request, "memories/forget.html", {"memories": memories})

    done = sum(_apply(request, ledger, action, memory_id, version) for memory_id, version in chosen.items())
    if done:
        messages.success(request, f"{ACTIONS[action]} {done} memor{pluralize(done, 'y,ies')}.")
    return (
        redirect("memories", ledger.name) if action == "forget" else go_back(request, "memories", ledger.name)
    )


def _chosen(request: PageRequest) -> dict[str, int]:
    """Each checkbox carries `version:id`, so that nobody verifies a text that they have not seen."""
    pairs = [value.partition(":") for value in request.POST.getlist("memory")]
    if not all(is_whole_number(version) for version, _, _ in pairs):
        raise InvalidError("should be written version:id", field="memory")
    return {memory_id: int(version) for version, _, memory_id in pairs}


def _apply(request: PageRequest, ledger: Ledger, action: str, memory_id: str, version: int) -> bool:
    try:
        if action == "forget":
            forget_memory(ledger, memory_id, by=actor(request), expected_version=version)
        elif action == "dismiss":
            dismiss_corrections(ledger, memory_id, by=actor(request))
        else:
            changes = MemoryChanges(status=STATUSES[action], expected_version=version)
            edit_memory(ledger, memory_id, changes, by=actor(request))
    except VersionConflictError:
        messages.warning(request, f"{memory_id} changed after you loaded the page, and was left as it is.")
        return False
    except NotFoundError:
        messages.warning(request, f"{memory_id} has already been forgotten.")
        return False
    return True
