import json
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from memory.curation import configure_ledger, delete_ledger, rename_ledger, writing
from memory.errors import InvalidError
from memory.models import Ledger, Role
from memory.retrieval import models_problem, settings_of, start_loading
from memory.views.forms import Form
from memory.views.pages import BOTH, PageRequest, actor, ledger_page, show
from memory.views.setting_fields import all_setting_fields
from memory.views.staleness import require_as_seen

CHANGES_SHOWN = 30


class SettingsForm(Form):
    # The values when the page was loaded. Only changed ones are saved, so another admin's edits are kept.
    as_loaded = forms.JSONField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= all_setting_fields()

    def changes(self, saved: dict[str, object]) -> dict[str, object]:
        values = dict(self.cleaned_data)
        loaded = values.pop("as_loaded")
        before = loaded if isinstance(loaded, dict) else {}
        changes = {name: value for name, value in values.items() if value != before.get(name)}
        for name, value in changes.items():
            if name in before and saved[name] not in (before[name], value):
                # Saving again is then a choice made knowing the other admin's value.
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data["as_loaded"] = json.dumps(before | {name: saved[name]})  # type: ignore[index]
                raise InvalidError(
                    f"Someone has just set this to {saved[name]}. Save again to overrule that.", field=name
                )
        return changes


class RenameForm(Form):
    name = forms.CharField(label="New name", help_text="Letters, digits, - and _.")


class DeleteForm(Form):
    confirm = forms.CharField(label="Type the ledger's name to confirm")


@ledger_page(Role.ADMIN, BOTH)
def recall_settings(request: PageRequest, ledger: Ledger) -> HttpResponse:
    saved = settings_of(ledger).model_dump(mode="json")
    # Other pages link here with a setting to try, which is filled in but not saved.
    suggested = {name: request.GET[name] for name in saved if name in request.GET}
    form = SettingsForm(request.POST or None, initial=saved | suggested | {"as_loaded": saved})
    if form.is_valid():
        with form.catching_errors(), writing(ledger):
            ledger.refresh_from_db()
            changed = form.changes(settings_of(ledger).model_dump(mode="json"))
            configure_ledger(ledger, by=actor(request), **changed)
            messages.success(request, "Settings saved." if changed else "Nothing was changed.")
            return redirect("settings", ledger.name)
    # Saving a new language leads here, so its models are fetched before anyone asks.
    start_loading(ledger)
    context = {
        "form": form,
        "suggested": suggested,
        "changes": ledger.settings_changes.all()[:CHANGES_SHOWN],
        "models_problem": models_problem(ledger),
    }
    return show(request, "settings/recall.html", context, status=422 if form.errors else 200)


@ledger_page(Role.ADMIN, BOTH)
def manage_ledger(request: PageRequest, ledger: Ledger) -> HttpResponse:
    action = request.POST.get("action")
    renaming = RenameForm(request.POST if action == "rename" else None)
    deleting = DeleteForm(request.POST if action == "delete" else None)
    size = ledger.memories.count()
    # The key is part of it because the name may have passed to another ledger.
    contents = ledger.pk, size
    if renaming.is_valid():
        require_as_seen(request, f"The ledger {ledger}", ledger.pk)
        with renaming.catching_errors():
            rename_ledger(ledger, renaming.cleaned_data["name"])
            messages.success(request, f"Renamed to {ledger}.")
            return redirect("manage_ledger", ledger.name)
    if deleting.is_valid():
        require_as_seen(request, f"What {ledger} holds", contents)
        with deleting.catching_errors():
            delete_ledger(ledger, confirm=deleting.cleaned_data["confirm"])
            messages.success(request, f"Deleted {ledger}.")
            return redirect("home")
    context = {"renaming": renaming, "deleting": deleting, "size": size, "contents": contents}
    return show(request, "settings/ledger.html", context, status=422 if action else 200)
