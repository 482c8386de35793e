"""The filters that a recall and the list of memories share."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from memory.index import Index, Mask, metadata_pairs
from memory.models import MemoryQuerySet
from memory.records import MemoryType, Status
from memory.text import squash
from memory.validation import Input, Moment, ShortText, json_of_at_most

MAX_LISTED = 256
MetadataFilter = Annotated[dict[str, Any], json_of_at_most(4000)]
ShortTexts = Annotated[list[ShortText], Field(max_length=MAX_LISTED)]


@dataclass(frozen=True)
class Filter:
    """Marks a field as a filter. Recall applies it, and a label keeps it with its question."""

    admits: Callable[[Index, Any], Mask]
    # The same test on a column of the table, for lists, which also hold what the index does not.
    column: str
    accepts: Callable[[Any, Any], bool]


def _any_of(facet: str, column: str, plain: Callable[[str], str] = str) -> Filter:
    return Filter(
        lambda index, wanted: index.mask(facet, map(plain, wanted)),
        column,
        lambda stored, wanted: plain(stored) in map(plain, wanted),
    )


_ANY_TAG = Filter(
    lambda index, wanted: index.mask("tag", map(squash, wanted)),
    "tags",
    lambda stored, wanted: not {*map(squash, stored)}.isdisjoint(map(squash, wanted)),
)
_EVERY_TAG = Filter(
    lambda index, wanted: np.logical_and.reduce([index.mask("tag", [squash(tag)]) for tag in wanted]),
    "tags",
    lambda stored, wanted: {*map(squash, stored)}.issuperset(map(squash, wanted)),
)
_METADATA = Filter(
    Index.with_metadata, "metadata", lambda stored, wanted: metadata_pairs(wanted) <= metadata_pairs(stored)
)


def _created(compare: Callable[[Any, Any], Any]) -> Filter:
    return Filter(
        lambda index, moment: compare(index.columns["created"], moment.timestamp()), "created_at", compare
    )


class Filters(Input):
    subjects: Annotated[ShortTexts, _any_of("subject", "subject", squash)] = Field(
        default=[], description="Only memories under one of these subjects."
    )
    types: Annotated[list[MemoryType], _any_of("type", "type")] = Field(
        default=[], max_length=MAX_LISTED, description="Only memories of these types."
    )
    statuses: Annotated[list[Status], _any_of("status", "status")] = Field(
        default=[], max_length=MAX_LISTED, description="`verified` keeps to what an editor has checked."
    )
    tags_any: Annotated[ShortTexts, _ANY_TAG] = Field(
        default=[], description="Only those with one of these tags."
    )
    tags_all: Annotated[ShortTexts, _EVERY_TAG] = Field(
        default=[], description="Only those with all these tags."
    )
    source_agents: Annotated[ShortTexts, _any_of("agent", "source_agent")] = Field(
        default=[], description="Only what these agents wrote."
    )
    session_ids: Annotated[ShortTexts, _any_of("session", "session_id")] = Field(
        default=[], description="Only what was stored in these sessions."
    )
    metadata: Annotated[MetadataFilter, _METADATA] = Field(
        default={}, description="Only those whose metadata has each of these keys with an equal value."
    )
    created_after: Annotated[Moment | None, _created(operator.ge)] = Field(
        default=None, description="Only what was recorded at or after this moment."
    )
    created_before: Annotated[Moment | None, _created(operator.lt)] = Field(
        default=None, description="Only what was recorded before this moment."
    )


FILTERS = {
    name: mark
    for name, spec in Filters.model_fields.items()
    for mark in spec.metadata
    if isinstance(mark, Filter)
}


def filtered_page(
    memories: MemoryQuerySet, filters: Filters, offset: int, limit: int
) -> tuple[MemoryQuerySet, int]:
    """One page, and the number in all. Rows are tested here, since SQL cannot fold text as recall does."""
    tests = [(one, wanted) for name, one in FILTERS.items() if (wanted := getattr(filters, name))]
    if not tests:
        return memories[offset : offset + limit], memories.count()
    keys = [
        key
        for key, *values in memories.values_list("pk", *(one.column for one, _ in tests)).iterator()
        if all(one.accepts(value, wanted) for (one, wanted), value in zip(tests, values, strict=True))
    ]
    return memories.filter(pk__in=keys[offset : offset + limit]), len(keys)
