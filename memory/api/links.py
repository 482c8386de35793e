from ninja import Body, Query, Router

from memory import access, curation
from memory.api.auth import CURATE, WRITE, TokenRequest
from memory.api.failures import FAILURES
from memory.curation.inputs import MemoryId, Note
from memory.curation.journal import writing
from memory.models import Token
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
        _require_allowed(token, link)
        return curation.link_memories(
            token.ledger, link.source, link.kind, link.target, by=str(token), reason=link.reason
        )


@router.delete("/links", auth=CURATE, response={200: MemoryRecord, **FAILURES})
def unlink_memories(request: TokenRequest, link: Query[LinkFields]) -> MemoryRecord:
    """Remove a link and return the source."""
    token = request.auth
    _require_allowed(token, link)
    return curation.unlink_memories(
        token.ledger, link.source, link.kind, link.target, by=str(token), reason=link.reason
    )


def _require_allowed(token: Token, link: LinkFields) -> None:
    access.require_may_link(token, access.readable_by(token).named(link.source).record(), link.kind)
    if token.user_id:
        access.readable_by(token).named(link.target)
