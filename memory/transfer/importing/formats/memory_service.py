"""The exports of mcp-memory-service."""

from typing import Any

from memory.records import MemoryType
from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles, RawRow

NAME = "mcp-memory-service"


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return bool({"export_metadata", "export_date"} & wrapper.keys()) or "content_hash" in first


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    for place, fields in rows:
        metadata = fields["metadata"] if isinstance(fields.get("metadata"), dict) else {}
        if fields.get("deleted_at") or metadata.get("deleted_at"):
            parsed.leave_out(place, "was deleted in mcp-memory-service")
            continue
        # `memory_type` is free text. It stays in metadata, and also sets the type if it names one of EMR's.
        kind = str(fields.get("memory_type")).strip().lower()
        ours = fields | {"type": kind} if kind in list(MemoryType) else fields
        if successor := metadata.get("superseded_by"):
            ours = ours | {"superseded_by": successor}
        parsed.add_row(RawRow(place, ours, alias=str(fields.get("content_hash"))))
