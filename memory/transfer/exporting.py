"""A ledger as text, a chunk at a time. JSONL carries everything; CSV leaves out history and outcomes."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Model
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from memory.curation import ImportedCorrection, ImportedReinforcement, ImportedRevision
from memory.errors import InvalidError
from memory.models import Correction, Ledger, MemoryQuerySet, Reinforcement, Revision
from memory.records import RECORD_FIELDS, RECORD_JSON, MemoryRecord
from memory.transfer.formulas import guarded
from memory.transfer.importing.rows import EXPORT_SCHEMA

FORMATS = ("jsonl", "csv")
_HISTORY_TABLES: dict[str, tuple[type[Model], type[BaseModel]]] = {
    "history": (Revision, ImportedRevision),
    "reinforcements": (Reinforcement, ImportedReinforcement),
    "corrections": (Correction, ImportedCorrection),
}
# JSON allows these within a string, but many tools end a line at them.
_LINE_BREAKS = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}


def export_memories(ledger: Ledger, format: str = "jsonl", *, user_id: str | None = None) -> Iterator[str]:
    """Every memory, or one user's own, retired ones included, in the order that they were written."""
    if format not in FORMATS:
        raise InvalidError(f"should be one of {', '.join(FORMATS)}", field="format")
    memories = ledger.memories.filter(user_id=user_id) if user_id else ledger.memories.all()
    return _jsonl(memories) if format == "jsonl" else _csv(memories)


def _jsonl(memories: MemoryQuerySet) -> Iterator[str]:
    for chunk in memories.in_chunks():
        records = chunk.records_by_key()
        histories = {name: _history_rows(chunk, *kinds) for name, kinds in _HISTORY_TABLES.items()}
        rows = (
            {"schema": EXPORT_SCHEMA, **_fields(memory)}
            | {name: by_key[key] for name, by_key in histories.items()}
            for key, memory in records.items()
        )
        yield "".join(json.dumps(row, ensure_ascii=False).translate(_LINE_BREAKS) + "\n" for row in rows)


def _csv(memories: MemoryQuerySet) -> Iterator[str]:
    yield _csv_lines([RECORD_FIELDS])
    for chunk in memories.in_chunks():
        rows = map(_fields, chunk.records())
        yield _csv_lines([guarded(_cell(name, row[name])) for name in RECORD_FIELDS] for row in rows)


def _fields(memory: MemoryRecord) -> dict[str, Any]:
    """Links are sorted, since an import need not create them in the order that they were first made."""
    outgoing = sorted((one.kind, one.target, one.proposed) for one in memory.links if one.source == memory.id)
    fields: dict[str, Any] = RECORD_JSON.dump_python(memory, mode="json")
    return fields | {
        "links": [
            {"kind": kind, "target": target, "proposed": proposed} for kind, target, proposed in outgoing
        ],
    }


def _history_rows(chunk: MemoryQuerySet, model: type[Model], shape: type[BaseModel]) -> dict[int, list[Any]]:
    by_memory = defaultdict(list)
    for row in model._default_manager.filter(memory__in=chunk).values("memory", *shape.model_fields):
        by_memory[row.pop("memory")].append(to_jsonable_python(row))
    return by_memory


def _cell(name: str, value: object) -> str:
    if (
        name == "tags"
        and isinstance(value, list)
        and not any(re.search(r"^\[|[,;\r\n]", tag) for tag in value)
    ):
        return ", ".join(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return "" if value is None else str(value)


def _csv_lines(rows: Iterable[Iterable[str]]) -> str:
    """Quote every cell.

    Otherwise a spreadsheet that splits at semicolons would break cells that contain one.
    """
    lines = io.StringIO()
    csv.writer(lines, quoting=csv.QUOTE_ALL).writerows(rows)
    return lines.getvalue()
