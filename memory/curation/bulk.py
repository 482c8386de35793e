"""Adding many memories that were checked beforehand."""

from collections.abc import Iterator, Sequence

from memory.curation.adding import borrows_authority, insert_memory
from memory.curation.duplicates import find_duplicate
from memory.curation.inputs import NewMemory
from memory.curation.journal import writing
from memory.curation.linking import link_memories
from memory.curation.superseding import supersede
from memory.models import Ledger
from memory.records import LinkKind

# Short transactions let other writers, and the recall log, in between batches.
BATCH_SIZE = 100


def store_in_batches(
    ledger: Ledger, memories: Sequence[NewMemory], by: str, reason: str
) -> Iterator[tuple[str, bool]]:
    """Yield each memory's id, and whether it is new, once it is committed. Links are left to the caller."""
    for start in range(0, len(memories), BATCH_SIZE):
        stored = []
        with writing(ledger):
            for new in memories[start : start + BATCH_SIZE]:
                duplicate = find_duplicate(ledger, new, live_only=False)
                memory = duplicate or insert_memory(ledger, new, by, reason)
                stored.append((memory.public_id, duplicate is None))
        yield from stored


def link_stored(
    ledger: Ledger,
    new: NewMemory,
    stored: tuple[str, bool],
    kind: LinkKind,
    target_id: str,
    by: str,
    reason: str,
) -> None:
    """Add one link of a row, given what `store_in_batches` yielded for it."""
    memory_id, is_new = stored
    if kind != LinkKind.SUPERSEDES:
        link_memories(ledger, memory_id, kind, target_id, by=by, reason=reason)
        return
    with writing(ledger):
        memory = ledger.memories.named(memory_id)
        if not borrows_authority(new, memory):
            supersede(memory, target_id, by, reason, is_new=is_new)
