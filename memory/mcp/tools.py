"""What each tool does. Replies leave out whatever is empty, since a model pays for every token."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils import timezone

from memory import access
from memory.conflicts import Stance
from memory.curation import Correcting, NewMemory, Receipt, Reinforcing, relations_of
from memory.errors import InvalidError, NotFoundError
from memory.mcp import arguments
from memory.models import Scope, Token
from memory.retrieval import (
    MAX_CONFLICTS,
    Conflict,
    DatedMemory,
    Recall,
    RecallRequest,
    ServedMemory,
    explain,
    instruction_for,
    recall,
)

Reply = dict[str, Any]
TITLE_LENGTH = 200
UPSERT_HINT = (
    "Both are kept, and recall serves one. If you are sure that the earlier one no longer holds, "
    "call emr_upsert with its id and this content, which retires it."
)


@dataclass(frozen=True)
class Caller:
    token: Token
    # Where the dashboard is, for links to it.
    origin: str

    def url_of(self, memory_id: str) -> str:
        return self.origin + reverse("memory", args=[self.token.ledger.name, memory_id])


def emr_recall(caller: Caller, asked: arguments.Recall) -> Reply:
    reply = _recall(caller.token, asked)
    related = [{"memory_id": near.memory_id, "reason": near.reason} for near in reply.related]
    has_history = any(memory.replaces for memory in reply.bundle)
    return {
        "verdict": reply.verdict,
        "abstained": reply.abstained,
        "mode": reply.mode,
        "profile": reply.profile,
        "instruction": instruction_for(
            reply.verdict, reply.query_kind, more=reply.more, has_history=has_history
        ),
        "bundle": [_served(memory) for memory in reply.bundle],
        "more": reply.more,
        "recall_id": reply.recall_id,
    } | _present(
        period=reply.model_dump(mode="json", include={"period"})["period"],
        abstention_reason=reply.abstention_reason,
        related=related,
        conflicts=_sides(reply.conflicts),
        more_conflicts=reply.more_conflicts,
        warnings=reply.warnings,
    )


def emr_remember(caller: Caller, new: arguments.Remember) -> Reply:
    token = caller.token
    return _written(access.add_memory(token, NewMemory.parse(_draft_fields(token, new))))


def emr_upsert(caller: Caller, new: arguments.Upsert) -> Reply:
    return _written(access.upsert_memory(caller.token, new.id, _draft_fields(caller.token, new)))


def emr_explain(caller: Caller, asked: arguments.Explain) -> Reply:
    access.own_recall(caller.token, asked.recall_id)
    explanation = explain(caller.token.ledger, asked.recall_id, asked.memory_id)
    return explanation.model_dump(mode="json", exclude={"path"} if asked.tree else {"path", "tree"})


def emr_feedback(caller: Caller, feedback: arguments.GiveFeedback) -> Reply:
    token, reply = caller.token, Reply()
    trace = access.own_recall(token, feedback.recall_id)
    if unserved := {*feedback.helped, *feedback.incorrect} - {one.memory.id for one in trace.served}:
        raise InvalidError(f"That recall did not return {min(unserved)!r}.")
    user_id = trace.request.user_id or ""
    reply["labelled"] = access.give_feedback(token, feedback.recall_id, feedback)
    if feedback.helped:
        outcome = {"signal": "positive", "source": "emr_feedback", "outcome_id": str(trace.id)}
        report = Reinforcing.parse({"memory_ids": feedback.helped, "outcome": outcome, "user_id": user_id})
        reply["reinforced"] = access.reinforce(token, report).reinforced
    if feedback.incorrect:
        wrong = Correcting(memory_ids=feedback.incorrect, reason=feedback.reason, user_id=user_id)
        reply["corrected"] = access.correct(token, wrong)
    return reply


def search(caller: Caller, asked: arguments.Search) -> Reply:
    reply = _recall(caller.token, RecallRequest(query=asked.query, expand=False))
    results = [
        {"id": one.memory_id, "title": one.content[:TITLE_LENGTH], "url": caller.url_of(one.memory_id)}
        for one in reply.bundle
    ]
    instruction = instruction_for(reply.verdict, reply.query_kind) if reply.abstained else None
    return {"results": results, "profile": reply.profile} | _present(
        instruction=instruction,
        more=reply.more,
        conflicts=_sides(reply.conflicts),
        more_conflicts=reply.more_conflicts,
        warnings=reply.warnings,
    )


def fetch(caller: Caller, asked: arguments.Fetch) -> Reply:
    token = caller.token
    memory = access.fetchable_by(token).named(asked.id).record()
    if not memory.is_live(timezone.now()):
        successor = f" It was replaced by {memory.superseded_by!r}." if memory.superseded_by else ""
        raise NotFoundError(f"{memory.id!r} is no longer in recall.{successor}")
    details = {"status": memory.status, "type": memory.type, "recorded": f"{memory.created_at:%Y-%m-%d}"}
    related = relations_of(token.ledger, memory, token.user_id)
    conflicts = [Conflict.between(memory, rival) for rival in related[Stance.RIVAL][:MAX_CONFLICTS]]
    earlier, later = (
        _dated(map(DatedMemory.of, related[one])) for one in (Stance.EARLIER_VALUE, Stance.LATER_VALUE)
    )
    return {
        "id": memory.id,
        "title": memory.subject or memory.content[:TITLE_LENGTH],
        "text": memory.content,
        "url": caller.url_of(memory.id),
        "metadata": details
        | _present(unresolved_conflicts=_sides(conflicts), replaces=earlier, updated_by=later),
    }


@dataclass(frozen=True)
class Tool:
    run: Callable[[Caller, Any], Reply]
    arguments: type[arguments.Arguments]
    scope: Scope


TOOLS = {
    tool.run.__name__: tool
    for tool in (
        Tool(emr_recall, arguments.Recall, Scope.READ),
        Tool(emr_remember, arguments.Remember, Scope.WRITE),
        Tool(emr_upsert, arguments.Upsert, Scope.WRITE),
        Tool(emr_explain, arguments.Explain, Scope.READ),
        Tool(emr_feedback, arguments.GiveFeedback, Scope.WRITE),
        Tool(search, arguments.Search, Scope.READ),
        Tool(fetch, arguments.Fetch, Scope.READ),
    )
}


def _recall(token: Token, asked: RecallRequest) -> Recall:
    return recall(token.ledger, access.for_user(token, asked), asked_by=str(token))


def _draft_fields(token: Token, new: arguments.Remember) -> dict[str, Any]:
    """There is no status among them, and the source is the token's name, whatever its scope."""
    given = new.model_dump(include=new.model_fields_set - {"id"})
    return {name: value for name, value in given.items() if value not in (None, "")} | {
        "source_agent": token.name
    }


