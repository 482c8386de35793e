"""A working set as one draft, for an editor to rewrite and verify. No model writes it, so it adds nothing."""

import hashlib

from memory.agent.working_set import read_working_set
from memory.curation import (
    MAX_CONTENT_LENGTH,
    NewMemory,
    Receipt,
    insert_memory,
    issue_receipt,
    link_memories,
    writing,
)
from memory.errors import InvalidError
from memory.models import Ledger, Memory
from memory.records import CONSOLIDATION_PREFIX, LinkKind

# As a draft this is just under the gate. Its sources already answer, and a copy would outlive their edits.
CONFIDENCE = 0.14


def consolidate(
    ledger: Ledger, session_key: str, *, user_id: str | None = None, by: str = "python"
) -> Receipt:
    """Quote the working set in a draft that each source `supports`. The same sources give the same draft."""
    held = read_working_set(ledger, session_key, user_id=user_id).ids
    with writing(ledger):
        sources = list(ledger.memories.filter(public_id__in=held))
        if not sources:
            raise InvalidError(
                f"the working set of {session_key!r} is empty or has expired.", field="session_key"
            )
        content = "\n".join(source.content for source in sources)
        if len(content) > MAX_CONTENT_LENGTH:
            raise InvalidError(
                f"the working set holds {len(content):,} characters, and a memory at most "
                f"{MAX_CONTENT_LENGTH:,}. Excite it with a smaller token_budget first.",
                field="session_key",
            )
        memory_id = _id_for(ledger, sources, user_id)
        known = ledger.memories.filter(public_id=memory_id).first()
        fields = {"id": memory_id, "content": content, "confidence": CONFIDENCE, "tags": ["consolidation"]}
        new = NewMemory.parse(fields | {"source_agent": by, "session_id": session_key, "user_id": user_id})
        draft = known or insert_memory(ledger, new, by, "Consolidated from a working set.")
        if not known:
            for source in sources:
                link_memories(ledger, source.public_id, LinkKind.SUPPORTS, memory_id, by=by)
        record = draft.record()
    return issue_receipt(ledger, record, created=not known, warnings=[])


def _id_for(ledger: Ledger, sources: list[Memory], user_id: str | None) -> str:
    """Anyone can work the id out and take it first, so one that belongs to another user is passed over."""
    identity = repr([user_id or "", [(source.public_id, source.version) for source in sources]])
    of_others = ledger.memories.exclude(user_id=user_id or "")
    while True:
        identity = hashlib.sha256(identity.encode()).hexdigest()
        if not of_others.filter(public_id=(memory_id := CONSOLIDATION_PREFIX + identity[:12])).exists():
            return memory_id
