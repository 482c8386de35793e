"""The exports of mcp-memory-service."""

from typing import Any

from memory.records import MemoryType
from memory.transfer.reading import Place, Reading

NAME = "mcp-memory-service"


def wrote(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return bool({"export_metadata", "export_date"} & wrapper.keys()) or "content_hash" in first


def read(reading: Reading, rows: list[tuple[Place, dict[str, Any]]], wrapper: dict[str, Any]) -> None:
    for place, fields in rows:
        # Free text, so it is kept as it is, and becomes the type only where the ledger has that type.
        kind = str(fields.get("memory_type")).strip().lower()
        reading.add(place, fields | {"type": kind} if kind in list(MemoryType) else fields)
