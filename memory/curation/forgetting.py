"""Forgetting deletes the text wherever it is kept, and leaves a note of who forgot which id."""

from django.db.models import Q
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from memory.curation.editing import apply_changes, require_version
from memory.curation.inputs import MemoryChanges
from memory.curation.journal import journal_changes, writing
from memory.curation.residual_text import (
    ResidualText,
    consolidations_quoting,
    erase_link_reasons,
    erase_residual_text,
    find_residual_text,
)
from memory.db import erase_deleted_rows
from memory.models import (
    Correction,
    Forgetting,
    Ledger,
    Link,
    Memory,
    MemoryQuerySet,
    Reinforcement,
    Revision,
    Upload,
    chunked,
    rows_of_user,
)
from memory.records import LinkKind, Status
from memory.validation import Input, Name


class _Person(Input):
    user_id: Name


def forget_memory(
    ledger: Ledger, memory_id: str, *, by: str = "python", expected_version: int | None = None
) -> None:
    """Delete a memory with its evidence, links, history and vectors, and erase questions that reveal it.

    The facts that were extracted from a conversation's turn go with it.
    """
    # This reads the whole recall log, so it runs before the write lock is taken.
    residual = find_residual_text(ledger, ledger.memories.named(memory_id))
    with writing(ledger, deleting=True):
        memory = ledger.memories.named(memory_id)
        require_version(memory, expected_version)
        _discard_uploads(ledger)
        _forget_with_its_facts(ledger, memory, residual, by)


def forget_draft(ledger: Ledger, memory_id: str, *, by: str) -> bool:
    """For a writer without an editor's rights. False, with nothing done, if it would undo others' work."""
    residual = find_residual_text(ledger, ledger.memories.named(memory_id))
    with writing(ledger, deleting=True):
        memory = ledger.memories.named(memory_id)
        copies = consolidations_quoting(ledger, memory)
        labels = ledger.labels.filter(pk__in=residual.labels).exclude(relevant=memory).exclude(labelled_by=by)
        only_its_own = (
            all(one.status == Status.DRAFT for one in (memory, *memory.extracted_facts(), *copies))
            and all(memory.links_out.filter(target=copy).exists() for copy in copies)
            and not labels.exists()
        )
        if only_its_own:
            _forget_with_its_facts(ledger, memory, residual, by)
        return only_its_own


def _forget_with_its_facts(ledger: Ledger, memory: Memory, residual: ResidualText, by: str) -> None:
    together = [memory, *memory.extracted_facts()]
    for one in together:
        erase_residual_text(ledger, one, residual)
    _forget(ledger, ledger.memories.filter(pk__in=[one.pk for one in together]), by)


def _discard_uploads(ledger: Ledger) -> None:
    """Any file that waits to be imported may hold the text too."""
    Upload.objects.filter(batch__ledger=ledger).delete()


def forget_user(ledger: Ledger, user_id: str, *, by: str = "python") -> int:
    """Forget all that belongs to one person, and return how many memories that was."""
    user_id = _Person.parse({"user_id": user_id}).user_id
    theirs = ledger.memories.filter(user_id=user_id)
    revisions = Revision.objects.filter(memory__ledger=ledger)
    while_theirs = rows_of_user(revisions, "snapshot", user_id)
    # Other people could ask about a memory before it became this person's.
    once_seen = theirs.filter(pk__in=revisions.exclude(pk__in=while_theirs.values("pk")).values("memory"))
    residuals = [(memory, find_residual_text(ledger, memory)) for memory in once_seen]
    with writing(ledger, deleting=True):
        for memory, residual in residuals:
            erase_residual_text(ledger, memory, residual)
        _delete_reports_of(ledger, user_id)
        _discard_uploads(ledger)
        rows_of_user(ledger.labels.all(), "options", user_id).delete()
        rows_of_user(ledger.recalls.all(), "request", user_id).delete()
        ledger.working_sets.filter(user_id=user_id).delete()
        forgotten = _forget(ledger, theirs, by)
        # What is left of these is the past of memories that have since been given to others.
        while_theirs.delete()
        return forgotten


def _delete_reports_of(ledger: Ledger, user_id: str) -> None:
    """Of shared memories too. Older rows name no user, so they are known by their token or their recall."""
    tokens = ledger.tokens.all()
    pinned = tokens.filter(user_id=user_id).exclude(name__in=tokens.exclude(user_id=user_id).values("name"))
    reported = Q(user_id=user_id) | Q(user_id="", actor__in=[str(token) for token in pinned])
    Correction.objects.filter(reported, memory__ledger=ledger).delete()
    recalls = rows_of_user(ledger.recalls.all(), "request", user_id).values_list("pk", flat=True)
    for condition in [
        reported,
        *(Q(outcome_id__in=[str(key) for key in keys]) for keys in chunked(list(recalls))),
    ]:
        outcomes = Reinforcement.objects.filter(condition, memory__ledger=ledger)
        journal_changes(ledger, set(outcomes.values_list("memory__public_id", flat=True)))
        outcomes.delete()


def _forget(ledger: Ledger, memories: MemoryQuerySet, by: str) -> int:
    archive_predecessors(memories, memories, by)
    # The error of a job that failed under an earlier release may hold the text.
    DBTaskResult.objects.filter(status=TaskResultStatus.FAILED).delete()
    erase_link_reasons(ledger, memories)

    ids, now = delete_memories(ledger, memories), timezone.now()
    Forgetting.objects.bulk_create(Forgetting(ledger=ledger, public_id=one, actor=by, at=now) for one in ids)
    return len(ids)


def archive_predecessors(successors: MemoryQuerySet, being_deleted: MemoryQuerySet, by: str) -> None:
    """Archive what these memories superseded. Otherwise deleting the links would return it to recall."""
    successions = Link.objects.filter(kind=LinkKind.SUPERSEDES, proposed=False, source__in=successors)
    for link in successions.exclude(target__in=being_deleted).select_related("source", "target"):
        reason = f"Superseded by {link.source.public_id}, now deleted."
        apply_changes(link.target, MemoryChanges(status=Status.ARCHIVED, reason=reason), by)


def delete_memories(ledger: Ledger, memories: MemoryQuerySet) -> list[str]:
    """Call it within `writing(deleting=True)`. It returns their ids."""
    links = Link.objects.filter(Q(source__in=memories) | Q(target__in=memories))
    neighbours = [end for ends in links.values_list("source__public_id", "target__public_id") for end in ends]
    ids = list(memories.values_list("public_id", flat=True))
    journal_changes(ledger, dict.fromkeys(ids + neighbours))
    memories.delete()
    erase_deleted_rows()
    return ids
