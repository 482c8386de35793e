from django.contrib.auth.models import User

from memory.curation.journal import writing
from memory.errors import IdTakenError, InvalidError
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


def find_account(username: str) -> User | None:
    """In any case, so that Rita and rita cannot be two people."""
    alike = User.objects.filter(username__iexact=username)
    return alike.filter(username=username).first() or alike.first()


def invite_member(ledger: Ledger, username: str, role: Role | str) -> User:
    """Make an account, which has no password until its owner sets one."""
    with writing(ledger):
        if find_account(username):
            raise IdTakenError(f"there is already an account {username!r}.", field="username")
        user = User.objects.create_user(username)
        set_member(ledger, user, role)
    return user
