"""Precision and recall of each relation between two memories, through the write path that reports them."""

from datetime import timedelta
from uuid import uuid4

from bench.data import CLOCK, SHIPPED, Half, Pair, load_pairs
from bench.quality.metrics import Figures, rate
from memory.curation import NewMemory, Receipt, add_memory, configure_ledger, create_ledger
from memory.models import Ledger
from memory.retrieval import Profile

# For each gap between the two writes, the relation that each label calls for. Of two values that were
# written months apart the later one holds, even if its words tell of no change.
_RIGHT = {"updates": "updates", "restates": "restates", "independent": "independent"}
SITUATIONS = {
    "months apart": (timedelta(days=100), _RIGHT | {"differs": "updates"}),
    "together": (timedelta(), _RIGHT | {"differs": "contradicts"}),
}


def measure_relation_detection(language: str = "english") -> dict[str, Figures]:
    pairs = load_pairs(SHIPPED / "relation-pairs.jsonl")
    figures: dict[str, Figures] = {name: {} for name in (*(half.value for half in Half), "all")}
    for situation, (gap, right) in SITUATIONS.items():
        ledger = create_ledger(f"bench-{uuid4().hex}")
        configure_ledger(ledger, profile=Profile.SEMANTIC, language=language)
        judged = [(pair.half, right[pair.kind], _relation_in(_write(ledger, pair, gap))) for pair in pairs]
        for name, part in figures.items():
            seen = [(label, found) for half, label, found in judged if name in (half, "all")]
            for relation in dict.fromkeys(right.values()):
                key = f"{situation}, {relation}"
                part[f"{key}, precision"] = rate(label == found for label, found in seen if found == relation)
                part[f"{key}, recall"] = rate(label == found for label, found in seen if label == relation)
    return figures


def _write(ledger: Ledger, pair: Pair, gap: timedelta) -> Receipt:
    # A user of its own keeps each pair apart from the others.
    fields = {"subject": pair.subject, "user_id": pair.pair_id}
    add_memory(
        ledger, NewMemory.parse({"content": pair.first, "created_at": CLOCK - gap, **fields}), by="bench"
    )
    return add_memory(
        ledger, NewMemory.parse({"content": pair.second, "created_at": CLOCK, **fields}), by="bench"
    )


def _relation_in(receipt: Receipt) -> str:
    found = {
        "updates": receipt.seems_to_update,
        "updated the wrong way round": receipt.seems_updated_by,
        "contradicts": receipt.conflicts,
        "restates": receipt.seems_to_restate,
    }
    return next((relation for relation, memories in found.items() if memories), "independent")
