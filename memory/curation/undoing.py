from memory.curation.forgetting import delete_memories
from memory.curation.journal import writing
from memory.errors import NotFoundError
from memory.models import Import, ImportState, Ledger, Upload
from memory.models.memories import MemoryQuerySet


def get_import(ledger: Ledger, import_id: int) -> Import:
    if batch := ledger.imports.filter(pk=import_id).first():
        return batch
    known = ", ".join(map(str, ledger.imports.exclude(state=ImportState.UNDONE)[:10])) or "none"
    raise NotFoundError(f"There is no import {import_id} in this ledger. The latest: {known}.")


def memories_of(batch: Import) -> MemoryQuerySet:
    return batch.ledger.memories.filter(imported_in__in=batch.attempts())


def undo_import(ledger: Ledger, import_id: int) -> int:
    """Delete the memories that an import added, and return how many. Those that they replaced come back."""
    batch = get_import(ledger, import_id)
    attempts = batch.attempts().exclude(state__in=[ImportState.CHECKING, ImportState.PREVIEWED])
    # First, which stops an attempt that is still running.
    with writing(ledger):
        Upload.objects.filter(batch__in=attempts).delete()
        attempts.update(state=ImportState.UNDONE)
    deleted = 0
    # Short transactions let other writers in. If this is interrupted, undoing again finishes it.
    for chunk in memories_of(batch).in_chunks():
        with writing(ledger):
            deleted += len(delete_memories(ledger, chunk))
    return deleted
