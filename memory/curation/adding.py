import secrets

from django.utils import timezone

from memory.curation.duplicates import find_duplicate, fingerprint
from memory.curation.inputs import NewEvidence, NewMemory
from memory.curation.journal import record_snapshot, writing
from memory.curation.receipts import Receipt, issue_receipt
from memory.curation.superseding import supersede
from memory.models import Evidence, Ledger, Memory
from memory.records import EvidenceRecord, Status


def add_memory(ledger: Ledger, new: NewMemory | str, *, by: str = "python") -> Receipt:
    """Store a memory, or return the live one that it repeats. A contradiction is stored and reported."""
    new = NewMemory.parse({"content": new}) if isinstance(new, str) else new
    warnings = []
    with writing(ledger):
        duplicate = find_duplicate(ledger, new, live_only=True)
        memory = duplicate or insert_memory(ledger, new, by)
        if duplicate:
            warnings.append("It was already stored, and keeps its fields. Edit it to change them.")
        if new.supersedes and borrows_authority(new, memory):
            warnings.append(
                f"It is {memory.status}, so only an editor can make it supersede {new.supersedes}."
            )
        elif new.supersedes and not (duplicate and new.supersedes == memory.public_id):
            supersede(memory, new.supersedes, by, is_new=not duplicate)
        record = memory.record()
    return issue_receipt(ledger, record, created=duplicate is None, warnings=warnings)


def borrows_authority(new: NewMemory, stored: Memory) -> bool:
    """A draft that repeats a verified memory must not retire others in that memory's name."""
    return new.status == Status.DRAFT and stored.status != Status.DRAFT


def insert_memory(ledger: Ledger, new: NewMemory, by: str, reason: str = "") -> Memory:
    created_at = new.created_at or timezone.now()
    memory = Memory.objects.create(
        ledger=ledger,
        public_id=new.id or f"mem-{secrets.token_hex(6)}",
        fingerprint=fingerprint(new),
        created_at=created_at,
        updated_at=new.updated_at or created_at,
        **new.model_dump(exclude={"id", "created_at", "updated_at", "evidence", "supersedes"}),
    )
    evidence = attach_evidence(memory, new.evidence)
    record_snapshot(memory, memory.as_record(evidence, links=[]), "added", by, reason)
    return memory


def attach_evidence(memory: Memory, evidence: list[NewEvidence]) -> list[EvidenceRecord]:
    Evidence.objects.bulk_create(Evidence(memory=memory, **row.model_dump()) for row in evidence)
    return [EvidenceRecord(**row.model_dump()) for row in evidence]
