"""The editor's choices on how a file is read."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from memory.transfer import DAY_FIRST, IGNORE, LABELLED, METADATA, MONTH_FIRST, ROW_NUMBER, ImportOptions
from memory.views.forms import Form

ROLES = {
    "content": "The memory's text",
    LABELLED: "Part of the text, with the column's name",
    "subject": "Subject: who or what it is about",
    "tags": "Tags",
    "user_id": "User: only they can recall it",
    "created_at": "Date written",
    "valid_until": "Date it expires",
    "type": "Type",
    "status": "Status",
    "confidence": "Confidence",
    "evidence": "Evidence",
    "id": "The memory's id",
    ROW_NUMBER: "Row number",
    METADATA: "Keep, but do not search",
    IGNORE: "Ignore",
}


class OptionsForm(Form):
    sync = forms.ChoiceField(
        label="Keep in step with",
        required=False,
        help_text="For newer copies of imported files: replaces what changed, and archives what is gone.",
    )
    date_order = forms.ChoiceField(
        label="Date order",
        required=False,
        choices=[
            ("", "As the file shows"),
            (DAY_FIRST, "Day first: 31/12"),
            (MONTH_FIRST, "Month first: 12/31"),
        ],
    )
    encoding = forms.CharField(required=False, help_text="If accents look wrong. For example, cp1251.")

    def __init__(self, *args: Any, sources: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["sync"].choices = [("", "Nothing: only add"), *zip(sources, sources, strict=True)]  # type: ignore[attr-defined]

    def options(self, columns: Mapping[str, str]) -> ImportOptions:
        given = {name: value or None for name, value in self.cleaned_data.items()}
        return ImportOptions.parse(given | {"columns": columns})


class ColumnsForm(Form):
    """A choice for each column of the last preview."""

    def __init__(self, *args: Any, columns: Sequence[Mapping[str, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for number, column in enumerate(columns):
            roles = ROLES | {column["role"]: ROLES.get(column["role"], column["role"])}
            self.fields[f"column-{number}"] = forms.ChoiceField(
                label=column["name"],
                help_text=column["example"],
                initial=column["role"],
                required=False,
                choices=list(roles.items()),
            )

    def roles(self) -> dict[str, str]:
        """Empty while nothing is changed, so that each sheet of a workbook keeps its own guesses."""
        chosen = {str(field.label): self.cleaned_data[field.name] or field.initial for field in self}
        return chosen if any(chosen[str(field.label)] != field.initial for field in self) else {}
