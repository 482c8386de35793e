import secrets
from datetime import timedelta

from django.utils import timezone

from memory.curation.journal import writing
from memory.errors import IdTakenError, InvalidError, NotFoundError
from memory.models import Ledger, Scope, Token

# Noting every use would add a write to every request.
LAST_USED_PRECISION = timedelta(minutes=1)


def create_token(ledger: Ledger, scope: Scope | str, *, name: str = "") -> str:
    """Return the new secret. Only its digest is kept, so it cannot be shown again."""
    if scope not in Scope.values:
        raise InvalidError(f"scope: should be one of {', '.join(Scope.values)}")
    if len(name) > 64 or not name.isprintable():
        raise InvalidError("name: should be at most 64 printable characters.")
    secret = f"emr_{secrets.token_urlsafe(32)}"
    digest = Token.digest_of(secret)
    name = name or f"{scope}-{digest[:6]}"
    with writing(ledger):
        if ledger.tokens.filter(name=name).exists():
            raise IdTakenError(f"name: this ledger already has a token {name!r}.")
        ledger.tokens.create(name=name, scope=scope, digest=digest)
    return secret


def revoke_token(ledger: Ledger, name: str) -> None:
    working = ledger.tokens.filter(revoked_at=None)
    if not (name.isprintable() and working.filter(name=name).update(revoked_at=timezone.now())):
        names = ", ".join(working.values_list("name", flat=True)) or "none"
        raise NotFoundError(f"There is no token {name!r} to revoke. This ledger's tokens: {names}.")


def note_token_use(token: Token) -> None:
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USED_PRECISION:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
