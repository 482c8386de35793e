"""What a token's holder may ask for. JSON and MCP both come through here, so they cannot differ."""

from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from memory import access, curation
from memory.curation import MemoryChanges, NewMemory, Receipt, upserting
from memory.curation.labelling import Feedback, label_recall
from memory.curation.outcomes import Correcting, Reinforced, Reinforcing
from memory.curation.tokens import note_token_use
from memory.errors import NotFoundError
from memory.models import Scope, Token
from memory.rate_limits import count_request
from memory.records import MemoryRecord
from memory.retrieval import RecallRequest
from memory.retrieval.log import no_such_recall, read_log
from memory.retrieval.trace import Trace

Personal = TypeVar("Personal", bound=RecallRequest | NewMemory)


def admit(secret: str) -> Token | None:
    if token := access.find_token(secret.strip()):
        count_request(token)
        note_token_use(token)
    return token


def for_user(token: Token, request: Personal) -> Personal:
    """The request in the name of the user that the token is pinned to, if it is."""
    user_id = access.user_for(token, request.user_id)
    return request.model_copy(update={"user_id": user_id}) if user_id else request  # type: ignore[return-value]


def shown_to(token: Token, memory: MemoryRecord) -> MemoryRecord:
    """A shared memory's links would tell a pinned token the ids of other people's memories."""
    if not (token.user_id and memory.links):
        return memory
    ends = [link.other_end(memory.id) for link in memory.links]
    seen = set(access.readable_by(token).filter(public_id__in=ends).values_list("public_id", flat=True))
    return replace(memory, links=tuple(link for link in memory.links if link.other_end(memory.id) in seen))


def checked_write(token: Token, new: NewMemory) -> NewMemory:
    access.require_scope(token, Scope.WRITE, "write")
    access.require_may_write(token, new)
    return for_user(token, new)


def upsert_memory(token: Token, memory_id: str, fields: dict[str, Any]) -> Receipt:
    def permit(new: NewMemory) -> NewMemory:
        if new.supersedes:
            access.require_owner(token, new.user_id)
        return checked_write(token, new)

    among = access.readable_by(token)
    return upserting.upsert_memory(token.ledger, among, memory_id, fields, by=str(token), permit=permit)


def edit_memory(token: Token, memory_id: str, changes: MemoryChanges) -> Receipt:
    access.require_may_write(token, changes)
    access.readable_by(token).named(memory_id)
    if "user_id" in changes.model_fields_set:
        access.require_owner(token, changes.user_id)
    permit = partial(access.require_may_change, token)
    return curation.edit_memory(token.ledger, memory_id, changes, by=str(token), permit=permit)


def own_recall(token: Token, recall_id: str) -> Trace:
    trace = read_log(token.ledger, recall_id)
    if not access.may_read_recall(token, trace.request):
        raise NotFoundError(no_such_recall(recall_id))
    return trace


def give_feedback(token: Token, recall_id: str, feedback: Feedback) -> bool:
    """False if a person has labelled that question, since an agent does not overrule a reviewer."""
    access.require_scope(token, Scope.WRITE, "give feedback")
    trace = own_recall(token, recall_id)
    label = label_recall(token.ledger, trace, feedback.judgement, feedback.memory_id or "", by=str(token))
    return label.labelled_by == str(token)


def reinforce(token: Token, report: Reinforcing) -> Reinforced:
    access.require_may_report(token, report.memory_ids)
    return curation.reinforce(token.ledger, report, by=str(token), user_id=token.user_id)


def correct(token: Token, report: Correcting) -> list[str]:
    access.require_may_report(token, report.memory_ids)
    return curation.correct(token.ledger, report, by=str(token))
