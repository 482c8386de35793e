"""Keeps each ledger's index between recalls, and catches it up from the journal of changes."""

import threading
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from memory.encoders.embedder import Embedder
from memory.models import Ledger
from memory.models.memories import MemoryQuerySet
from memory.retrieval.index import Index
from memory.retrieval.semantic.models import Models, models_for
from memory.retrieval.settings import Profile, RecallSettings
from memory.retrieval.vector_store import vectors_for

LEDGERS_KEPT = 64
# Edits vacate slots. Past this many, and more than are in use, a rebuild reclaims them.
TOLERATED_VACANCIES = 1000


@dataclass
class _Follower:
    """An index, and the last change of the journal that it reflects."""

    index: Index
    position: tuple[int, UUID] | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


@lru_cache(maxsize=LEDGERS_KEPT)
def _follower(ledger_key: int, created_at: datetime, language: str) -> _Follower:
    return _Follower(Index(language))


def ready_index(
    ledger: Ledger, settings: RecallSettings, requested: Profile | None = None
) -> tuple[Index, Models | None]:
    """The current index, with the models and its vectors if the profile in effect is semantic."""
    models = models_for(settings, requested)
    return current_index(ledger, settings.language, models.embedder if models else None), models


def current_index(ledger: Ledger, language: str, embedder: Embedder | None = None) -> Index:
    """The index as of every write committed so far, by any process. One query when nothing changed."""
    follower = _follower(ledger.pk, ledger.created_at, language)
    with follower.lock:
        if not _catch_up(follower, ledger):
            _rebuild(follower, ledger)
        if embedder and follower.index.vectors.covers < len(follower.index):
            follower.index = _with_vectors(follower.index, ledger, embedder)
        return follower.index


def _catch_up(follower: _Follower, ledger: Ledger) -> bool:
    index = follower.index
    if follower.position is None or len(index) > 2 * len(index.entries) + TOLERATED_VACANCIES:
        return False
    known = follower.position[0]
    changes = list(ledger.changes.filter(pk__gte=known).values_list("pk", "stamp", "public_id"))
    if not changes or changes[0][:2] != follower.position:
        return False
    if len(changes) > 1:
        changed = ledger.changes.filter(pk__gt=known, pk__lte=changes[-1][0]).values("public_id")
        remaining = index.without({memory_id for _, _, memory_id in changes[1:]})
        follower.index = _with_unretired(remaining, ledger.memories.filter(public_id__in=changed))
        follower.position = changes[-1][:2]
    return True


def _rebuild(follower: _Follower, ledger: Ledger) -> None:
    # The position is read first: a write that lands meanwhile is then applied twice, not missed.
    position = ledger.changes.values_list("pk", "stamp").last()
    follower.index = _with_unretired(Index(follower.index.language), ledger.memories.all())
    follower.position = position


def _with_unretired(index: Index, memories: MemoryQuerySet) -> Index:
    return index.adding(
        [memory for memory in memories.records() if not memory.is_retired()], memories.outcome_counts()
    )


def _with_vectors(index: Index, ledger: Ledger, embedder: Embedder) -> Index:
    slots = [slot for slot in range(index.vectors.covers, len(index)) if slot in index.entries]
    vectors = vectors_for(ledger, [index.entries[slot].memory for slot in slots], embedder)
    return replace(index, vectors=index.vectors.adding(dict(zip(slots, vectors, strict=True)), len(index)))
