"""Every permission check: what a token may do, and which ledgers a person may open."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from memory.curation import MemoryChanges, NewMemory
from memory.errors import DeniedError
from memory.models import Ledger, Scope, Token
from memory.records import LinkKind, MemoryRecord, Status


def visible_ledgers(user: AbstractBaseUser | AnonymousUser) -> QuerySet[Ledger]:
    if not isinstance(user, User):
        return Ledger.objects.none()
    return Ledger.objects.all() if user.is_superuser else Ledger.objects.filter(members__user=user)


def ledger_for(user: AbstractBaseUser | AnonymousUser, name: str) -> Ledger:
    """To an outsider, a ledger does not exist."""
    return get_object_or_404(visible_ledgers(user), name=name)


def find_token(secret: str) -> Token | None:
    return (
        Token.objects.select_related("ledger").filter(digest=Token.digest_of(secret), revoked_at=None).first()
    )


def require_scope(token: Token, scope: Scope, to: str = "do this") -> None:
    if Scope.values.index(token.scope) < Scope.values.index(scope):
        raise DeniedError(f"It takes a '{scope}' token to {to}; this one is '{token.scope}'.")


def require_may_write(token: Token, fields: NewMemory | MemoryChanges) -> None:
    if fields.status != Status.DRAFT:
        require_scope(token, Scope.CURATE, f"set status to {fields.status}")


def require_may_change(token: Token, memory: MemoryRecord) -> None:
    if memory.status != Status.DRAFT:
        require_scope(token, Scope.CURATE, f"change a memory whose status is {memory.status}")


def require_may_link(token: Token, source: MemoryRecord, kind: LinkKind) -> None:
    require_may_change(token, source)
    if kind in (LinkKind.CONTRADICTS, LinkKind.COMPATIBLE):
        require_scope(token, Scope.CURATE, "declare or settle a conflict")
