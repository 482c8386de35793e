"""Vector search while some memories still wait to be embedded, as they do after a change of model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from memory.encoders import Embedder, Vectors
from memory.index.vectors import NO_SLOTS, Mask, Slots, VectorSearch

# One search embeds at most this many of the waiting memories for itself.
EMBEDDED_ON_DEMAND = 64


@dataclass(frozen=True)
class BackloggedVectors:
    ready: VectorSearch
    # The passages of each memory that waits, by slot.
    waiting: dict[int, list[str]]
    embedder: Embedder

    @property
    def covers(self) -> int:
        return self.ready.covers

    @property
    def held_bytes(self) -> int:
        return self.ready.held_bytes

    def closest(
        self, vector: Vectors, among: Mask, count: int, also: Slots = NO_SLOTS, *, exact: bool = False
    ) -> dict[int, float]:
        """Where too many wait, only those in `also` are compared, which the caller found by their terms."""
        waits = self._waits
        found = self.ready.closest(vector, among & ~waits, count, also[~waits[also]], exact=exact)
        others = np.flatnonzero(among & waits)
        embedded = np.union1d(also[waits[also]], others if len(others) <= EMBEDDED_ON_DEMAND else NO_SLOTS)
        found |= {slot: float((self.of(slot) @ vector).max()) for slot in embedded.tolist()}
        best = sorted(found, key=lambda slot: -found[slot])[:count]
        return {slot: found[slot] for slot in [*best, *also.tolist()]}

    def of(self, slot: int) -> Vectors:
        return self.embedder.embed(self.waiting[slot]) if slot in self.waiting else self.ready.of(slot)

    def without(self, slots: Iterable[int]) -> "BackloggedVectors":
        gone = set(slots)
        waiting = {slot: texts for slot, texts in self.waiting.items() if slot not in gone}
        return replace(self, ready=self.ready.without(gone), waiting=waiting)

    @cached_property
    def _waits(self) -> Mask:
        waits = np.zeros(self.covers, np.bool_)
        waits[list(self.waiting)] = True
        return waits
