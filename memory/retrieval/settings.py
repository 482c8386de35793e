from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field

from memory.models import Ledger
from memory.relevance import Thresholds
from memory.text import LANGUAGES
from memory.validation import Integer


class Profile(StrEnum):
    LEXICAL = "lexical"
    SEMANTIC = "semantic"


def _known_language(language: str) -> str:
    if language not in LANGUAGES:
        raise ValueError(f"should be one of {', '.join(sorted(LANGUAGES))}")
    return language


Days = Annotated[Integer, Field(ge=1, le=36_500)]


class RecallSettings(Thresholds):
    """How one ledger recalls. docs/recall.md says what each setting does."""

    profile: Profile = Field(
        default=Profile.SEMANTIC, title="Profile", description="Semantic knows when a memory answers."
    )
    language: Annotated[str, AfterValidator(_known_language)] = Field(
        default="english", title="Language", description="The models know only English."
    )
    stale_task_days: Days = Field(default=30, title="Days until a task is stale")
    leave_out_stale_tasks: bool = Field(default=False, title="Leave out stale tasks")
    log_days: Days = Field(default=30, title="Days that recalls are logged")
    working_set_hours: Integer = Field(
        default=24, ge=1, le=8760, title="Hours that an idle working set lasts"
    )

    @property
    def band(self) -> float:
        """How far a match may trail the most relevant one, in this profile."""
        return self.probability_band if self.profile == Profile.SEMANTIC else self.relevance_band

    @property
    def threshold_name(self) -> str:
        """The one setting that makes this profile stricter or looser on direct questions."""
        return "min_answer_probability" if self.profile == Profile.SEMANTIC else "min_top_query_alignment"


def settings_of(ledger: Ledger) -> RecallSettings:
    return RecallSettings.parse(ledger.settings)
