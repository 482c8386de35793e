from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from memory.api import failure
from memory.encoders import ENGLISH
from memory.models import Ledger
from memory.relevance import loader_for
from memory.retrieval import Profile, warming_up


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        Ledger.objects.exists()
    except DatabaseError:
        return failure(503, "unavailable", "The database cannot be read.")
    # A server is not unwell while it fetches the other models, so only these count.
    loader = loader_for(ENGLISH.name)
    if loader.is_loading:
        return failure(503, "unavailable", "The models are still downloading or loading.")
    if warming_up.is_set():
        return failure(503, "unavailable", "The ledgers are still being indexed.")
    return JsonResponse({"status": "ok", "profile": Profile.LEXICAL if loader.problem else Profile.SEMANTIC})


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return failure(404, "not_found", "Set EMR_METRICS_TOKEN to turn metrics on.")
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    ):
        return failure(401, "denied", "Send EMR_METRICS_TOKEN as 'Authorization: Bearer TOKEN'.")
    return HttpResponse(generate_latest(), content_type=CONTENT_TYPE_LATEST)
