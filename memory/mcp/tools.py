"""What each tool does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils import timezone

from memory import access
from memory.conflicts import Stance
from memory.curation import Correcting, NewMemory, Reinforcing, relations_of
from memory.errors import InvalidError, NotFoundError
from memory.mcp import arguments, replies
from memory.mcp.replies import Reply
from memory.models import Scope, Token
from memory.retrieval import (
    MAX_CONFLICTS,
    Conflict,
    DatedMemory,
    Recall,
    RecallRequest,
    explain,
    instruction_for,
    recall,
)

TITLE_LENGTH = 200
RELATED_HINT = (
    "What is under `related` does not answer. You may tell the user that it is stored, but not as the answer."
)
ASKED_THE_EDITORS = (
    "It is not forgotten yet: this token may not forget it, so the request is in the editors' queue. "
    "It can be recalled until an editor decides. Tell the user so."
)
COPIES_REMAIN = (
    "The memories under `still_stored` are its other versions and wordings, or the message that it was "
    "drawn from. Forget those too if the user wants all of it gone."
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
    related = [
        {"memory_id": near.memory_id, "content": replies.start_of(near.content), "reason": near.reason}
        for near in reply.related
    ]
    has_history = any(memory.replaces for memory in reply.bundle)
    return {
        "verdict": reply.verdict,
        "abstained": reply.abstained,
        "mode": reply.mode,
        "profile": reply.profile,
        "instruction": instruction_for(
            reply.verdict, reply.query_kind, more=reply.more, has_history=has_history
        ),
        "bundle": [replies.served(memory) for memory in reply.bundle],
        "more": reply.more,
        "recall_id": reply.recall_id,
    } | replies.present(
        period=reply.model_dump(mode="json", include={"period"})["period"],
        abstention_reason=reply.abstention_reason,
        related=related,
        hint=RELATED_HINT if related else None,
        conflicts=replies.sides(reply.conflicts),
        more_conflicts=reply.more_conflicts,
        warnings=reply.warnings,
    )


def emr_remember(caller: Caller, new: arguments.Remember) -> Reply:
    token = caller.token
    return replies.written(access.add_memory(token, NewMemory.parse(_draft_fields(token, new))))


def emr_upsert(caller: Caller, new: arguments.Upsert) -> Reply:
    return replies.written(access.upsert_memory(caller.token, new.id, _draft_fields(caller.token, new)))


def emr_list(caller: Caller, asked: arguments.List) -> Reply:
    memories, count = access.list_recallable(
        caller.token, asked.user_id, asked, asked.query, asked.offset, asked.limit, timezone.now()
    )
    shown = asked.offset + len(memories)
    return {"memories": [replies.listed(one) for one in memories], "count": count} | replies.present(
        next_offset=shown if shown < count else None
    )


def emr_forget(caller: Caller, asked: arguments.Forget) -> Reply:
    token = caller.token
    copies = access.copies_of(token, asked.id, asked.user_id)
    if not access.forget_or_ask_editors(token, asked.id, asked.reason, asked.user_id):
        return {"memory_id": asked.id, "forgotten": False, "queued": True, "note": ASKED_THE_EDITORS}
    return {"memory_id": asked.id, "forgotten": True} | replies.present(
        still_stored=copies, note=COPIES_REMAIN if copies else None
    )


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
    reply = _recall(caller.token, RecallRequest(query=asked.query, user_id=asked.user_id, expand=False))
    results = [
        {"id": one.memory_id, "title": one.content[:TITLE_LENGTH], "url": caller.url_of(one.memory_id)}
        for one in reply.bundle
    ]
    instruction = instruction_for(reply.verdict, reply.query_kind) if reply.abstained else None
    return {"results": results} | replies.present(
        instruction=instruction,
        more=reply.more,
        conflicts=replies.sides(reply.conflicts),
        more_conflicts=reply.more_conflicts,
        warnings=reply.warnings,
        profile=reply.profile if reply.warnings else None,
    )


def fetch(caller: Caller, asked: arguments.Fetch) -> Reply:
    token = caller.token
    memory = access.fetchable_by(token, asked.user_id).named(asked.id).record()
    if not memory.is_live(timezone.now()):
        successor = f" It was replaced by {memory.superseded_by!r}." if memory.superseded_by else ""
        raise NotFoundError(f"{memory.id!r} is no longer in recall.{successor}")
    details = {"status": memory.status, "type": memory.type, "recorded": f"{memory.created_at:%Y-%m-%d}"}
    related = relations_of(token.ledger, memory, access.user_for(token, asked.user_id))
    conflicts = [Conflict.between(memory, rival) for rival in related[Stance.RIVAL][:MAX_CONFLICTS]]
    earlier, later = (
        replies.dated(map(DatedMemory.of, related[one])) for one in (Stance.EARLIER_VALUE, Stance.LATER_VALUE)
    )
    return {
        "id": memory.id,
        "title": memory.subject or memory.content[:TITLE_LENGTH],
        "text": memory.content,
        "url": caller.url_of(memory.id),
        "metadata": details
        | replies.present(unresolved_conflicts=replies.sides(conflicts), replaces=earlier, updated_by=later),
    }


@dataclass(frozen=True)
class Tool:
    run: Callable[[Caller, Any], Reply]
    arguments: type[arguments.Arguments]
    scope: Scope
    # In MCP's sense: it does more than add.
    is_destructive: bool = False


TOOLS = {
    tool.run.__name__: tool
    for tool in (
        Tool(emr_recall, arguments.Recall, Scope.READ),
        Tool(emr_remember, arguments.Remember, Scope.WRITE),
        Tool(emr_upsert, arguments.Upsert, Scope.WRITE, is_destructive=True),
        Tool(emr_list, arguments.List, Scope.READ),
        Tool(emr_forget, arguments.Forget, Scope.WRITE, is_destructive=True),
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
