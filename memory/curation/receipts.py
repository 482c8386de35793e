"""The result of a write: the stored memory, how it stands to others, and any warnings."""

from dataclasses import dataclass, field

from django.utils import timezone

from memory.conflicts import Relatives, Stance
from memory.index import visible_to_user
from memory.models import Ledger
from memory.provenance import provenance
from memory.records import MemoryRecord
from memory.retrieval import MAX_CONFLICTS, Conflict, DatedMemory, ready_index, settings_of


@dataclass(frozen=True)
class Receipt:
    memory: MemoryRecord
    created: bool
    conflicts: list[Conflict]
    warnings: list[str]
    seems_to_update: list[DatedMemory] = field(default_factory=list)
    seems_to_restate: list[DatedMemory] = field(default_factory=list)
    seems_updated_by: list[DatedMemory] = field(default_factory=list)


def issue_receipt(ledger: Ledger, memory: MemoryRecord, *, created: bool, warnings: list[str]) -> Receipt:
    settings, now = settings_of(ledger), timezone.now()
    related = relations_of(ledger, memory, memory.user_id)
    opposed = {rival.id for rival in related[Stance.RIVAL]}

    warnings = list(warnings)
    if (trust := provenance(memory).value) < settings.min_top_score:
        warnings.append(
            f"Its provenance, {trust:.3f}, is below min_top_score, {settings.min_top_score:g}, so it can "
            "never pass the gate. Raise its confidence or have it verified."
        )
    if len(opposed) > MAX_CONFLICTS:
        warnings.append(f"It conflicts with {len(opposed)} memories, of which {MAX_CONFLICTS} are listed.")
    if memory.superseded_by:
        warnings.append(f"It is superseded by {memory.superseded_by}, so it will not be recalled.")
    if memory.is_expired(now):
        warnings.append("Its valid_until has passed, so it will not be recalled.")
    warnings += [
        f"The later {one.id} seems to update it, and is served instead."
        for one in related[Stance.LATER_VALUE]
    ]
    warnings += [
        f"It only proposes to supersede the verified {link.target}, which is served until an editor decides."
        for link in memory.links
        if link.proposed and link.source == memory.id and link.target in opposed
    ]
    return Receipt(
        memory,
        created,
        [Conflict.between(memory, rival) for rival in related[Stance.RIVAL][:MAX_CONFLICTS]],
        warnings,
        [DatedMemory.of(one) for one in related[Stance.EARLIER_VALUE]],
        [DatedMemory.of(one) for one in related[Stance.RESTATEMENT]],
        [DatedMemory.of(one) for one in related[Stance.LATER_VALUE]],
    )


def relations_of(
    ledger: Ledger, memory: MemoryRecord, user_id: str | None
) -> dict[Stance, list[MemoryRecord]]:
    """As a recall for this user would find them."""
    relatives = relatives_for(ledger, user_id)
    entry = relatives.visible.entry(memory.id)
    return {
        stance: [one.entry.memory for one in relatives.of(entry, stance)] if entry else []
        for stance in Stance
    }


def relatives_for(ledger: Ledger, user_id: str | None) -> Relatives:
    index, engine = ready_index(ledger, settings_of(ledger))
    return Relatives(visible_to_user(index, user_id, timezone.now()), engine.judge)
