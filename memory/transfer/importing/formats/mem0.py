"""What mem0's `get_all` returns."""

from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from memory.transfer.importing.parsed_files import JsonRows, ParsedFiles

NAME = "mem0"
DEFAULT_PAGE = 20
_ALSO_KNOWN_AS = {
    "agent_id": "source_agent",
    "run_id": "session_id",
    "categories": "tags",
    "expiration_date": "valid_until",
    # The TypeScript client's names.
    "agentId": "source_agent",
    "runId": "session_id",
    "expirationDate": "valid_until",
}


def matches(wrapper: dict[str, Any], first: dict[str, Any]) -> bool:
    return ("results" in wrapper and not first) or ("memory" in first and "content" not in first)


def read(parsed: ParsedFiles, rows: JsonRows, wrapper: dict[str, Any]) -> None:
    for place, fields in rows:
        renamed = {ours: fields[theirs] for theirs, ours in _ALSO_KNOWN_AS.items() if fields.get(theirs)}
        if "valid_until" in renamed:
            renamed["valid_until"] = _end_of(renamed["valid_until"])
        parsed.add(place, renamed | fields)
    if wrapper.get("next"):
        parsed.notes.append("This is one page of the memories: `next` names further pages. Import those too.")
    elif "next" not in wrapper and len(rows) == DEFAULT_PAGE:
        parsed.notes.append(
            f"The file has exactly {DEFAULT_PAGE} rows, which is mem0's default page. If you have more "
            "memories, export again with a higher limit."
        )
    if wrapper.get("relations"):
        parsed.notes.append("The relations of mem0's graph were left out; only its memories were read.")


def _end_of(expiry: Any) -> Any:
    """mem0 still serves a memory on the day of its expiry."""
    with suppress(TypeError, ValueError, OverflowError):
        return (date.fromisoformat(expiry) + timedelta(days=1)).isoformat()
    return expiry
