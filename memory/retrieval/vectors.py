"""The index's vectors, in blocks, so that a write copies one block rather than all of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memory.encoders.embedder import Vectors

BLOCK_ROWS = 1024


@dataclass(frozen=True)
class _Block:
    # One row a window, so a long memory's slot appears several times.
    slots: NDArray[np.intp]
    vectors: Vectors


@dataclass(frozen=True)
class VectorTable:
    blocks: tuple[_Block, ...] = ()
    # Every memory in a slot below this one has its vectors here.
    covers: int = 0

    def cosines(self, vector: Vectors, among: NDArray[np.bool_] | None = None) -> NDArray[np.float32]:
        """For each slot, the cosine of its best window; -1 if it is vacated or not `among` those asked."""
        best = np.full(self.covers, -1, np.float32)
        for block in self.blocks:
            rows = slice(None) if among is None else among[block.slots]
            # Unlike `@`, this starts no BLAS threads, which would fight the models' own.
            np.maximum.at(best, block.slots[rows], np.vecdot(block.vectors[rows], vector))
        return best

    def of(self, slot: int) -> Vectors:
        spanning = [block for block in self.blocks if block.slots[0] <= slot <= block.slots[-1]]
        return np.concatenate([block.vectors[block.slots == slot] for block in spanning])

    def without(self, slots: Sequence[int]) -> "VectorTable":
        blocks = []
        for block in self.blocks:
            kept = ~np.isin(block.slots, slots)
            if kept.any():
                blocks.append(block if kept.all() else _Block(block.slots[kept], block.vectors[kept]))
        return VectorTable(tuple(blocks), self.covers)

    def adding(self, by_slot: dict[int, Vectors], covers: int) -> "VectorTable":
        arrivals = [_Block(np.full(len(vectors), slot), vectors) for slot, vectors in by_slot.items()]
        tail = [*self.blocks[-1:], *arrivals]
        if not tail:
            return VectorTable((), covers)
        slots = np.concatenate([block.slots for block in tail])
        vectors = np.concatenate([block.vectors for block in tail])
        cuts = [slice(start, start + BLOCK_ROWS) for start in range(0, len(slots), BLOCK_ROWS)]
        # Copies, since a slice would keep the whole array, forgotten rows and all, in memory.
        recut = [_Block(slots[cut], vectors[cut].copy()) for cut in cuts]
        return VectorTable((*self.blocks[:-1], *recut), covers)
