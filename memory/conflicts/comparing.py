"""Asks the reader how two memories stand to each other, and keeps its answers."""

import hashlib
import threading

from cachetools import LRUCache, cached

from memory.encoders import Reader, Relation, passage
from memory.records import MemoryRecord
from memory.text import squash

COMPARISONS_KEPT = 50_000

# By digest, so that a forgotten memory's text does not stay behind in it.
_comparisons: LRUCache[bytes, tuple[float, ...]] = LRUCache(COMPARISONS_KEPT)


def share_a_subject(first: MemoryRecord, second: MemoryRecord) -> bool:
    return bool(first.subject) and squash(first.subject) == squash(second.subject)


def compare(reader: Reader, first: MemoryRecord, second: MemoryRecord) -> dict[Relation, float]:
    if share_a_subject(first, second):
        texts = first.subject, first.content, second.content
    else:
        texts = "", passage(first.subject, first.content), passage(second.subject, second.content)
    return dict(zip(Relation, _probabilities(reader, *texts), strict=True))


def _digest(reader: Reader, *texts: str) -> bytes:
    return hashlib.sha256("\0".join([reader.name, *texts]).encode()).digest()


@cached(_comparisons, key=_digest, lock=threading.Lock())
def _probabilities(reader: Reader, subject: str, first: str, second: str) -> tuple[float, ...]:
    return tuple(reader.compare(subject, first, second).values())
