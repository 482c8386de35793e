"""From the database to an index, a chunk at a time, so that a large ledger is never in memory twice."""

from collections.abc import Iterator
from dataclasses import replace

from django.db import connection
from tqdm import tqdm

from memory.encoders import Embedder
from memory.index.embeddings import ensure_vectors, passages_of
from memory.index.index import Entry, Index
from memory.index.pgvector import DatabaseVectors
from memory.index.vectors import InMemoryVectors
from memory.models import CHUNK, MemoryQuerySet, chunked


def entries_of(memories: MemoryQuerySet, language: str) -> Iterator[Entry]:
    for chunk in memories.in_chunks():
        reinforcements = chunk.reinforcement_counts()
        for key, memory in chunk.records_by_key().items():
            if not memory.is_retired():
                yield Entry(memory, language, key, reinforcements.get(key, 0))


def with_vectors(index: Index, embedder: Embedder, name: str) -> Index:
    """It embeds only what has no current vectors in the database."""
    in_database = connection.vendor == "postgresql"
    new, stored = range(index.vectors.covers, len(index)), list[bytes]()
    with tqdm(desc=f"Vectors of {name}", total=len(new), delay=5, disable=len(new) <= CHUNK) as bar:
        for slots in chunked(new):
            entries = [index.at(slot) if index.packed[slot] else None for slot in slots]
            passages = {entry.key: passages_of(entry.memory) for entry in entries if entry}
            found = ensure_vectors(passages, embedder, load=not in_database)
            if not in_database:
                stored += [found[entry.key] if entry else b"" for entry in entries]
            bar.update(len(entries))
    held = index.vectors
    if isinstance(held, InMemoryVectors) and not in_database:
        return replace(index, vectors=held.adding(stored))
    return replace(index, vectors=DatabaseVectors(index.columns["key"]))
