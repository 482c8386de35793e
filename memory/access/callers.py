"""The operations that a token can call. The JSON API and MCP share them, so their permissions agree."""

from collections.abc import Container
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from memory import agent, conversations, curation
from memory.access import permissions
from memory.access.rate_limits import count_request
from memory.access.sharing import require_a_user_if_set_to, sharing_warnings
from memory.conversations import Conversation, StoredConversation
from memory.curation import (
    Correcting,
    Feedback,
    MemoryChanges,
    NewMemory,
    Receipt,
    Reinforced,
    Reinforcing,
    label_recall,
    note_token_use,
    writing,
)
from memory.errors import InvalidError, NotFoundError
from memory.models import Scope, Token
from memory.records import LinkKind, MemoryRecord
from memory.retrieval import RecallRequest, Trace, no_such_recall, read_log

Personal = TypeVar("Personal", bound=RecallRequest | NewMemory | Conversation)


def admit(secret: str) -> Token | None:
    if token := permissions.find_token(secret.strip()):
        count_request(token)
        note_token_use(token)
    return token


def for_user(token: Token, request: Personal) -> Personal:
    """If the token is pinned to one user, return the request with that user's id filled in."""
    user_id = permissions.user_for(token, request.user_id)
    return request.model_copy(update={"user_id": user_id}) if user_id else request  # type: ignore[return-value]


def shown_to(token: Token, memory: MemoryRecord) -> MemoryRecord:
    """Hide links to other users' memories from a token pinned to one user, since they reveal those ids."""
    if not (token.user_id and memory.links):
        return memory
    ends = [link.other_end(memory.id) for link in memory.links]
    seen = set(permissions.readable_by(token).filter(public_id__in=ends).values_list("public_id", flat=True))
    return replace(memory, links=tuple(link for link in memory.links if link.other_end(memory.id) in seen))


def _checked_write(token: Token, new: NewMemory, written_with: Container[str | None] = ()) -> NewMemory:
    permissions.require_scope(token, Scope.WRITE, "write")
    permissions.require_may_write(token, new)
    if new.supersedes not in written_with:
        permissions.require_may_see_superseded(token, new)
    new = for_user(token, new)
    require_a_user_if_set_to(token.ledger, new.user_id)
    return new


def _with_warnings(token: Token, receipt: Receipt) -> Receipt:
    added = sharing_warnings(token.ledger, receipt.memory.user_id) if receipt.created else []
    return replace(receipt, warnings=receipt.warnings + added)


def get_memory(token: Token, memory_id: str) -> MemoryRecord:
    return shown_to(token, permissions.readable_by(token).named(memory_id).record())


def add_memory(token: Token, new: NewMemory) -> Receipt:
    return _with_warnings(token, curation.add_memory(token.ledger, _checked_write(token, new), by=str(token)))


def add_memories(token: Token, memories: list[NewMemory]) -> list[Receipt]:
    checked = list[NewMemory]()
    for place, new in enumerate(memories):
        try:
            checked.append(_checked_write(token, new, written_with={one.id for one in checked}))
        except InvalidError as error:
            raise error.within(f"memories.{place}") from None
    return [_with_warnings(token, one) for one in curation.add_memories(token.ledger, checked, by=str(token))]


def add_conversation(token: Token, conversation: Conversation) -> StoredConversation:
    permissions.require_scope(token, Scope.WRITE, "write")
    conversation = for_user(token, conversation)
    require_a_user_if_set_to(token.ledger, conversation.user_id)
    stored = conversations.add_conversation(
        token.ledger, conversation, by=str(token), source_agent=token.name
    )
    stored.warnings += sharing_warnings(token.ledger, conversation.user_id) if stored.created else []
    return stored


def upsert_memory(token: Token, memory_id: str, fields: dict[str, Any]) -> Receipt:
    def permit(new: NewMemory) -> NewMemory:
        if new.supersedes:
            permissions.require_owner(token, new.user_id)
        return _checked_write(token, new)

    among = permissions.readable_by(token)
    receipt = curation.upsert_memory(token.ledger, among, memory_id, fields, by=str(token), permit=permit)
    return _with_warnings(token, receipt)


