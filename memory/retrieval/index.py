"""An immutable index of the memories that a ledger has not retired.

Each memory has a slot. Terms and facets map to arrays of slots, and a set of memories is a boolean
mask over the slots. A write makes a new index that shares all that it left alone, so a recall reads
one consistent state without a lock.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from memory.records import MemoryRecord
from memory.retrieval.provenance import provenance
from memory.retrieval.recency import DECAY_PER_HOUR
from memory.retrieval.vectors import VectorTable
from memory.text.terms import characters_of_unspaced, squash, terms_of

Mask = NDArray[np.bool_]
Slots = NDArray[np.intp]
Key = str | tuple[str, str]

NO_SLOTS: Slots = np.empty(0, np.intp)
COLUMNS = np.dtype(
    [(name, "f8") for name in ("created", "decay", "expires", "provenance", "content_terms", "outcomes")]
)


@dataclass(frozen=True, slots=True)
class Entry:
    memory: MemoryRecord
    content_terms: frozenset[str]
    terms: frozenset[str]
    # Positive ones, since its last correction.
    outcomes: int

    @classmethod
    def of(cls, memory: MemoryRecord, language: str, outcomes: int = 0) -> "Entry":
        labels = "\n".join([memory.subject, *memory.tags])
        content_terms = terms_of(memory.content, language)
        terms = content_terms | terms_of(labels, language) | characters_of_unspaced(memory.content + labels)
        return cls(memory, content_terms, frozenset(map(sys.intern, terms)), outcomes)

    def posting_keys(self) -> Iterator[Key]:
        memory = self.memory
        yield from self.terms
        yield from {("tag", squash(tag)) for tag in memory.tags}
        yield ("subject", squash(memory.subject))
        yield ("type", memory.type)
        yield ("status", memory.status)
        yield ("user", memory.user_id or "")

    def row(self) -> tuple[float, ...]:
        memory = self.memory
        expires = memory.valid_until.timestamp() if memory.valid_until else math.inf
        created, decay = memory.created_at.timestamp(), DECAY_PER_HOUR[memory.type]
        return created, decay, expires, provenance(memory).value, len(self.content_terms), self.outcomes


@dataclass(frozen=True)
class Index:
    language: str
    entries: dict[int, Entry] = field(default_factory=dict)
    slots: dict[str, int] = field(default_factory=dict)
    postings: dict[Key, Slots] = field(default_factory=dict)
    columns: NDArray[np.void] = field(default_factory=lambda: np.empty(0, COLUMNS))
    # Filled in only when a semantic recall first needs it.
    vectors: VectorTable = field(default_factory=VectorTable)

    def __len__(self) -> int:
        """The number of slots, vacated ones included."""
        return len(self.columns)

    def entry(self, memory_id: str) -> Entry:
        return self.entries[self.slots[memory_id]]

    def holding(self, key: Key) -> Slots:
        return self.postings.get(key, NO_SLOTS)

    def mask(self, facet: str, values: Iterable[str]) -> Mask:
        mask = np.zeros(len(self), np.bool_)
        for value in values:
            mask[self.holding((facet, value))] = True
        return mask

    def coverage(self, weights: dict[str, float]) -> NDArray[np.float64]:
        """For each slot, the sum of the weights of the terms that it holds."""
        covered = np.zeros(len(self))
        for term, weight in weights.items():
            covered[self.holding(term)] += weight
        return covered

    def without(self, memory_ids: Iterable[str]) -> "Index":
        vacated = [self.slots[memory_id] for memory_id in memory_ids if memory_id in self.slots]
        if not vacated:
            return self
        entries, slots, postings = self.entries.copy(), self.slots.copy(), self.postings.copy()
        keys: set[Key] = set()
        for slot in vacated:
            entry = entries.pop(slot)
            del slots[entry.memory.id]
            keys.update(entry.posting_keys())
        kept = np.ones(len(self), np.bool_)
        kept[vacated] = False
        for key in keys:
            postings[key] = postings[key][kept[postings[key]]]
            if not len(postings[key]):
                del postings[key]
        return replace(
            self, entries=entries, slots=slots, postings=postings, vectors=self.vectors.without(vacated)
        )

    def adding(self, memories: Sequence[MemoryRecord], outcomes: Mapping[str, int]) -> "Index":
        added = {
            slot: Entry.of(memory, self.language, outcomes.get(memory.id, 0))
            for slot, memory in enumerate(memories, len(self))
        }
        arrivals: dict[Key, list[int]] = defaultdict(list)
        for slot, entry in added.items():
            for key in entry.posting_keys():
                arrivals[key].append(slot)
        return replace(
            self,
            entries=self.entries | added,
            slots=self.slots | {entry.memory.id: slot for slot, entry in added.items()},
            postings=self.postings
            | {key: np.append(self.holding(key), new) for key, new in arrivals.items()},
            columns=np.append(self.columns, np.array([entry.row() for entry in added.values()], COLUMNS)),
        )
