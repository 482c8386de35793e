from django.conf import settings
from django.http import HttpRequest
from ninja.security import HttpBearer
from ninja.throttling import AuthRateThrottle, BaseThrottle

from memory import access
from memory.curation.tokens import note_token_use
from memory.models import Scope, Token


class TokenRequest(HttpRequest):
    auth: Token


class Bearer(HttpBearer):
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        super().__init__()

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = access.find_token(token.strip())
        if found:
            access.require_scope(found, self.scope)
            note_token_use(found)
        return found


class _PerToken(AuthRateThrottle):
    def get_cache_key(self, request: HttpRequest) -> str:
        # The default key is the token's name, which two ledgers may share.
        return f"rate:{request.auth.pk}"  # type: ignore[attr-defined]


def rate_limits() -> list[BaseThrottle]:
    return [_PerToken(settings.API_RATE_LIMIT)] if settings.API_RATE_LIMIT else []
