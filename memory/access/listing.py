"""The memories and the people that a token may see."""

from datetime import datetime

from django.db.models import Q
from pydantic import BaseModel

from memory.access import permissions
from memory.access.callers import shown_to
from memory.conflicts import Stance
from memory.curation import relations_of, value_chain
from memory.models import MemoryQuerySet, Token
from memory.records import QUOTED_TURN, MemoryRecord
from memory.retrieval import Filters, filtered_page

MAX_COPIES_NAMED = 50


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
    """The ids of its other values and wordings, and of its turn if it was extracted."""
    among = permissions.reachable_by(token, user_id)
    row = among.named(memory_id)
    memory, owner = row.record(), row.user_id or permissions.user_for(token, user_id)
    ids = [one.memory_id for one in value_chain(token.ledger, memory, owner)]
    ids += [one.id for one in relations_of(token.ledger, memory, owner)[Stance.RESTATEMENT]]
    ids += [one.ref for one in memory.evidence if one.kind == QUOTED_TURN]
    copies = among.filter(Q(public_id__in=ids) | Q(fingerprint=row.fingerprint))
    going = [row.pk, *row.extracted_facts().values_list("pk", flat=True)]
    return list(copies.exclude(pk__in=going).values_list("public_id", flat=True)[:MAX_COPIES_NAMED])


def list_users(token: Token, offset: int, limit: int) -> tuple[list[UserSummary], int]:
    counted = permissions.readable_by(token).counted_by_user()
    return [UserSummary(**row) for row in counted[offset : offset + limit]], counted.count()


def _page(
    token: Token, memories: MemoryQuerySet, filters: Filters, offset: int, limit: int
) -> tuple[list[MemoryRecord], int]:
    page, count = filtered_page(memories, filters, offset, limit)
    return [shown_to(token, one) for one in page.records()], count
