"""The queue of updates and restatements that recall has inferred, for editors to confirm."""

import json
from dataclasses import astuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from pydantic import TypeAdapter, ValidationError

from memory.curation import Decision, SeenPair, decide_pairs, fill_queues, inferred_pairs, unchecked_changes
from memory.errors import InvalidError
from memory.models import InferredPair, Ledger, Role
from memory.records import MemoryRecord
from memory.retrieval import Profile, settings_of
from memory.validation import Integer, Name
from memory.views.pages import WRITE, PageRequest, actor, go_back, ledger_page, show

PAGE_SIZE = 25
DONE = {Decision.ACCEPT: "Accepted", Decision.MERGE: "Merged", Decision.REJECT: "Kept apart"}
_SEEN = TypeAdapter(tuple[Name, Integer, Name, Integer])


@ledger_page(Role.REVIEWER)
def queue(request: PageRequest, ledger: Ledger) -> HttpResponse:
    fill_queues(ledger)
    kind = (
        InferredPair.Kind.RESTATEMENT
        if request.GET.get("kind") == "restatement"
        else InferredPair.Kind.UPDATE
    )
    pairs = inferred_pairs(ledger)
    rows = (
        pairs.filter(kind=kind).order_by("-probability", "pk").values_list("earlier", "later", "probability")
    )
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    records = ledger.memories.filter(pk__in={key for *keys, _ in page for key in keys}).records_by_key()
    context = {
        "kind": kind,
        "counts": {one.value: pairs.filter(kind=one).count() for one in InferredPair.Kind},
        "page": page,
        "pairs": [
            (records[earlier], records[later], probability, _seen(records[earlier], records[later]))
            for earlier, later, probability in page
            if {earlier, later} <= records.keys()
        ],
        "unchecked": unchecked_changes(ledger),
        "is_lexical": settings_of(ledger).profile == Profile.LEXICAL,
    }
    return show(request, "updates/queue.html", context)


@ledger_page(Role.EDITOR, WRITE)
def decide(request: PageRequest, ledger: Ledger) -> HttpResponse:
    """A row's own button is named for its decision and carries its pair. The others take those ticked."""
    single = next((one for one in Decision if one in request.POST), None)
    try:
        decision = single or Decision(request.POST.get("decision", ""))
        pairs = [SeenPair(*_SEEN.validate_json(one)) for one in request.POST.getlist(single or "pair")]
    except (ValueError, ValidationError):
        raise InvalidError("A decision names pairs of memories, with their versions.") from None
    if not pairs:
        messages.warning(request, "Select some pairs first.")
    elif decided := decide_pairs(ledger, pairs, decision, by=actor(request)):
        messages.success(request, f"{DONE[decision]}: {decided} pair{pluralize(decided)}.")
    if pairs and (left := len(pairs) - decided):
        why = "changed after you loaded the page, or would take a shared memory from others"
        messages.warning(request, f"Left as they are: {left} pair{pluralize(left)} that {why}.")
    return go_back(request, "updates", ledger.name)


def _seen(earlier: MemoryRecord, later: MemoryRecord) -> str:
    return json.dumps(astuple(SeenPair(earlier.id, earlier.version, later.id, later.version)))
