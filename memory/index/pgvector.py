"""The same search in PostgreSQL, so that no server holds the vectors."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db import connection
from numpy.typing import NDArray
from pydantic_core import to_json

from memory.encoders import DIMENSIONS, Vectors
from memory.index.vectors import NO_SLOTS, STORED_AS, Mask, Slots
from memory.models import Embedding

# Up to this many are compared exactly. The index is poor at finding a few allowed rows among many.
COMPARED_EXACTLY = 1500

_EXACT = """
    SELECT memory_id, min(vector <#> %(vector)s::halfvec) FROM memory_embedding
    WHERE memory_id = ANY(%(keys)s::bigint[]) AND family = %(family)s GROUP BY memory_id
"""
# The filters arrive as one bit for each memory, so they apply within the scan, before its cut. The family is
# in the CASE because, without statistics, the planner takes a bare equality for rare and skips the index.
_INDEXED = """
    SELECT memory_id, vector <#> %(vector)s::halfvec FROM memory_embedding
    WHERE CASE WHEN family = %(family)s AND memory_id - %(first)s BETWEEN 0 AND %(span)s
          THEN get_bit(%(allowed)s, memory_id - %(first)s) = 1 ELSE false END
    ORDER BY vector <#> %(vector)s::halfvec LIMIT %(count)s
"""


@dataclass(frozen=True)
class DatabaseVectors:
    # Each slot's key in the database.
    keys: NDArray[np.int64]
    family: str

    @property
    def covers(self) -> int:
        return len(self.keys)

    @property
    def held_bytes(self) -> int:
        return 0

    def closest(
        self, vector: Vectors, among: Mask, count: int, also: Slots = NO_SLOTS, *, exact: bool = False
    ) -> dict[int, float]:
        asked = to_json(vector.tolist()).decode()
        slots: Slots = np.flatnonzero(among)
        if len(slots) > COMPARED_EXACTLY and not exact:
            slots = self._indexed(asked, slots, count)
        cosines = self._exact(asked, np.append(slots, also))
        best = sorted(slots.tolist(), key=lambda slot: -cosines[slot])[:count]
        return {slot: cosines[slot] for slot in [*best, *also.tolist()]}

    def of(self, slot: int) -> Vectors:
        rows = Embedding.objects.filter(memory=int(self.keys[slot]), family=self.family).order_by("window")
        stored = b"".join(rows.values_list("vector", flat=True))
        return np.frombuffer(stored, STORED_AS).reshape(-1, DIMENSIONS).astype(np.float32)

    def without(self, slots: Iterable[int]) -> "DatabaseVectors":
        return self

    def _indexed(self, asked: str, slots: Slots, count: int) -> Slots:
        keys = self.keys[slots]
        first = int(keys.min())
        allowed = np.zeros(int(keys.max()) - first + 1, np.bool_)
        allowed[keys - first] = True
        bitmap = np.packbits(allowed, bitorder="little").tobytes()
        filters = {"family": self.family, "first": first, "span": len(allowed) - 1, "allowed": bitmap}
        # It counts windows, and a few long memories may take up all the first places.
        for windows in (2 * count, 25 * count):
            found = {key for key, _ in _query(_INDEXED, vector=asked, count=windows, **filters)}
            if len(found) >= count:
                return slots[np.isin(keys, list(found))]
        # The scan gives up after a set number of rows, as when other ledgers crowd the question.
        return slots

    def _exact(self, asked: str, slots: Slots) -> dict[int, float]:
        keys = self.keys[slots].tolist()
        distances = dict(
            _query(_EXACT, family=self.family, vector=asked, keys=f"{{{','.join(map(str, keys))}}}")
        )
        # A memory that was forgotten a moment ago has no row, and counts as far away.
        return {slot: -distances.get(key, 1) for slot, key in zip(slots.tolist(), keys, strict=True)}


def _query(sql: str, **values: object) -> list[tuple[int, float]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)  # type: ignore[arg-type]
        return list(cursor.fetchall())
