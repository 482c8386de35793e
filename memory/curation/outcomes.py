"""Reinforcing and correcting. Both affect the order of recalled memories, and neither edits a memory."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from memory.curation.inputs import MemoryId, Note
from memory.curation.journal import journal_change, writing
from memory.models import Ledger, Memory
from memory.retrieval import reinforcement
from memory.validation import Input, Name, ShortText

MAX_REPORTED = 100


class PositiveOutcome(Input):
    signal: Literal["positive"] = Field(description="For a bad outcome, use `/correct`.")
    outcome_id: Name = Field(description="Names what happened, so that a retry counts once.")
    source: ShortText = Field(default="", description="What observed it, such as `tests` or `user`.")


class Reported(Input):
    memory_ids: list[MemoryId] = Field(min_length=1, max_length=MAX_REPORTED)
    user_id: ShortText = Field(
        default="", description="Whom it concerns. Forgetting them deletes the report."
    )


class Reinforcing(Reported):
    outcome: PositiveOutcome


class Correcting(Reported):
    reason: Note = Field(default="", description="What was wrong, for the editor.")


class Reinforced(BaseModel):
    reinforced: list[str]
    # The memories for which this outcome had already been reported.
    replayed: list[str]
    # The factor by which each memory's activation, the score that orders results, is now multiplied.
    reinforcement: dict[str, float]


def reinforce(ledger: Ledger, report: Reinforcing, *, by: str = "python", user_id: str = "") -> Reinforced:
    """Note that these memories led to a good outcome. An unknown id refuses them all."""
    reply = Reinforced(reinforced=[], replayed=[], reinforcement={})
    with writing(ledger):
        for memory in _named(ledger, report.memory_ids):
            _, is_new = memory.reinforcements.get_or_create(
                outcome_id=report.outcome.outcome_id,
                user_id=user_id or report.user_id,
                defaults={"source": report.outcome.source, "actor": by},
            )
            if is_new:
                journal_change(memory)
            (reply.reinforced if is_new else reply.replayed).append(memory.public_id)
            outcomes = memory.reinforcements.filter(counts=True).count()
            reply.reinforcement[memory.public_id] = reinforcement(outcomes).value
    return reply


def correct(ledger: Ledger, report: Correcting, *, by: str = "python", user_id: str = "") -> list[str]:
    """Reset these memories' reinforcement, put them in the editors' queue, and return their ids.

    `user_id` is for a caller who acts for that person alone. A shared memory loses only their outcomes.
    """
    with writing(ledger):
        memories = _named(ledger, report.memory_ids)
        for memory in memories:
            outcomes = memory.reinforcements.filter(counts=True)
            if user_id and not memory.user_id:
                outcomes = outcomes.filter(user_id=user_id)
            if outcomes.update(counts=False):
                journal_change(memory)
            memory.corrections.get_or_create(
                version=memory.version,
                reason=report.reason,
                actor=by,
                dismissed_by="",
                asks_to_forget=False,
                user_id=user_id or report.user_id,
            )
    return [memory.public_id for memory in memories]


def request_forgetting(ledger: Ledger, memory_id: str, reason: str, *, by: str, user_id: str) -> None:
    """Put it in the editors' queue. It is served as before until they decide."""
    with writing(ledger):
        memory = ledger.memories.named(memory_id)
        latest = {"version": memory.version, "reason": reason}
        memory.corrections.update_or_create(
            defaults=latest, asks_to_forget=True, actor=by, user_id=user_id, dismissed_by=""
        )


def dismiss_corrections(ledger: Ledger, memory_id: str, *, by: str) -> None:
    with writing(ledger):
        ledger.memories.named(memory_id).corrections.filter(dismissed_by="").update(dismissed_by=by)


def _named(ledger: Ledger, memory_ids: Sequence[str]) -> list[Memory]:
    return [ledger.memories.named(memory_id) for memory_id in dict.fromkeys(memory_ids)]
