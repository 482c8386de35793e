from dataclasses import dataclass
from functools import partial

from ninja import Body, Query, Router
from ninja import Status as Reply
from pydantic import BaseModel, Field

from memory import access, curation
from memory.api.auth import Bearer, TokenRequest
from memory.api.failures import FAILURES
from memory.curation.inputs import MemoryId, Note
from memory.curation.journal import writing
from memory.models import Scope
from memory.records import LinkKind, MemoryRecord, MemoryType, Status
from memory.retrieval.reply import Conflict
from memory.validation import Input, Label

router = Router(tags=["memories"])
WRITE, CURATE = Bearer(Scope.WRITE), Bearer(Scope.CURATE)
ONE_MEMORY = "/memories/{path:memory_id}"


@dataclass(frozen=True)
class WrittenMemory(MemoryRecord):
    conflicts: list[Conflict]
    warnings: list[str]

    @classmethod
    def of(cls, receipt: curation.Receipt) -> "WrittenMemory":
        stored = {name: getattr(receipt.memory, name) for name in MemoryRecord.__dataclass_fields__}
        return cls(**stored, conflicts=receipt.conflicts, warnings=receipt.warnings)


class Listing(Input):
    limit: int = Field(default=100, ge=1, le=1000)
    offset: int = Field(default=0, ge=0, le=2**31)
    status: Status | None = None
    type: MemoryType | None = None
    subject: Label | None = None
    user_id: Label | None = None


class Page(BaseModel):
    items: list[MemoryRecord]
    count: int


class LinkFields(Input):
    source: MemoryId
    kind: LinkKind
    target: MemoryId
    reason: Note = ""


@router.post("/memories", auth=WRITE, response={201: WrittenMemory, 200: WrittenMemory, **FAILURES})
def add_memory(request: TokenRequest, new: Body[curation.NewMemory]) -> Reply[WrittenMemory]:
    """Store a memory: 201, or 200 with the stored one when it repeats it."""
    access.require_may_write(request.auth, new)
    receipt = curation.add_memory(request.auth.ledger, new, by=str(request.auth))
    return Reply(201 if receipt.created else 200, WrittenMemory.of(receipt))


@router.get("/memories", response={200: Page, **FAILURES})
def list_memories(request: TokenRequest, listing: Query[Listing]) -> Page:
    """List the ledger in the order it was written, archived and superseded memories included."""
    # Ninja drops unknown parameters, and a misspelt user_id would list everyone's memories.
    Listing.parse(request.GET.dict())
    conditions = listing.model_dump(exclude={"limit", "offset"}, exclude_none=True)
    memories = request.auth.ledger.memories.filter(**conditions)
    return Page(
        items=memories[listing.offset : listing.offset + listing.limit].records(), count=memories.count()
    )


@router.get(ONE_MEMORY, response={200: MemoryRecord, **FAILURES})
def get_memory(request: TokenRequest, memory_id: str) -> MemoryRecord:
    return request.auth.ledger.memories.named(memory_id).record()


@router.patch(ONE_MEMORY, auth=WRITE, response={200: WrittenMemory, **FAILURES})
def edit_memory(
    request: TokenRequest, memory_id: str, changes: Body[curation.MemoryChanges]
) -> WrittenMemory:
    """Change the given fields. A `write` token changes drafts only."""
    token = request.auth
    access.require_may_write(token, changes)
    permit = partial(access.require_may_change, token)
    return WrittenMemory.of(
        curation.edit_memory(token.ledger, memory_id, changes, by=str(token), permit=permit)
    )


@router.delete(ONE_MEMORY, auth=CURATE, response={204: None, **FAILURES})
def forget_memory(request: TokenRequest, memory_id: str) -> Reply[None]:
    """Forget a memory, with its history. This cannot be undone; archiving can."""
    curation.forget_memory(request.auth.ledger, memory_id, by=str(request.auth))
    return Reply(204, None)


@router.post("/links", auth=WRITE, response={200: MemoryRecord, **FAILURES})
def link_memories(request: TokenRequest, link: Body[LinkFields]) -> MemoryRecord:
    """Link two memories and return the source. A `write` token links from drafts only."""
    token = request.auth
    # One transaction, so that the source cannot be verified between the check and the link.
    with writing(token.ledger):
        access.require_may_link(token, token.ledger.memories.named(link.source).record(), link.kind)
        return curation.link_memories(
            token.ledger, link.source, link.kind, link.target, by=str(token), reason=link.reason
        )


@router.delete("/links", auth=CURATE, response={200: MemoryRecord, **FAILURES})
def unlink_memories(request: TokenRequest, link: Query[LinkFields]) -> MemoryRecord:
    """Remove a link and return the source."""
    token = request.auth
    return curation.unlink_memories(
        token.ledger, link.source, link.kind, link.target, by=str(token), reason=link.reason
    )
