"""The order of what passed. Age, reinforcement and trajectory act only here."""

from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from memory.retrieval.finding import Finding, Outcome
from memory.retrieval.index import Entry, Index
from memory.retrieval.inquiry import Inquiry
from memory.retrieval.lexical import alignment
from memory.retrieval.provenance import provenance
from memory.retrieval.recency import HOUR, RECENCY_FLOOR, recency
from memory.retrieval.reinforcement import MAX_BOOST, reinforcement, share_earned
from memory.retrieval.score import Score
from memory.retrieval.vectors import Slots

# At 1, fresh weak matches bury old exact ones.
STANDING_EXPONENT = 0.25
TRAJECTORY_BOOST = 0.25
FACTORS = (
    "relevance",
    "provenance",
    "recency",
    "reinforcement",
    "trajectory",
    "source",
    "hop_decay",
    "promoted",
    "fade",
)


def activation(inquiry: Inquiry, entry: Entry, relevance: Score) -> Score:
    memory = entry.memory
    standing = Score.of(
        "power",
        "standing",
        "Standing",
        Score.of(
            "product", "merit", "Provenance × recency", provenance(memory), recency(memory, inquiry.now)
        ),
        Score.leaf("exponent", "Softening exponent", STANDING_EXPONENT),
    )
    factors = relevance, standing, reinforcement(entry.outcomes), _trajectory(inquiry, entry)
    return Score.of("product", "activation", "Activation", *factors)


def standings(index: Index, slots: Slots, now: datetime) -> NDArray[np.float64]:
    """Standing and reinforcement of many memories at once, to choose which deserve a tree."""
    columns = {name: index.columns[name][slots] for name in ("created", "decay", "provenance", "outcomes")}
    hours = np.maximum(now.timestamp() - columns["created"], 0) / HOUR.total_seconds()
    recencies = np.maximum(np.exp(-columns["decay"] * hours), RECENCY_FLOOR)
    boosts = 1 + MAX_BOOST * share_earned(columns["outcomes"])
    return np.asarray((columns["provenance"] * recencies) ** STANDING_EXPONENT * boosts)


def components(tree: Score) -> dict[str, float]:
    factors: dict[str, float] = {}
    for node in tree.walk():
        if node.key in FACTORS:
            factors.setdefault(node.key, node.value)
    return factors


def rank(inquiry: Inquiry, findings: list[Finding]) -> list[Finding]:
    """Drop the matches that trail the most relevant one, then sort by activation."""
    best = max((finding.relevance.value for finding in findings if finding.served), default=0)
    band = inquiry.settings.band if inquiry.meaning else inquiry.settings.relevance_band
    banded = [
        finding.ruled(
            Outcome.OUTSCORED,
            f"It passed the gate, but its relevance of {finding.relevance.value:.2f} "
            f"is more than {band:g} below the best, {best:.2f}.",
        )
        if finding.served and round(best - finding.relevance.value, 9) > band
        else finding
        for finding in findings
    ]
    return sorted(banded, key=lambda finding: (-finding.tree.value, finding.memory.id))


def _trajectory(inquiry: Inquiry, entry: Entry) -> Score:
    if not inquiry.trajectory.terms:
        return Score.leaf("trajectory", "Trajectory: no recent turns", 1)
    boost = Score.of(
        "product",
        "boost",
        "Boost",
        Score.leaf("max_boost", "Largest boost", TRAJECTORY_BOOST),
        Score.leaf("turns", "Share of the recent turns covered", alignment(inquiry.trajectory, entry)),
    )
    return Score.of("sum", "trajectory", "Trajectory", Score.leaf("base", "Base", 1), boost)
