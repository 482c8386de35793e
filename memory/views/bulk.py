"""Verify, archive, forget or dismiss the reports on one memory or many."""

from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from memory.conflicts import Stance
from memory.curation import (
    MemoryChanges,
    dismiss_corrections,
    edit_memory,
    forget_memory,
    relations_of,
    verify_in_place_of,
)
from memory.errors import InvalidError, NotFoundError, VersionConflictError
from memory.models import Correction, Ledger, Role
from memory.records import MemoryRecord, Status
from memory.views.forms import is_whole_number
from memory.views.pages import WRITE, PageRequest, actor, go_back, ledger_page, show

ACTIONS = {
    "verify": "Verified",
    "replace": "Verified",
    "archive": "Archived",
    "forget": "Forgot",
    "dismiss": "Dismissed the reports on",
}
STATUSES = {"verify": Status.VERIFIED, "replace": Status.VERIFIED, "archive": Status.ARCHIVED}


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
    if action == "verify" and "confirmed" not in request.POST and (disputed := _disputed(ledger, chosen)):
        return show(
            request, "memories/verify.html", {"disputed": disputed, "others": len(chosen) - len(disputed)}
        )

    done = sum(_apply(request, ledger, action, memory_id, version) for memory_id, version in chosen.items())
    if done:
        messages.success(request, f"{ACTIONS[action]} {done} memor{pluralize(done, 'y,ies')}.")
    return (
        redirect("memories", ledger.name) if action == "forget" else go_back(request, "memories", ledger.name)
    )


def latest_report(ledger: Ledger) -> int:
    """A page carries this, so that nobody dismisses a report that came after it was loaded."""
    return Correction.objects.filter(memory__ledger=ledger).aggregate(latest=Max("pk"))["latest"] or 0


def _disputed(ledger: Ledger, chosen: dict[str, int]) -> list[tuple[MemoryRecord, list[MemoryRecord]]]:
    """Each one that would put a verified memory into dispute, with those memories."""
    unverified = ledger.memories.filter(public_id__in=chosen).exclude(status=Status.VERIFIED).records()
    return [(memory, rivals) for memory in unverified if (rivals := _verified_rivals(ledger, memory))]


def _verified_rivals(ledger: Ledger, memory: MemoryRecord) -> list[MemoryRecord]:
    proposed = {link.target for link in memory.links if link.proposed and link.source == memory.id}
    rivals = relations_of(ledger, memory, memory.user_id)[Stance.RIVAL]
    return [one for one in rivals if one.status == Status.VERIFIED and one.id not in proposed]


def _chosen(request: PageRequest, field: str = "memory") -> dict[str, int]:
    """Each checkbox carries `version:id`, so that nobody verifies a text that they have not seen."""
    pairs = [value.partition(":") for value in request.POST.getlist(field)]
    if not all(is_whole_number(version) for version, _, _ in pairs):
        raise InvalidError("should be written version:id", field=field)
    return {memory_id: int(version) for version, _, memory_id in pairs}


def _apply(request: PageRequest, ledger: Ledger, action: str, memory_id: str, version: int) -> bool:
    try:
        if action == "forget":
            forget_memory(ledger, memory_id, by=actor(request), expected_version=version)
        elif action == "dismiss":
            seen = request.POST.get("reports_seen", "")
            if (
                is_whole_number(seen)
                and ledger.memories.named(memory_id).corrections.filter(pk__gt=seen).exists()
            ):
                raise VersionConflictError
            dismiss_corrections(ledger, memory_id, by=actor(request))
        elif action == "replace" and (rivals := _chosen(request, f"rival:{memory_id}")):
            verify_in_place_of(ledger, memory_id, {memory_id: version, **rivals}, by=actor(request))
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
