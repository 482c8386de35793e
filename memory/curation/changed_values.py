"""A fact's values through time: the memories before and after one, by editors' links or by inference."""

from datetime import datetime

from django.utils import timezone
from pydantic import BaseModel

from memory.curation.receipts import relatives_for
from memory.models import Ledger
from memory.records import LinkKind, MemoryRecord

MAX_VALUES = 50


class ChainedValue(BaseModel):
    memory_id: str
    content: str
    created_at: datetime
    # False once it is retired, has expired, or seems to have been updated.
    current: bool
    # True if no link ties it to the others.
    inferred: bool


def value_chain(ledger: Ledger, memory: MemoryRecord, user_id: str | None) -> list[ChainedValue]:
    """The earliest first, as a recall for this user would see them."""
    relatives, now, visible = (
        relatives_for(ledger, user_id),
        timezone.now(),
        ledger.memories.visible_to(user_id),
    )
    chain, waiting = {memory.id: memory}, [memory]
    while waiting and len(chain) < MAX_VALUES:
        one = waiting.pop(0)
        neighbours = visible.filter(public_id__in=_linked(one) - chain.keys()).records()
        if entry := relatives.visible.entry(one.id):
            inferred = relatives.earlier_values(entry) + relatives.later_values(entry)
            neighbours += [other.entry.memory for other in inferred]
        waiting += [chain.setdefault(other.id, other) for other in neighbours if other.id not in chain]

    def describe(one: MemoryRecord) -> ChainedValue:
        entry = relatives.visible.entry(one.id)
        return ChainedValue(
            memory_id=one.id,
            content=one.content,
            created_at=one.created_at,
            current=one.is_live(now) and not (entry and relatives.later_values(entry)),
            inferred=one.id != memory.id and not _linked(one),
        )

    return sorted(map(describe, chain.values()), key=lambda value: (value.created_at, value.current))


def _linked(memory: MemoryRecord) -> set[str]:
    successions = (link for link in memory.links if link.kind == LinkKind.SUPERSEDES and not link.proposed)
    return {link.other_end(memory.id) for link in successions}
