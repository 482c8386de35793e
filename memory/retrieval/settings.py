from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field

from memory.models import Ledger
from memory.text.languages import LANGUAGES
from memory.validation import Input, Integer, Number


class Profile(StrEnum):
    LEXICAL = "lexical"
    SEMANTIC = "semantic"


def _known_language(language: str) -> str:
    if language not in LANGUAGES:
        raise ValueError(f"should be one of {', '.join(sorted(LANGUAGES))}")
    return language


Share = Annotated[Number, Field(ge=0, le=1)]
Days = Annotated[Integer, Field(ge=1, le=36_500)]


class RecallSettings(Input):
    """How one ledger recalls. docs/recall.md says what each setting does."""

    profile: Profile = Profile.SEMANTIC
    language: Annotated[str, AfterValidator(_known_language)] = "english"
    min_answer_probability: Share = 0.3
    min_top_score: Share = 0.08
    min_top_query_alignment: Share = 0.2
    min_known_share: Share = 0.4
    relevance_band: Share = 0.15
    # Wider, since a second answer is less certain than the first. At 0.15, half of a list was lost.
    probability_band: Share = 0.5
    thorough: bool = False
    stale_task_days: Days = 30
    leave_out_stale_tasks: bool = False
    log_days: Days = 30
    working_set_hours: Annotated[Integer, Field(ge=1, le=8760)] = 24

    @property
    def band(self) -> float:
        """How far a match may trail the most relevant one, in this profile."""
        return self.probability_band if self.profile == Profile.SEMANTIC else self.relevance_band

    @property
    def threshold_name(self) -> str:
        """The one setting that makes this profile stricter or looser."""
        return "min_answer_probability" if self.profile == Profile.SEMANTIC else "min_top_query_alignment"


def settings_of(ledger: Ledger) -> RecallSettings:
    return RecallSettings.parse(ledger.settings)
