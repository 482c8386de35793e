"""One memory's page, and the small changes made from it."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from memory.curation import (
    MemoryChanges,
    edit_memory,
    latest_successor,
    link_memories,
    restore_revision,
    unlink_memories,
    value_chain,
)
from memory.errors import InvalidError, NotFoundError
from memory.models import Correction, Ledger, Memory, Role
from memory.provenance import provenance
from memory.records import LinkKind, MemoryRecord
from memory.retrieval import Outcome
from memory.views.bulk import latest_report
from memory.views.differences import differences
from memory.views.forms import Form, choices, is_whole_number
from memory.views.pages import WRITE, PageRequest, actor, ledger_page, show, show_receipt
from memory.views.staleness import as_seen, require_as_seen

RECALLS_SHOWN, REVISIONS_SHOWN, LINKS_SHOWN, MATCHES_OFFERED = 10, 50, 100, 8


class EvidenceForm(Form):
    kind = forms.CharField(required=False, max_length=256)
    ref = forms.CharField(label="Reference", max_length=2000)
    note = forms.CharField(required=False, max_length=2000)


class LinkForm(Form):
    kind = forms.ChoiceField(label="This memory", choices=choices(LinkKind), initial=LinkKind.RELATES)
    target = forms.CharField(error_messages={"required": "Choose the other memory."})


@ledger_page(Role.REVIEWER)
def detail(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    return _show(request, ledger.memories.named(memory_id))


@ledger_page(Role.EDITOR, WRITE)
def add_evidence(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    row, form = ledger.memories.named(memory_id), EvidenceForm(request.POST, prefix="evidence")
    if form.is_valid():
        with form.catching_errors():
            memory = row.record()
            _save_evidence(request, memory, [*map(asdict, memory.evidence), form.cleaned_data])
            messages.success(request, "Evidence added.")
            return redirect("memory", ledger.name, memory_id)
    return _show(request, row, evidence_form=form)


@ledger_page(Role.EDITOR, WRITE)
def change_evidence(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    memory, number = ledger.memories.named(memory_id).record(), request.POST.get("number", "")
    require_as_seen(request, memory_id, memory)
    if not is_whole_number(number) or int(number) >= len(memory.evidence):
        raise InvalidError("should be the place of a piece of evidence, from 0", field="number")
    evidence, is_removed = list(map(asdict, memory.evidence)), "remove" in request.POST
    changed = {name: request.POST.get(name, "") for name in EvidenceForm.base_fields}
    evidence[int(number) : int(number) + 1] = [] if is_removed else [changed]
    _save_evidence(request, memory, evidence)
    messages.success(request, "Evidence removed." if is_removed else "Evidence changed.")
    return redirect("memory", ledger.name, memory_id)


def _save_evidence(request: PageRequest, memory: MemoryRecord, evidence: list[dict[str, Any]]) -> None:
    require_as_seen(request, memory.id, memory)
    changes = MemoryChanges.parse({"evidence": evidence, "expected_version": memory.version})
    edit_memory(request.ledger, memory.id, changes, by=actor(request))


@ledger_page(Role.EDITOR, WRITE)
def link(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    row, form = ledger.memories.named(memory_id), LinkForm(request.POST, prefix="link")
    if form.is_valid():
        try:
            with as_seen(request, ledger, memory_id, row.record):
                kind, target = form.cleaned_data["kind"], ledger.memories.named(form.cleaned_data["target"])
                if kind == LinkKind.SUPERSEDES and (latest := latest_successor(target)) not in (target, row):
                    raise InvalidError(
                        f"{target} is already superseded. Choose its latest successor, {latest}."
                    )
                link_memories(ledger, memory_id, kind, target.public_id, by=actor(request))
        except (InvalidError, NotFoundError) as error:
            form.add_error("target", str(error))
        else:
            messages.success(request, "Linked.")
            return redirect("memory", ledger.name, memory_id)
    return _show(request, row, link_form=form)


@ledger_page(Role.EDITOR, WRITE)
def unlink(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    source, kind, target = (request.POST.get(name, "") for name in ("source", "kind", "target"))
    with as_seen(request, ledger, memory_id, ledger.memories.named(memory_id).record):
        unlink_memories(ledger, source, kind, target, by=actor(request))
    messages.success(request, "Link removed.")
    return redirect("memory", ledger.name, memory_id)


@ledger_page(Role.EDITOR, WRITE)
def restore(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    wanted, current = (request.POST.get(name, "") for name in ("version", "expected_version"))
    if not (is_whole_number(wanted) and is_whole_number(current)):
        raise InvalidError("should be a whole number", field="version")
    revision = ledger.memories.named(memory_id).revisions.filter(version=wanted).last()
    if revision is None:
        raise NotFoundError(f"{memory_id!r} has no version {wanted}.")
    receipt = restore_revision(ledger, memory_id, revision, int(current), by=actor(request))
    show_receipt(request, f"Restored version {wanted}.", receipt)
    return redirect("memory", ledger.name, memory_id)


def _show(request: PageRequest, row: Memory, **rejected: Form) -> HttpResponse:
    ledger, memory, now = request.ledger, row.record(), timezone.now()
    links = memory.links[:LINKS_SHOWN]
    others = ledger.memories.filter(public_id__in=[link.other_end(memory.id) for link in links])
    contents = dict(others.values_list("public_id", "content"))
    served_in = ledger.recalls.filter(
        findings__revision__memory=row, findings__outcome=Outcome.SERVED, expires_at__gt=now
    )
    linkable = ledger.memories.unretired().exclude(pk=row.pk).containing(request.GET.get("find", ""))
    context = {
        "memory": memory,
        "now": now,
        "provenance": provenance(memory),
        "links": [
            (link, link.other_end(memory.id), contents.get(link.other_end(memory.id))) for link in links
        ],
        "recalls": served_in.order_by("-clock")[:RECALLS_SHOWN],
        "linkable": linkable.order_by("-created_at")[:MATCHES_OFFERED],
        "history": _history(row),
        "chain": value_chain(ledger, memory, memory.user_id),
        "corrections": Correction.objects.waiting().filter(memory=row),
        "latest_report": latest_report(ledger),
        "outcomes": row.reinforcements.filter(counts=True).count(),
        "evidence_form": EvidenceForm(prefix="evidence"),
        "link_form": LinkForm(prefix="link"),
    }
    return show(request, "memories/detail.html", context | rejected, status=422 if rejected else 200)


def _history(row: Memory) -> list[dict[str, Any]]:
    """Newest first, each with what it changed."""
    revisions = list(row.revisions.order_by("-pk")[: REVISIONS_SHOWN + 1])
    return [
        {"revision": newer, "changes": differences(older.record, newer.record) if older else []}
        for newer, older in pairwise([*revisions, None])
        if newer
    ][:REVISIONS_SHOWN]
