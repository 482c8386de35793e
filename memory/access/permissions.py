"""Every permission check: what a token may do, and which ledgers a person may open."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from memory.curation import Correcting, MemoryChanges, NewMemory, Reinforcing
from memory.errors import DeniedError, InvalidError, NotFoundError
from memory.models import Ledger, Memory, MemoryQuerySet, Role, Scope, Token
from memory.records import LinkKind, MemoryRecord, Status
from memory.retrieval import RecallRequest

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
        # A non-member gets the same error as for a missing ledger, so that ledger names stay private.
        raise NotFoundError(f"There is no ledger {name!r} among yours.")
    if not includes(role, needs):
        raise DeniedError(f"This takes the role of {needs} in {ledger}; yours is {role}.")
    return ledger, role


def includes(role: Role, other: Role) -> bool:
    return Role.values.index(role) >= Role.values.index(other)


def is_admin(user: Person) -> bool:
    """An admin of any ledger may create another, and run the shipped benchmarks, which read no ledger."""
    return isinstance(user, User) and (user.is_superuser or user.memberships.filter(role=Role.ADMIN).exists())


def require_admin(user: Person) -> None:
    if not is_admin(user):
        raise DeniedError("This takes the role of admin in some ledger.")


def find_token(secret: str) -> Token | None:
    return (
        Token.objects.select_related("ledger").filter(digest=Token.digest_of(secret), revoked_at=None).first()
    )


def has_scope(token: Token, scope: Scope) -> bool:
    return Scope.values.index(token.scope) >= Scope.values.index(scope)


def require_scope(token: Token, scope: Scope, to: str = "do this") -> None:
    if not has_scope(token, scope):
        raise DeniedError(f"It takes a '{scope}' token to {to}; this one is '{token.scope}'.")


def readable_by(token: Token) -> MemoryQuerySet:
    memories = token.ledger.memories.all()
    return memories.visible_to(token.user_id) if token.user_id else memories


def fetchable_by(token: Token, user_id: str | None = None) -> MemoryQuerySet:
    """As for a recall: the shared memories, and those of the user that is named or pinned."""
    return token.ledger.memories.visible_to(user_for(token, user_id))


def reachable_by(token: Token, user_id: str | None) -> MemoryQuerySet:
    """For a request by id. One that names a user keeps to what that user can see."""
    return fetchable_by(token, user_id) if user_id else readable_by(token)


def may_forget_anything_of(token: Token, user_id: str) -> bool:
    return has_scope(token, Scope.CURATE) and token.user_id in ("", user_id)


def is_its_own(token: Token, memory: Memory) -> bool:
    """For a pinned token, its user's memories are. For another, those that it wrote."""
    if token.user_id:
        return memory.user_id == token.user_id
    written = memory.revisions.filter(action="added", actor=str(token))
    # A revoked token's name can be used again, by another agent.
    return (written.filter(at__gte=token.created_at) if token.pk else written).exists()


def may_read_recall(token: Token, request: RecallRequest) -> bool:
    return not token.user_id or request.user_id == token.user_id


def user_for(token: Token, named: str | None) -> str | None:
    """The user that a request acts for.

    A token pinned to one user defaults to that user and allows no other.
    """
    if named:
        require_owner(token, named)
    return named or token.user_id or None


def require_owner(token: Token, user_id: str | None) -> None:
    if token.user_id and user_id != token.user_id:
        raise DeniedError(
            f"this token acts only for {token.user_id!r}, and can only read what is shared.", field="user_id"
        )


def require_may_report(token: Token, report: Reinforcing | Correcting) -> None:
    require_scope(token, Scope.WRITE, "report an outcome")
    user_for(token, report.user_id)
    for memory_id in report.memory_ids:
        readable_by(token).named(memory_id)


def require_may_write(token: Token, fields: NewMemory | MemoryChanges) -> None:
    if fields.status != Status.DRAFT:
        require_scope(token, Scope.CURATE, f"set status to {fields.status}")


def require_may_see_superseded(token: Token, fields: NewMemory | MemoryChanges) -> None:
    """To a pinned token, another user's memory must look exactly like one that does not exist."""
    if token.user_id and fields.supersedes:
        try:
            readable_by(token).named(fields.supersedes)
        except NotFoundError as error:
            raise InvalidError(str(error), field="supersedes") from None


def require_may_change(token: Token, memory: MemoryRecord) -> None:
    require_owner(token, memory.user_id)
    if memory.status != Status.DRAFT:
        require_scope(token, Scope.CURATE, f"change a memory whose status is {memory.status}")


def require_may_link(token: Token, source_id: str, kind: LinkKind, target_id: str) -> None:
    require_may_change(token, readable_by(token).named(source_id).record())
    if token.user_id:
        readable_by(token).named(target_id)
    if kind in (LinkKind.CONTRADICTS, LinkKind.COMPATIBLE):
        require_scope(token, Scope.CURATE, "declare or settle a conflict")
