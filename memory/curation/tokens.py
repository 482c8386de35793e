import base64
import secrets
from datetime import timedelta
from typing import Annotated

from django.utils import timezone
from pydantic import StringConstraints, field_validator

from memory.curation.journal import writing
from memory.errors import IdTakenError, InvalidError, NotFoundError
from memory.models import Ledger, Scope, Token, parse_rate
from memory.validation import Input, ShortText

# Noting every use would add a write to every request.
LAST_USED_PRECISION = timedelta(minutes=1)


class TokenFields(Input):
    name: Annotated[ShortText, StringConstraints(max_length=64, pattern=r"^[^\p{C}]*$")] = ""
    user_id: ShortText = ""
    rate_limit: ShortText = ""

    @field_validator("user_id", mode="before")
    @classmethod
    def _not_blank(cls, user_id: object) -> object:
        if isinstance(user_id, str) and user_id.isspace():
            raise ValueError("is blank, which would let the token act for everyone")
        return user_id


def create_token(
    ledger: Ledger,
    scope: Scope | str,
    *,
    name: str = "",
    user_id: str = "",
    rate_limit: str = "",
    by: str = "",
) -> str:
    """Return the new secret. Only its digest is kept, so it cannot be shown again."""
    secret = token_secret(secrets.token_bytes())
    store_token(ledger, secret, scope, name=name, user_id=user_id, rate_limit=rate_limit, by=by)
    return secret


def token_secret(entropy: bytes) -> str:
    return f"emr_{base64.urlsafe_b64encode(entropy).decode().rstrip('=')}"


def store_token(ledger: Ledger, secret: str, scope: Scope | str, *, by: str, **given: str) -> None:
    if scope not in Scope.values:
        raise InvalidError(f"should be one of {', '.join(Scope.values)}", field="scope")
    fields = TokenFields.parse(given)
    if fields.rate_limit:
        parse_rate(fields.rate_limit)
    digest = Token.digest_of(secret)
    name = fields.name or f"{scope}-{digest[:6]}"
    with writing(ledger):
        if ledger.tokens.filter(name=name, revoked_at=None).exists():
            raise IdTakenError(f"this ledger already has a token {name!r}.", field="name")
        ledger.tokens.create(**dict(fields) | {"name": name}, scope=scope, digest=digest, created_by=by)


def revoke_token(ledger: Ledger, name: str) -> None:
    working = ledger.tokens.filter(revoked_at=None)
    if not (name.isprintable() and working.filter(name=name).update(revoked_at=timezone.now())):
        names = ", ".join(working.values_list("name", flat=True)) or "none"
        raise NotFoundError(f"There is no token {name!r} to revoke. This ledger's tokens: {names}.")


def note_token_use(token: Token) -> None:
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USED_PRECISION:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
