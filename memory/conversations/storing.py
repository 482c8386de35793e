from collections.abc import Sequence

from django.conf import settings
from pydantic import BaseModel

from memory.conversations.jobs import extract_facts
from memory.conversations.messages import Conversation
from memory.conversations.turns import LeftOut, Turn, read_turns
from memory.curation import fingerprint, insert_memory, writing
from memory.models import Ledger, Memory, SeenTurn, chunked
from memory.records import MemoryRecord
from memory.retrieval import ready_index, settings_of

# Other writers get their turn between two transactions.
TURNS_A_TRANSACTION = 40
NO_MODEL = "No language model is configured, so no facts are extracted. The turns themselves are stored."


class StoredConversation(BaseModel):
    # The memories that are new, and their number.
    items: list[MemoryRecord] = []
    created: int = 0
    left_out: list[LeftOut] = []
    # The number of turns that were queued for extraction.
    extracting: int = 0
    warnings: list[str] = []


def add_conversation(
    ledger: Ledger, conversation: Conversation, *, by: str = "python", source_agent: str = ""
) -> StoredConversation:
    """Store what the user said as drafts. What was sent before is passed over, so it is safe to repeat."""
    read = list(read_turns(conversation))
    reply = StoredConversation(left_out=[one for one in read if isinstance(one, LeftOut)])
    if conversation.extract and not settings.LLM_URL:
        reply.warnings.append(NO_MODEL)
    for turns in chunked([one for one in read if isinstance(one, Turn)], TURNS_A_TRANSACTION):
        with writing(ledger):
            stored = _store_the_new(ledger, turns, by, source_agent)
            if conversation.extract and settings.LLM_URL:
                reply.extracting += _queue_extraction(ledger, turns, by)
        reply.left_out += [
            LeftOut(turn=one.number, reason="was sent before") for one in turns if one.digest not in stored
        ]
        if stored:
            reply.items += Memory.objects.filter(pk__in=stored.values()).records()
            # So that the next recall does not wait for their vectors.
            ready_index(ledger, settings_of(ledger))
    reply.created = len(reply.items)
    reply.left_out.sort(key=lambda one: one.turn)
    return reply


def _store_the_new(ledger: Ledger, turns: Sequence[Turn], by: str, source_agent: str) -> dict[str, int]:
    """The key of each new memory, by its turn's digest."""
    known = ledger.seen_turns.filter(digest__in=[one.digest for one in turns]).values_list(
        "digest", flat=True
    )
    seen, stored = set(known), {}
    for turn in (one for one in turns if one.digest not in seen):
        memory = _imported(ledger, turn)
        if memory is None:
            memory = insert_memory(ledger, turn.draft.model_copy(update={"source_agent": source_agent}), by)
            stored[turn.digest] = memory.pk
        ledger.seen_turns.create(digest=turn.digest, memory=memory)
    return stored


def _imported(ledger: Ledger, turn: Turn) -> Memory | None:
    """The same turn, if it came in a file or under another secret key."""
    draft = turn.draft
    alike = ledger.memories.filter(fingerprint=fingerprint(draft)).order_by()
    return next(
        (
            one
            for one in ([] if turn.is_said_again else alike)
            if (one.content, one.session_id, one.metadata.get("role"))
            == (draft.content, draft.session_id, draft.metadata["role"])
            and draft.created_at in (None, one.created_at)
        ),
        None,
    )


def _queue_extraction(ledger: Ledger, turns: Sequence[Turn], by: str) -> int:
    digests = [one.digest for one in turns if one.draft.metadata["role"] == "user"]
    waiting = ledger.seen_turns.filter(digest__in=digests, extraction_queued=False).exclude(memory=None)
    keys = list(waiting.values_list("pk", flat=True))
    SeenTurn.objects.filter(pk__in=keys).update(extraction_queued=True)
    for key in keys:
        extract_facts.enqueue(key, by)
    return len(keys)
