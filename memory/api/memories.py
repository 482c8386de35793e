from dataclasses import dataclass
from typing import Any

from ninja import Body, Query, Router
from ninja import Status as Reply
from pydantic import BaseModel, Field, Json

from memory import access, curation
from memory.api.auth import CURATE, WRITE, TokenRequest
from memory.api.failures import FAILURES, refuse_unknown_parameters
from memory.conversations import Conversation, StoredConversation
from memory.errors import NotFoundError
from memory.records import MemoryRecord, MemoryType, Status
from memory.retrieval import Conflict, DatedMemory, Filters, MetadataFilter
from memory.validation import Input, ShortText

router = Router(tags=["memories"])
MAX_BATCH = 500
ONE_MEMORY = "/memories/{path:memory_id}"
HISTORY = f"{ONE_MEMORY}/history"


@dataclass(frozen=True)
class WrittenMemory(MemoryRecord):
    conflicts: list[Conflict]
    warnings: list[str]
    seems_to_update: list[DatedMemory]
    seems_to_restate: list[DatedMemory]

    @classmethod
    def of(cls, receipt: curation.Receipt) -> "WrittenMemory":
        stored = {name: getattr(receipt.memory, name) for name in MemoryRecord.__dataclass_fields__}
        return cls(
            **stored,
            conflicts=receipt.conflicts,
            warnings=receipt.warnings,
            seems_to_update=receipt.seems_to_update,
            seems_to_restate=receipt.seems_to_restate,
        )

    @classmethod
    def reply(cls, receipt: curation.Receipt) -> "Reply[WrittenMemory]":
        return Reply(201 if receipt.created else 200, cls.of(receipt))


class Paging(Input):
    limit: int = Field(default=100, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=2**31)


class Listing(Paging, Filters):
    q: ShortText = Field(default="", description="Words that the content, subject or tags must all contain.")
    status: Status | None = None
    type: MemoryType | None = None
    subject: ShortText | None = None
    user_id: ShortText | None = None
    metadata: Json[MetadataFilter] | None = Field(  # type: ignore[assignment]
        default=None, description="A JSON object, whose keys must be equal in the memory's own."
    )


class Page(BaseModel):
    items: list[MemoryRecord]
    count: int


class Batch(Input):
    memories: list[curation.NewMemory] = Field(min_length=1, max_length=MAX_BATCH)


class WrittenBatch(BaseModel):
    items: list[WrittenMemory]
    created: int


WRITTEN: dict[Any, Any] = {201: WrittenMemory, 200: WrittenMemory, **FAILURES}


@router.post("/memories", auth=WRITE, response=WRITTEN)
def add_memory(request: TokenRequest, new: Body[curation.NewMemory]) -> Reply[WrittenMemory]:
    """Store a memory: 201, or 200 with the stored one when it repeats it."""
    return WrittenMemory.reply(access.add_memory(request.auth, new))


@router.post("/batch", auth=WRITE, response={200: WrittenBatch, **FAILURES})
def add_memories(request: TokenRequest, batch: Body[Batch]) -> WrittenBatch:
    """Store several memories in order: all of them, or none if one is refused."""
    receipts = access.add_memories(request.auth, batch.memories)
    return WrittenBatch(
        items=[WrittenMemory.of(receipt) for receipt in receipts],
        created=sum(receipt.created for receipt in receipts),
    )


@router.post("/conversations", auth=WRITE, response={200: StoredConversation, **FAILURES})
def add_conversation(request: TokenRequest, conversation: Body[Conversation]) -> StoredConversation:
    """Store what the user said as drafts, word for word. Sending it again adds only what is new."""
    return access.add_conversation(request.auth, conversation)


@router.get("/memories", response={200: Page, **FAILURES})
def list_memories(request: TokenRequest, listing: Query[Listing]) -> Page:
    """List the ledger in the order it was written, archived and superseded memories included."""
    refuse_unknown_parameters(request, Listing)
    conditions = listing.model_dump(include={"status", "type", "subject", "user_id"}, exclude_none=True)
    items, count = access.list_memories(
        request.auth, conditions, listing, listing.q, listing.offset, listing.limit
    )
    return Page(items=items, count=count)


@router.get(HISTORY, response={200: access.History | MemoryRecord, **FAILURES})
def get_history(request: TokenRequest, memory_id: str) -> access.History | MemoryRecord:
    """Every revision of a memory, and the chain of values that it belongs to.

    If a memory's own id ends in `/history`, this address is that memory's.
    """
    try:
        return access.get_memory(request.auth, f"{memory_id}/history")
    except NotFoundError:
        return access.get_history(request.auth, memory_id)


@router.patch(HISTORY, auth=WRITE, response={200: WrittenMemory, **FAILURES}, include_in_schema=False)
def edit_memory_named_history(
    request: TokenRequest, memory_id: str, changes: Body[curation.MemoryChanges]
) -> WrittenMemory:
    return edit_memory(request, f"{memory_id}/history", changes)


@router.delete(HISTORY, auth=CURATE, response={204: None, **FAILURES}, include_in_schema=False)
def forget_memory_named_history(request: TokenRequest, memory_id: str) -> Reply[None]:
    return forget_memory(request, f"{memory_id}/history")


@router.get(ONE_MEMORY, response={200: MemoryRecord, **FAILURES})
def get_memory(request: TokenRequest, memory_id: str) -> MemoryRecord:
    return access.get_memory(request.auth, memory_id)


@router.patch(ONE_MEMORY, auth=WRITE, response={200: WrittenMemory, **FAILURES})
def edit_memory(
    request: TokenRequest, memory_id: str, changes: Body[curation.MemoryChanges]
) -> WrittenMemory:
    """Change the given fields. A `write` token changes drafts only."""
    return WrittenMemory.of(access.edit_memory(request.auth, memory_id, changes))


@router.delete(ONE_MEMORY, auth=CURATE, response={204: None, **FAILURES})
def forget_memory(request: TokenRequest, memory_id: str) -> Reply[None]:
    """Forget a memory, with its history. This cannot be undone; archiving can."""
    access.forget_memory(request.auth, memory_id)
    return Reply(204, None)
