from django.http import HttpRequest
from ninja.security import HttpBearer

from memory import access
from memory.models import Scope, Token


class TokenRequest(HttpRequest):
    auth: Token


class Bearer(HttpBearer):
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        super().__init__()

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        if found := access.admit(token):
            access.require_scope(found, self.scope)
        return found


READ, WRITE, CURATE = map(Bearer, Scope)
