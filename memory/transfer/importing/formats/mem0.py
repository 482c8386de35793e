"""What mem0's `get_all` returns."""

from typing import Any

from memory.transfer.importing.parsed_files import ParsedFiles, Place

NAME = "mem0"
DEFAULT_PAGE = 20
_ALSO_KNOWN_AS = {
    "agent_id": "source_agent",
    "run_id": "session_id",
    "categories": "tags",
    "expiration_date": "valid_until",
}


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return "results" in wrapper or ("memory" in first and "content" not in first)


def read(parsed: ParsedFiles, rows: list[tuple[Place, dict[str, Any]]], wrapper: dict[str, Any]) -> None:
    for place, fields in rows:
        renamed = {ours: fields[theirs] for theirs, ours in _ALSO_KNOWN_AS.items() if fields.get(theirs)}
        parsed.add(place, renamed | fields)
    if len(rows) == DEFAULT_PAGE:
        parsed.notes.append(
            f"The file has exactly {DEFAULT_PAGE} rows, which is mem0's default page. If you have more "
            "memories, export again with a higher limit."
        )
    if wrapper.get("relations"):
        parsed.notes.append("The relations of mem0's graph were left out; only its memories were read.")
