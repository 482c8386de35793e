"""The score that orders what passed the gate. Age, reinforcement and trajectory act only here."""

from datetime import datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from memory.index import Entry, Index, Slots
from memory.provenance import provenance
from memory.records import MemoryType
from memory.relevance import Question, alignment
from memory.score import Score

HOUR = timedelta(hours=1)
RECENCY_FLOOR = 0.25
DECAY_PER_HOUR = {
    MemoryType.ARCHITECTURE: 0.0008,
    MemoryType.DECISION: 0.004,
    MemoryType.PREFERENCE: 0.006,
    MemoryType.FACT: 0.012,
    MemoryType.RESEARCH: 0.012,
    MemoryType.TASK: 0.03,
}
# At 1, fresh weak matches bury old exact ones.
STANDING_EXPONENT = 0.25
MAX_REINFORCEMENT_BOOST = MAX_TRAJECTORY_BOOST = 0.25
# Each positive outcome closes a fifth of the distance to the cap.
REMAINDER_PER_OUTCOME = 0.8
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


def activation(entry: Entry, relevance: Score, trajectory: Question, now: datetime) -> Score:
    memory = entry.memory
    hours = max((now - memory.created_at) / HOUR, 0)
    decay = Score.leaf(
        "decay", f"Decay after {hours:,.0f} h as {memory.type}", _decay(DECAY_PER_HOUR[memory.type], hours)
    )
    standing = _standing(provenance(memory), decay)
    return _activation(
        relevance, standing, reinforcement(entry.reinforcements), _trajectory(trajectory, entry)
    )


def standings(index: Index, now: datetime, slots: Slots) -> NDArray[np.float64]:
    """The activation that many memories would have at a relevance of 1, without a tree for each."""
    hours = np.maximum(now.timestamp() - index.columns["created"][slots], 0) / HOUR.total_seconds()
    rates = sum(rate * index.mask("type", [kind])[slots] for kind, rate in DECAY_PER_HOUR.items())
    leaves = {
        "provenance": index.columns["provenance"][slots],
        "decay": _decay(rates, hours),
        "outcomes": share_earned(index.columns["reinforcements"][slots]),
    }
    formula = _activation(
        _standing(Score.leaf("provenance", "", 1), Score.leaf("decay", "", 1)), reinforcement(1)
    )
    return np.asarray(formula.recomputed(leaves))


def components(tree: Score) -> dict[str, float]:
    factors: dict[str, float] = {}
    for node in tree.walk():
        if node.key in FACTORS:
            factors.setdefault(node.key, node.value)
    return factors


def reinforcement(outcomes: int) -> Score:
    if not outcomes:
        return Score.leaf("reinforcement", "Reinforcement: no positive outcomes", 1)
    earned = Score.leaf("outcomes", f"Share earned by positive outcomes: {outcomes}", share_earned(outcomes))
    return _boosted("reinforcement", MAX_REINFORCEMENT_BOOST, earned)


def share_earned(outcomes: ArrayLike) -> Any:
    return 1 - np.power(REMAINDER_PER_OUTCOME, outcomes)


def _activation(*factors: Score) -> Score:
    return Score.of("product", "activation", "Activation", *factors)


def _decay(rate: ArrayLike, hours: ArrayLike) -> Any:
    return np.exp(-np.multiply(rate, hours))


def _standing(trust: Score, decay: Score) -> Score:
    """The floor orders by age without ever erasing: a year-old fact is no less true."""
    recency = Score.of("max", "recency", "Recency", decay, Score.leaf("floor", "Floor", RECENCY_FLOOR))
    merit = Score.of("product", "merit", "Provenance × recency", trust, recency)
    return Score.of(
        "power",
        "standing",
        "Standing",
        merit,
        Score.leaf("exponent", "Softening exponent", STANDING_EXPONENT),
    )


def _trajectory(trajectory: Question, entry: Entry) -> Score:
    if not trajectory.terms:
        return Score.leaf("trajectory", "Trajectory: no recent turns", 1)
    covered = Score.leaf("turns", "Share of the recent turns covered", alignment(trajectory, entry))
    return _boosted("trajectory", MAX_TRAJECTORY_BOOST, covered)


def _boosted(key: str, largest: float, share: Score) -> Score:
    boost = Score.of("product", "boost", "Boost", Score.leaf("max_boost", "Largest boost", largest), share)
    return Score.of("sum", key, key.capitalize(), Score.leaf("base", "Base", 1), boost)