def edit_memory(token: Token, memory_id: str, changes: MemoryChanges) -> Receipt:
    permissions.require_may_write(token, changes)
    permissions.readable_by(token).named(memory_id)
    permissions.require_may_see_superseded(token, changes)
    if "user_id" in changes.model_fields_set:
        permissions.require_owner(token, changes.user_id)
        require_a_user_if_set_to(token.ledger, changes.user_id)
    permit = partial(permissions.require_may_change, token)
    return curation.edit_memory(token.ledger, memory_id, changes, by=str(token), permit=permit)


def forget_memory(token: Token, memory_id: str) -> None:
    permissions.require_scope(token, Scope.CURATE, "forget")
    permissions.require_owner(token, permissions.readable_by(token).named(memory_id).user_id)
    curation.forget_memory(token.ledger, memory_id, by=str(token))


def forget_or_ask_editors(token: Token, memory_id: str, reason: str, user_id: str | None) -> bool:
    """Return whether it is forgotten. If the token may not do that, the editors are asked to."""
    permissions.require_scope(token, Scope.WRITE, "forget")
    user_id = permissions.user_for(token, user_id)
    memory = permissions.reachable_by(token, user_id).named(memory_id)
    ledger, by = token.ledger, str(token)
    if permissions.may_forget_anything_of(token, memory.user_id):
        curation.forget_memory(ledger, memory_id, by=by)
        return True
    if permissions.is_its_own(token, memory) and curation.forget_draft(ledger, memory_id, by=by):
        return True
    curation.request_forgetting(ledger, memory_id, reason, by=by, user_id=user_id or "")
    return False


def forget_user(token: Token, user_id: str) -> int:
    permissions.require_scope(token, Scope.CURATE, "forget")
    permissions.require_owner(token, user_id)
    return curation.forget_user(token.ledger, user_id, by=str(token))


def link_memories(token: Token, source: str, kind: LinkKind, target: str, reason: str) -> MemoryRecord:
    # One transaction, so that the source cannot be verified between the check and the link.
    with writing(token.ledger):
        permissions.require_may_link(token, source, kind, target)
        return curation.link_memories(token.ledger, source, kind, target, by=str(token), reason=reason)


def unlink_memories(token: Token, source: str, kind: LinkKind, target: str, reason: str) -> MemoryRecord:
    permissions.require_scope(token, Scope.CURATE, "remove a link")
    permissions.require_may_link(token, source, kind, target)
    return curation.unlink_memories(token.ledger, source, kind, target, by=str(token), reason=reason)


def consolidate(token: Token, session_key: str, user_id: str | None) -> Receipt:
    user_id = permissions.user_for(token, user_id)
    require_a_user_if_set_to(token.ledger, user_id)
    return agent.consolidate(token.ledger, session_key, user_id=user_id, by=str(token))


def own_recall(token: Token, recall_id: str) -> Trace:
    trace = read_log(token.ledger, recall_id)
    if not permissions.may_read_recall(token, trace.request):
        raise NotFoundError(no_such_recall(recall_id))
    return trace


def give_feedback(token: Token, recall_id: str, feedback: Feedback) -> bool:
    """Return False if a person has already labelled that question. An agent cannot replace that label."""
    permissions.require_scope(token, Scope.WRITE, "give feedback")
    trace = own_recall(token, recall_id)
    label = label_recall(token.ledger, trace, feedback.judgement, feedback.memory_id or "", by=str(token))
    return label.labelled_by == str(token)


def reinforce(token: Token, report: Reinforcing) -> Reinforced:
    permissions.require_may_report(token, report)
    return curation.reinforce(token.ledger, report, by=str(token), user_id=token.user_id)


def correct(token: Token, report: Correcting) -> list[str]:
    permissions.require_may_report(token, report)
    return curation.correct(token.ledger, report, by=str(token), user_id=token.user_id)
