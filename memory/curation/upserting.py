"""Writes under an id that the caller reuses. New content supersedes the latest memory in that id's chain."""

from collections.abc import Callable, Mapping
from typing import Any

from django.utils import timezone

from memory.curation.adding import store_memory
from memory.curation.editing import apply_changes
from memory.curation.inputs import MemoryChanges, NewMemory
from memory.curation.journal import writing
from memory.curation.receipts import Receipt, issue_receipt
from memory.curation.superseding import latest_successor
from memory.models import Ledger, Memory, MemoryQuerySet
from memory.records import Status

_INHERITED = ("subject", "type", "tags", "user_id", "metadata")


def upsert_memory(
    ledger: Ledger,
    among: MemoryQuerySet,
    memory_id: str,
    fields: Mapping[str, Any],
    *,
    by: str,
    permit: Callable[[NewMemory], NewMemory],
) -> Receipt:
    """`permit` sees the write within the transaction, and returns it or raises."""
    with writing(ledger):
        named = among.filter(public_id=memory_id).first()
        old = _current(named, fields["source_agent"]) if named else None
        new = permit(NewMemory.parse(_replacing(old, fields) if old else {**fields, "id": memory_id}))
        if old and old.status == Status.DRAFT and (old.content, old.user_id) == (new.content, new.user_id):
            apply_changes(old, MemoryChanges.parse({name: getattr(new, name) for name in fields}), by)
            record, created, warnings = old.record(), False, list[str]()
        else:
            record, created, warnings = store_memory(ledger, new, by)
    return issue_receipt(ledger, record, created=created, warnings=warnings)


def _current(named: Memory, agent: str) -> Memory:
    """The memory's latest successor or, if this agent has proposed a replacement for that, the proposal."""
    latest = latest_successor(named)
    proposals = Memory.objects.filter(links_out__target=latest, links_out__proposed=True, source_agent=agent)
    return proposals.unretired().last() or latest


def _replacing(old: Memory, fields: Mapping[str, Any]) -> dict[str, Any]:
    inherited = {name: getattr(old, name) for name in _INHERITED}
    if old.valid_until and old.valid_until > timezone.now():
        inherited["valid_until"] = old.valid_until
    return {**inherited, **fields, "supersedes": old.public_id}
