from datetime import datetime
from enum import StrEnum
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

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


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError("should be the name of a time zone, such as Europe/Lisbon or UTC") from None
    return name


Days = Annotated[Integer, Field(ge=1, le=36_500)]


class RecallSettings(Thresholds):
    """How one ledger recalls. docs/recall.md says what each setting does."""

    profile: Profile = Field(
        default=Profile.SEMANTIC,
        title="Profile",
        description="Semantic reads each memory. Lexical only compares words.",
    )
    language: Annotated[str, AfterValidator(_known_language)] = Field(
        default="english",
        title="Language",
        description="Any but english uses the multilingual models, a download of 960 MB. "
        "For a mix of languages, or one that is not listed, choose multilingual.",
    )
    timezone: Annotated[str, AfterValidator(_known_zone)] = Field(
        default="UTC", title="Time zone", description="Where a day begins, for words such as yesterday."
    )
    stale_task_days: Days = Field(default=30, title="Days until a task is stale")
    leave_out_stale_tasks: bool = Field(default=False, title="Leave out stale tasks")
    require_user_id: bool = Field(
        default=False, title="Require a user", description="Refuse an agent's write that everyone would see."
    )
    log_days: Days = Field(default=30, title="Days that recalls are logged")
    log_megabytes: Integer = Field(
        default=500,
        ge=1,
        le=1_000_000,
        title="Megabytes of log",
        description="Past this, the oldest recalls go.",
    )
    working_set_hours: Integer = Field(
        default=24, ge=1, le=8760, title="Hours that an idle working set lasts"
    )

    @property
    def band(self) -> float:
        """How far a match may trail the most relevant one, in this profile."""
        return float(getattr(self, self.band_name))

    @property
    def band_name(self) -> str:
        return "probability_band" if self.profile == Profile.SEMANTIC else "relevance_band"

    def local(self, moment: datetime) -> datetime:
        """In the ledger's zone, unless the moment has an offset of its own. Many clients send only UTC."""
        zone = ZoneInfo(self.timezone)
        if moment.tzinfo is None:
            return moment.replace(tzinfo=zone)
        here = moment.astimezone(zone)
        return moment if moment.utcoffset() and moment.utcoffset() != here.utcoffset() else here

    @property
    def threshold_name(self) -> str:
        """The one setting that makes this profile stricter or looser on direct questions."""
        return "min_answer_probability" if self.profile == Profile.SEMANTIC else "min_top_query_alignment"


def settings_of(ledger: Ledger) -> RecallSettings:
    return RecallSettings.parse(ledger.settings)
