from ninja import Body, Query, Router

from memory import access
from memory.api.auth import CURATE, WRITE, TokenRequest
from memory.api.failures import FAILURES
from memory.curation import MemoryId, Note
from memory.records import LinkKind, MemoryRecord
from memory.validation import Input

router = Router(tags=["links"])


class LinkFields(Input):
    source: MemoryId
    kind: LinkKind
    target: MemoryId
    reason: Note = ""


@router.post("/links", auth=WRITE, response={200: MemoryRecord, **FAILURES})
def link_memories(request: TokenRequest, link: Body[LinkFields]) -> MemoryRecord:
    """Link two memories and return the source. A `write` token links from drafts only."""
    return access.link_memories(request.auth, **dict(link))


@router.delete("/links", auth=CURATE, response={200: MemoryRecord, **FAILURES})
def unlink_memories(request: TokenRequest, link: Query[LinkFields]) -> MemoryRecord:
    """Remove a link and return the source."""
    return access.unlink_memories(request.auth, **dict(link))
