from ninja import Body, Query, Router

from memory import access, curation
from memory.api.auth import CURATE, WRITE, TokenRequest
from memory.api.failures import FAILURES
from memory.curation.inputs import MemoryId, Note
from memory.curation.journal import writing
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
    token = request.auth
    # One transaction, so that the source cannot be verified between the check and the link.
    with writing(token.ledger):
        access.require_may_link(token, link.source, link.kind, link.target)
        return curation.link_memories(
            token.ledger, link.source, link.kind, link.target, by=str(token), reason=link.reason
        )


@router.delete("/links", auth=CURATE, response={200: MemoryRecord, **FAILURES})
def unlink_memories(request: TokenRequest, link: Query[LinkFields]) -> MemoryRecord:
    """Remove a link and return the source."""
    token = request.auth
    access.require_may_link(token, link.source, link.kind, link.target)
    return curation.unlink_memories(
        token.ledger, link.source, link.kind, link.target, by=str(token), reason=link.reason
    )
