from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, get_args

import numpy as np
from pydantic import Field, StringConstraints

from memory.index import Index, Mask
from memory.records import MemoryType, Status
from memory.relevance import MAX_CANDIDATES, Mode
from memory.retrieval.settings import Profile
from memory.text import squash
from memory.validation import Input, Integer, LocalMoment, Moment, Number, ShortText, json_of_at_most

MAX_QUERY_LENGTH = 2000
MAX_MEMORIES = MAX_CANDIDATES
MAX_LISTED = 256
MAX_INTENT_LENGTH = 16_000

Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_LENGTH)]
ShortTexts = Annotated[list[ShortText], Field(max_length=MAX_LISTED)]
Turn = Annotated[str, StringConstraints(max_length=8000)]


@dataclass(frozen=True)
class Filter:
    """Marks a field of the request as a filter. Recall applies it, and a label keeps it with its question."""

    admits: Callable[[Index, Any], Mask]


def _any_of(facet: str) -> Filter:
    return Filter(lambda index, values: index.mask(facet, map(squash, values)))


def _has_every_tag(index: Index, tags: list[str]) -> Mask:
    return np.asarray(np.logical_and.reduce([index.mask("tag", [squash(tag)]) for tag in tags]))


_CREATED_FROM = Filter(lambda index, moment: index.columns["created"] >= moment.timestamp())
_CREATED_BEFORE = Filter(lambda index, moment: index.columns["created"] < moment.timestamp())


class RecallRequest(Input):
    query: Query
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
    max_memories: Integer = Field(default=8, ge=1, le=MAX_MEMORIES)
    token_budget: Integer | None = Field(default=None, ge=1, description="A token is four characters.")
    profile: Profile | None = Field(default=None, description="The ledger's own profile unless given.")
    user_id: ShortText | None = Field(
        default=None, description="Adds this person's memories to the shared ones."
    )
    expand: bool = Field(default=True, description="Follow `supports` and `relates` links from the matches.")
    subjects: Annotated[ShortTexts, _any_of("subject")] = []
    types: Annotated[list[MemoryType], Field(max_length=MAX_LISTED), _any_of("type")] = []
    statuses: Annotated[list[Status], Field(max_length=MAX_LISTED), _any_of("status")] = []
    tags_any: Annotated[ShortTexts, _any_of("tag")] = []
    tags_all: Annotated[ShortTexts, Filter(_has_every_tag)] = []
    created_after: Annotated[Moment | None, _CREATED_FROM] = Field(default=None, description="Inclusive.")
    created_before: Annotated[Moment | None, _CREATED_BEFORE] = Field(default=None, description="Exclusive.")
    trajectory: list[Turn] = Field(default=[], max_length=32, description="Recent turns; they only order.")
    session_key: ShortText | None = Field(
        default=None, description="Adds this session's working set to an answer."
    )
    include_provenance: bool = True
    intent: Annotated[str | dict[str, Any], json_of_at_most(MAX_INTENT_LENGTH)] | None = Field(
        default=None, description="Logged, never scored."
    )

    model_config = {"json_schema_extra": {"examples": [{"query": "Where does llm-gateway run?"}]}}


def _holds_text(annotation: Any) -> bool:
    return annotation in (str, Any) or any(map(_holds_text, get_args(annotation)))


_FIELDS = RecallRequest.model_fields
FILTERS = {name: mark for name, spec in _FIELDS.items() for mark in spec.metadata if isinstance(mark, Filter)}
# Forgetting searches these. They are found by their types, so that a new field cannot be missed.
FREE_TEXT_FIELDS = [
    name
    for name, spec in _FIELDS.items()
    if _holds_text(spec.annotation) and name not in ("user_id", "session_key")
]
