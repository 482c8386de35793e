"""One turn of a session: recall, promote the matches, and evict what has faded or no longer fits."""

from datetime import datetime, timedelta

from django.utils import timezone
from pydantic import Field

from memory.agent.working_set import DEFAULT_BUDGET, WorkingSetState, read_working_set, working_set_of
from memory.curation import writing
from memory.models import Ledger, WorkingSet
from memory.retrieval import MAX_MEMORIES, Mode, Profile, Recall, RecallRequest, Verdict, recall, settings_of
from memory.validation import Integer, Name

MAX_BUDGET = 1_000_000
# Counted in turns and not by activation, which would let an old memory fade sooner than a new one.
MAX_IDLE_TURNS = 8
PRUNED_PER_TURN = 20


class ExciteRequest(RecallRequest):
    session_key: Name
    token_budget: Integer | None = Field(
        default=None,
        ge=1,
        le=MAX_BUDGET,
        description=f"Kept for the session's later turns; {DEFAULT_BUDGET} at first.",
    )
    max_memories: Integer = Field(default=MAX_MEMORIES, ge=1, le=MAX_MEMORIES)
    expand: bool = Field(default=False, description="Linked memories are quoted, but never promoted.")

    model_config = {"json_schema_extra": {"examples": [{"query": "llm-gateway port", "session_key": "c1"}]}}


class Excitation(WorkingSetState):
    promoted: list[str]
    evicted: list[str]
    recall_id: str
    mode: Mode = Mode.ANSWER
    more: bool = False
    verdict: Verdict
    abstained: bool
    abstention_reason: str | None
    context: str
    more_conflicts: int = 0
    profile: Profile = Profile.SEMANTIC
    warnings: list[str] = []


def excite(
    ledger: Ledger, request: ExciteRequest, *, asked_by: str = "python", now: datetime | None = None
) -> Excitation:
    """Recall, and keep the matches for the session. Recall's gate is the only condition of entry."""
    now = now or timezone.now()
    session = working_set_of(ledger, request.session_key, request.user_id)
    kept_budget = session.filter(expires_at__gt=now).values_list("token_budget", flat=True).first()
    budget = request.token_budget or kept_budget or DEFAULT_BUDGET
    reply = recall(ledger, request.model_copy(update={"token_budget": budget}), asked_by=asked_by, now=now)

    with writing(ledger):
        session.filter(expires_at__lte=now).delete()
        stored = session.first() or WorkingSet(
            ledger=ledger, session_key=request.session_key, user_id=request.user_id or ""
        )
        stored.turn, stored.token_budget = stored.turn + 1, budget
        stored.excited_by, stored.excited_at = asked_by, now
        stored.expires_at = now + timedelta(hours=settings_of(ledger).working_set_hours)
        stored.save()
        before = list(stored.entries.values_list("memory__public_id", flat=True))
        _promote(stored, reply)
        stored.entries.filter(turn__lt=stored.turn - MAX_IDLE_TURNS).delete()
        expired = ledger.working_sets.filter(expires_at__lte=now)
        ledger.working_sets.filter(pk__in=expired.values("pk")[:PRUNED_PER_TURN]).delete()

    # Outside the transaction, since judging conflicts may take the reader. A later turn's entries stay.
    state = read_working_set(ledger, request.session_key, user_id=request.user_id, now=now)
    stored.entries.filter(turn__lte=stored.turn).exclude(memory__public_id__in=state.ids).delete()
    conflicts = {frozenset(one.memory_ids): one for one in state.conflicts + reply.conflicts}
    return Excitation(
        **dict(state) | {"conflicts": list(conflicts.values())},
        promoted=[memory_id for memory_id in state.ids if memory_id not in before],
        evicted=[memory_id for memory_id in before if memory_id not in state.ids],
        **reply.model_dump(include=Excitation.model_fields.keys() - WorkingSetState.model_fields.keys()),
    )


def _promote(stored: WorkingSet, reply: Recall) -> None:
    matches = {served.memory_id: served for served in reply.matches}
    for memory in stored.ledger.memories.filter(public_id__in=matches):
        match = matches[memory.public_id]
        span = [match.span.start, match.span.end] if match.span else None
        stored.entries.update_or_create(
            memory=memory, defaults={"turn": stored.turn, "activation": match.activation, "span": span}
        )
