import secrets
from collections.abc import Callable, Sequence

from django.utils import timezone

from memory.curation.duplicates import find_duplicate, fingerprint
from memory.curation.inputs import NewEvidence, NewMemory
from memory.curation.journal import record_snapshot, writing
from memory.curation.receipts import Receipt, issue_receipt
from memory.curation.superseding import latest_successor, only_proposes, supersede
from memory.errors import IdTakenError, InvalidError
from memory.models import Evidence, Ledger, Memory
from memory.records import EvidenceRecord, MemoryRecord


def add_memory(
    ledger: Ledger, new: NewMemory | str, *, by: str = "python", check: Callable[[], None] | None = None
) -> Receipt:
    """Store a memory, or return the live one that it repeats. A contradiction is stored and reported.

    `check` runs within the transaction, and raises to refuse.
    """
    new = NewMemory.parse({"content": new}) if isinstance(new, str) else new
    with writing(ledger):
        if check:
            check()
        record, created, warnings = store_memory(ledger, new, by)
    return issue_receipt(ledger, record, created=created, warnings=warnings)


def add_memories(ledger: Ledger, memories: Sequence[NewMemory], *, by: str = "python") -> list[Receipt]:
    """As `add_memory` for each in turn, but if one is refused none is stored."""
    added = []
    with writing(ledger):
        for place, new in enumerate(memories):
            try:
                added.append(store_memory(ledger, new, by))
            except (IdTakenError, InvalidError) as error:
                raise error.within(f"memories.{place}") from None
        # Read them again, because a later memory in the batch may have superseded an earlier one.
        stored = ledger.memories.filter(public_id__in=[record.id for record, _, _ in added]).records()
    by_id = {record.id: record for record in stored}
    return [
        issue_receipt(ledger, by_id[record.id], created=created, warnings=warnings)
        for record, created, warnings in added
    ]


def store_memory(ledger: Ledger, new: NewMemory, by: str) -> tuple[MemoryRecord, bool, list[str]]:
    warnings = []
    duplicate = find_duplicate(ledger, new)
    # Repeats are found whatever their case, but a password or a name may be corrected in nothing else.
    if (
        duplicate
        and not new.id
        and duplicate.public_id == new.supersedes
        and duplicate.content != new.content
    ):
        duplicate = None
    memory = duplicate or insert_memory(ledger, new, by)
    if duplicate:
        warnings.append("It was already stored, and keeps its fields. Edit it to change them.")
    if new.supersedes and not (duplicate and new.supersedes == memory.public_id):
        # A draft that duplicates a verified memory must not use that memory's status to supersede others.
        if only_proposes(new.status, memory.status):
            warnings.append(
                f"It is {memory.status}, so only an editor can make it supersede {new.supersedes}."
            )
        else:
            old = ledger.memories.filter(public_id=new.supersedes).first()
            latest = latest_successor(old) if old and not duplicate else old
            supersede(memory, new.supersedes, by, is_new=not duplicate)
            if latest and latest != old:
                warnings.append(f"{new.supersedes} was already superseded, so it follows {latest} too.")
                supersede(memory, latest.public_id, by, is_new=True)
    return memory.record(), duplicate is None, warnings


def new_id() -> str:
    return f"mem-{secrets.token_hex(6)}"


def unsaved_memory(new: NewMemory, memory_id: str, digest: str) -> Memory:
    created_at = new.created_at or timezone.now()
    return Memory(
        public_id=memory_id,
        fingerprint=digest,
        created_at=created_at,
        updated_at=new.updated_at or created_at,
        **new.model_dump(exclude={"id", "created_at", "updated_at", "evidence", "supersedes"}),
    )


def insert_memory(ledger: Ledger, new: NewMemory, by: str, reason: str = "") -> Memory:
    memory = unsaved_memory(new, new.id or new_id(), fingerprint(new))
    memory.ledger = ledger
    memory.save()
    evidence = attach_evidence(memory, new.evidence)
    record_snapshot(memory, memory.as_record(evidence, links=[]), "added", by, reason)
    return memory


def attach_evidence(memory: Memory, evidence: list[NewEvidence]) -> list[EvidenceRecord]:
    Evidence.objects.bulk_create(Evidence(memory=memory, **row.model_dump()) for row in evidence)
    return [EvidenceRecord(**row.model_dump()) for row in evidence]
