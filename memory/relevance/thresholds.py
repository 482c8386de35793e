from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from memory.relevance.modes import Mode
from memory.validation import Input, Number

Share = Annotated[Number, Field(ge=0, le=1)]
# The settings that a relevance is held to, of which the profile and the kind of query choose one. With each
# is the value from which `min_top_score` applies in full.
RELEVANCE_THRESHOLDS = {
    "min_answer_probability": 0.3,
    "min_context_relevance": 0.3,
    "min_top_query_alignment": 0.2,
}


class Thresholds(Input):
    """The ledger's settings that a scorer reads. Forms take their labels and help from here."""

    min_answer_probability: Share = Field(
        default=0.3,
        title="Semantic threshold",
        description="Higher gives fewer wrong answers, and fewer right ones.",
    )
    # Lower, because a missed allergy costs more than a line of background that does not apply.
    min_context_relevance: Share = Field(
        default=0.1,
        title="Context threshold",
        description="Semantic: higher serves less background for tasks and topics.",
    )
    min_top_query_alignment: Share = Field(
        default=0.2, title="Lexical threshold", description="The share of the question to be covered."
    )
    min_top_score: Share = Field(
        default=0.08,
        title="Least relevance × provenance",
        description="Keeps out what is trusted too little.",
    )
    min_known_share: Share = Field(
        default=0.4,
        title="Least known share",
        description="Lexical: guards against one word shared by chance.",
    )
    # Wider than the lexical band, since a second answer is less certain. At 0.15, half of a list was lost.
    probability_band: Share = Field(
        default=0.5, title="Semantic band", description="How far a match may trail the best one."
    )
    relevance_band: Share = Field(
        default=0.15, title="Lexical band", description="How far a match may trail the best one."
    )
    thorough: bool = Field(
        default=False, title="Thorough", description="Semantic: search exactly and read more. Slower."
    )

    def with_threshold(self, threshold: float | None) -> Self:
        """With one call's own strictness, whichever profile and mode it turns out to use."""
        changes = {} if threshold is None else dict.fromkeys(RELEVANCE_THRESHOLDS, threshold)
        return self.model_copy(update=changes)

    def least_strength(self, threshold_name: str, relevance: ArrayLike) -> Any:
        """What the product of relevance and provenance must reach.

        It falls with a low threshold, or it would still hold drafts back. It never falls so far that
        a memory whose provenance is under `min_top_score` could pass.
        """
        looseness = getattr(self, threshold_name) / RELEVANCE_THRESHOLDS[threshold_name]
        return self.min_top_score * np.minimum(np.maximum(looseness, relevance), 1)


def band_in(mode: Mode, band: float) -> float:
    """A better answer makes a lesser one doubtful, but one piece of background takes nothing from another."""
    return 1 if mode == Mode.CONTEXT else band
