"""An immutable index of the memories that a ledger has not retired.

Each memory has a slot. Terms and tags map to sorted arrays of slots, the other fields are columns, and a
set of memories is a boolean mask over the slots. A write makes a new index that shares what it left
alone, so a recall reads one consistent state without a lock.
"""

import json
import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from memory.dates import MemoryTime, Tense, date_memory, widest_time
from memory.index.vectors import NO_SLOTS, InMemoryVectors, Mask, Slots, VectorSearch
from memory.provenance import provenance
from memory.records import CONSOLIDATION_PREFIX, RECORD_JSON, MemoryRecord, Status
from memory.text import characters_of_unspaced, squash, terms_of

Key = str | tuple[str, str]

# With their `array` type codes. The last row holds 64-bit hashes, which only ever meet `==`.
COLUMNS = {
    **dict.fromkeys(["created", "since", "until", "expires", "provenance"], "d"),
    **dict.fromkeys(["is_dated", "is_copy"], "b"),
    **dict.fromkeys(["key", "reinforcements"], "q"),
    **dict.fromkeys(["user", "subject", "type", "status", "agent", "session", "wording"], "q"),
}
# What Python's objects and the arrays take, beside the memories' JSON and their vectors.
_BYTES_AN_INDEX, _BYTES_A_MEMORY, _BYTES_A_TERM = 8000, 400, 220


