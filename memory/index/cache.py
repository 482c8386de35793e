"""Keeps each ledger's index between recalls, and catches it up from the journal of changes."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.db import connection

from memory.db import select_rows
from memory.encoders import Embedder
from memory.index.embeddings import embed_and_store
from memory.index.index import Index
from memory.index.loading import entries_of, next_waiting, with_next_waiting, with_vectors
from memory.models import Ledger, chunked

# So many are kept whatever their size, or a very large one would be rebuilt whenever another is asked.
ALWAYS_KEPT = 4
# Edits vacate slots. Past this many, and more than are in use, a rebuild reclaims them.
TOLERATED_VACANCIES = 1000
_CHANGES_FROM = "SELECT id, stamp, public_id FROM memory_change WHERE ledger_id = %s AND id >= %s ORDER BY id"
_LATEST_CHANGE = "SELECT id, stamp FROM memory_change WHERE ledger_id = %s ORDER BY id DESC LIMIT 1"
_LATEST_STAMPS = """
    SELECT id, (SELECT stamp FROM memory_change WHERE ledger_id = ledger.id ORDER BY id DESC LIMIT 1)
    FROM memory_ledger ledger
"""

# Set in a process where a thread calls `embed_backlogs`. In any other, whoever needs vectors makes them.
embeds_in_background = threading.Event()


@dataclass
class _CachedIndex:
    """An index, and the last change of the journal that it reflects."""

    ledger: Ledger
    index: Index
    position: tuple[Any, ...] | None = None
    embedder: Embedder | None = None
    # Its size when the cache last counted it.
    counted_bytes: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def current(self, embedder: Embedder | None) -> Index:
        with self.lock:
            if not self._catch_up():
                self._rebuild()
                # It read the ledger in chunks, and a write may have fallen between two of them.
                self._catch_up()
            self.embedder = embedder or self.embedder
            if embedder and self.index.vectors.covers < len(self.index):
                may_defer = embeds_in_background.is_set()
                self.index = with_vectors(self.index, embedder, self.ledger.name, may_defer=may_defer)
            return self.index

    def embed_backlog(self) -> bool:
        """Embed the next few memories that wait, and say whether there were any."""
        index, embedder = self.index, self.embedder
        if not embedder or not (waiting := next_waiting(index)):
            return False
        # The slow part is outside the lock, so that recalls go on. Under it, the vectors are only read back.
        embed_and_store({int(index.columns["key"][slot]): texts for slot, texts in waiting.items()}, embedder)
        with self.lock:
            if next_waiting(self.index):
                self.index = with_next_waiting(self.index, embedder, self.ledger.name)
        return True

    def _catch_up(self) -> bool:
        if self.position is None or len(self.index) > 2 * len(self.index.slots) + TOLERATED_VACANCIES:
            return False
        changes = select_rows(_CHANGES_FROM, self.ledger.pk, self.position[0])
        if not changes or changes[0][:2] != self.position:
            return False
        if changed := list({memory_id for _, _, memory_id in changes[1:]}):
            memories = (self.ledger.memories.filter(public_id__in=names) for names in chunked(changed))
            entries = (entry for chunk in memories for entry in entries_of(chunk, self.index.language))
            self.index, self.position = self.index.without(changed).adding(entries), changes[-1][:2]
        return True

    def _rebuild(self) -> None:
        # The position is read first: a write that lands meanwhile is then applied twice, not missed.
        latest, language = select_rows(_LATEST_CHANGE, self.ledger.pk), self.index.language
        self.index = Index(language).adding(entries_of(self.ledger.memories.all(), language))
        self.position = latest[0] if latest else None


# The most recently used is last.
_cached: OrderedDict[object, _CachedIndex] = OrderedDict()
_lock = threading.Lock()


def current_index(ledger: Ledger, language: str, embedder: Embedder | None = None) -> Index:
    """The index as of every write committed so far, by any process. One query when nothing changed."""
    key = connection.vendor, ledger.pk, ledger.created_at, language
    with _lock:
        if key not in _cached:
            _cached[key] = _CachedIndex(ledger, Index(language))
        _cached.move_to_end(key)
        cached = _cached[key]
    index = cached.current(embedder)
    if cached.counted_bytes != index.estimated_bytes:
        cached.counted_bytes = index.estimated_bytes
        _make_room()
    return index


def catch_up_indexes() -> set[int]:
    """So that a forgotten memory leaves this process even if nobody asks it anything.

    It drops the indexes of ledgers that have changed their language, and returns those ledgers' keys.
    """
    known, stamps, changed = _all_cached(), dict(select_rows(_LATEST_STAMPS)), set[int]()
    languages = dict(Ledger.objects.values_list("pk", "settings__language"))
    for key, cached in known:
        pk = cached.ledger.pk
        if pk not in stamps or (languages.get(pk) or "english") != cached.index.language:
            changed.add(pk)
            with _lock:
                _cached.pop(key, None)
        elif stamps[pk] != (cached.position and cached.position[1]):
            cached.current(cached.embedder)
    return changed


def embed_backlogs() -> bool:
    """One step for each ledger that has memories waiting for vectors. False when none had any."""
    worked = [cached.embed_backlog() for _, cached in _all_cached()]
    return any(worked)


def drop_indexes() -> None:
    with _lock:
        _cached.clear()


def held_bytes() -> int:
    return sum(cached.counted_bytes for _, cached in _all_cached())


def _make_room() -> None:
    excess = held_bytes() - settings.INDEX_MEGABYTES * 1024**2
    with _lock:
        while excess > 0 and len(_cached) > ALWAYS_KEPT:
            excess -= _cached.popitem(last=False)[1].counted_bytes


def _all_cached() -> list[tuple[object, _CachedIndex]]:
    with _lock:
        return list(_cached.items())
