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
    link_memories,
    restore_revision,
    unlink_memories,
    value_chain,
)
from memory.errors import InvalidError, NotFoundError
from memory.models import Correction, Ledger, Memory, Role
from memory.provenance import provenance
from memory.records import LinkKind
from memory.retrieval import Outcome
from memory.views.differences import differences
from memory.views.forms import Form, choices, is_whole_number
from memory.views.pages import WRITE, PageRequest, actor, ledger_page, show, show_receipt

RECALLS_SHOWN, REVISIONS_SHOWN, LINKS_SHOWN = 10, 50, 100


class EvidenceForm(Form):
    kind = forms.CharField(required=False, max_length=256)
    ref = forms.CharField(label="Reference", max_length=2000)
    note = forms.CharField(required=False, max_length=2000)


class LinkForm(Form):
    kind = forms.ChoiceField(label="This memory", choices=choices(LinkKind), initial=LinkKind.RELATES)
    target = forms.CharField(label="The other's id", widget=forms.TextInput({"list": "linkable"}))


@ledger_page(Role.REVIEWER)
def detail(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    return _show(request, ledger.memories.named(memory_id))


@ledger_page(Role.EDITOR, WRITE)
def add_evidence(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    row, form = ledger.memories.named(memory_id), EvidenceForm(request.POST, prefix="evidence")
    if form.is_valid():
        with form.catching_errors():
            memory = row.record()
            evidence = [*map(asdict, memory.evidence), form.cleaned_data]
            changes = MemoryChanges.parse({"evidence": evidence, "expected_version": memory.version})
            edit_memory(ledger, memory_id, changes, by=actor(request))
            messages.success(request, "Evidence added.")
            return redirect("memory", ledger.name, memory_id)
    return _show(request, row, evidence_form=form)


@ledger_page(Role.EDITOR, WRITE)
def link(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    row, form = ledger.memories.named(memory_id), LinkForm(request.POST, prefix="link")
    if form.is_valid():
        try:
            link_memories(
                ledger, memory_id, form.cleaned_data["kind"], form.cleaned_data["target"], by=actor(request)
            )
        except (InvalidError, NotFoundError) as error:
            form.add_error("target", str(error))
        else:
            messages.success(request, "Linked.")
            return redirect("memory", ledger.name, memory_id)
    return _show(request, row, link_form=form)


@ledger_page(Role.EDITOR, WRITE)
def unlink(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    source, kind, target = (request.POST.get(name, "") for name in ("source", "kind", "target"))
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
    context = {
        "memory": memory,
        "now": now,
        "provenance": provenance(memory),
        "links": [
            (link, link.other_end(memory.id), contents.get(link.other_end(memory.id))) for link in links
        ],
        "recalls": served_in.order_by("-clock")[:RECALLS_SHOWN],
        "linkable": ledger.memories.exclude(pk=row.pk)
        .order_by("-created_at")
        .values_list("public_id", "content")[:LINKS_SHOWN],
        "history": _history(row),
        "chain": value_chain(ledger, memory, memory.user_id),
        "corrections": Correction.objects.waiting().filter(memory=row),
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
