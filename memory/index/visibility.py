"""Which memories exist for one user, and which of those a recall may serve."""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from memory.index.index import Entry, Index
from memory.index.vectors import Mask


@dataclass(frozen=True)
class VisibleMemories:
    index: Index
    # Live, and shared or the named user's. Term weights and conflicts count all of these.
    mask: Mask
    # What each filter in force lets through, by the filter's name.
    filters: dict[str, Mask]
    servable: Mask

    def entry(self, memory_id: str) -> Entry | None:
        slot = self.index.slots.get(memory_id)
        return self.index.at(slot) if slot is not None and self.mask[slot] else None

    def holders(self, term: str) -> int:
        slots = self.index.holding(term)
        return int(np.count_nonzero(self.mask.take(slots))) if len(slots) else 0

    def most_in_one_memory(self, terms: frozenset[str]) -> int:
        return int(self.index.coverage(dict.fromkeys(terms, 1.0)).max(initial=0, where=self.mask))

    def narrowed(self, among: Mask) -> "VisibleMemories":
        return replace(self, servable=self.servable & among)

    def excluding_filters(self, memory_id: str) -> list[str]:
        slot = self.index.slots[memory_id]
        return [name for name, mask in self.filters.items() if not mask[slot]]


def visible_to_user(index: Index, user_id: str | None, now: datetime) -> VisibleMemories:
    visible = index.mask("user", {"", user_id or ""}) & index.unexpired(now.timestamp())
    return VisibleMemories(index, visible, {}, visible)


def visible_beside(index: Index, user_id: str | None, now: datetime) -> VisibleMemories:
    """The memories that any recall can see together with one of this user's. A shared one meets them all."""
    if user_id:
        return visible_to_user(index, user_id, now)
    everyone = index.unexpired(now.timestamp())
    return VisibleMemories(index, everyone, {}, everyone)
