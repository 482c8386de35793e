from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from memory.curation import configure_ledger
from memory.models import Ledger, Role
from memory.retrieval.settings import Profile, settings_of
from memory.text.languages import LANGUAGES
from memory.views.forms import THRESHOLDS, Form, choices, share_field
from memory.views.pages import BOTH, PageRequest, actor, ledger_page, show

CHANGES_SHOWN = 30


class SettingsForm(Form):
    profile = forms.ChoiceField(choices=choices(Profile), help_text="Semantic knows when a memory answers.")
    language = forms.ChoiceField(
        choices=choices(sorted(LANGUAGES)), help_text="The models know only English."
    )
    min_answer_probability = share_field(
        THRESHOLDS["min_answer_probability"], "Higher abstains more, on answers too."
    )
    min_top_query_alignment = share_field(
        THRESHOLDS["min_top_query_alignment"], "The share of the question to be covered."
    )
    min_top_score = share_field(THRESHOLDS["min_top_score"], "Keeps out what is trusted too little.")
    min_known_share = share_field("Least known share", "Lexical: guards against one word shared by chance.")
    probability_band = share_field(THRESHOLDS["probability_band"], "How far a match may trail the best one.")
    relevance_band = share_field(THRESHOLDS["relevance_band"], "How far a match may trail the best one.")
    stale_task_days = forms.IntegerField(label="Days until a task is stale")
    log_days = forms.IntegerField(label="Days that recalls are logged")
    working_set_hours = forms.IntegerField(label="Hours that an idle working set lasts")
    leave_out_stale_tasks = forms.BooleanField(required=False)
    thorough = forms.BooleanField(required=False, help_text="Semantic: search exactly and read more. Slower.")
    # So that saving changes only what this admin changed, and undoes nobody else's change.
    as_loaded = forms.JSONField(widget=forms.HiddenInput)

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
