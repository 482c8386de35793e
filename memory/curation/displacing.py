"""Memories that left recall because of an import, and that undoing it must therefore bring back."""

from collections.abc import Sequence

from django.db.models import QuerySet

from memory.curation.editing import apply_changes
from memory.curation.inputs import MemoryChanges
from memory.curation.journal import writing
from memory.curation.superseding import latest_successor
from memory.models import Displacement, Import, Ledger, MemoryQuerySet, chunked
from memory.records import Status


def note_replaced(batch: Import, memory_ids: Sequence[str]) -> None:
    for chunk in chunked(memory_ids):
        with writing(batch.ledger):
            memories = batch.ledger.memories.filter(public_id__in=chunk)
            Displacement.objects.filter(memory__in=memories).delete()
            Displacement.objects.bulk_create(
                Displacement(batch=batch, memory=one, status=one.status) for one in memories
            )


def archive_for_sync(batch: Import, memory_ids: Sequence[str]) -> None:
    changes = MemoryChanges(status=Status.ARCHIVED, reason=f"No longer in {batch.name!r}.")
    for chunk in chunked(memory_ids):
        with writing(batch.ledger):
            for memory in batch.ledger.memories.unretired().filter(public_id__in=chunk):
                status = memory.status
                apply_changes(memory, changes, batch.actor)
                Displacement.objects.create(batch=batch, memory=memory, status=status)


def displaced_by_syncs(ledger: Ledger) -> set[str]:
    """The ids of the memories that a sync, and no editor, has taken out of recall."""
    noted = ledger.memories.filter(displacement__isnull=False, displacement__winner=None)
    return set(noted.exclude(pk__in=noted.unretired()).values_list("public_id", flat=True))


def restore_displaced(ledger: Ledger, attempts: QuerySet[Import], added: MemoryQuerySet, by: str) -> None:
    """Call it within `writing`, before the memories that the import added are deleted."""
    displacements = Displacement.objects.filter(batch__in=attempts)
    staying = ledger.memories.unretired().exclude(pk__in=added)
    for one in displacements.filter(memory__status=Status.ARCHIVED).exclude(memory__in=added):
        # A later write has replaced the winner, or a later sync has brought the same text again.
        is_overtaken = one.winner and not added.contains(latest_successor(one.winner))
        if (
            not is_overtaken
            and not staying.filter(fingerprint=one.memory.fingerprint, pk__gt=one.memory.pk).exists()
        ):
            changes = MemoryChanges(
                status=Status(one.status), reason="The import that displaced it was undone."
            )
            apply_changes(one.memory, changes, by)
    displacements.delete()
