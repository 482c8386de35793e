"""Adding many memories that were checked beforehand."""

from collections.abc import Iterator, Sequence

from memory.curation.adding import insert_memory
from memory.curation.duplicates import find_duplicate
from memory.curation.inputs import NewMemory
from memory.curation.journal import writing
from memory.models import Ledger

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
