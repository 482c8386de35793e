"""From the fields of a file's row to a write."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic import Field

from memory.curation.inputs import MemoryId, NewMemory
from memory.errors import InvalidError
from memory.records import LinkKind
from memory.validation import Input, Number

MAX_AGE_HOURS = 1_000_000


class RowLink(Input):
    kind: LinkKind
    target: MemoryId


class _FileOnlyFields(Input):
    age_hours: Number | None = Field(default=None, ge=0, le=MAX_AGE_HOURS)
    links: list[RowLink] = []


@dataclass(frozen=True)
class Row:
    line: int
    memory: NewMemory
    links: list[RowLink]


def read_row(line: int, fields: dict[str, Any], now: datetime) -> Row:
    known, file_only, others = {}, {}, {}
    for name, value in fields.items():
        # "User ID" must not pass for an unknown field and make a private memory a shared one.
        canonical = "_".join(name.lower().replace("-", " ").split())
        if canonical in NewMemory.model_fields:
            known[canonical] = None if value == "" and canonical != "content" else value
        elif canonical in _FileOnlyFields.model_fields:
            file_only[canonical] = value
        else:
            others[name] = value

    for name in ("type", "status"):
        if isinstance(known.get(name), str):
            known[name] = known[name].strip().lower()

    extra = _FileOnlyFields.parse(file_only)
    if extra.age_hours is not None and not known.get("created_at"):
        known["created_at"] = now - timedelta(hours=extra.age_hours)
    if others and isinstance(metadata := known.get("metadata") or {}, dict):
        if clashing := others.keys() & metadata.keys():
            raise InvalidError(f"{min(clashing)}: is not a ledger field, and metadata already has that key")
        known["metadata"] = metadata | others

    memory = NewMemory.parse(known)
    succession = [RowLink(kind=LinkKind.SUPERSEDES, target=memory.supersedes)] if memory.supersedes else []
    return Row(line, memory, succession + extra.links)
