"""An agent that leaves out `user_id` shows one person's memory to everyone, and usually by mistake."""

from django.utils import timezone

from memory.errors import InvalidError
from memory.index import current_index
from memory.models import Ledger
from memory.retrieval import settings_of

SEEN_BY_ALL = (
    "It has no user_id, so every user of this ledger will see it. If it is about one person, forget it and "
    "write it again with their user_id."
)


def require_a_user_if_set_to(ledger: Ledger, user_id: str | None) -> None:
    if not user_id and settings_of(ledger).require_user_id:
        raise InvalidError("this ledger requires one, since everyone would see the memory.", field="user_id")


def sharing_warnings(ledger: Ledger, user_id: str | None) -> list[str]:
    if user_id:
        return []
    index = current_index(ledger, settings_of(ledger).language)
    has_users = (index.unexpired(timezone.now().timestamp()) & ~index.mask("user", [""])).any()
    return [SEEN_BY_ALL] if has_users else []
