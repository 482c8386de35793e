"""What a ledger learned, changed and retired on each day, and the ledger as it stood at the end of one."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import numpy as np
from django import forms
from django.core.paginator import Paginator
from django.db.models import Max, QuerySet
from django.http import HttpResponse
from django.utils import timezone

from memory.index import current_index, index_as_of, visible_beside
from memory.models import Ledger, Revision, Role
from memory.retrieval import settings_of
from memory.views.forms import Form
from memory.views.pages import PageRequest, ledger_page, show

DAYS_SHOWN, EVENTS_SHOWN, PAGE_SIZE = 10, 6, 50
# The actions of a memory's history that count as each kind.
ACTIONS = {"changed": ("edited", "verified"), "retired": ("archived", "superseded")}


class TimelineForm(Form):
    until = forms.DateField(label="Days up to", required=False, widget=forms.DateInput({"type": "date"}))
    as_of = forms.DateField(
        label="The ledger as of", required=False, widget=forms.DateInput({"type": "date"})
    )


@dataclass(frozen=True)
class Event:
    kind: str
    action: str
    memory_id: str
    content: str
    user_id: str | None


@dataclass(frozen=True)
class Day:
    date: date
    counts: dict[str, int]
    events: list[Event]

    @property
    def unlisted(self) -> int:
        return sum(self.counts.values()) - self.counts.get("forgotten", 0) - len(self.events)


@ledger_page(Role.REVIEWER)
def timeline(request: PageRequest, ledger: Ledger) -> HttpResponse:
    form = TimelineForm(request.GET)
    wanted = form.cleaned_data if form.is_valid() else {}
    context: dict[str, Any] = {"form": form}
    if as_of := wanted.get("as_of"):
        context |= _as_it_stood(ledger, as_of, request.GET.get("page"))
    else:
        context |= _days(ledger, wanted.get("until") or date.max)
    return show(request, "ledgers/timeline.html", context, status=422 if form.errors else 200)


def _days(ledger: Ledger, until: date) -> dict[str, Any]:
    """Days on which nothing happened are passed over."""
    history = Revision.objects.filter(memory__ledger=ledger)
    kinds: dict[str, tuple[QuerySet[Any], str]] = {
        "learned": (ledger.memories.all(), "created_at"),
        **{kind: (history.filter(action__in=actions), "at") for kind, actions in ACTIONS.items()},
        "expired": (ledger.memories.filter(valid_until__lte=timezone.now()), "valid_until"),
        "forgotten": (ledger.forgettings.all(), "at"),
    }
    days = list[Day]()
    while day := _latest_day(kinds, until):
        if len(days) == DAYS_SHOWN:
            return {"days": days, "earlier": day}
        span = datetime.combine(day, time.min, UTC), _end_of(day)
        rows = {kind: found.filter(**{f"{field}__range": span}) for kind, (found, field) in kinds.items()}
        counts = +Counter({kind: found.count() for kind, found in rows.items()})
        shown = (kind for kind in counts if kind != "forgotten")
        days.append(
            Day(day, dict(counts), [_event(kind, row) for kind in shown for row in rows[kind][:EVENTS_SHOWN]])
        )
        if day == date.min:
            break
        until = day - timedelta(days=1)
    return {"days": days}


def _latest_day(kinds: dict[str, tuple[QuerySet[Any], str]], until: date) -> date | None:
    moments = (
        rows.filter(**{f"{field}__lte": _end_of(until)}).aggregate(latest=Max(field))["latest"]
        for rows, field in kinds.values()
    )
    return max((moment.date() for moment in moments if moment), default=None)


def _event(kind: str, row: Any) -> Event:
    if isinstance(row, Revision):
        return Event(kind, row.action, row.record.id, row.record.content, row.record.user_id)
    return Event(kind, kind, row.public_id, row.content, row.user_id)


def _as_it_stood(ledger: Ledger, day: date, page_number: str | None) -> dict[str, Any]:
    moment = min(_end_of(day), timezone.now())
    index = index_as_of(ledger, current_index(ledger, settings_of(ledger).language), moment, None)
    slots = np.flatnonzero(visible_beside(index, None, moment).mask)
    newest_first = slots[np.argsort(-index.columns["created"][slots], kind="stable")].tolist()
    page = Paginator(newest_first, PAGE_SIZE).get_page(page_number)
    return {"as_of": day, "page": page, "memories": [index.at(slot).memory for slot in page]}


def _end_of(day: date) -> datetime:
    return datetime.combine(day, time.max, UTC)
