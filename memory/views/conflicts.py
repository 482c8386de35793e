from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse

from memory.curation import (
    fill_queues,
    keep_both,
    keep_one,
    open_conflicts,
    replace_both,
    unchecked_changes,
)
from memory.errors import InvalidError, VersionConflictError
from memory.models import Ledger, Role
from memory.views.forms import ContentField, Form, choices
from memory.views.pages import WRITE, PageRequest, actor, go_back, ledger_page, show

PAGE_SIZE = 20


class Settlement(Form):
    first = forms.CharField()
    second = forms.CharField()
    first_version = forms.IntegerField()
    second_version = forms.IntegerField()
    way = forms.ChoiceField(choices=choices(["first", "second", "both", "replace"]))
    content = ContentField(required=False)


@ledger_page(Role.REVIEWER)
def queue(request: PageRequest, ledger: Ledger) -> HttpResponse:
    return _show(request, ledger)


@ledger_page(Role.EDITOR, WRITE)
def settle(request: PageRequest, ledger: Ledger) -> HttpResponse:
    form = Settlement(request.POST)
    if not form.is_valid() or form.cleaned_data["first"] == form.cleaned_data["second"]:
        raise InvalidError("A settlement names two memories, their versions and a way.")
    chosen, by = form.cleaned_data, actor(request)
    sides = {chosen[side]: chosen[f"{side}_version"] for side in ("first", "second")}
    if chosen["way"] == "replace" and not chosen["content"]:
        return _show(request, ledger, {"error": "Write the replacement first."}, 422)
    try:
        if chosen["way"] == "both":
            keep_both(ledger, sides, by=by)
        elif chosen["way"] == "replace":
            replace_both(ledger, sides, chosen["content"], by=by)
        else:
            keep_one(ledger, sides, chosen[chosen["way"]], by=by)
    except VersionConflictError:
        return _show(
            request, ledger, chosen | {"error": "One of the two has changed, or someone has settled it."}, 409
        )
    except InvalidError as error:
        return _show(request, ledger, chosen | {"error": str(error)}, 422)
    messages.success(request, "Conflict settled.")
    return go_back(request, "conflicts", ledger.name)


def _show(
    request: PageRequest, ledger: Ledger, refused: dict[str, str] | None = None, status: int = 200
) -> HttpResponse:
    fill_queues(ledger)
    pairs = open_conflicts(ledger).values_list("first__public_id", "second__public_id")
    page = Paginator(pairs, PAGE_SIZE).get_page(request.GET.get("page"))
    names = {name for pair in page for name in pair}
    records = {memory.id: memory for memory in ledger.memories.filter(public_id__in=names).records()}
    context = {
        "page": page,
        "pairs": [
            (records[first], records[second]) for first, second in page if {first, second} <= records.keys()
        ],
        "unchecked": unchecked_changes(ledger),
        "refused": refused,
    }
    return show(request, "conflicts/queue.html", context, status)
