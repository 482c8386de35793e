"""The validated inputs for adding and editing a memory."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from memory.records import MemoryType, Status
from memory.validation import Input, Integer, Moment, Name, Number, ShortText, json_of_at_most

MAX_CONTENT_LENGTH = 8000
MAX_METADATA_LENGTH = 64_000
MAX_TAGS = 32


def _addressable(memory_id: str) -> str:
    if not memory_id.isprintable() or {".", ".."} & set(memory_id.split("/")):
        raise ValueError("must fit in a URL: no control characters, and no '.' or '..' as a path segment")
    return memory_id


def _distinct(tags: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, tags)))


MemoryId = Annotated[Name, AfterValidator(_addressable)]
Content = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_CONTENT_LENGTH)
]
Tags = Annotated[list[ShortText], Field(max_length=MAX_TAGS), AfterValidator(_distinct)]
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


class NewEvidence(Input):
    kind: ShortText = ""
    ref: Note = ""
    note: Note = ""

    @model_validator(mode="before")
    @classmethod
    def _bare_string_is_a_ref(cls, value: Any) -> Any:
        return {"ref": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.ref or self.note):
            raise ValueError("needs a ref or a note")
        return self


class _Editable(Input):
    subject: ShortText = ""
    tags: Tags = []
    type: MemoryType = MemoryType.FACT
    status: Status = Status.DRAFT
    confidence: Number = Field(default=0.5, ge=0, le=1)
    source_agent: ShortText = ""
    session_id: ShortText = ""
    evidence: list[NewEvidence] = Field(default=[], max_length=100)
    user_id: ShortText = Field(
        default="", description="Whose memory it is. Without one, every recall sees it."
    )
    metadata: Annotated[dict[str, Any], json_of_at_most(MAX_METADATA_LENGTH)] = {}
    supersedes: MemoryId | None = Field(default=None, description="The memory that this one replaces.")
    valid_until: Moment | None = None


class NewMemory(_Editable):
    content: Content
    id: MemoryId | None = None
    created_at: Moment | None = None
    updated_at: Moment | None = None

    model_config = {"json_schema_extra": {"examples": [{"content": "The relay listens on port 3479."}]}}


class MemoryChanges(_Editable):
    """Only the fields that are given change. Null puts a field back to its default."""

    content: Content = Field(default="", validate_default=False)
    expected_version: Integer | None = Field(
        default=None, description="Refuse the edit at any other version."
    )
    reason: Note = Field(default="", description="Why; kept in the memory's history.")

    model_config = {"json_schema_extra": {"examples": [{"confidence": 0.9, "expected_version": 1}]}}
