import secrets

from django.contrib.auth.models import User

from memory.curation.journal import writing
from memory.errors import InvalidError
from memory.models import Ledger, Member, Role


def set_member(ledger: Ledger, user: User, role: Role | str | None) -> None:
    """Give a person a role in the ledger. None removes them."""
    if role is not None and role not in Role.values:
        raise InvalidError(f"should be one of {', '.join(Role.values)}", field="role")
    with writing(ledger):
        admins = list(ledger.members.filter(role=Role.ADMIN).values_list("user", flat=True))
        if admins == [user.pk] and role != Role.ADMIN:
            raise InvalidError(
                f"{user} is the only admin of {ledger}. Make someone else an admin first.", field="role"
            )
        if role is None:
            ledger.members.filter(user=user).delete()
        else:
            Member.objects.update_or_create(ledger=ledger, user=user, defaults={"role": role})


def invite_member(ledger: Ledger, username: str, role: Role | str) -> str | None:
    """Add a person by name. If that makes their account, return its first password."""
    with writing(ledger):
        user, password = User.objects.filter(username__iexact=username).first(), None
        if user is None:
            password = secrets.token_urlsafe(12)
            user = User.objects.create_user(username, password=password)
        set_member(ledger, user, role)
    return password
