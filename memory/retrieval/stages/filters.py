"""Narrows the memories that a recall can see to those that it may serve."""

from datetime import datetime, timedelta

from memory.index import Index, VisibleMemories, visible_to_user
from memory.records import MemoryRecord, MemoryType
from memory.retrieval.filters import FILTERS
from memory.retrieval.request import RecallRequest
from memory.retrieval.settings import RecallSettings


def apply_filters(
    index: Index, request: RecallRequest, settings: RecallSettings, now: datetime
) -> VisibleMemories:
    visible = visible_to_user(index, request.user_id, now).mask
    filters = {
        name: one.admits(index, value) for name, one in FILTERS.items() if (value := getattr(request, name))
    }
    if settings.leave_out_stale_tasks:
        old = index.columns["created"] < stale_before(settings, now).timestamp()
        filters["leave_out_stale_tasks"] = ~(index.mask("type", [MemoryType.TASK]) & old)
    servable = visible.copy()
    for mask in filters.values():
        servable &= mask
    return VisibleMemories(index, visible, filters, servable)


def is_stale(memory: MemoryRecord, settings: RecallSettings, now: datetime) -> bool:
    return memory.type == MemoryType.TASK and memory.created_at < stale_before(settings, now)


def stale_before(settings: RecallSettings, now: datetime) -> datetime:
    return now - timedelta(days=settings.stale_task_days)
