from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from memory.retrieval.score import Score

MAX_BOOST = 0.25
# Each outcome closes a fifth of the distance to the cap.
REMAINDER_PER_OUTCOME = 0.8


def share_earned(outcomes: ArrayLike) -> Any:
    """Of one count or of an array of them."""
    return 1 - np.power(REMAINDER_PER_OUTCOME, outcomes)


def reinforcement(outcomes: int) -> Score:
    if not outcomes:
        return Score.leaf("reinforcement", "Reinforcement: no positive outcomes", 1)
    boost = Score.of(
        "product",
        "boost",
        "Boost",
        Score.leaf("max_boost", "Largest boost", MAX_BOOST),
        Score.leaf("outcomes", f"Share earned by positive outcomes: {outcomes}", share_earned(outcomes)),
    )
    return Score.of("sum", "reinforcement", "Reinforcement", Score.leaf("base", "Base", 1), boost)
