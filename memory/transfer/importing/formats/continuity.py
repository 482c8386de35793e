"""A ledger as one JSON document, whose rows have the ledger's own fields."""

from typing import Any

from memory.errors import InvalidError
from memory.records import MemoryType
from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles

NAME = "EMR ledger"
SCHEMA = "continuity-ledger-v1"


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return str(wrapper.get("schema")).startswith("continuity-ledger") or "content_sha256" in first


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    if wrapper.get("schema", SCHEMA) != SCHEMA:
        raise InvalidError(f"this version of EMR reads {SCHEMA}, not {wrapper['schema']!r}.", field="schema")
    for place, fields in rows:
        if str(fields.get("type")).strip().lower() == "external_context":
            fields["type"] = MemoryType.RESEARCH
        parsed.add(place, fields)
