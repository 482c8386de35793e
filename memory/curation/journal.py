"""What every write shares: the ledger's write lock, a revision, and a journal row for the indexes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from memory.db import lock_for_deletion
from memory.errors import NotFoundError
from memory.models import Change, Ledger, Memory, Revision, write_snapshot
from memory.records import MemoryRecord


@contextmanager
def writing(ledger: Ledger, *, deleting: bool = False) -> Iterator[None]:
    """One writer at a time per ledger, so that checks hold until commit and the journal is in order."""
    with transaction.atomic():
        # SQLite ignores this lock: its IMMEDIATE transaction already holds the whole file.
        if not Ledger.objects.select_for_update(no_key=True).filter(pk=ledger.pk).values_list("pk"):
            raise NotFoundError(f"The ledger {ledger} has just been deleted.")
        if deleting:
            lock_for_deletion()
        yield


def record_change(memory: Memory, action: str, by: str, reason: str = "") -> MemoryRecord:
    return record_snapshot(memory, memory.record(), action, by, reason)


def record_snapshot(memory: Memory, record: MemoryRecord, action: str, by: str, reason: str) -> MemoryRecord:
    revision_of(memory, record, action, by, reason).save()
    journal_change(memory)
    return record


def revision_of(memory: Memory, record: MemoryRecord, action: str, by: str, reason: str) -> Revision:
    return Revision(
        memory_id=memory.pk,
        version=record.version,
        action=action,
        actor=by,
        reason=reason,
        at=timezone.now(),
        snapshot=write_snapshot(record),
    )


def journal_change(memory: Memory) -> None:
    Change.objects.create(ledger_id=memory.ledger_id, public_id=memory.public_id)


def journal_changes(ledger: Ledger, memory_ids: Iterable[str]) -> None:
    Change.objects.bulk_create(Change(ledger_id=ledger.pk, public_id=memory_id) for memory_id in memory_ids)
