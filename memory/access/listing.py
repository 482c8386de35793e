"""The memories and the people that a token may see."""

from datetime import datetime

from pydantic import BaseModel

from memory.access import permissions
from memory.access.callers import shown_to
from memory.models import MemoryQuerySet, Token
from memory.records import FACT_INFIX, LinkKind, MemoryRecord
from memory.retrieval import Filters, filtered_page


class UserSummary(BaseModel):
    user_id: str
    # Retired memories count too.
    memories: int
    verified: int
    latest: datetime


def list_memories(
    token: Token, conditions: dict[str, str], filters: Filters, words: str, offset: int, limit: int
) -> tuple[list[MemoryRecord], int]:
    """One page of the memories whose columns have these values, and how many there are in all."""
    permissions.user_for(token, conditions.get("user_id"))
    memories = permissions.readable_by(token).filter(**conditions)
    return _page(token, memories.containing(words), filters, offset, limit)


def list_recallable(
    token: Token, user_id: str | None, filters: Filters, words: str, offset: int, limit: int, now: datetime
) -> tuple[list[MemoryRecord], int]:
    """The same for what a recall in this user's name could see, the newest first."""
    memories = permissions.fetchable_by(token, user_id).live(now).order_by("-created_at", "-pk")
    return _page(token, memories.containing(words), filters, offset, limit)


def copies_of(token: Token, memory_id: str, user_id: str | None) -> list[str]:
    """The ids of its other versions and, for an extracted fact, of its turn. Forgetting it leaves those."""
    among = permissions.reachable_by(token, user_id)
    links = among.named(memory_id).record().links
    ids = [link.other_end(memory_id) for link in links if link.kind == LinkKind.SUPERSEDES]
    ids.append(memory_id.partition(FACT_INFIX)[0])
    return list(
        among.filter(public_id__in=ids).exclude(public_id=memory_id).values_list("public_id", flat=True)
    )


def list_users(token: Token, offset: int, limit: int) -> tuple[list[UserSummary], int]:
    counted = permissions.readable_by(token).counted_by_user()
    return [UserSummary(**row) for row in counted[offset : offset + limit]], counted.count()


def _page(
    token: Token, memories: MemoryQuerySet, filters: Filters, offset: int, limit: int
) -> tuple[list[MemoryRecord], int]:
    page, count = filtered_page(memories, filters, offset, limit)
    return [shown_to(token, one) for one in page.records()], count
