"""A session's working set, judged against the ledger each time it is read, so it is never out of date."""

from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import BaseModel

from memory.conflicts import Relatives
from memory.index import visible_to_user
from memory.models import Ledger, WorkingSet
from memory.records import MemoryType, Status
from memory.retrieval import (
    Conflict,
    count_tokens,
    excerpt_within,
    is_stale,
    load_working_set,
    ready_index,
    servable_entries,
    settings_of,
)

DEFAULT_BUDGET = 1000


class HeldMemory(BaseModel):
    memory_id: str
    content: str
    subject: str
    type: MemoryType
    status: Status
    activation: float
    # `match` for what answered the latest turn.
    via: Literal["match", "working_set"]
    idle_turns: int
    tokens: int
    stale: bool
    truncated: bool


class WorkingSetState(BaseModel):
    session_key: str
    user_id: str | None
    stm: list[HeldMemory] = []
    conflicts: list[Conflict] = []
    token_budget: int = DEFAULT_BUDGET
    budget_used: int = 0
    expires_at: datetime | None = None

    @property
    def ids(self) -> list[str]:
        return [memory.memory_id for memory in self.stm]


def read_working_set(
    ledger: Ledger, session_key: str, *, user_id: str | None = None, now: datetime | None = None
) -> WorkingSetState:
    """What the session holds now. One that has expired, or never began, is empty."""
    now = now or timezone.now()
    state = WorkingSetState(session_key=session_key, user_id=user_id or None)
    stored = working_set_of(ledger, session_key, user_id).filter(expires_at__gt=now).first()
    if stored is None:
        return state
    state.token_budget, state.expires_at = stored.token_budget, stored.expires_at

    settings = settings_of(ledger)
    index, engine = ready_index(ledger, settings)
    visible, held = visible_to_user(index, user_id, now), load_working_set(ledger, session_key, user_id, now)
    for one, entry, rivals in servable_entries(Relatives(visible, engine.judge), held):
        memory, content = entry.memory, entry.memory.content
        stale = is_stale(memory, settings, now)
        too_long = state.budget_used + count_tokens(content) > state.token_budget
        if (too_long and state.stm) or (stale and settings.leave_out_stale_tasks):
            continue
        if too_long:
            content = content[slice(*excerpt_within(content, one.span, state.token_budget))]
        state.budget_used += count_tokens(content)
        state.conflicts += [Conflict.between(memory, rival.memory) for rival in rivals]
        state.stm.append(
            HeldMemory(
                memory_id=memory.id,
                content=content,
                subject=memory.subject,
                type=memory.type,
                status=memory.status,
                activation=one.tree.value,
                via="working_set" if one.idle_turns else "match",
                idle_turns=one.idle_turns,
                tokens=count_tokens(content),
                stale=stale,
                truncated=too_long,
            )
        )
    return state


def clear_working_set(ledger: Ledger, session_key: str, *, user_id: str | None = None) -> None:
    working_set_of(ledger, session_key, user_id).delete()


def working_set_of(ledger: Ledger, session_key: str, user_id: str | None) -> QuerySet[WorkingSet]:
    return ledger.working_sets.filter(session_key=session_key, user_id=user_id or "")
