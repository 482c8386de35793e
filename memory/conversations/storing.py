from typing import Literal

from django.conf import settings
from pydantic import BaseModel

from memory.conversations.jobs import extract_facts
from memory.conversations.messages import Conversation
from memory.conversations.turns import drafts_of, why_left_out
from memory.curation import NewMemory, store_memory, writing
from memory.models import Ledger, chunked
from memory.records import MemoryRecord
from memory.retrieval import ready_index, settings_of

NO_MODEL = "No language model is configured, so no facts are extracted. The turns themselves are stored."


class LeftOut(BaseModel):
    turn: int
    reason: str


class StoredConversation(BaseModel):
    # The memories that are new, and their number.
    items: list[MemoryRecord] = []
    created: int = 0
    left_out: list[LeftOut] = []
    extraction: Literal["not requested", "queued", "unavailable"] = "not requested"
    warnings: list[str] = []


def add_conversation(
    ledger: Ledger, conversation: Conversation, *, by: str = "python", source_agent: str = ""
) -> StoredConversation:
    """Store what the user said as drafts. What was stored before, or has been forgotten, is passed over."""
    reply, drafts = StoredConversation(), list[tuple[int, NewMemory]]()
    for turn, message in enumerate(conversation.messages, start=1):
        if reason := why_left_out(conversation, message):
            reply.left_out.append(LeftOut(turn=turn, reason=reason))
        else:
            drafts += [(turn, draft) for draft in drafts_of(conversation, message, turn)]

    with writing(ledger):
        owners, forgotten = _known(ledger, [str(draft.id) for _, draft in drafts])
        for turn, draft in drafts:
            is_known = owners.get(str(draft.id)) == draft.user_id
            if is_known or draft.id in forgotten:
                reason = "is already stored" if is_known else "has been forgotten"
                reply.left_out.append(LeftOut(turn=turn, reason=reason))
                continue
            # Anyone can work an id out and take it first. That must not keep the turn from being stored.
            changes = {"source_agent": source_agent, "id": None if draft.id in owners else draft.id}
            memory, created, _ = store_memory(ledger, draft.model_copy(update=changes), by)
            owners[memory.id] = draft.user_id
            reply.items += [memory] * created
        if conversation.extract:
            _queue_extraction(ledger, reply, by)
    # So that the next recall does not wait for their vectors.
    ready_index(ledger, settings_of(ledger))
    reply.created = len(reply.items)
    reply.left_out.sort(key=lambda one: one.turn)
    return reply


def _known(ledger: Ledger, ids: list[str]) -> tuple[dict[str, str], set[str]]:
    """The user of each id that is stored, and the ids that were forgotten."""
    owners, forgotten = dict[str, str](), set[str]()
    for some in chunked(ids):
        owners.update(ledger.memories.filter(public_id__in=some).values_list("public_id", "user_id"))
        forgotten.update(ledger.forgettings.filter(public_id__in=some).values_list("public_id", flat=True))
    return owners, forgotten


def _queue_extraction(ledger: Ledger, reply: StoredConversation, by: str) -> None:
    if not settings.LLM_URL:
        reply.extraction, reply.warnings = "unavailable", [NO_MODEL]
        return
    reply.extraction = "queued"
    for turn in reply.items:
        if turn.is_from_a_conversation and not turn.is_the_assistants:
            extract_facts.enqueue(ledger.pk, turn.id, by)