def _written(receipt: Receipt) -> Reply:
    memory = receipt.memory
    return {"memory_id": memory.id, "status": memory.status, "created": receipt.created} | _present(
        supersedes=memory.supersedes,
        conflicts=_sides(receipt.conflicts),
        seems_to_update=_dated(receipt.seems_to_update),
        seems_to_restate=_dated(receipt.seems_to_restate),
        hint=UPSERT_HINT if receipt.seems_to_update or receipt.seems_to_restate else None,
        warnings=receipt.warnings,
    )


def _served(memory: ServedMemory) -> Reply:
    return _present(
        **memory.model_dump(include={"memory_id", "content", "subject", "status", "stale", "truncated"}),
        recorded=f"{memory.created_at:%Y-%m-%d}",
        via=memory.via if memory.via != "match" else None,
        replaces=_dated(memory.replaces),
        restated_by=memory.restated_by,
        outdated_since=memory.outdated_since and f"{memory.outdated_since:%Y-%m-%d}",
    )


def _dated(memories: Iterable[DatedMemory]) -> list[Reply]:
    return [
        {"memory_id": one.memory_id, "content": one.content, "recorded": f"{one.created_at:%Y-%m-%d}"}
        for one in memories
    ]


def _sides(conflicts: list[Conflict]) -> list[Reply]:
    return [conflict.model_dump(include={"memory_ids", "contents"}) for conflict in conflicts]


def _present(**fields: Any) -> Reply:
    return {name: value for name, value in fields.items() if value}
