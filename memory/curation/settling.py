"""The three ways in which an editor settles a conflict. Each refuses if a side changed since it was read."""

from collections.abc import Mapping

from memory.curation.adding import insert_memory
from memory.curation.editing import apply_changes, require_version
from memory.curation.inputs import MAX_TAGS, MemoryChanges, NewMemory
from memory.curation.journal import writing
from memory.curation.linking import link_memories, unlink_memories
from memory.curation.superseding import supersede
from memory.errors import InvalidError, VersionConflictError
from memory.models import Displacement, Ledger, Memory
from memory.records import LinkKind, Status

# The id of each side, with the version that the editor saw.
Sides = Mapping[str, int]


def keep_one(ledger: Ledger, sides: Sides, kept_id: str, *, by: str) -> None:
    reason = f"Conflict settled in favour of {kept_id}."
    with writing(ledger):
        kept = ledger.memories.filter(public_id__in=sides).named(kept_id)
        for memory in _as_read(ledger, sides):
            before = memory.status
            status = Status.VERIFIED if memory.public_id == kept_id else Status.ARCHIVED
            apply_changes(memory, MemoryChanges(status=status, reason=reason), by)
            if memory != kept and kept.imported_in_id:
                Displacement.objects.create(
                    batch_id=kept.imported_in_id, memory=memory, status=before, winner=kept
                )


def replace_both(ledger: Ledger, sides: Sides, content: str, *, by: str) -> None:
    reason = "Conflict settled by a replacement."
    with writing(ledger):
        first, second = _as_read(ledger, sides)
        if first.user_id != second.user_id:
            raise InvalidError(
                "One memory is shared and the other is a user's own, so no one memory replaces both."
            )
        fields = {
            "content": content,
            "subject": first.subject or second.subject,
            "type": first.type,
            "tags": [*first.tags, *second.tags][:MAX_TAGS],
            "valid_until": max(filter(None, [first.valid_until, second.valid_until]), default=None),
            "confidence": max(first.confidence, second.confidence),
            "status": Status.VERIFIED,
            "user_id": first.user_id,
        }
        successor = insert_memory(ledger, NewMemory.parse(fields), by, reason)
        for memory in (first, second):
            supersede(successor, memory.public_id, by, reason, is_new=True)


def keep_both(ledger: Ledger, sides: Sides, *, by: str) -> None:
    reason = "Conflict settled: both are true."
    with writing(ledger):
        first, second = _as_read(ledger, sides)
        for link in first.record().links:
            if link.proposed and link.other_end(first.public_id) == second.public_id:
                unlink_memories(ledger, link.source, link.kind, link.target, by=by, reason=reason)
        link_memories(ledger, first.public_id, LinkKind.COMPATIBLE, second.public_id, by=by, reason=reason)


def verify_in_place_of(ledger: Ledger, memory_id: str, sides: Sides, *, by: str) -> None:
    """Verify a draft, and let it supersede the other sides."""
    reason = "Verified in place of what it contradicted."
    with writing(ledger):
        memories = {one.public_id: one for one in _as_read(ledger, {memory_id: sides[memory_id], **sides})}
        draft = memories.pop(memory_id)
        apply_changes(draft, MemoryChanges(status=Status.VERIFIED, reason=reason), by)
        for rival_id in memories:
            supersede(draft, rival_id, by, reason)


def _as_read(ledger: Ledger, sides: Sides) -> list[Memory]:
    memories = [ledger.memories.named(memory_id) for memory_id in sides]
    for memory in memories:
        require_version(memory, sides[memory.public_id])
        if memory.record().is_retired():
            raise VersionConflictError(f"{memory.public_id!r} has left recall since it was read.")
    if sides.keys() & memories[0].record().compatible_ids:
        raise VersionConflictError("Both have been marked true since they were read.")
    return memories
