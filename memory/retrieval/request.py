from typing import Annotated, Any, get_args

from pydantic import Field, StringConstraints

from memory.relevance import MAX_CANDIDATES, Mode
from memory.retrieval.filters import Filters
from memory.retrieval.settings import Profile
from memory.validation import Integer, LocalMoment, Number, ShortText, json_of_at_most

MAX_QUERY_LENGTH = 2000
MAX_MEMORIES = MAX_CANDIDATES
MAX_INTENT_LENGTH = 16_000

Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_LENGTH)]
Turn = Annotated[str, StringConstraints(max_length=8000)]


class RecallRequest(Filters):
    query: Query = Field(description="One question, the task itself, or a topic.")
    mode: Mode = Field(
        default=Mode.AUTO,
        description="`answer` serves only what answers; `context` also what bears on a task or topic.",
    )
    threshold: Number | None = Field(
        default=None, ge=0, le=1, description="This call's strictness. The ledger's own unless given."
    )
    asked_at: LocalMoment | None = Field(
        default=None,
        description="Anchors words such as `yesterday`. Now, in the ledger's timezone, unless given.",
    )
    as_of: LocalMoment | None = Field(default=None, description="Recall from the ledger as it stood then.")
    max_memories: Integer = Field(default=8, ge=1, le=MAX_MEMORIES, description="The most to return.")
    token_budget: Integer | None = Field(
        default=None, ge=1, description="The most tokens to return. A token is four characters."
    )
    profile: Profile | None = Field(default=None, description="The ledger's own profile unless given.")
    user_id: ShortText | None = Field(
        default=None, description="Adds this person's memories to the shared ones."
    )
    expand: bool = Field(default=True, description="Follow `supports` and `relates` links from the matches.")
    trajectory: list[Turn] = Field(default=[], max_length=32, description="Recent turns; they only order.")
    session_key: ShortText | None = Field(
        default=None, description="Adds this session's working set to an answer."
    )
    include_provenance: bool = Field(default=True, description="Say why each memory was served.")
    intent: Annotated[str | dict[str, Any], json_of_at_most(MAX_INTENT_LENGTH)] | None = Field(
        default=None, description="Logged, never scored."
    )

    model_config = {"json_schema_extra": {"examples": [{"query": "Where does llm-gateway run?"}]}}


def _holds_text(annotation: Any) -> bool:
    return annotation in (str, Any) or any(map(_holds_text, get_args(annotation)))


# Forgetting searches these. They are found by their types, so that a new field cannot be missed.
FREE_TEXT_FIELDS = [
    name
    for name, spec in RecallRequest.model_fields.items()
    if _holds_text(spec.annotation) and name not in ("user_id", "session_key")
]
