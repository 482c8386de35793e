"""Every failure leaves the API as `{detail, code}`."""

import json
import logging
import re
from collections.abc import Callable
from typing import Any, cast

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser
from pydantic import BaseModel

from memory.errors import Fault, InvalidError, LedgerError, RateLimitedError, database_problem, shortened
from memory.validation import invalid_input

Handler = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger(__name__)


class Failure(BaseModel):
    detail: str
    code: str


NO_TOKEN = "Send a valid token as 'Authorization: Bearer TOKEN'."
# Where an MCP client looks after a 401. It expects JSON there.
_OAUTH_PATHS = re.compile(r"/(?:\.well-known/|mcp/|(?:register|authorize|token)$)")
FAILURES = {frozenset({401, 403, 404, 409, 413, 422, 429, 503}): Failure}


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        body = json.loads(request.body)
        if not isinstance(body, dict):
            raise ValueError("it should be an object")
        return body


def failure(status: int, code: str, detail: str) -> JsonResponse:
    return JsonResponse({"detail": shortened(detail), "code": code}, status=status)


def refuse_unknown_parameters(request: HttpRequest, known: type[BaseModel]) -> None:
    """Ninja drops them, and a misspelt user_id would then list everyone's memories."""
    if unknown := sorted(request.GET.keys() - known.model_fields.keys()):
        raise InvalidError.of(Fault(name, "unknown field") for name in unknown)


def routing_failures_as_json(get_response: Handler) -> Handler:
    """Middleware that turns 404 and 405 into JSON. Django raises them before Ninja's handlers can run."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 404 and _OAUTH_PATHS.match(request.path):
            return failure(404, "not_found", f"EMR offers no OAuth. {NO_TOKEN}")
        if not request.path.startswith("/api/") or isinstance(response, JsonResponse):
            return response
        if response.status_code == 404:
            return failure(404, "not_found", f"There is no route {request.path}. See /api/v1/docs.")
        if response.status_code == 405:
            refusal = failure(
                405, "invalid", f"{request.path} takes {response['Allow']}, not {request.method}."
            )
            refusal["Allow"] = response["Allow"]
            return refusal
        return response

    return middleware


def handle_failures(api: NinjaAPI) -> None:
    for kind in (
        LedgerError,
        ValidationError,
        HttpError,
        RequestDataTooBig,
        TooManyFieldsSent,
        OperationalError,
    ):
        api.add_exception_handler(kind, _respond)


def _respond(request: HttpRequest, error: object) -> HttpResponse:
    match error:
        case RateLimitedError():
            response = failure(error.status, error.code, str(error))
            response["Retry-After"] = error.retry_after
            return response
        case LedgerError():
            return failure(error.status, error.code, str(error))
        case ValidationError():
            return _respond(request, invalid_input(map(_in_callers_terms, error.errors)))
        case AuthenticationError():
            response = failure(401, "denied", NO_TOKEN)
            response["WWW-Authenticate"] = "Bearer"
            return response
        case RequestDataTooBig():
            return failure(413, "too_large", f"body: is over {settings.DATA_UPLOAD_MAX_MEMORY_SIZE} bytes")
        case TooManyFieldsSent():
            return failure(413, "too_large", "The URL has too many parameters.")
        case HttpError():
            # Ninja raises this for a body that does not parse.
            return failure(422, "invalid", f"body: is not a valid JSON object: {error.__cause__}")
    logger.error("%s", problem := database_problem(cast(Exception, error)))
    return failure(503, "unavailable", problem)


def _in_callers_terms(problem: dict[str, Any]) -> dict[str, Any]:
    """Keep only the field's path in an error, without Ninja's prefix: "body" and the argument's name."""
    place, _argument, *field = problem["loc"]
    return problem | {"loc": field or [_argument if place != "body" else place]}
