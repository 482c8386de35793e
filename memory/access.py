"""Every permission check: what a token may do, and which ledgers a person may open."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from memory.curation import MemoryChanges, NewMemory
from memory.errors import DeniedError, NotFoundError
from memory.models import Ledger, Role, Scope, Token
from memory.records import LinkKind, MemoryRecord, Status

Person = AbstractBaseUser | AnonymousUser


def visible_ledgers(user: Person) -> QuerySet[Ledger]:
    if not isinstance(user, User):
        return Ledger.objects.none()
    return Ledger.objects.all() if user.is_superuser else Ledger.objects.filter(members__user=user)


def role_in(ledger: Ledger, user: Person) -> Role | None:
    if not isinstance(user, User):
        return None
    if user.is_superuser:
        return Role.ADMIN
    role = ledger.members.filter(user=user).values_list("role", flat=True).first()
    return Role(role) if role else None


def open_ledger(user: Person, name: str, needs: Role) -> tuple[Ledger, Role]:
    ledger = Ledger.objects.filter(name=name).first()
    role = role_in(ledger, user) if ledger else None
    if ledger is None or role is None:
        # To an outsider, a ledger does not exist.
        raise NotFoundError(f"There is no ledger {name!r} among yours.")
    if not includes(role, needs):
        raise DeniedError(f"This takes the role of {needs} in {ledger}; yours is {role}.")
    return ledger, role


def includes(role: Role, other: Role) -> bool:
    return Role.values.index(role) >= Role.values.index(other)


def is_admin(user: Person) -> bool:
    """An admin of any ledger may create another and run the shipped benchmarks, which read none."""
    return isinstance(user, User) and (user.is_superuser or user.memberships.filter(role=Role.ADMIN).exists())


def require_admin(user: Person) -> None:
    if not is_admin(user):
        raise DeniedError("This takes the role of admin in some ledger.")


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
