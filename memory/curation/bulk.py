"""Bulk inserts for imports. The rows are already validated, so each batch takes only a few statements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from memory.curation.adding import unsaved_memory
from memory.curation.duplicates import require_same
from memory.curation.imported_history import ImportedHistory
from memory.curation.inputs import NewMemory
from memory.curation.journal import journal_changes, record_change, revision_of
from memory.curation.superseding import only_proposes, supersede
from memory.index import save_embeddings
from memory.models import (
    Correction,
    Embedding,
    Evidence,
    Import,
    Ledger,
    Link,
    Memory,
    Reinforcement,
    Revision,
)
from memory.records import EvidenceRecord, LinkKind, MemoryRecord


@dataclass(slots=True)
class IncomingMemory:
    # If another writer stores the same text first, this is replaced by the id of that memory.
    id: str
    new: NewMemory
    fingerprint: str
    imported_history: ImportedHistory | None
    # Whether this import stored it.
    created: bool = False

    def unsaved(self, ledger: Ledger | None) -> Memory:
        memory = unsaved_memory(self.new, self.id, self.fingerprint)
        memory.ledger_id = ledger.pk if ledger else 0
        memory.version = self.imported_history.version if self.imported_history else 1
        return memory

    def record(self, memory: Memory) -> MemoryRecord:
        return memory.as_record(
            [EvidenceRecord(row.kind, row.ref, row.note) for row in self.new.evidence], []
        )


@dataclass(frozen=True, slots=True)
class IncomingLink:
    source: IncomingMemory
    kind: LinkKind
    target_id: str
    # Only EMR's own exports set this. When it is None, the statuses of the two memories decide.
    proposed: bool | None


def store_memories(
    batch: Import, incoming: Sequence[IncomingMemory], embeddings: Sequence[list[Embedding]]
) -> None:
    """Call it within `writing`."""
    _mark_new_or_duplicate(batch.ledger, incoming)
    new = [
        (one, one.unsaved(batch.ledger), rows)
        for one, rows in zip(incoming, embeddings, strict=True)
        if one.created
    ]
    memories = [memory for _, memory, _ in new]
    for memory in memories:
        memory.imported_in_id = batch.pk
    Memory.objects.bulk_create(memories)

    histories = [(memory, one.imported_history) for one, memory, _ in new if one.imported_history]
    Evidence.objects.bulk_create(
        Evidence(memory=memory, **dict(row)) for one, memory, _ in new for row in one.new.evidence
    )
    Revision.objects.bulk_create(row for one, memory, _ in new for row in _history(batch, one, memory))
    Reinforcement.objects.bulk_create(
        (
            Reinforcement(memory=memory, **dict(row))
            for memory, history in histories
            for row in history.reinforcements
        ),
        ignore_conflicts=True,
    )
    Correction.objects.bulk_create(
        Correction(memory=memory, **dict(row)) for memory, history in histories for row in history.corrections
    )
    save_embeddings(memories, [rows for _, _, rows in new])
    journal_changes(batch.ledger, [memory.public_id for memory in memories])


def store_links(batch: Import, links: Sequence[IncomingLink], incoming: Mapping[str, IncomingMemory]) -> None:
    """Call it within `writing`. Imported history already records these links, so it gets no new revision."""
    names = {name for link in links for name in (link.source.id, link.target_id)}
    stored = {memory.public_id: memory for memory in batch.ledger.memories.filter(public_id__in=names)}
    plain, by, reason = [], batch.actor, _reason(batch)
    for link in (link for link in links if {link.source.id, link.target_id} <= stored.keys()):
        source, target = stored[link.source.id], stored[link.target_id]
        if link.kind != LinkKind.SUPERSEDES or link.proposed is not None:
            proposed = link.kind == LinkKind.SUPERSEDES and bool(link.proposed)
            plain.append(Link(source=source, kind=link.kind, target=target, proposed=proposed))
        elif not only_proposes(link.source.new.status, source.status):
            supersede(source, link.target_id, by, reason, is_new=link.source.created)
    Link.objects.bulk_create(plain, ignore_conflicts=True)

    touched = dict.fromkeys(end.public_id for link in plain for end in (link.source, link.target))
    restored = {
        name
        for name in touched
        if (one := incoming.get(name)) and one.imported_history and one.imported_history.history
    }
    journal_changes(batch.ledger, restored)
    for name in (name for name in touched if name not in restored):
        record_change(stored[name], "linked", by, reason)


def _mark_new_or_duplicate(ledger: Ledger, incoming: Sequence[IncomingMemory]) -> None:
    named = ledger.memories.filter(public_id__in=[one.id for one in incoming if one.new.id])
    alike = ledger.memories.repeatable().filter(
        fingerprint__in=[one.fingerprint for one in incoming if not one.new.id]
    )
    by_id = {memory.public_id: memory for memory in named.order_by()}
    by_fingerprint = dict(alike.values_list("fingerprint", "public_id"))
    for one in incoming:
        if one.id in by_id:
            require_same(by_id[one.id], one.new)
        elif not one.new.id and one.fingerprint in by_fingerprint:
            one.id = by_fingerprint[one.fingerprint]
        else:
            one.created = True


def _history(batch: Import, incoming: IncomingMemory, memory: Memory) -> list[Revision]:
    rows = incoming.imported_history.history if incoming.imported_history else []
    revisions = [Revision(memory=memory, **dict(row)) for row in rows]
    record = incoming.record(memory)
    # The recall log shows a memory's latest revision, so a row edited in the export file needs a new one.
    if (
        revisions
        and revisions[-1].version == memory.version
        and revisions[-1].record.equals_apart_from_links(record)
    ):
        return revisions
    action = "edited" if revisions else "added"
    return [*revisions, revision_of(memory, record, action, batch.actor, _reason(batch))]


def _reason(batch: Import) -> str:
    return f"Imported from {batch.name!r}"
