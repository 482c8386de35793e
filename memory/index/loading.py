"""From the database to an index, a chunk at a time, so that a large ledger is never in memory twice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from django.db import connection
from tqdm import tqdm

from memory.encoders import Embedder
from memory.index.backlog import EMBEDDED_ON_DEMAND, BackloggedVectors
from memory.index.embeddings import ensure_vectors, passages_of, stored_vectors
from memory.index.index import Entry, Index
from memory.index.pgvector import DatabaseVectors
from memory.index.vectors import InMemoryVectors
from memory.models import CHUNK, MemoryQuerySet, chunked

# Of a backlog. Each such step is one transaction, and about a second of work.
EMBEDDED_AT_ONCE = 200


def entries_of(memories: MemoryQuerySet, language: str) -> Iterator[Entry]:
    for chunk in memories.in_chunks():
        reinforcements = chunk.reinforcement_counts()
        for key, memory in chunk.records_by_key().items():
            if not memory.is_retired():
                yield Entry(memory, language, key, reinforcements.get(key, 0))


def with_vectors(index: Index, embedder: Embedder, name: str, *, may_defer: bool = False) -> Index:
    """It embeds only what has no current vectors in the database. `may_defer` leaves that as a backlog."""
    new = range(index.vectors.covers, len(index))
    return _load_vectors(index, new, embedder, name, defer=may_defer and len(new) > EMBEDDED_ON_DEMAND)


def with_stored_vectors(index: Index, embedder: Embedder) -> Index:
    """It writes nothing. A text that has no stored vectors is embedded whenever a search needs it."""
    return _load_vectors(index, range(index.vectors.covers, len(index)), embedder, "the past", defer=True)


def next_waiting(index: Index) -> dict[int, list[str]]:
    """By slot, the passages of the next few memories that wait for vectors."""
    waiting = index.vectors.waiting if isinstance(index.vectors, BackloggedVectors) else {}
    return dict(islice(waiting.items(), EMBEDDED_AT_ONCE))


def with_next_waiting(index: Index, embedder: Embedder, name: str) -> Index:
    return _load_vectors(index, list(next_waiting(index)), embedder, name, defer=False)


def _load_vectors(index: Index, wanted: Sequence[int], embedder: Embedder, name: str, defer: bool) -> Index:
    in_database, ready, waiting = connection.vendor == "postgresql", index.vectors, dict[int, list[str]]()
    if isinstance(ready, BackloggedVectors):
        waiting.update(ready.waiting)
        ready = ready.ready
    stored = dict[int, bytes]()
    with tqdm(desc=f"Vectors of {name}", total=len(wanted), delay=5, disable=len(wanted) <= CHUNK) as bar:
        for slots in chunked(wanted):
            entries = {slot: index.at(slot) for slot in slots if index.packed[slot]}
            passages = {entry.key: passages_of(entry.memory) for entry in entries.values()}
            found = (stored_vectors if defer else ensure_vectors)(passages, embedder, load=not in_database)
            for slot, entry in entries.items():
                if entry.key not in found:
                    waiting[slot] = passages[entry.key]
                    continue
                waiting.pop(slot, None)
                stored[slot] = found[entry.key]
            bar.update(len(slots))
    if isinstance(ready, InMemoryVectors) and not in_database:
        ready = ready.adding(stored, covers=len(index))
    else:
        ready = DatabaseVectors(index.columns["key"], embedder.family.name)
    return replace(index, vectors=BackloggedVectors(ready, waiting, embedder) if waiting else ready)
