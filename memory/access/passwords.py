"""One-time links with which a member sets their password."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator

from memory.access.permissions import Person
from memory.models import Ledger, Member, Role


class _PasswordLinks(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        """A link dies when the account gains a ledger, since its maker may have no say over that one."""
        assert isinstance(user, User)
        ledgers = sorted(user.memberships.values_list("ledger", flat=True))
        return f"{super()._make_hash_value(user, timestamp)}{user.is_superuser}{ledgers}"


password_links = _PasswordLinks()


def may_set_password(admin: Person, user: User) -> bool:
    """Whoever holds the link can log in as the user, so it must open nothing that the admin cannot open."""
    if not isinstance(admin, User) or admin.is_superuser:
        return isinstance(admin, User)
    administered = Ledger.objects.filter(members__user=admin, members__role=Role.ADMIN)
    return (
        not user.is_superuser
        and not Member.objects.filter(user=user).exclude(ledger__in=administered).exists()
    )
