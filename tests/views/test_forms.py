from django import forms

from memory.curation import NewMemory
from memory.errors import InvalidError
from memory.views.forms import Form


class Note(Form):
    content = forms.CharField(required=False)
    tags = forms.CharField(required=False)


def errors_shown(action):
    form = Note({})
    with form.catching_errors():
        action()
    return form.errors


def test_each_fault_goes_beside_its_field():
    errors = errors_shown(lambda: NewMemory.parse({"content": "", "tags": ["x" * 300], "confidence": 2}))
    assert errors.keys() == {"content", "tags", "__all__"}
    assert errors["__all__"][0].startswith("confidence: ")


def test_a_message_stays_whole_whatever_it_quotes():
    def refuse():
        raise InvalidError("'a; content: b' is taken", field="tags")

    assert errors_shown(refuse) == {"tags": ["'a; content: b' is taken"]}
