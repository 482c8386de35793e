"""Checks each memory against its history, fingerprint and vectors, and can rebuild those."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from django.db import connection
from tqdm import tqdm

from memory.curation.duplicates import fingerprint
from memory.curation.journal import journal_changes, record_change, writing
from memory.encoders import DIMENSIONS, Embedder
from memory.index import (
    STORED_AS,
    embed_and_store,
    embedded_by_another_model,
    ensure_vectors,
    passages_of,
    stored_vectors,
)
from memory.models import Embedding, Ledger, MemoryQuerySet, Revision, read_snapshot
from memory.retrieval import engine_for, settings_of

# Vectors are compared with a tolerance, because the quantised embedder rounds differently on each CPU.
SAME_VECTOR_COSINE = 0.99
UNRECORDED = "changed outside the write path, so history and running indexes lack it"
BAD_FINGERPRINT = "has a wrong fingerprint, so a repeat of it would be stored again"
BAD_VECTORS = "has missing, outdated or damaged vectors"


def database_damage() -> list[str]:
    if connection.vendor != "sqlite":
        return []
    with connection.cursor() as cursor:
        damage = [line for (line,) in cursor.execute("PRAGMA integrity_check(20)").fetchall() if line != "ok"]
        orphans = cursor.execute("PRAGMA foreign_key_check").fetchall()
    return damage + [f"row {row} of {table} points at nothing" for table, row, *_ in orphans[:20]]


def inspect_ledger(ledger: Ledger, *, repair: bool = False) -> dict[str, list[str]]:
    """The ids that have each kind of fault. It embeds every memory again, to compare."""
    embedder, faults = engine_for(settings_of(ledger)).embedder, defaultdict(list)
    with tqdm(desc=f"Checking {ledger}", total=ledger.memories.count(), delay=2, mininterval=1) as bar:
        for chunk in ledger.memories.in_chunks():
            # In a transaction, so that a write in progress is not taken for a fault.
            with writing(ledger):
                found = list(_row_faults(chunk, repair))
            if repair and embedder:
                Embedding.objects.filter(memory__in=chunk).exclude(family=embedder.family.name).delete()
            found += _vector_faults(chunk.unretired(), embedder, repair) if embedder else []
            for fault, memory_id in found:
                faults[fault].append(memory_id)
            bar.update(chunk.count())
    if repair:
        _reset_journal(ledger)
    return faults


def _row_faults(chunk: MemoryQuerySet, repair: bool) -> Iterator[tuple[str, str]]:
    latest = dict(Revision.objects.filter(memory__in=chunk).values_list("memory", "snapshot"))
    records = chunk.records_by_key()
    for memory in chunk:
        if memory.pk not in latest or not read_snapshot(latest[memory.pk]).equals_apart_from_links(
            records[memory.pk]
        ):
            yield UNRECORDED, memory.public_id
            if repair:
                record_change(memory, "repaired", "check_ledgers")
        if memory.fingerprint != fingerprint(memory):
            yield BAD_FINGERPRINT, memory.public_id
            if repair:
                chunk.filter(pk=memory.pk).update(fingerprint=fingerprint(memory))


def _vector_faults(chunk: MemoryQuerySet, embedder: Embedder, repair: bool) -> list[tuple[str, str]]:
    memories = {memory.pk: memory for memory in chunk.all()}
    passages = {key: passages_of(memory) for key, memory in memories.items()}
    # After an upgrade they have yet to be embedded again, which is no fault.
    ensure_vectors({key: passages[key] for key in embedded_by_another_model(passages, embedder)}, embedder)
    stored = stored_vectors(passages, embedder)

    def is_right(key: int) -> bool:
        held = np.frombuffer(stored[key], STORED_AS).reshape(-1, DIMENSIONS)
        return bool(
            np.all(np.abs(np.vecdot(held, embedder.embed(passages[key])) - 1) < 1 - SAME_VECTOR_COSINE)
        )

    wrong = {key: texts for key, texts in passages.items() if key not in stored or not is_right(key)}
    if repair and wrong:
        embed_and_store(wrong, embedder)
    return [(BAD_VECTORS, memories[key].public_id) for key in wrong]


def _reset_journal(ledger: Ledger) -> None:
    """Replace the journal, which makes every process rebuild its index and the conflict queue start again."""
    with writing(ledger):
        ledger.changes.all().delete()
        journal_changes(ledger, ledger.memories.values_list("public_id", flat=True))
