from dataclasses import dataclass
from typing import Any

from ninja import Body, Query, Router
from ninja import Status as Reply
from pydantic import BaseModel, Field

from memory import access, callers, curation
from memory.api.auth import CURATE, WRITE, TokenRequest
from memory.api.failures import FAILURES
from memory.records import MemoryRecord, MemoryType, Status
from memory.retrieval.reply import Conflict
from memory.validation import Input, ShortText

router = Router(tags=["memories"])
MAX_BATCH = 500
ONE_MEMORY = "/memories/{path:memory_id}"


@dataclass(frozen=True)
class WrittenMemory(MemoryRecord):
    conflicts: list[Conflict]
    warnings: list[str]

    @classmethod
    def of(cls, receipt: curation.Receipt) -> "WrittenMemory":
        stored = {name: getattr(receipt.memory, name) for name in MemoryRecord.__dataclass_fields__}
        return cls(**stored, conflicts=receipt.conflicts, warnings=receipt.warnings)

    @classmethod
    def reply(cls, receipt: curation.Receipt) -> "Reply[WrittenMemory]":
        return Reply(201 if receipt.created else 200, cls.of(receipt))


class Listing(Input):
    limit: int = Field(default=100, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=2**31)
    status: Status | None = None
    type: MemoryType | None = None
    subject: ShortText | None = None
    user_id: ShortText | None = None


class Page(BaseModel):
    items: list[MemoryRecord]
    count: int


class Batch(Input):
    memories: list[curation.NewMemory] = Field(min_length=1, max_length=MAX_BATCH)


class WrittenBatch(BaseModel):
    items: list[WrittenMemory]
    created: int


class ForgottenUser(BaseModel):
    forgotten: int


WRITTEN: dict[Any, Any] = {201: WrittenMemory, 200: WrittenMemory, **FAILURES}


@router.post("/memories", auth=WRITE, response=WRITTEN)
def add_memory(request: TokenRequest, new: Body[curation.NewMemory]) -> Reply[WrittenMemory]:
    """Store a memory: 201, or 200 with the stored one when it repeats it."""
    token = request.auth
    return WrittenMemory.reply(
        curation.add_memory(token.ledger, callers.checked_write(token, new), by=str(token))
    )


@router.post("/batch", auth=WRITE, response={200: WrittenBatch, **FAILURES})
def add_memories(request: TokenRequest, batch: Body[Batch]) -> WrittenBatch:
    """Store several memories in order: all of them, or none if one is refused."""
    token = request.auth
    memories = [callers.checked_write(token, new) for new in batch.memories]
    receipts = curation.add_memories(token.ledger, memories, by=str(token))
    return WrittenBatch(
        items=[WrittenMemory.of(receipt) for receipt in receipts],
        created=sum(receipt.created for receipt in receipts),
    )


@router.get("/memories", response={200: Page, **FAILURES})
def list_memories(request: TokenRequest, listing: Query[Listing]) -> Page:
    """List the ledger in the order it was written, archived and superseded memories included."""
    # Ninja drops unknown parameters, and a misspelt user_id would list everyone's memories.
    Listing.parse(request.GET.dict())
    token = request.auth
    access.user_for(token, listing.user_id)
    conditions = listing.model_dump(exclude={"limit", "offset"}, exclude_none=True)
    memories = access.readable_by(token).filter(**conditions)
    listed = memories[listing.offset : listing.offset + listing.limit].records()
    return Page(items=[callers.shown_to(token, memory) for memory in listed], count=memories.count())


@router.get(ONE_MEMORY, response={200: MemoryRecord, **FAILURES})
def get_memory(request: TokenRequest, memory_id: str) -> MemoryRecord:
    return callers.shown_to(request.auth, access.readable_by(request.auth).named(memory_id).record())


@router.patch(ONE_MEMORY, auth=WRITE, response={200: WrittenMemory, **FAILURES})
def edit_memory(
    request: TokenRequest, memory_id: str, changes: Body[curation.MemoryChanges]
) -> WrittenMemory:
    """Change the given fields. A `write` token changes drafts only."""
    return WrittenMemory.of(callers.edit_memory(request.auth, memory_id, changes))


@router.delete(ONE_MEMORY, auth=CURATE, response={204: None, **FAILURES})
def forget_memory(request: TokenRequest, memory_id: str) -> Reply[None]:
    """Forget a memory, with its history. This cannot be undone; archiving can."""
    token = request.auth
    access.require_owner(token, access.readable_by(token).named(memory_id).user_id)
    curation.forget_memory(token.ledger, memory_id, by=str(token))
    return Reply(204, None)


@router.delete("/users/{path:user_id}", auth=CURATE, response={200: ForgottenUser, **FAILURES})
def forget_user(request: TokenRequest, user_id: str) -> ForgottenUser:
    """Forget one person's memories, recalls, labels and working sets. Shared memories stay."""
    token = request.auth
    access.require_owner(token, user_id)
    return ForgottenUser(forgotten=curation.forget_user(token.ledger, user_id, by=str(token)))
