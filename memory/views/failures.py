"""Django's own refusals, as pages of the dashboard."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

Handler = Callable[[HttpRequest], HttpResponse]


def forbidden(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return _refused(request, "You are not allowed to do this.", 403)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = "The form is from before you last logged in, or cookies are blocked. Load its page again."
    return _refused(request, cause, 403)


def wrong_methods_as_pages(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != 405 or request.path.startswith("/api/"):
            return response
        page = _refused(
            request, "This address cannot be opened in that way. Use the buttons on its page.", 405
        )
        page["Allow"] = response["Allow"]
        return page

    return middleware


def _refused(request: HttpRequest, error: str, status: int) -> HttpResponse:
    return render(request, "refused.html", {"error": error, "status": status}, status=status)
