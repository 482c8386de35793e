"""From the fields of a file's row to a write."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic import Field

from memory.curation.inputs import MemoryId, NewMemory
from memory.errors import InvalidError
from memory.records import LinkKind, Status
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
    other_fields: list[str]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


# "User ID" or "userId" must not pass for an unknown field and make a private memory a shared one.
_FIELDS = {_letters(name): name for name in [*NewMemory.model_fields, *_FileOnlyFields.model_fields]}


def read_row(line: int, fields: dict[str, Any], now: datetime) -> Row:
    known, file_only, others = {}, {}, {}
    for name, value in fields.items():
        canonical = _FIELDS.get(_letters(name), "")
        if canonical in NewMemory.model_fields:
            known[canonical] = None if value == "" and canonical != "content" else value
        elif canonical in _FileOnlyFields.model_fields:
            file_only[canonical] = value
        else:
            others[name] = value

    for name in ("type", "status"):
        if isinstance(choice := known.get(name), str):
            known[name] = choice.strip().lower()

    if others.get("superseded_by"):
        # Its successor may not be in the file, and a replaced fact must not come back.
        known["status"] = Status.ARCHIVED

    extra = _FileOnlyFields.parse(file_only)
    if extra.age_hours is not None and not known.get("created_at"):
        known["created_at"] = now - timedelta(hours=extra.age_hours)
    if others and isinstance(metadata := known.get("metadata") or {}, dict):
        if clashing := others.keys() & metadata.keys():
            raise InvalidError(f"{min(clashing)}: is not a ledger field, and metadata already has that key")
        known["metadata"] = metadata | others

    memory = NewMemory.parse(known)
    succession = [RowLink(kind=LinkKind.SUPERSEDES, target=memory.supersedes)] if memory.supersedes else []
    return Row(line, memory, succession + extra.links, list(others))
