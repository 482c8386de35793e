"""Adding a memory and editing one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from memory.curation import MemoryChanges, NewMemory, add_memory, edit_memory, latest_successor
from memory.errors import VersionConflictError
from memory.models import Ledger, Memory, Role
from memory.records import MemoryRecord, MemoryType, Status
from memory.views.differences import differences
from memory.views.forms import ContentField, Form, choices, share_field
from memory.views.pages import BOTH, PageRequest, actor, ledger_page, show, show_receipt
from memory.views.staleness import require_as_seen


class MemoryForm(Form):
    content = ContentField(widget=forms.Textarea({"rows": 4, "autofocus": True, "dir": "auto"}))
    subject = forms.CharField(
        required=False, help_text="Memories under one subject are checked for conflicts."
    )
    tags = forms.CharField(required=False, help_text="Separated by commas.")
    type = forms.ChoiceField(choices=choices(MemoryType))
    status = forms.ChoiceField(choices=choices(Status))
    confidence = share_field("Confidence")
    user_id = forms.CharField(label="User", required=False, help_text="Empty means every recall sees it.")
    valid_until = forms.DateTimeField(
        label="Valid until (UTC)",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )

    def values(self, names: list[str] | None = None) -> dict[str, Any]:
        values = self.cleaned_data | {"tags": self.cleaned_data["tags"].split(",")}
        return {name: values[name] for name in (self.fields if names is None else names)}


class AddForm(MemoryForm):
    supersedes = forms.CharField(required=False, widget=forms.HiddenInput, empty_value=None)


class EditForm(MemoryForm):
    reason = forms.CharField(label="Why (optional)", required=False)
    expected_version = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31 - 1)


@ledger_page(Role.EDITOR, BOTH)
def add(request: PageRequest, ledger: Ledger) -> HttpResponse:
    old_id = request.GET.get("supersedes")
    row = ledger.memories.named(old_id) if old_id else None
    if row and not request.POST and (latest := latest_successor(row)) != row:
        messages.info(request, f"{row} is already superseded. This is its latest successor.")
        return redirect(reverse("add_memory", args=[ledger.name], query={"supersedes": latest.public_id}))
    old = row.record() if row else None
    blank = {"type": MemoryType.FACT, "confidence": 0.9, "user_id": request.GET.get("user_id", "")}
    initial = (_as_initial(old) | {"supersedes": old.id, "valid_until": None} if old else blank) | {
        "status": Status.VERIFIED
    }
    form = AddForm(request.POST or None, initial=initial)
    context: dict[str, Any] = {"form": form, "old": old, "question": request.GET.get("question")}
    try:
        if form.is_valid():
            with form.catching_errors():
                return _save_new(request, ledger, NewMemory.parse(form.values()))
    except VersionConflictError:
        latest = latest_successor(ledger.memories.named(form.cleaned_data["supersedes"]))
        mine = {name: request.POST.get(name) for name in form.fields} | {"supersedes": latest.public_id}
        context |= {
            "form": AddForm(initial=mine),
            "old": latest.record(),
            "their_revision": latest.revisions.last(),
        }
        return show(request, "memories/add.html", context, status=409)
    return show(request, "memories/add.html", context, status=422 if form.errors else 200)


def _save_new(request: PageRequest, ledger: Ledger, new: NewMemory) -> HttpResponse:
    def check() -> None:
        if new.supersedes and "seen" in request.POST:
            require_as_seen(request, new.supersedes, ledger.memories.named(new.supersedes).record())

    receipt = add_memory(ledger, new, by=actor(request), check=check)
    show_receipt(request, "Added." if receipt.created else "This memory was already there.", receipt)
    if question := request.GET.get("question"):
        # Asking again shows whether the gap is closed, and takes it off the list if so.
        asked = {"q": question, "user_id": receipt.memory.user_id or ""}
        return redirect(reverse("recall", args=[ledger.name], query=asked))
    return redirect("memory", ledger.name, receipt.memory.id)


@ledger_page(Role.EDITOR, BOTH)
def edit(request: PageRequest, ledger: Ledger, memory_id: str) -> HttpResponse:
    row = ledger.memories.named(memory_id)
    memory = row.record()
    form = EditForm(request.POST or None, initial=_as_initial(memory))
    if form.is_valid():
        read = _as_it_was(row, form.cleaned_data["expected_version"]) or memory
        changed = _changed_fields(form, read)
        try:
            with form.catching_errors():
                changes = MemoryChanges.parse(form.values([*changed, "reason", "expected_version"]))
                show_receipt(request, "Saved.", edit_memory(ledger, memory_id, changes, by=actor(request)))
                return redirect("memory", ledger.name, memory_id)
        except VersionConflictError:
            return _show_edit_conflict(request, row, read, changed)
    return show(
        request, "memories/edit.html", {"form": form, "memory": memory}, status=422 if form.errors else 200
    )


def _as_initial(memory: MemoryRecord) -> dict[str, Any]:
    # The browser's date field holds only whole minutes.
    until = memory.valid_until and memory.valid_until.replace(second=0, microsecond=0)
    special = {"tags": ", ".join(memory.tags), "valid_until": until, "expected_version": memory.version}
    return {name: getattr(memory, name) for name in MemoryForm.base_fields} | special


def _as_it_was(row: Memory, version: int) -> MemoryRecord | None:
    revision = row.revisions.filter(version=version).last()
    return revision.record if revision else None


def _changed_fields(form: EditForm, read: MemoryRecord) -> list[str]:
    """The fields that the editor changed. Sending only these keeps, say, a tag with a comma in it."""
    initial = _as_initial(read)
    return [
        name for name in MemoryForm.base_fields if (form.cleaned_data[name] or "") != (initial[name] or "")
    ]


def _show_edit_conflict(
    request: PageRequest, row: Memory, read: MemoryRecord, changed: list[str]
) -> HttpResponse:
    """After an edit conflict, save nothing, and show the newer version with this editor's changes applied."""
    theirs = row.record()
    mine = {name: request.POST.get(name, "") for name in [*changed, "reason"]}
    context = {
        "form": EditForm(initial=_as_initial(theirs) | mine),
        "memory": theirs,
        "their_changes": differences(read, theirs),
        "their_revision": row.revisions.last(),
    }
    return show(request, "memories/edit.html", context, status=409)
