"""A memory's revisions, reinforcements and corrections, as read from an export."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, StringConstraints, field_validator

from memory.curation.inputs import Note
from memory.models import read_snapshot
from memory.validation import MAX_NESTING, Input, Integer, Moment, Name, ShortText, check_storable

Version = Annotated[Integer, Field(ge=1, lt=2**31 - 1)]


def _is_a_memory(snapshot: dict[str, Any]) -> dict[str, Any]:
    read_snapshot(snapshot)
    return snapshot


class ImportedRevision(BaseModel):
    """This is not an `Input`, because a snapshot nests metadata one level deeper than `Input` allows."""

    version: Version
    action: Annotated[str, StringConstraints(max_length=16)]
    actor: Annotated[str, StringConstraints(max_length=256)]
    reason: str
    at: Moment
    snapshot: Annotated[dict[str, Any], AfterValidator(_is_a_memory)]

    @field_validator("*", mode="before")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        check_storable(value, MAX_NESTING + 1)
        return value


class ImportedReinforcement(Input):
    outcome_id: Name
    user_id: ShortText = ""
    source: ShortText = ""
    actor: ShortText
    at: Moment
    counts: bool


class ImportedCorrection(Input):
    version: Version
    reason: Note = ""
    user_id: ShortText = ""
    actor: ShortText
    at: Moment
    asks_to_forget: bool = False
    dismissed_by: ShortText = ""


class ImportedHistory(BaseModel):
    version: Version = 1
    history: list[ImportedRevision] = []
    reinforcements: list[ImportedReinforcement] = []
    corrections: list[ImportedCorrection] = []
