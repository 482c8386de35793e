from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from memory.curation import configure_ledger
from memory.models import Ledger, Role
from memory.retrieval import settings_of
from memory.views.forms import Form
from memory.views.pages import BOTH, PageRequest, actor, ledger_page, show
from memory.views.setting_fields import all_setting_fields

CHANGES_SHOWN = 30


class SettingsForm(Form):
    # The values when the page was loaded. Only changed ones are saved, so another admin's edits are kept.
    as_loaded = forms.JSONField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields |= all_setting_fields()

    def changes(self) -> dict[str, object]:
        values = dict(self.cleaned_data)
        loaded = values.pop("as_loaded")
        before = loaded if isinstance(loaded, dict) else {}
        return {name: value for name, value in values.items() if value != before.get(name)}


@ledger_page(Role.ADMIN, BOTH)
def recall_settings(request: PageRequest, ledger: Ledger) -> HttpResponse:
    saved = settings_of(ledger).model_dump(mode="json")
    # Other pages link here with a setting to try, which is filled in but not saved.
    suggested = {name: request.GET[name] for name in saved if name in request.GET}
    form = SettingsForm(request.POST or None, initial=saved | suggested | {"as_loaded": saved})
    if form.is_valid():
        with form.catching_errors():
            changed = form.changes()
            configure_ledger(ledger, by=actor(request), **changed)
            messages.success(request, "Settings saved." if changed else "Nothing was changed.")
            return redirect("settings", ledger.name)
    context = {"form": form, "suggested": suggested, "changes": ledger.settings_changes.all()[:CHANGES_SHOWN]}
    return show(request, "settings/recall.html", context, status=422 if form.errors else 200)
