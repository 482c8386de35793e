"""Each memory's vectors in the database: read, or made and stored if this model has not seen this text."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from django.db import transaction
from django.db.models import QuerySet

from memory.db import block_deletions
from memory.encoders import Embedder, passage
from memory.index.vectors import STORED_AS, VECTOR_BYTES
from memory.models import Embedding, Memory
from memory.text import searched_spans

# The texts that get a vector each, by their memory's key in the database.
Passages = Mapping[int, list[str]]


class Embeddable(Protocol):
    @property
    def subject(self) -> str: ...
    @property
    def content(self) -> str: ...


def passages_of(memory: Embeddable) -> list[str]:
    return [
        passage(memory.subject, memory.content[start:end]) for start, end in searched_spans(memory.content)
    ]


def digest_of(texts: list[str], embedder: Embedder) -> str:
    return _model_digest(embedder) + hashlib.sha256("\0".join(texts).encode()).hexdigest()[:24]


def _model_digest(embedder: Embedder) -> str:
    return hashlib.sha256(embedder.name.encode()).hexdigest()[:8]


def embedded_by_another_model(keys: Iterable[int], embedder: Embedder) -> set[int]:
    """Those that have vectors, but none yet from this one."""
    rows = Embedding.objects.filter(memory__in=list(keys)).values_list("memory", flat=True)
    return set(rows) - set(rows.filter(digest__startswith=_model_digest(embedder)))


def _rows_of(keys: Iterable[int], embedder: Embedder) -> QuerySet[Embedding]:
    return Embedding.objects.filter(memory__in=list(keys), family=embedder.family.name)


def make_embeddings(memories: Sequence[list[str]], embedder: Embedder) -> list[list[Embedding]]:
    """Unsaved, and not yet tied to their memories."""
    vectors = iter(embedder.embed([text for texts in memories for text in texts]).astype(STORED_AS))
    return [
        [
            Embedding(
                family=embedder.family.name,
                window=window,
                digest=digest_of(texts, embedder),
                vector=next(vectors).tobytes(),
            )
            for window in range(len(texts))
        ]
        for texts in memories
    ]


def stored_vectors(passages: Passages, embedder: Embedder, *, load: bool = True) -> dict[int, bytes]:
    """For the memories whose vectors are whole and current. Without `load`, the values are empty."""
    rows = _rows_of(passages, embedder).order_by("memory", "window")
    found = defaultdict(list)
    for key, digest, *vector in rows.values_list("memory", "digest", *["vector"] * load):
        found[key].append((digest, b"".join(vector)))
    return {
        key: b"".join(vector for _, vector in held)
        for key, held in found.items()
        if [digest for digest, _ in held] == [digest_of(passages[key], embedder)] * len(passages[key])
        and all(len(vector) == VECTOR_BYTES * load for _, vector in held)
    }


def ensure_vectors(passages: Passages, embedder: Embedder, *, load: bool = True) -> dict[int, bytes]:
    found = stored_vectors(passages, embedder, load=load)
    missing = {key: texts for key, texts in passages.items() if key not in found}
    return found | embed_and_store(missing, embedder) if missing else found


def embed_and_store(passages: Passages, embedder: Embedder) -> dict[int, bytes]:
    made = dict(zip(passages, make_embeddings(list(passages.values()), embedder), strict=True))
    with transaction.atomic():
        block_deletions()
        # Only those that still read the same: one may have been edited or forgotten while it was embedded.
        memories = (
            Memory.objects.filter(pk__in=list(made)).select_for_update(no_key=True).only("subject", "content")
        )
        current = [memory for memory in memories if passages_of(memory) == passages[memory.pk]]
        _rows_of((memory.pk for memory in current), embedder).delete()
        save_embeddings(current, [made[memory.pk] for memory in current])
    return {key: b"".join(row.vector for row in rows) for key, rows in made.items()}


def save_embeddings(memories: Sequence[Memory], embeddings: Sequence[list[Embedding]]) -> None:
    for memory, rows in zip(memories, embeddings, strict=True):
        for row in rows:
            row.memory_id = memory.pk
    Embedding.objects.bulk_create(row for rows in embeddings for row in rows)
