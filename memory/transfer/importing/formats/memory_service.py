"""The exports of mcp-memory-service."""

from typing import Any

from memory.records import MemoryType
from memory.transfer.importing.parsed_files import ParsedFiles, Place

NAME = "mcp-memory-service"


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return bool({"export_metadata", "export_date"} & wrapper.keys()) or "content_hash" in first


def read(parsed: ParsedFiles, rows: list[tuple[Place, dict[str, Any]]], wrapper: dict[str, Any]) -> None:
    for place, fields in rows:
        # `memory_type` is free text. It stays in metadata, and also sets the type if it names one of EMR's.
        kind = str(fields.get("memory_type")).strip().lower()
        parsed.add(place, fields | {"type": kind} if kind in list(MemoryType) else fields)
