"""Precision and recall of conflict detection, through the write path that reports conflicts."""

from uuid import uuid4

from bench.data import SHIPPED, Half, Pair, load_pairs
from bench.quality.metrics import Figures, rate
from memory.curation import NewMemory, add_memory, configure_ledger, create_ledger
from memory.models import Ledger
from memory.retrieval import Profile


def measure_conflict_detection(profile: Profile) -> dict[str, Figures]:
    ledger = create_ledger(f"bench-{uuid4().hex}")
    configure_ledger(ledger, profile=profile)
    judged = [(pair, _is_flagged(ledger, pair)) for pair in load_pairs(SHIPPED / "conflict-pairs.jsonl")]
    by_half = {
        half.value: [(pair, flagged) for pair, flagged in judged if pair.half == half] for half in Half
    }
    return {name: _figures(part) for name, part in {**by_half, "all": judged}.items()}


def _is_flagged(ledger: Ledger, pair: Pair) -> bool:
    # A user of its own keeps each pair apart from the others.
    fields = {"subject": pair.subject, "user_id": pair.pair_id}
    add_memory(ledger, NewMemory.parse({"content": pair.first, **fields}), by="bench")
    return bool(add_memory(ledger, NewMemory.parse({"content": pair.second, **fields}), by="bench").conflicts)


def _figures(judged: list[tuple[Pair, bool]]) -> Figures:
    figures = {
        "precision": rate(pair.conflict for pair, flagged in judged if flagged),
        "recall": rate(flagged for pair, flagged in judged if pair.conflict),
    }
    for kind in dict.fromkeys(pair.kind for pair, _ in judged):
        figures[f"flagged of {kind}"] = rate(flagged for pair, flagged in judged if pair.kind == kind)
    return figures