def metadata_pairs(metadata: dict[str, Any]) -> set[str]:
    """Each key with its value, as a text that is the same for equal JSON values, such as 1 and 1.0."""
    return {json.dumps([key, _plain(value)], sort_keys=True) for key, value in metadata.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(one) for key, one in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


@dataclass(frozen=True)
class Entry:
    memory: MemoryRecord
    language: str
    # Its row in the database, and its positive outcomes since its last correction.
    key: int = 0
    reinforcements: int = 0

    @cached_property
    def content_terms(self) -> frozenset[str]:
        return terms_of(self.memory.content, self.language)

    @cached_property
    def subject_terms(self) -> frozenset[str]:
        return terms_of(self.memory.subject, self.language)

    @cached_property
    def terms(self) -> frozenset[str]:
        labels = "\n".join([self.memory.subject, *self.memory.tags])
        characters = characters_of_unspaced(self.memory.content + labels)
        return self.content_terms | terms_of(labels, self.language) | characters

    def time_in(self, zone: tzinfo) -> MemoryTime:
        """Dates are read only in English."""
        return date_memory(
            self.memory.content if self.language == "english" else "", self.memory.created_at, zone
        )

    @cached_property
    def moment(self) -> datetime:
        """For telling which of two memories is the later. A birthday's date says nothing of that."""
        time = self.time_in(UTC)
        return time.written.end if time.tense == Tense.PRESENT else time.moment

    def posting_keys(self) -> Iterator[Key]:
        yield from self.terms
        yield from {("tag", squash(tag)) for tag in self.memory.tags}

    def row(self) -> dict[str, float]:
        memory = self.memory
        # A copy of older memories must not dispute their corrections.
        is_copy = memory.id.startswith(CONSOLIDATION_PREFIX) and memory.status == Status.DRAFT
        since, until, is_dated = widest_time(self.time_in)
        return {
            "created": memory.created_at.timestamp(),
            "since": since,
            "until": until,
            "is_dated": is_dated,
            "is_copy": is_copy,
            "expires": memory.valid_until.timestamp() if memory.valid_until else math.inf,
            "provenance": provenance(memory).value,
            "key": self.key,
            "reinforcements": self.reinforcements,
            "user": hash(memory.user_id or ""),
            "subject": hash(squash(memory.subject)),
            "type": hash(str(memory.type)),
            "status": hash(str(memory.status)),
            "agent": hash(memory.source_agent),
            "session": hash(memory.session_id),
            "wording": hash(memory.id if is_copy else self.content_terms),
        }


@dataclass(frozen=True)
class Index:
    language: str
    # As JSON, which takes a tenth of the room of the objects. Empty for a vacated slot.
    packed: list[bytes] = field(default_factory=list)
    slots: dict[str, int] = field(default_factory=dict)
    postings: dict[Key, Slots] = field(default_factory=dict)
    columns: dict[str, NDArray[Any]] = field(
        default_factory=lambda: {name: np.empty(0, code) for name, code in COLUMNS.items()}
    )
    # A row for each key of each memory's metadata: its slot, and the hash of the key with its value.
    metadata: NDArray[np.int64] = field(default_factory=lambda: np.empty((0, 2), np.int64))
    # Filled in only when a semantic recall first needs it.
    vectors: VectorSearch = field(default_factory=InMemoryVectors)

    def __len__(self) -> int:
        """The number of slots, vacated ones included."""
        return len(self.packed)

    @cached_property
    def estimated_bytes(self) -> int:
        """Memories are measured by a sample, so that a write to a large ledger does not pay for counting."""
        sample = self.packed[:: len(self) // 100 + 1]
        text = len(self) * sum(map(len, sample)) // (len(sample) or 1)
        overhead = _BYTES_AN_INDEX + _BYTES_A_MEMORY * len(self) + _BYTES_A_TERM * len(self.postings)
        return text + overhead + self.metadata.nbytes + self.vectors.held_bytes

    def at(self, slot: int) -> Entry:
        key, reinforcements = (int(self.columns[name][slot]) for name in ("key", "reinforcements"))
        return Entry(RECORD_JSON.validate_json(self.packed[slot]), self.language, key, reinforcements)

    def entry(self, memory_id: str) -> Entry:
        return self.at(self.slots[memory_id])

    def holding(self, key: Key) -> Slots:
        return self.postings.get(key, NO_SLOTS)

    def unexpired(self, timestamp: float) -> Mask:
        """Every other mask may include vacated slots; this one never does."""
        return np.asarray(self.columns["expires"] > timestamp)

    def written_by(self, timestamp: float) -> "Index":
        """The later memories keep their slots, and count as expired."""
        expires = np.where(self.columns["created"] <= timestamp, self.columns["expires"], -math.inf)
        return replace(self, columns=self.columns | {"expires": expires})

    def mask(self, facet: str, values: Iterable[str]) -> Mask:
        mask = np.zeros(len(self), np.bool_)
        for value in values:
            if facet == "tag":
                mask[self.holding((facet, value))] = True
            else:
                mask |= self.columns[facet] == hash(str(value))
        return mask

    def with_metadata(self, wanted: dict[str, Any]) -> Mask:
        slots, hashes = self.metadata.T
        matching = slots[np.isin(hashes, list(map(hash, metadata_pairs(wanted))))]
        return np.asarray(np.bincount(matching, minlength=len(self)) == len(wanted))

    def coverage(self, weights: dict[str, float]) -> NDArray[np.float64]:
        """For each slot, the sum of the weights of the terms that it holds."""
        covered = np.zeros(len(self))
        for term, weight in weights.items():
            covered[self.holding(term)] += weight
        return covered

    def terms_held(self, slots: Slots, terms: Iterable[str]) -> NDArray[np.intp]:
        """How many of the terms each of a few slots holds, without a pass over the whole ledger."""
        held = np.zeros(len(slots), np.intp)
        for holders in filter(len, map(self.holding, terms)):
            held += holders.take(holders.searchsorted(slots.astype(holders.dtype)), mode="clip") == slots
        return held

    def without(self, memory_ids: Iterable[str]) -> "Index":
        vacated = {memory_id: self.slots[memory_id] for memory_id in memory_ids if memory_id in self.slots}
        if not vacated:
            return self
        packed, slots, postings = self.packed.copy(), self.slots.copy(), self.postings.copy()
        kept, keys = np.ones(len(self), np.bool_), set[Key]()
        for memory_id, slot in vacated.items():
            keys.update(self.at(slot).posting_keys())
            packed[slot], kept[slot] = b"", False
            del slots[memory_id]
        for key in keys:
            postings[key] = postings[key][kept[postings[key]]]
            if not len(postings[key]):
                del postings[key]
        columns = self.columns | {"expires": np.where(kept, self.columns["expires"], -math.inf)}
        metadata, vectors = self.metadata[kept[self.metadata[:, 0]]], self.vectors.without(vacated.values())
        return Index(self.language, packed, slots, postings, columns, metadata, vectors)

    def adding(self, entries: Iterable[Entry]) -> "Index":
        """It reads the entries once and keeps none, so a whole ledger can be streamed through it."""
        packed, slots, metadata = list[bytes](), dict[str, int](), array("q")
        arrivals: dict[Key, array[int]] = defaultdict(lambda: array("i"))
        columns: dict[str, array[Any]] = {name: array(code) for name, code in COLUMNS.items()}
        for slot, entry in enumerate(entries, len(self)):
            packed.append(RECORD_JSON.dump_json(entry.memory))
            slots[entry.memory.id] = slot
            for key in entry.posting_keys():
                arrivals[key].append(slot)
            for name, value in entry.row().items():
                columns[name].append(value)
            for pair in metadata_pairs(entry.memory.metadata):
                metadata.extend([slot, hash(pair)])
        if not packed:
            return self
        return replace(
            self,
            packed=self.packed + packed,
            slots=self.slots | slots,
            postings=self.postings
            | {key: np.append(self.holding(key), new) for key, new in arrivals.items()},
            columns={name: np.append(self.columns[name], new) for name, new in columns.items()},
            metadata=np.vstack([self.metadata, np.frombuffer(metadata, np.int64).reshape(-1, 2)]),
        )
