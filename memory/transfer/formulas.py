"""Keeps text from being run as a formula by a spreadsheet, in a way that an import can reverse."""

import re

CSV_COLUMNS = (
    *("id", "content", "subject", "tags", "type", "status", "confidence", "source_agent", "session_id"),
    *("evidence", "user_id", "metadata", "supersedes", "superseded_by", "links"),
    *("created_at", "updated_at", "valid_until", "version"),
)
# Text that already starts with apostrophes gets one more, or the import would take one of its own.
_RISKY = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


def guarded(cell: str) -> str:
    return f"'{cell}" if _RISKY.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell
