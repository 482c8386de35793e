"""Forms only collect text. The services validate it, and their errors are put beside the field they name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from memory.errors import IdTakenError, InvalidError


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    @contextmanager
    def catching_errors(self) -> Iterator[None]:
        try:
            yield
        except (InvalidError, IdTakenError) as error:
            for fault in error.faults:
                name = fault.field.partition(".")[0]
                self.add_error(*((name, fault.message) if name in self.fields else (None, str(fault))))


class ContentField(forms.CharField):
    def to_python(self, value: Any) -> str:
        # Browsers send every line break as CR LF.
        return str(super().to_python(value)).replace("\r\n", "\n")


def is_whole_number(text: str) -> bool:
    """Whether the text is a whole number that is small enough for any integer column."""
    return text.isdecimal() and len(text) < 10


def choices(names: Any, blank: str = "") -> list[tuple[str, str]]:
    return [("", blank)] * bool(blank) + [
        (str(name), str(name).replace("_", " ").capitalize()) for name in names
    ]


def share_field(label: str, help_text: str = "") -> forms.FloatField:
    widget = forms.NumberInput({"step": "any"})
    return forms.FloatField(label=label, help_text=help_text, min_value=0, max_value=1, widget=widget)
