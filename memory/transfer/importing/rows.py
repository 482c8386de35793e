"""Validates one row of a file, and converts it to a `NewMemory` with its links and history."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone
from pydantic import Field, ValidationError

from memory.curation import ImportedHistory, MemoryId, NewMemory
from memory.errors import InvalidError
from memory.records import LinkKind
from memory.transfer.field_names import CONTENT_NAMES, FILE_ONLY, canonical_name, letters_of
from memory.transfer.importing.dates import DATE_FIELDS, read_date
from memory.transfer.importing.parsed_files import Place, RawRow, TableShape
from memory.validation import Input, Number, invalid_input

EXPORT_SCHEMA = "emr-export-v1"
MAX_AGE_HOURS = 1_000_000
# An item of a list as Python or PostgreSQL prints it: ['food', 'drink'] or {food,drink}.
_PRINTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|([^,\s][^,]*)""")


class RowLink(Input):
    kind: LinkKind
    target: MemoryId
    proposed: bool | None = None


class _FileOnlyFields(Input):
    age_hours: Number | None = Field(default=None, ge=0, le=MAX_AGE_HOURS)
    links: list[RowLink] = []
    superseded_by: MemoryId | None = None


@dataclass(frozen=True, slots=True)
class Row:
    place: Place
    memory: NewMemory
    links: list[RowLink]
    superseded_by: str | None
    imported_history: ImportedHistory | None
    group: str | None
    other_fields: tuple[str, ...]
    shape: TableShape | None = None
    alias: str | None = None
    # Its id in the file, where a sync finds that an earlier value holds it.
    former_id: str | None = None


def read_row(raw: RawRow, date_orders: Mapping[str, str | None], now: datetime) -> Row:
    known, others = _sort_fields(raw.fields)
    others |= raw.others or {}
    imported_history = _pop_history(known)
    file_only = {name: known.pop(name) for name in FILE_ONLY if name in known}
    extra = _FileOnlyFields.parse(file_only)
    _normalise_values(known, date_orders)
    if extra.age_hours is not None and not known.get("created_at"):
        known["created_at"] = now - timedelta(hours=extra.age_hours)
    if others and isinstance(metadata := known.get("metadata") or {}, dict):
        clashing = {name for name, value in others.items() if metadata.get(name, value) != value}
        known["metadata"] = metadata | {
            f"{name} (row)" if name in clashing else name: one for name, one in others.items()
        }

    memory, links = NewMemory.parse(known), list(extra.links)
    declared = {link.target for link in links if link.kind == LinkKind.SUPERSEDES}
    if memory.supersedes and memory.supersedes not in declared:
        links.insert(0, RowLink(kind=LinkKind.SUPERSEDES, target=memory.supersedes))
    return Row(
        raw.place,
        memory,
        links,
        extra.superseded_by,
        imported_history,
        raw.group,
        tuple(others),
        raw.shape,
        raw.alias,
    )


def check_field(name: str, value: object) -> None:
    """Raise if a row could not have this value."""
    row = RawRow(Place("", 0), {"content": "Any", name: value})
    read_row(row, dict.fromkeys(DATE_FIELDS), timezone.now())


def _sort_fields(fields: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    schema = str(fields.get("schema"))
    if schema.startswith("emr-export-") and schema != EXPORT_SCHEMA:
        raise InvalidError(
            f"this version of EMR reads {EXPORT_SCHEMA}. Upgrade it to read this file.", field="schema"
        )
    known: dict[str, Any] = {}
    others: dict[str, Any] = {}
    for written, value in fields.items():
        name = canonical_name(written)
        # Another tool's `history` or `version` may mean anything.
        foreign = name == "schema" or (
            name in ImportedHistory.model_fields and not (name == "version" and str(value).isdecimal())
        )
        if name is None or (foreign and schema != EXPORT_SCHEMA):
            others[written] = value
        elif name in known:
            raise InvalidError("is given twice", field=name)
        elif name != "schema":
            known[name] = None if value == "" and name != "content" else value
    if "content" not in known and (
        alias := next((one for one in others if letters_of(one) in CONTENT_NAMES), None)
    ):
        known["content"] = others.pop(alias)
    return known, others


def _pop_history(known: dict[str, Any]) -> ImportedHistory | None:
    given = {name: known.pop(name) for name in ImportedHistory.model_fields if name in known}
    try:
        return ImportedHistory.model_validate(given) if given else None
    except ValidationError as error:
        raise invalid_input(error.errors()[:3]) from None


def _normalise_values(known: dict[str, Any], date_orders: Mapping[str, str | None]) -> None:
    """Accept in a file what the API would refuse: any case, a list as one text, and dates as typed."""
    for name, value in known.items():
        if not isinstance(value, str):
            continue
        if name in ("type", "status"):
            known[name] = value.strip().lower()
        elif name == "tags":
            known[name] = _split_tags(value.strip())
        elif name == "evidence":
            known[name] = [value]
        elif name in DATE_FIELDS:
            try:
                known[name] = read_date(value, date_orders[name])
            except InvalidError as error:
                raise InvalidError(str(error), field=name) from None


def _split_tags(text: str) -> list[str]:
    if text[:1] + text[-1:] in ("[]", "{}", "()"):
        return list(map("".join, _PRINTED_ITEM.findall(text[1:-1])))
    return re.split(r"[,;\n]", text)
