from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

View = Callable[..., HttpResponse]


class PageRequest(HttpRequest):
    htmx: HtmxDetails


def signed_in(view: View) -> View:
    """Like `login_required`, but htmx leaves for the login page instead of swapping it into this one."""

    @wraps(view)
    def guarded(request: PageRequest, **arguments: Any) -> HttpResponse:
        if request.user.is_authenticated:
            return view(request, **arguments)
        redirect = redirect_to_login(request.get_full_path())
        return HttpResponseClientRedirect(redirect.url) if request.htmx else redirect

    return guarded
