from typing import Annotated

from pydantic import Field

from memory.validation import Input, Number

Share = Annotated[Number, Field(ge=0, le=1)]


class Thresholds(Input):
    """The ledger's settings that a scorer reads. Forms take their labels and help from here."""

    min_answer_probability: Share = Field(
        default=0.3, title="Semantic threshold", description="Higher abstains more, on answers too."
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
