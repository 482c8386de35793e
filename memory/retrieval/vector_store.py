"""Each memory's vectors: read from the database, or made and stored if this model has not seen this text."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np
from django.db import transaction
from tqdm import tqdm

from memory.encoders.embedder import DIMENSIONS, Embedder, Vectors, passage
from memory.models import Embedding, Ledger
from memory.records import MemoryRecord
from memory.text.passages import windows

CHUNK = 256
_STORED_AS = "<f4"


def passages_of(memory: MemoryRecord) -> list[str]:
    return [passage(memory.subject, memory.content[start:end]) for start, end in windows(memory.content)]


def vectors_for(ledger: Ledger, memories: Sequence[MemoryRecord], embedder: Embedder) -> Iterator[Vectors]:
    """One array for each memory, in order, with a row for each of its windows."""
    quiet = len(memories) <= CHUNK
    with tqdm(
        desc=f"Embedding {ledger}", total=len(memories), unit=" memories", delay=2, disable=quiet
    ) as bar:
        for start in range(0, len(memories), CHUNK):
            passages = {memory.id: passages_of(memory) for memory in memories[start : start + CHUNK]}
            found = _load(ledger, passages, embedder)
            if missing := {key: texts for key, texts in passages.items() if key not in found}:
                found |= _embed_and_store(ledger, missing, embedder)
            yield from (found[memory_id] for memory_id in passages)
            bar.update(len(passages))


def _digest(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def _load(ledger: Ledger, passages: dict[str, list[str]], embedder: Embedder) -> dict[str, Vectors]:
    rows = Embedding.objects.filter(
        memory__ledger=ledger, memory__public_id__in=passages, model=embedder.name
    )
    return {
        memory_id: np.frombuffer(stored, _STORED_AS).reshape(-1, DIMENSIONS)
        for memory_id, digest, stored in rows.values_list("memory__public_id", "text_digest", "vectors")
        if digest == _digest(passages[memory_id])
    }


def _embed_and_store(
    ledger: Ledger, passages: dict[str, list[str]], embedder: Embedder
) -> dict[str, Vectors]:
    vectors = embedder.embed([text for texts in passages.values() for text in texts])
    ends = np.cumsum([len(texts) for texts in passages.values()])
    made = dict(zip(passages, np.split(vectors, ends[:-1]), strict=True))
    with transaction.atomic():
        # Only those that still exist: one may have been forgotten while it was embedded.
        keys = ledger.memories.filter(public_id__in=passages).values_list("pk", "public_id")
        Embedding.objects.bulk_create(
            [
                Embedding(
                    memory_id=key,
                    model=embedder.name,
                    text_digest=_digest(passages[name]),
                    vectors=made[name].astype(_STORED_AS).tobytes(),
                )
                for key, name in keys
            ],
            update_conflicts=True,
            unique_fields=["memory"],
            update_fields=["model", "text_digest", "vectors"],
        )
    return made
