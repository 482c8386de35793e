"""Finding the memories closest to a vector. With SQLite, each process holds the vectors and searches them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from memory.encoders import DIMENSIONS, Vectors

Mask = NDArray[np.bool_]
Slots = NDArray[np.integer]

NO_SLOTS: Slots = np.empty(0, np.int32)
# Half precision moves a cosine by about 0.0001.
STORED_AS = np.dtype("<f2")
VECTOR_BYTES = DIMENSIONS * STORED_AS.itemsize
# Up to this many are compared exactly. Of more, the signs of their coordinates choose this many.
RESCORED = 350
_UNPACKED_AT_ONCE = 1000
_WORDS = DIMENSIONS // 64


def highest(slots: Slots, scores: NDArray[np.number], count: int) -> Slots:
    """The slots with the highest scores, in order. Ties keep theirs, so that a recall repeats."""
    return slots[np.argsort(-scores, kind="stable")[:count]]


class VectorSearch(Protocol):
    @property
    def covers(self) -> int:
        """Every memory in a slot below this one can be searched."""

    @property
    def held_bytes(self) -> int: ...

    def closest(
        self, vector: Vectors, among: Mask, count: int, also: Slots = NO_SLOTS, *, exact: bool = False
    ) -> dict[int, float]:
        """By slot, the cosine of the best window of the `count` closest `among` those, and of `also`."""

    def of(self, slot: int) -> Vectors:
        """A row for each window."""

    def without(self, slots: Iterable[int]) -> "VectorSearch": ...


@dataclass(frozen=True)
class InMemoryVectors:
    by_slot: list[bytes] = field(default_factory=list)
    # A column for each window: its slot, and the signs of its coordinates as bits.
    owners: Slots = field(default_factory=lambda: NO_SLOTS)
    signs: NDArray[np.uint64] = field(default_factory=lambda: np.empty((_WORDS, 0), np.uint64))

    @property
    def covers(self) -> int:
        return len(self.by_slot)

    @property
    def held_bytes(self) -> int:
        return len(self.owners) * VECTOR_BYTES + self.signs.nbytes

    def closest(
        self, vector: Vectors, among: Mask, count: int, also: Slots = NO_SLOTS, *, exact: bool = False
    ) -> dict[int, float]:
        likely = (
            np.flatnonzero(among)
            if exact or np.count_nonzero(among) <= RESCORED
            else self._by_signs(vector, among)
        )
        cosines = self._cosines(vector, likely)
        best = np.argsort(-cosines, kind="stable")[:count]
        slots, values = np.append(likely[best], also), np.append(cosines[best], self._cosines(vector, also))
        return dict(zip(slots.tolist(), values.tolist(), strict=True))

    def of(self, slot: int) -> Vectors:
        return _unpack(self.by_slot[slot]).astype(np.float32)

    def without(self, slots: Iterable[int]) -> "InMemoryVectors":
        by_slot, held = self.by_slot.copy(), [slot for slot in slots if slot < self.covers]
        for slot in held:
            by_slot[slot] = b""
        signs = self.signs.copy()
        signs[:, np.isin(self.owners, held)] = 0
        return replace(self, by_slot=by_slot, signs=signs)

    def adding(self, stored: dict[int, bytes], covers: int) -> "InMemoryVectors":
        """The vectors of slots that had none. `covers` counts all slots, vacated ones included."""
        by_slot, added = self.by_slot + [b""] * (covers - self.covers), list(stored.values())
        for slot, vectors in stored.items():
            by_slot[slot] = vectors
        owners = np.repeat(np.array(list(stored), np.int32), _window_counts(added))
        parts = [
            _signs(_unpack(b"".join(added[at : at + _UNPACKED_AT_ONCE])))
            for at in range(0, len(added), _UNPACKED_AT_ONCE)
        ]
        return InMemoryVectors(by_slot, np.append(self.owners, owners), np.hstack([self.signs, *parts]))

    def _by_signs(self, vector: Vectors, among: Mask) -> Slots:
        differing = np.zeros(len(self.owners), np.uint16)
        for held, asked in zip(self.signs, _signs(vector[None]), strict=True):
            differing += np.bitwise_count(held ^ asked)
        differing[~among.take(self.owners)] = DIMENSIONS + 1
        cut = np.partition(differing, RESCORED)[RESCORED]
        # Capped, since the copies of one text all tie.
        tied = np.flatnonzero(differing == cut)[:RESCORED]
        return np.unique(self.owners[np.append(np.flatnonzero(differing < cut), tied)])

    def _cosines(self, vector: Vectors, slots: Slots) -> NDArray[np.float32]:
        if len(slots) > _UNPACKED_AT_ONCE:
            parts = np.array_split(slots, len(slots) // _UNPACKED_AT_ONCE + 1)
            return np.concatenate([self._cosines(vector, part) for part in parts])
        stored = [self.by_slot[slot] for slot in slots.tolist()]
        if not stored:
            return np.empty(0, np.float32)
        # Unlike `@`, this starts no BLAS threads, which would fight the models' own.
        cosines = np.vecdot(_unpack(b"".join(stored)).astype(np.float32), vector)
        counts = _window_counts(stored)
        return np.asarray(np.maximum.reduceat(cosines, np.cumsum(counts) - counts))


def _unpack(stored: bytes) -> NDArray[np.float16]:
    return np.frombuffer(stored, STORED_AS).reshape(-1, DIMENSIONS)


def _window_counts(stored: list[bytes]) -> NDArray[np.intp]:
    return np.fromiter(map(len, stored), np.intp, len(stored)) // VECTOR_BYTES


def _signs(vectors: NDArray[np.floating]) -> NDArray[np.uint64]:
    return np.ascontiguousarray(np.packbits(np.signbit(vectors), axis=1).view(np.uint64).T)
