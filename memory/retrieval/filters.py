"""Which memories exist for a recall, and which of those it may serve."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from memory.records import MemoryRecord, MemoryType
from memory.retrieval.index import Entry, Index
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings
from memory.retrieval.vectors import Mask
from memory.text.terms import squash


@dataclass(frozen=True)
class View:
    index: Index
    # Live, and shared or the named user's. Term weights and conflicts count all of these.
    visible: Mask
    # What each filter in force lets through, by the filter's name.
    filters: dict[str, Mask]
    servable: Mask

    def entry(self, memory_id: str) -> Entry | None:
        slot = self.index.slots.get(memory_id)
        return self.index.at(slot) if slot is not None and self.visible[slot] else None

    def holders(self, term: str) -> int:
        slots = self.index.holding(term)
        return int(np.count_nonzero(self.visible.take(slots))) if len(slots) else 0

    def most_in_one_memory(self, terms: frozenset[str]) -> int:
        return int(self.index.coverage(dict.fromkeys(terms, 1.0)).max(initial=0, where=self.visible))

    def excluding_filters(self, memory_id: str) -> list[str]:
        slot = self.index.slots[memory_id]
        return [name for name, mask in self.filters.items() if not mask[slot]]


def view_for_user(index: Index, user_id: str | None, now: datetime) -> View:
    visible = index.mask("user", {"", user_id or ""}) & index.unexpired(now.timestamp())
    return View(index, visible, {}, visible)


def view_for_owner(index: Index, user_id: str | None, now: datetime) -> View:
    """All that a memory of this user can conflict with. For a shared one, that is everyone's."""
    if user_id:
        return view_for_user(index, user_id, now)
    everyone = index.unexpired(now.timestamp())
    return View(index, everyone, {}, everyone)


def apply_filters(index: Index, request: RecallRequest, settings: RecallSettings, now: datetime) -> View:
    visible = view_for_user(index, request.user_id, now).visible
    filters = _filters(index, request, settings, now)
    servable = visible.copy()
    for mask in filters.values():
        servable &= mask
    return View(index, visible, filters, servable)


def is_stale(memory: MemoryRecord, settings: RecallSettings, now: datetime) -> bool:
    return memory.type == MemoryType.TASK and memory.created_at < stale_before(settings, now)


def stale_before(settings: RecallSettings, now: datetime) -> datetime:
    return now - timedelta(days=settings.stale_task_days)


def _filters(
    index: Index, request: RecallRequest, settings: RecallSettings, now: datetime
) -> dict[str, Mask]:
    created = index.columns["created"]
    filters = {}
    if request.subjects:
        filters["subjects"] = index.mask("subject", map(squash, request.subjects))
    if request.types:
        filters["types"] = index.mask("type", request.types)
    if request.statuses:
        filters["statuses"] = index.mask("status", request.statuses)
    if request.tags_any:
        filters["tags_any"] = index.mask("tag", map(squash, request.tags_any))
    for tag in request.tags_all:
        filters["tags_all"] = index.mask("tag", [squash(tag)]) & filters.get("tags_all", True)
    if request.created_after:
        filters["created_after"] = created >= request.created_after.timestamp()
    if request.created_before:
        filters["created_before"] = created < request.created_before.timestamp()
    if settings.leave_out_stale_tasks:
        old = created < stale_before(settings, now).timestamp()
        filters["leave_out_stale_tasks"] = ~(index.mask("type", [MemoryType.TASK]) & old)
    return filters
