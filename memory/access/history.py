"""One memory's past, as a token may read it."""

from datetime import datetime

from pydantic import BaseModel

from memory.access import permissions
from memory.access.callers import shown_to
from memory.curation import ChainedValue, value_chain
from memory.models import Token
from memory.records import MemoryRecord


class PastRevision(BaseModel):
    version: int
    action: str
    actor: str
    reason: str
    at: datetime
    memory: MemoryRecord


class History(BaseModel):
    memory_id: str
    # Both have the earliest first.
    revisions: list[PastRevision]
    chain: list[ChainedValue]


def get_history(token: Token, memory_id: str) -> History:
    row = permissions.readable_by(token).named(memory_id)
    revisions = [
        PastRevision(
            version=one.version,
            action=one.action,
            actor=one.actor,
            reason=one.reason,
            at=one.at,
            memory=shown_to(token, memory),
        )
        for one in row.revisions.all()
        # It may once have been another person's, with other text.
        if (memory := one.record).user_id in (None, token.user_id) or not token.user_id
    ]
    chain = value_chain(token.ledger, row.record(), row.user_id or token.user_id)
    return History(memory_id=memory_id, revisions=revisions, chain=chain)
