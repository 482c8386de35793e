"""Form fields for recall's settings, with the labels and help that the settings themselves declare."""

from django import forms

from memory.retrieval import Profile, RecallSettings
from memory.text import LANGUAGES
from memory.views.forms import choices, share_field

_CHOICES = {"profile": choices(Profile), "language": choices(sorted(LANGUAGES))}
# The ones that the what-if page and a benchmark run let a person try.
_TRIED = (
    "profile",
    "min_answer_probability",
    "min_context_relevance",
    "min_top_query_alignment",
    "min_top_score",
    "probability_band",
    "relevance_band",
)


def all_setting_fields() -> dict[str, forms.Field]:
    return {name: _field(name) for name in [*_CHOICES, *RecallSettings.model_fields]}


def trial_fields(*, sliders: bool = False) -> dict[str, forms.Field]:
    fields = {name: _field(name) for name in _TRIED}
    for one in fields.values():
        if sliders and isinstance(one, forms.FloatField):
            one.widget = forms.NumberInput(one.widget.attrs | {"type": "range", "step": "0.01"})
    return fields


def _field(name: str) -> forms.Field:
    setting = RecallSettings.model_fields[name]
    label, help_text = setting.title or name, setting.description or ""
    if name in _CHOICES:
        return forms.ChoiceField(label=label, help_text=help_text, choices=_CHOICES[name])
    if setting.annotation is str:
        return forms.CharField(label=label, help_text=help_text, required=False, empty_value=None)
    if setting.annotation is bool:
        return forms.BooleanField(label=label, help_text=help_text, required=False)
    if setting.annotation is int:
        return forms.IntegerField(label=label, help_text=help_text)
    return share_field(label, help_text)
