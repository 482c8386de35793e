from typing import Annotated, Any

from pydantic import Field, StringConstraints

from memory.records import MemoryType, Status
from memory.retrieval.settings import Profile
from memory.validation import Input, Integer, Moment, ShortText

MAX_QUERY_LENGTH = 2000
MAX_MEMORIES = 32

Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_LENGTH)]
ShortTexts = Annotated[list[ShortText], Field(max_length=256)]
Turn = Annotated[str, StringConstraints(max_length=8000)]


class RecallRequest(Input):
    query: Query
    max_memories: Integer = Field(default=8, ge=1, le=MAX_MEMORIES)
    token_budget: Integer | None = Field(default=None, ge=1, description="A token is four characters.")
    profile: Profile | None = Field(default=None, description="The ledger's own profile unless given.")
    user_id: ShortText | None = Field(
        default=None, description="Adds this person's memories to the shared ones."
    )
    expand: bool = Field(default=True, description="Follow `supports` and `relates` links from the matches.")
    subjects: ShortTexts = []
    types: list[MemoryType] = []
    statuses: list[Status] = []
    tags_any: ShortTexts = []
    tags_all: ShortTexts = []
    created_after: Moment | None = Field(default=None, description="Inclusive.")
    created_before: Moment | None = Field(default=None, description="Exclusive.")
    trajectory: list[Turn] = Field(default=[], max_length=32, description="Recent turns; they only order.")
    session_key: ShortText | None = Field(
        default=None, description="Adds this session's working set to an answer."
    )
    include_provenance: bool = True
    intent: str | dict[str, Any] | None = Field(default=None, description="Logged, never scored.")

    model_config = {"json_schema_extra": {"examples": [{"query": "Where does llm-gateway run?"}]}}
