from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from memory.api.failures import failure
from memory.models import Ledger
from memory.retrieval.semantic.models import loader
from memory.retrieval.settings import Profile


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Ledger.objects.exists()
    except DatabaseError:
        return failure(503, "unavailable", "The database cannot be read.")
    if loader.is_loading:
        return failure(503, "unavailable", "The models are still downloading or loading.")
    return JsonResponse({"status": "ok", "profile": Profile.LEXICAL if loader.problem else Profile.SEMANTIC})
