from memory.curation.displacing import restore_displaced
from memory.curation.forgetting import archive_predecessors, delete_memories
from memory.curation.journal import writing
from memory.curation.superseding import latest_successor
from memory.errors import NotFoundError
from memory.models import Import, ImportState, Ledger, Link, MemoryQuerySet, Upload
from memory.records import LinkKind


def get_import(ledger: Ledger, import_id: int) -> Import:
    if batch := ledger.imports.filter(pk=import_id).first():
        return batch
    known = ", ".join(map(str, ledger.imports.exclude(state=ImportState.UNDONE)[:10])) or "none"
    raise NotFoundError(f"There is no import {import_id} in this ledger. The latest: {known}.")


def memories_of(batch: Import) -> MemoryQuerySet:
    """The memories added by any attempt at this file. For an undone import, only undone attempts count."""
    attempts = batch.attempts()
    attempts = attempts.filter(state=batch.state) if batch.state == ImportState.UNDONE else attempts
    return batch.ledger.memories.filter(imported_in__in=attempts)


def undo_import(ledger: Ledger, import_id: int, *, by: str = "python") -> int:
    """Delete the memories that an import added, and return how many. What it displaced comes back."""
    batch = get_import(ledger, import_id)
    added = memories_of(batch)
    attempts = batch.attempts().exclude(state__in=[ImportState.CHECKING, ImportState.PREVIEWED])
    with writing(ledger):
        # If a later write superseded an imported memory, what that memory had replaced must stay out of
        # recall.
        replacing = Link.objects.filter(kind=LinkKind.SUPERSEDES, source__in=added).exclude(target__in=added)
        superseded_later = [
            link.source_id for link in replacing if not added.contains(latest_successor(link.source))
        ]
        archive_predecessors(added.filter(pk__in=superseded_later), added, by)
        if batch.state != ImportState.UNDONE:
            restore_displaced(ledger, attempts, added, by)
            # This also stops an attempt that is still running.
            Upload.objects.filter(batch__in=attempts).delete()
            attempts.update(state=ImportState.UNDONE)
    deleted = 0
    # Short transactions let other writers in. If this is interrupted, undoing again finishes it.
    for chunk in added.in_chunks():
        with writing(ledger, deleting=True):
            deleted += len(delete_memories(ledger, chunk))
    return deleted
