"""The parts of the tools' replies. They leave out whatever is empty, since a model pays for every token."""

from collections.abc import Iterable
from typing import Any

from memory.curation import Receipt
from memory.records import MemoryRecord
from memory.retrieval import Conflict, DatedMemory, ServedMemory

Reply = dict[str, Any]
SHOWN_LENGTH = 400
UPSERT_HINT = (
    "Both are kept, and recall serves one. If you are sure that the earlier one no longer holds, "
    "call emr_upsert with its id and this content, which retires it."
)


def written(receipt: Receipt) -> Reply:
    memory = receipt.memory
    return {"memory_id": memory.id, "status": memory.status, "created": receipt.created} | present(
        supersedes=memory.supersedes,
        conflicts=sides(receipt.conflicts),
        seems_to_update=dated(receipt.seems_to_update),
        seems_to_restate=dated(receipt.seems_to_restate),
        hint=UPSERT_HINT if receipt.seems_to_update or receipt.seems_to_restate else None,
        warnings=receipt.warnings,
    )


def served(memory: ServedMemory) -> Reply:
    return present(
        **memory.model_dump(include={"memory_id", "content", "subject", "status", "stale", "truncated"}),
        recorded=f"{memory.created_at:%Y-%m-%d}",
        said_by="assistant" if memory.metadata.get("role") == "assistant" else None,
        via=memory.via if memory.via != "match" else None,
        replaces=dated(memory.replaces),
        restated_by=memory.restated_by,
        outdated_since=memory.outdated_since and f"{memory.outdated_since:%Y-%m-%d}",
    )


def listed(memory: MemoryRecord) -> Reply:
    return present(
        memory_id=memory.id,
        content=start_of(memory.content),
        subject=memory.subject,
        status=memory.status,
        user_id=memory.user_id,
        said_by="assistant" if memory.is_the_assistants else None,
        recorded=f"{memory.created_at:%Y-%m-%d}",
    )


def start_of(content: str) -> str:
    """`fetch` gives the whole."""
    return content if len(content) <= SHOWN_LENGTH else f"{content[:SHOWN_LENGTH]}…"


def dated(memories: Iterable[DatedMemory]) -> list[Reply]:
    return [
        {"memory_id": one.memory_id, "content": one.content, "recorded": f"{one.created_at:%Y-%m-%d}"}
        for one in memories
    ]


def sides(conflicts: list[Conflict]) -> list[Reply]:
    return [conflict.model_dump(include={"memory_ids", "contents"}) for conflict in conflicts]


def present(**fields: Any) -> Reply:
    return {name: value for name, value in fields.items() if value}
