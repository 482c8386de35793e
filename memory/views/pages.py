"""What every page shares: login, the role it needs, and a visible message when something is refused."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from memory import access
from memory.curation import Receipt
from memory.db import erasure_is_pending
from memory.errors import InvalidError, LedgerError, database_problem
from memory.models import Ledger, Role
from memory.validation import is_storable
from memory.views.accounts import ask_to_log_in
from memory.views.submissions import act_once

View = Callable[..., HttpResponseBase]
READ, WRITE, BOTH = ("GET", "HEAD"), ("POST",), ("GET", "HEAD", "POST")


class PageRequest(HttpRequest):
    htmx: HtmxDetails
    # Set on the pages of a ledger, for the navigation and for choosing which buttons to offer.
    ledger: Ledger
    may_edit: bool
    may_administer: bool
    # Whether this form has been handled before. Only a form that answers with a page is handled again.
    is_repeat: bool


def page(methods: tuple[str, ...] = READ) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: PageRequest, **arguments: Any) -> HttpResponseBase:
            def act(is_repeat: bool) -> HttpResponseBase:
                request.is_repeat = is_repeat
                return view(request, **arguments)

            if not request.user.is_authenticated:
                return ask_to_log_in(request)
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            try:
                _require_storable(request)
                # An htmx form stays on its page, where sending the same again is a new wish.
                response = act(False) if request.htmx else act_once(request, act)
            except LedgerError as error:
                response = _refuse(request, error, error.status)
            except OperationalError as error:
                response = _refuse(request, database_problem(error), 503)
            add_never_cache_headers(response)
            return response

        return guarded

    return decorate


def ledger_page(needs: Role, methods: tuple[str, ...] = READ) -> Callable[[View], View]:
    """The view gets the ledger that the URL names, if the person has at least this role in it."""

    def decorate(view: View) -> View:
        @page(methods)
        @wraps(view)
        def guarded(request: PageRequest, name: str, **arguments: Any) -> HttpResponseBase:
            request.ledger, role = access.open_ledger(request.user, name, needs)
            request.may_edit = access.includes(role, Role.EDITOR)
            request.may_administer = access.includes(role, Role.ADMIN)
            return view(request, request.ledger, **arguments)

        return guarded

    return decorate


def actor(request: HttpRequest) -> str:
    return request.user.get_username()


def show(request: PageRequest, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    shared = {"ledger": getattr(request, "ledger", None), "erasure_is_pending": erasure_is_pending}
    return render(request, template, shared | context, status=status)


def wants_fragment(request: PageRequest) -> bool:
    return bool(request.htmx) and not request.htmx.history_restore_request


def go_back(request: HttpRequest, *fallback: Any) -> HttpResponse:
    """To the page that the form names as `next`, so that a list keeps its filters."""
    wanted = request.POST.get("next", "")
    safe = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return redirect(wanted) if safe else redirect(*fallback)


def show_receipt(request: HttpRequest, done: str, receipt: Receipt) -> None:
    messages.success(request, done)
    for warning in receipt.warnings:
        messages.warning(request, warning)
    for conflict in receipt.conflicts:
        messages.warning(request, f"It conflicts with {conflict.memory_ids[1]}. Settle that under Conflicts.")
    for verb, others in (("update", receipt.seems_to_update), ("restate", receipt.seems_to_restate)):
        for other in others:
            messages.info(request, f"It seems to {verb} {other.memory_id}. Confirm that under Updates.")


def _refuse(request: PageRequest, error: object, status: int) -> HttpResponse:
    template = "parts/refusal.html" if wants_fragment(request) else "refused.html"
    context = {"error": error, "status": status, "ledger": getattr(request, "ledger", None)}
    return render(request, template, context, status=status)


def _require_storable(request: HttpRequest) -> None:
    for name, values in [*request.GET.lists(), *request.POST.lists()]:
        if not all(map(is_storable, values)):
            raise InvalidError("contains a NUL character", field=name)
