"""A ledger as one JSON document, whose rows have the ledger's own fields."""

from typing import Any

from memory.errors import InvalidError
from memory.records import MemoryType
from memory.transfer.reading import Place, Reading

NAME = "EMR ledger"
SCHEMA = "continuity-ledger-v1"


def wrote(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return str(wrapper.get("schema")).startswith("continuity-ledger") or "content_sha256" in first


def read(reading: Reading, rows: list[tuple[Place, dict[str, Any]]], wrapper: dict[str, Any]) -> None:
    if wrapper.get("schema", SCHEMA) != SCHEMA:
        raise InvalidError(f"schema: this version of EMR reads {SCHEMA}, not {wrapper['schema']!r}.")
    for place, fields in rows:
        if str(fields.get("type")).strip().lower() == "external_context":
            fields["type"] = MemoryType.RESEARCH
        reading.add(place, fields)
