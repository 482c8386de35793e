from collections.abc import Callable
from dataclasses import replace

from django.db.models import Q
from django.utils import timezone

from memory.curation.adding import attach_evidence
from memory.curation.duplicates import fingerprint
from memory.curation.inputs import MemoryChanges
from memory.curation.journal import record_change, writing
from memory.curation.linking import drop_compatible_links
from memory.curation.receipts import Receipt, issue_receipt
from memory.curation.superseding import accept_proposals, supersede
from memory.errors import InvalidError, VersionConflictError
from memory.models import Displacement, Ledger, Link, Memory, Revision, write_snapshot
from memory.records import MemoryRecord, Status

_NOT_COLUMNS = {"evidence", "supersedes", "expected_version", "reason"}
_NOT_RESTORED = {"evidence", "supersedes", "status", "user_id", "expected_version", "reason"}


def edit_memory(
    ledger: Ledger,
    memory_id: str,
    changes: MemoryChanges,
    *,
    by: str = "python",
    permit: Callable[[MemoryRecord], None] | None = None,
) -> Receipt:
    """Change the given fields. `permit` sees the memory within the transaction, and raises to refuse."""
    with writing(ledger):
        memory = ledger.memories.named(memory_id)
        if permit:
            permit(memory.record())
        require_version(memory, changes.expected_version)
        apply_changes(memory, changes, by)
        record = memory.record()
    return issue_receipt(ledger, record, created=False, warnings=[])


def verify_memory(ledger: Ledger, memory_id: str, *, by: str = "python", reason: str = "") -> Receipt:
    """Verify a memory. If it proposed to supersede another, it now does."""
    return edit_memory(ledger, memory_id, MemoryChanges(status=Status.VERIFIED, reason=reason), by=by)


def archive_memory(ledger: Ledger, memory_id: str, *, by: str = "python", reason: str = "") -> Receipt:
    return edit_memory(ledger, memory_id, MemoryChanges(status=Status.ARCHIVED, reason=reason), by=by)


def restore_revision(ledger: Ledger, memory_id: str, revision: Revision, version: int, *, by: str) -> Receipt:
    """Bring back a revision's fields as a new version. Evidence, links, status and owner stay."""
    snapshot = write_snapshot(revision.record)
    fields = {name: snapshot[name] for name in MemoryChanges.model_fields.keys() - _NOT_RESTORED}
    fields |= {"expected_version": version, "reason": f"Restored version {revision.version}."}
    return edit_memory(ledger, memory_id, MemoryChanges.parse(fields), by=by)


def require_version(memory: Memory, expected: int | None) -> None:
    if expected not in (None, memory.version):
        raise VersionConflictError(
            f"{memory.public_id!r} is at version {memory.version}, not {expected}. "
            "Read it again and reapply the change.",
            field="expected_version",
        )


def apply_changes(memory: Memory, changes: MemoryChanges, by: str) -> None:
    before, given = memory.record(), changes.model_fields_set
    facts = list(memory.extracted_facts()) if before.is_from_a_conversation else []
    if "user_id" in given and changes.user_id != memory.user_id:
        _require_unlinked(memory)
    if "supersedes" in given and changes.supersedes is None and before.supersedes:
        raise InvalidError(
            f"remove the link to {before.supersedes!r} to bring that memory back.", field="supersedes"
        )

    for name, value in changes.model_dump(include=given - _NOT_COLUMNS).items():
        setattr(memory, name, value)
    evidence = list(before.evidence)
    if "evidence" in given:
        memory.evidence.all().delete()
        evidence = attach_evidence(memory, changes.evidence)

    after = memory.as_record(evidence, list(before.links))
    if after != before:
        memory.version += 1
        memory.updated_at = timezone.now()
        memory.fingerprint = fingerprint(memory)
        memory.save()
        if after.status != before.status:
            # Undoing an import must not overrule a later decision.
            Displacement.objects.filter(memory=memory).delete()
        if after.content != before.content:
            drop_compatible_links(memory, by)
        if memory.status == Status.VERIFIED:
            accept_proposals(memory, by, changes.reason)
        only_status = replace(after, status=before.status) == before
        action = memory.status if only_status and memory.status != Status.DRAFT else "edited"
        record_change(memory, action, by, changes.reason)
        for fact in facts:
            _follow_its_turn(fact, before, after, by)
    if changes.supersedes:
        supersede(memory, changes.supersedes, by, changes.reason)


def _follow_its_turn(fact: Memory, before: MemoryRecord, after: MemoryRecord, by: str) -> None:
    """An extracted fact goes to its turn's user, and a draft is archived once the turn is changed."""
    changes: dict[str, object] = {"user_id": after.user_id, "reason": f"Its turn, {after.id}, changed."}
    if fact.status == Status.DRAFT and (after.status == Status.ARCHIVED or after.content != before.content):
        changes["status"] = Status.ARCHIVED
    apply_changes(fact, MemoryChanges.parse(changes), by)


def _require_unlinked(memory: Memory) -> None:
    if Link.objects.filter(Q(source=memory) | Q(target=memory)).exists():
        raise InvalidError("remove the memory's links before giving it to another user.", field="user_id")
