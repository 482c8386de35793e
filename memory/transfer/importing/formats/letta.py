"""Letta's agent file. Its memory is in blocks, each a label with a text."""

from typing import Any

from memory.transfer.importing.formats import markdown
from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles

NAME = "Letta"
# Older files have one agent, whose blocks are its core memory.
LISTS = ("blocks", "core_memory")


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return bool(wrapper.keys() & set(LISTS)) and "label" in first


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    for place, fields in rows:
        match fields:
            case {"label": str(label), "value": str(value)} if value.strip():
                markdown.read(parsed, value, markdown.Origin(parsed.file, place=place, title=label))
            case {"value": str() | None}:
                parsed.leave_out(place, "is a block with no text")
            case _:
                parsed.reject(place, "should be a block, with a label and a value")
    parsed.notes.append("Only the memory blocks were read, not the agents' messages, tools or files.")
