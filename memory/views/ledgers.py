from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count
from django.db.models.functions import TruncDate
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from memory import access
from memory.curation import (
    create_ledger,
    fill_queues,
    inferred_pairs,
    open_conflicts,
    set_member,
    unchecked_changes,
)
from memory.models import Ledger, Role
from memory.retrieval import Verdict, foreign_texts, models_problem
from memory.views.forms import Form
from memory.views.memories import queue_sizes
from memory.views.pages import WRITE, PageRequest, ledger_page, page, show

DAYS_CHARTED = 14
CHART_HEIGHT, COLUMN_WIDTH = 120, 50


class LedgerForm(Form):
    name = forms.CharField(label="New ledger", help_text="Letters, digits, - and _.")


@dataclass(frozen=True)
class Day:
    date: date
    x: int
    counts: dict[Verdict, int]
    # For each verdict that occurred: its count, and the top and height of its part of the column.
    bars: list[tuple[Verdict, int, float, float]]

    @property
    def total(self) -> int:
        return sum(self.counts.values())


@page()
def home(request: PageRequest) -> HttpResponse:
    return show(request, "ledgers/list.html", _listing(request, LedgerForm()))


@page(WRITE)
def create(request: PageRequest) -> HttpResponse:
    access.require_admin(request.user)
    form = LedgerForm(request.POST)
    if form.is_valid():
        with form.catching_errors(), transaction.atomic():
            ledger = create_ledger(form.cleaned_data["name"])
            set_member(ledger, cast(User, request.user), Role.ADMIN)
            return redirect("ledger", ledger.name)
    return show(request, "ledgers/list.html", _listing(request, form), status=422)


@ledger_page(Role.REVIEWER)
def overview(request: PageRequest, ledger: Ledger) -> HttpResponse:
    fill_queues(ledger)
    days = _days(ledger)
    context = {
        "sizes": queue_sizes(ledger),
        "conflicts": open_conflicts(ledger).count(),
        "updates": inferred_pairs(ledger).count(),
        "unchecked": unchecked_changes(ledger),
        "foreign": foreign_texts(ledger),
        "models_problem": models_problem(ledger),
        "days": days,
        "totals": {verdict: sum(day.counts[verdict] for day in days) for verdict in Verdict},
        "any_recalls": any(day.total for day in days),
    }
    return show(request, "ledgers/overview.html", context)


def _listing(request: PageRequest, form: LedgerForm) -> dict[str, Any]:
    ledgers = access.visible_ledgers(request.user).annotate(size=Count("memories")).order_by("name")
    return {"ledgers": ledgers, "form": form if access.is_admin(request.user) else None}


def _days(ledger: Ledger) -> list[Day]:
    midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    first = midnight - timedelta(days=DAYS_CHARTED - 1)
    recent = ledger.recalls.filter(clock__gte=first).annotate(day=TruncDate("clock"))
    counted = {
        (day, verdict): n for day, verdict, n in recent.values_list("day", "verdict").annotate(Count("pk"))
    }
    dates = [first.date() + timedelta(days=offset) for offset in range(DAYS_CHARTED)]
    tallies = [{verdict: counted.get((day, verdict), 0) for verdict in Verdict} for day in dates]
    scale = CHART_HEIGHT / max(1, *(sum(tally.values()) for tally in tallies))

    days = []
    for column, (day, tally) in enumerate(zip(dates, tallies, strict=True)):
        bars, top = [], float(CHART_HEIGHT)
        for verdict, count in tally.items():
            top -= count * scale
            bars += [(verdict, count, top, count * scale)] * bool(count)
        days.append(Day(day, column * COLUMN_WIDTH, tally, bars))
    return days
