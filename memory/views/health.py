from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from memory.api.failures import failure
from memory.models import Ledger


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Ledger.objects.exists()
    except DatabaseError:
        return failure(503, "unavailable", "The database cannot be read.")
    return JsonResponse({"status": "ok"})
