from django.http import HttpRequest, HttpResponse
from django.views import defaults

from memory.api.failures import failure


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return failure(404, "not_found", f"There is no route {request.path}. See /api/v1/docs.")
    return defaults.page_not_found(request, exception)
