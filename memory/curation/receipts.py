"""The result of a write: the stored memory, with its conflicts and any warnings."""

from dataclasses import dataclass

from django.utils import timezone

from memory.index import visible_to_user
from memory.models import Ledger
from memory.provenance import provenance
from memory.records import MemoryRecord
from memory.retrieval import Conflict, ready_index, settings_of


@dataclass(frozen=True)
class Receipt:
    memory: MemoryRecord
    created: bool
    conflicts: list[Conflict]
    warnings: list[str]


def issue_receipt(ledger: Ledger, memory: MemoryRecord, *, created: bool, warnings: list[str]) -> Receipt:
    settings, now = settings_of(ledger), timezone.now()
    conflicts = conflicts_of(ledger, memory, memory.user_id)
    opposed = {conflict.memory_ids[1] for conflict in conflicts}

    warnings = list(warnings)
    if (trust := provenance(memory).value) < settings.min_top_score:
        warnings.append(
            f"Its provenance, {trust:.3f}, is below min_top_score, {settings.min_top_score:g}, so it can "
            "never pass the gate. Raise its confidence or have it verified."
        )
    if memory.superseded_by:
        warnings.append(f"It is superseded by {memory.superseded_by}, so it will not be recalled.")
    if memory.is_expired(now):
        warnings.append("Its valid_until has passed, so it will not be recalled.")
    warnings += [
        f"It only proposes to supersede the verified {link.target}, which is served until an editor decides."
        for link in memory.links
        if link.proposed and link.source == memory.id and link.target in opposed
    ]
    return Receipt(memory, created, conflicts, warnings)


def conflicts_of(ledger: Ledger, memory: MemoryRecord, user_id: str | None) -> list[Conflict]:
    """The memory's conflicts, as a recall for this user would find them."""
    index, engine = ready_index(ledger, settings_of(ledger))
    visible = visible_to_user(index, user_id, timezone.now())
    entry = visible.entry(memory.id)
    rivals = engine.find_rivals(visible, entry) if entry else []
    return [Conflict.between(memory, rival.memory) for rival in rivals]
