import re
from contextlib import suppress
from datetime import UTC, datetime, time
from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.http import HttpResponse
from django.utils import timezone

from memory.models import Label, Ledger, RecallLog, Role, rows_of_user
from memory.retrieval import Verdict
from memory.views.forms import Form, choices
from memory.views.pages import PageRequest, ledger_page, show

PAGE_SIZE = 50
GAPS_SHOWN, MAX_SEARCH_WORDS = 8, 12
UNANSWERED = Q(verdict__in=[Verdict.RELATED, Verdict.NOTHING])


class LogFilter(Form):
    q = forms.CharField(
        label="Search",
        required=False,
        widget=forms.SearchInput,
        help_text="Words of the question, or a recall's id.",
    )
    user_id = forms.CharField(label="User", required=False)
    verdict = forms.ChoiceField(choices=choices(Verdict, "Any"), required=False)
    asked_by = forms.ChoiceField(label="Token or person", required=False)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))


@ledger_page(Role.REVIEWER)
def recall_log(request: PageRequest, ledger: Ledger) -> HttpResponse:
    kept = ledger.recalls.filter(expires_at__gt=timezone.now())
    form = LogFilter(request.GET)
    askers = kept.order_by("asked_by").values_list("asked_by", flat=True).distinct()
    form.fields["asked_by"].choices = [("", "Anyone"), *((name, name) for name in askers)]  # type: ignore[attr-defined]
    shown = _filtered(kept, form.cleaned_data) if form.is_valid() else kept.none()
    rows = shown.annotate(labelled=Exists(Label.objects.filter(recall=OuterRef("pk")))).order_by("-clock")
    page = Paginator(rows.defer("settings", "question"), PAGE_SIZE).get_page(request.GET.get("page"))
    return show(request, "recall/log.html", {"form": form, "page": page, "gaps": _gaps(kept)})


def _filtered(recalls: QuerySet[RecallLog], wanted: dict[str, Any]) -> QuerySet[RecallLog]:
    recalls = recalls.filter(**{name: wanted[name] for name in ("verdict", "asked_by") if wanted[name]})
    if wanted["user_id"]:
        recalls = rows_of_user(recalls, "request", wanted["user_id"])
    if wanted["q"]:
        recalls = _matching(recalls, wanted["q"])
    if wanted["since"]:
        recalls = recalls.filter(clock__gte=datetime.combine(wanted["since"], time.min, UTC))
    if wanted["until"]:
        recalls = recalls.filter(clock__lte=datetime.combine(wanted["until"], time.max, UTC))
    return recalls


def _matching(recalls: QuerySet[RecallLog], search: str) -> QuerySet[RecallLog]:
    with suppress(ValueError):
        return recalls.filter(pk=UUID(search))
    recalls = recalls.alias(asked=Cast(KT("request__query"), TextField()))
    for word in search.split()[:MAX_SEARCH_WORDS]:
        # SQLite's LIKE ignores case only in ASCII.
        has_it = Q(asked__icontains=word) if word.isascii() else Q(asked__iregex=re.escape(word))
        recalls = recalls.filter(has_it | Q(pk__istartswith=word) if len(word) >= 8 else has_it)
    return recalls


def _gaps(recalls: QuerySet[RecallLog]) -> list[tuple[RecallLog, int]]:
    """Topics that went unanswered more than once, the last time included, each with its latest wording."""
    topics = (
        recalls.exclude(topic="")
        .values("topic")
        .annotate(
            times=Count("pk", filter=UNANSWERED), last=Max("clock"), missed=Max("clock", filter=UNANSWERED)
        )
        .filter(times__gt=1, last=F("missed"))
        .order_by("-times", "-last")[:GAPS_SHOWN]
    )
    counted = list(topics)
    latest = {
        (one.topic, one.clock): one for one in recalls.filter(clock__in=[gap["last"] for gap in counted])
    }
    return [(latest[gap["topic"], gap["last"]], gap["times"]) for gap in counted]
