"""An editor's decision on updates and restatements that were only inferred."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum

from memory.curation.editing import apply_changes
from memory.curation.inputs import MemoryChanges
from memory.curation.journal import writing
from memory.curation.linking import link_memories
from memory.curation.superseding import latest_successor, supersede
from memory.models import Ledger, Memory
from memory.records import LinkKind, Status


class Decision(StrEnum):
    # The later memory supersedes the earlier.
    ACCEPT = "accept"
    # One supersedes the other, and takes over its evidence and tags.
    MERGE = "merge"
    # Both are true, and stay apart.
    REJECT = "reject"


@dataclass(frozen=True)
class SeenPair:
    """Two memories, each with the version that the editor saw."""

    earlier: str
    earlier_version: int
    later: str
    later_version: int


def decide_pairs(ledger: Ledger, pairs: Sequence[SeenPair], decision: Decision, *, by: str) -> int:
    """Return how many were decided. A pair that has changed since it was seen is left as it is."""
    with writing(ledger):
        # All are checked first, since each decision changes versions, and pairs may share a memory.
        unchanged = [pair for pair in pairs if _is_unchanged(ledger, pair, decision)]
        for pair in unchanged:
            earlier, later = ledger.memories.named(pair.earlier), ledger.memories.named(pair.later)
            if decision == Decision.REJECT:
                link_memories(
                    ledger, pair.later, LinkKind.COMPATIBLE, pair.earlier, by=by, reason="Both are true."
                )
            elif decision == Decision.MERGE:
                _merge(latest_successor(earlier), latest_successor(later), by)
            elif latest_successor(earlier) != latest_successor(later):
                supersede(later, pair.earlier, by, "An inferred update, confirmed.")
    return len(unchanged)


def _is_unchanged(ledger: Ledger, pair: SeenPair, decision: Decision) -> bool:
    seen = {pair.earlier: pair.earlier_version, pair.later: pair.later_version}
    found = (
        ledger.memories.filter(public_id__in=seen).unretired().values_list("public_id", "version", "user_id")
    )
    # One person's memory must not take a shared one away from everybody else.
    may_retire = decision == Decision.REJECT or len({owner for _, _, owner in found}) == 1
    return len(found) == 2 and all(seen[name] == version for name, version, _ in found) and may_retire


def _merge(first: Memory, second: Memory, by: str) -> None:
    if first == second:
        return
    folded, kept = sorted([first, second], key=lambda one: (one.status == Status.VERIFIED, one.created_at))
    ours, theirs, reason = kept.record(), folded.record(), f"Merged with {folded.public_id}."
    changes = {
        "evidence": [asdict(row) for row in dict.fromkeys(ours.evidence + theirs.evidence)],
        "tags": [*ours.tags, *theirs.tags],
        "subject": ours.subject or theirs.subject,
        "metadata": theirs.metadata | ours.metadata,
        "confidence": max(ours.confidence, theirs.confidence),
    }
    apply_changes(kept, MemoryChanges.parse(changes | {"reason": reason}), by)
    supersede(kept, folded.public_id, by, reason)
