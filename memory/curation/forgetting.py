from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from memory.curation.editing import apply_changes, require_version
from memory.curation.inputs import MemoryChanges
from memory.curation.journal import announce, writing
from memory.curation.superseding import predecessors
from memory.models import Forgetting, Ledger
from memory.records import Status


def forget_memory(
    ledger: Ledger, memory_id: str, *, by: str = "python", expected_version: int | None = None
) -> None:
    """Delete a memory with its evidence, links, history and place in the recall log."""
    with writing(ledger):
        memory = ledger.memories.named(memory_id)
        require_version(memory, expected_version)
        # The link that retired them is about to go, and a replaced fact must not come back.
        retire = MemoryChanges(status=Status.ARCHIVED, reason=f"Superseded by {memory_id}, now forgotten.")
        for predecessor in predecessors(memory):
            apply_changes(predecessor, retire, by)
        for neighbour in ledger.memories.filter(Q(links_in__source=memory) | Q(links_out__target=memory)):
            announce(neighbour)
        announce(memory)
        memory.delete()
        Forgetting.objects.create(ledger=ledger, public_id=memory_id, actor=by, at=timezone.now())
        transaction.on_commit(_empty_write_ahead_log, robust=True)


def _empty_write_ahead_log() -> None:
    """SQLite zeroes the deleted rows, but its log still holds the pages as they were."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
