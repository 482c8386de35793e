from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from memory import access
from memory.views.session import signed_in


@signed_in
def home(request: HttpRequest) -> HttpResponse:
    ledgers = access.visible_ledgers(request.user).annotate(size=Count("memories")).order_by("name")
    return render(request, "ledgers.html", {"ledgers": ledgers})


@signed_in
def overview(request: HttpRequest, name: str) -> HttpResponse:
    return redirect("recall", access.ledger_for(request.user, name).name)
